/* The AVX-512 intrinsics of lanes.h, for running that build's logic on a CPU with only AVX2.
 * docs/contributing.md has the command. SIMDe supplies those that it has. */
#include <simde/x86/avx512.h>

#define EMULATED
typedef double Eight __attribute__((vector_size(64)));
typedef float EightFloats __attribute__((vector_size(32)));

/* As wrong as the instruction may be, 2^-14, and in either direction. */
#define WORST_RECIPROCAL(x) ({ \
    Bits sign = ((Bits)(x) ^ (Bits)(x) >> FRACTION_BITS / 2) << (8 * sizeof(Word) - 1); \
    (1 + (Lanes)(BITS_OF(0x1p-14) | sign)) / (x); })

/* Unlike the portable form, it also knows zero, subnormals, infinity and NaN. */
#define EXPONENTS(x) ({ \
    Lanes lanes = (x); \
    for (int k = 0; k < LANE_COUNT; k++) lanes[k] = __builtin_logb(lanes[k]); \
    lanes; })

#define WORDS_EXCEED(a, b) ({ \
    Flags flags = 0; \
    for (int k = 0; k < LANE_COUNT; k++) flags |= (((Bits)(a))[k] > ((Bits)(b))[k]) << k; \
    flags; })

#undef _mm512_cmp_pd_mask
#undef _mm512_cmp_ps_mask
#undef _mm256_cmp_ps_mask
#undef _mm512_ternarylogic_epi64
#define _mm512_fmadd_pd simde_mm512_fmadd_pd
#define _mm512_fmadd_ps simde_mm512_fmadd_ps
#define _mm512_fnmadd_pd simde_mm512_fnmadd_pd
#define _mm512_fnmadd_ps simde_mm512_fnmadd_ps
#define _mm512_max_pd simde_mm512_max_pd
#define _mm512_max_ps simde_mm512_max_ps
#define _mm512_min_pd simde_mm512_min_pd
#define _mm512_min_ps simde_mm512_min_ps
#define _mm512_permutex2var_pd simde_mm512_permutex2var_pd
#define _mm512_permutex2var_ps simde_mm512_permutex2var_ps
#define _mm512_cmp_pd_mask simde_mm512_cmp_pd_mask
#define _mm512_cmp_ps_mask simde_mm512_cmp_ps_mask
#define _mm256_cmp_ps_mask simde_mm256_cmp_ps_mask
#define _mm512_mask_blend_pd simde_mm512_mask_blend_pd
#define _mm512_mask_blend_ps simde_mm512_mask_blend_ps
#define _mm512_min_epu32 simde_mm512_min_epu32
#define _mm512_ternarylogic_epi64 simde_mm512_ternarylogic_epi64
#define _mm512_testn_epi32_mask(a, b) (simde_mm512_test_epi32_mask(a, b) ^ 0xFFFF)
#define _mm512_cmpgt_epu64_mask WORDS_EXCEED
#define _mm512_cmpgt_epu32_mask WORDS_EXCEED
#define _mm512_getexp_pd EXPONENTS
#define _mm512_getexp_ps EXPONENTS
#define _mm512_rcp14_pd WORST_RECIPROCAL
#define _mm512_rcp14_ps WORST_RECIPROCAL
#define _mm512_cvtps_pd(x) __builtin_convertvector(x, Eight)
#define _mm512_cvtpd_ps(x) __builtin_convertvector(x, EightFloats)
