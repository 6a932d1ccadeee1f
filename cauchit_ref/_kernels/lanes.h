/* What Cython cannot say: a vector of doubles or floats, and the operations on it that have no
 * operator. lanes.pxi declares them and says what each does. */
#include <float.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || FLT_EVAL_METHOD == 2
#error "cauchit_ref needs strict IEEE 754 doubles: no fast-math and no x87 arithmetic"
#endif

#define PRIMITIVE static inline __attribute__((always_inline))
#define VECTOR(type) type __attribute__((vector_size(LANE_COUNT * sizeof(type))))

#if IN_FLOATS /* only for AVX-512 */
#define LANE_COUNT 16
#define FRACTION_BITS 23
#define CELL_BITS 5
#define AVX512(name, ...) _mm512_##name##_ps##__VA_ARGS__
typedef float Real;
typedef uint32_t Word;
typedef uint16_t Flags;
#else
#if defined(EMULATED) || defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__AVX512BW__)
#define LANE_COUNT 8
#elif defined(__AVX2__) && defined(__FMA__)
#define LANE_COUNT 4
#else
#define LANE_COUNT 2
#endif
#define FRACTION_BITS 52
#define CELL_BITS 4
#define AVX512(name, ...) _mm512_##name##_pd##__VA_ARGS__
typedef double Real;
typedef uint64_t Word;
typedef uint8_t Flags;
#endif
typedef VECTOR(Real) Lanes;
typedef VECTOR(Word) Bits;
typedef VECTOR(float) Floats;
typedef VECTOR(double) Doubles;
typedef int32_t Halves __attribute__((vector_size(sizeof(Bits))));
typedef Lanes UnalignedLanes __attribute__((aligned(sizeof(Real))));
typedef Floats UnalignedFloats __attribute__((aligned(sizeof(float))));
typedef Doubles UnalignedDoubles __attribute__((aligned(sizeof(double))));

/* As unsigned words, the negative numbers lie above this NaN. No low word of a double does. */
#define NAN_WORDS ((Bits){0} + (Word)(IN_FLOATS ? 0x7FC00000 : 0x7FF80000FFFFFFFF))

#if LANE_COUNT >= 8
#include <immintrin.h>
typedef Flags Mask;
#define lanes_fma AVX512(fmadd)
#define lanes_fnma AVX512(fnmadd)
#define lanes_max AVX512(max)
#define lanes_min AVX512(min)
#define lanes_reciprocal AVX512(rcp14)
#define lanes_exponent AVX512(getexp)
#define lanes_compare(a, b, operator, predicate) AVX512(cmp, _mask)(a, b, predicate)
#define lanes_select(mask, a, b) AVX512(mask_blend)(mask, b, a)
#define lanes_flags(mask) ((Flags)(mask))
#define nan_if_negative(x) (Lanes)_mm512_min_epu32((__m512i)(x), (__m512i)NAN_WORDS)
#define xor_and(a, b, c) \
    (Bits)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), 0x78)
#define halves_miss(a, b) _mm512_testn_epi32_mask((__m512i)(a), (__m512i)(b))
#if IN_FLOATS
#define widen(x) (x)
#define narrow(x) (x)
#define floats_differ(a, b) UNEQUAL(a, b)
#define bits_exceed(a, b) _mm512_cmpgt_epu32_mask((__m512i)(a), (__m512i)(b))
#else
#define bits_exceed(a, b) _mm512_cmpgt_epu64_mask((__m512i)(a), (__m512i)(b))
#define widen _mm512_cvtps_pd
#define narrow _mm512_cvtpd_ps
#define floats_differ(a, b) _mm256_cmp_ps_mask(a, b, _CMP_NEQ_UQ)
#endif
PRIMITIVE Lanes lanes_look_up(const Real *table, Lanes cell, int column) {
    const UnalignedLanes *halves = (const UnalignedLanes *)table + 4 + 2 * column;
    return AVX512(permutex2var)(halves[0], (__m512i)cell, halves[1]);
}

#elif LANE_COUNT == 4
#include <immintrin.h>
#define lanes_fma _mm256_fmadd_pd
#define lanes_fnma _mm256_fnmadd_pd
#define lanes_max _mm256_max_pd
#define lanes_min _mm256_min_pd
#define lanes_reciprocal(x) (1 / (x))
#define lanes_select(mask, a, b) _mm256_blendv_pd(b, a, (Lanes)(mask))
#define lanes_flags(mask) _mm256_movemask_pd((Lanes)(mask))
#define halves_miss(a, b) _mm256_movemask_ps((__m256)((Halves)((a) & (b)) == 0))
#define nan_if_negative(x) (Lanes)_mm256_min_epu32((__m256i)(x), (__m256i)NAN_WORDS)
#define widen _mm256_cvtps_pd
#define narrow _mm256_cvtpd_ps
#define floats_differ(a, b) _mm_movemask_ps(_mm_cmpneq_ps(a, b))
PRIMITIVE Lanes two_rows(const double *low, const double *high) {
    return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1);
}
PRIMITIVE Lanes lanes_look_up(const double *table, Lanes cell, int column) {
    Bits row = (Bits)cell & 15;
    Lanes even = two_rows(table + 2 * row[0], table + 2 * row[2]);
    Lanes odd = two_rows(table + 2 * row[1], table + 2 * row[3]);
    return column ? _mm256_unpackhi_pd(even, odd) : _mm256_unpacklo_pd(even, odd);
}

