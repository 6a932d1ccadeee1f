/* The AVX-512 intrinsics of lanes.h, for running that build's logic on a CPU with only AVX2.
 * docs/contributing.md has the command. SIMDe supplies those that it has. */
#include <simde/x86/avx512.h>

#define LANE_COUNT 8
typedef double Eight __attribute__((vector_size(64)));
typedef float EightFloats __attribute__((vector_size(32)));

/* As wrong as the instruction may be, 2^-14, and in either direction. */
static Eight worst_reciprocal(Eight x) {
    typedef unsigned long long Words __attribute__((vector_size(64)));
    Words sign = ((Words)x ^ (Words)x >> 29) << 63;
    return (1 + (Eight)((Words)(0x1p-14 - (Eight){0}) | sign)) / x;
}

/* Unlike the portable form, it also knows zero, subnormals, infinity and NaN. */
static Eight exponents(Eight x) {
    for (int lane = 0; lane < 8; lane++) x[lane] = __builtin_logb(x[lane]);
    return x;
}

#undef _mm512_cmp_pd_mask
#undef _mm256_cmp_ps_mask
#define _mm512_fmadd_pd simde_mm512_fmadd_pd
#define _mm512_fnmadd_pd simde_mm512_fnmadd_pd
#define _mm512_max_pd simde_mm512_max_pd
#define _mm512_min_pd simde_mm512_min_pd
#define _mm512_permutex2var_pd simde_mm512_permutex2var_pd
#define _mm512_cmp_pd_mask simde_mm512_cmp_pd_mask
#define _mm256_cmp_ps_mask simde_mm256_cmp_ps_mask
#define _mm512_mask_blend_pd simde_mm512_mask_blend_pd
#define _mm512_testn_epi32_mask(a, b) (simde_mm512_test_epi32_mask(a, b) ^ 0xFFFF)
#define _mm512_getexp_pd exponents
#define _mm512_rcp14_pd worst_reciprocal
#define _mm512_cvtps_pd(x) __builtin_convertvector(x, Eight)
#define _mm512_cvtpd_ps(x) __builtin_convertvector(x, EightFloats)
