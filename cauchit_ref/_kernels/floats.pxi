# Single doubles: their bits, their exponents, and selections that vectorise.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN, copysign, fabs, fma
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

cdef extern from *:
    """
    #include <float.h>
    #if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || FLT_EVAL_METHOD == 2
    #error "cauchit_ref needs strict IEEE 754 doubles: no fast-math and no x87 arithmetic"
    #endif
    """
    bint is_constant "__builtin_constant_p"(double) noexcept nogil

# x + INTEGER_SHIFTER has a last place of 1, so the sum rounds x to an integer and holds it
# in its low bits. INTEGER_SHIFTER / n does the same for multiples of 1/n.
cdef const double INTEGER_SHIFTER = 1.5 * 2.0**52
cdef const uint64_t EXPONENT_BITS = 0x7FF0000000000000
cdef const uint64_t FRACTION_BITS = 0x000FFFFFFFFFFFFF


cdef inline uint64_t bits_of(double x) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &x, sizeof(x))
    return bits


cdef inline double from_bits(uint64_t bits) noexcept nogil:
    cdef double x
    memcpy(&x, &bits, sizeof(x))
    return x


cdef inline double at_least(double x, double floor) noexcept nogil:
    """The larger of the two; `floor` if x is NaN."""
    return x if x > floor else floor


cdef inline double at_most(double x, double ceiling) noexcept nogil:
    """The smaller of the two; `ceiling` if x is NaN."""
    return x if x < ceiling else ceiling


cdef inline double clamp(double x, double limit) noexcept nogil:
    return at_most(at_least(x, -limit), limit)


cdef inline double nan_unless(bint condition, double x) noexcept nogil:
    """NaN leaves a lane undecided. Given it as a constant, GCC would compute both branches."""
    return from_bits(bits_of(x) | (<uint64_t>0 if condition else ~<uint64_t>0))


cdef inline double confine(double x, double low, double high) noexcept nogil:
    return nan_unless((x >= low) & (x <= high), x)


cdef inline double exponent_of(double x) noexcept nogil:
    """floor(log₂|x|) of a normal x. Exponents are doubles: AVX2 cannot convert 64-bit integers."""
    cdef uint64_t biased = (bits_of(x) & EXPONENT_BITS) >> 52
    return from_bits(bits_of(INTEGER_SHIFTER) | biased) - (INTEGER_SHIFTER + 1023)


cdef inline double mantissa_of(double x) noexcept nogil:
    """|x| / 2^exponent_of(x). It lies in [1, 2) whatever x is."""
    return from_bits((bits_of(x) & FRACTION_BITS) | bits_of(1.0))


cdef inline double unscaler_of(double x) noexcept nogil:
    """2^−exponent_of(x), for a normal |x| < 2¹⁰²³."""
    return from_bits(2 * bits_of(1.0) - (bits_of(x) & EXPONENT_BITS))


cdef inline double power_of_two(double exponent) noexcept nogil:
    """2^exponent, for an integer from −1022 to 1023."""
    return from_bits(bits_of(exponent + (INTEGER_SHIFTER + 1023)) << 52)


# IEEE rules forbid a compiler to drop a term that it knows to be zero. These two allow it, so
# that a formula written for pairs costs nothing extra where an operand is a plain double.

cdef inline bint is_known_zero(double x) noexcept nogil:
    return is_constant(x) and x == 0


cdef inline double plus(double a, double b) noexcept nogil:
    return a if is_known_zero(b) else b if is_known_zero(a) else a + b


cdef inline double plus_product(double total, double a, double b) noexcept nogil:
    return total if is_known_zero(a) or is_known_zero(b) else fma(a, b, total)