#else
#define lanes_fnma(a, b, c) lanes_fma(-(a), b, c)
#define lanes_max(a, b) lanes_select(LESS(b, a), a, b)
#define lanes_min(a, b) lanes_select(LESS(a, b), a, b)
#define lanes_reciprocal(x) (1 / (x))
#define lanes_select(mask, a, b) (Lanes)(((mask) & (Bits)(a)) | (~(mask) & (Bits)(b)))
#define lanes_flags(mask) (((mask)[0] & 1) | ((mask)[1] & 2))
#define nan_if_negative(x) (Lanes)((Bits)(x) | LESS(x, 0.0))
#define widen(x) __builtin_convertvector(x, Lanes)
#define narrow(x) __builtin_convertvector(x, Floats)
#define floats_differ(a, b) (((a)[0] != (b)[0]) | ((a)[1] != (b)[1]) << 1)
PRIMITIVE int halves_miss(Bits a, Bits b) {
    Bits missed = (Bits)((Halves)(a & b) == 0);
    return (missed[0] | missed[1]) != 0;
}
static __attribute__((const)) Lanes lanes_fma(Lanes a, Lanes b, Lanes c) {
    return (Lanes){__builtin_fma(a[0], b[0], c[0]), __builtin_fma(a[1], b[1], c[1])};
}
PRIMITIVE Lanes lanes_look_up(const double *table, Lanes cell, int column) {
    Bits row = (Bits)cell & 15;
    return (Lanes){table[2 * row[0] + column], table[2 * row[1] + column]};
}
#endif

#if LANE_COUNT < 8 /* no mask registers, and no conversion of 64-bit integers to doubles */
typedef Bits Mask;
typedef VECTOR(int64_t) Signed;
#define bits_exceed(a, b) (Mask)((Signed)((a) + BITS_OF(-0.0)) > (Signed)((b) + BITS_OF(-0.0)))
#define xor_and(a, b, c) ((a) ^ ((b) & (c)))
#define lanes_compare(a, b, operator, predicate) (Mask)((a) operator (b))
#define lanes_exponent(x) ((Lanes)((Bits)(x) << 1 >> 53 | BITS_OF(0x1p52)) - (0x1p52 + 1023))
#endif

/* Subtracting 0 spreads a number over the lanes, and leaves Lanes as they are. */
#if IN_FLOATS
PRIMITIVE Lanes from_lanes(Lanes x) { return x; }
PRIMITIVE Lanes from_number(Real x) { return x - (Lanes){0}; }
#define LANES(x) _Generic(x, Lanes: from_lanes, default: from_number)(x)
#else
#define LANES(x) ((x) - (Lanes){0})
#endif
#define SPREAD(x) ((Real)(x) - (Lanes){0})
#define FIRST_LANE(x) (x)[0]
#define LOAD_DOUBLES(p) __builtin_convertvector(*(const UnalignedDoubles *)(p), Lanes)
#define LOAD_FLOATS(p) widen(*(const UnalignedFloats *)(p))
#define STORE_DOUBLES(p, x) (*(UnalignedDoubles *)(p) = __builtin_convertvector(x, Doubles))
#define STORE_FLOATS(p, x) (*(UnalignedFloats *)(p) = narrow(x))
#define DIFFER_AS_FLOATS(a, b) floats_differ(narrow(a), narrow(b))
#define IS_KNOWN_WITHIN(x, limit) (__builtin_constant_p((x)[0]) && __builtin_fabs((x)[0]) <= (limit))
#define IS_KNOWN_ZERO(x) IS_KNOWN_WITHIN(x, 0)
#define FMA(a, b, c) lanes_fma(LANES(a), LANES(b), LANES(c))
#define FNMA(a, b, c) lanes_fnma(LANES(a), LANES(b), LANES(c))
#define LARGER(a, b) lanes_max(LANES(a), LANES(b))
#define SMALLER(a, b) lanes_min(LANES(a), LANES(b))
#define LESS(a, b) lanes_compare(LANES(a), LANES(b), <, _CMP_LT_OQ)
#define AT_MOST(a, b) lanes_compare(LANES(a), LANES(b), <=, _CMP_LE_OQ)
#define EQUAL(a, b) lanes_compare(LANES(a), LANES(b), ==, _CMP_EQ_OQ)
#define UNEQUAL(a, b) lanes_compare(LANES(a), LANES(b), !=, _CMP_NEQ_UQ)
#define BITS_OF(x) (Bits)LANES(x)
#define SELECT(mask, a, b) lanes_select(mask, LANES(a), LANES(b))
