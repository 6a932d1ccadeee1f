# Lanes of single numbers: their signs, exponents and ranges.

from libc.math cimport INFINITY, NAN

# x + INTEGER_SHIFTER has a last place of 1, so the sum rounds x to an integer and holds it
# in its low bits. INTEGER_SHIFTER / n does the same for multiples of 1/n.
cdef const Real INTEGER_SHIFTER = 1.5 * 2.0**23 if IN_FLOATS else 1.5 * 2.0**52
cdef const Real ROUNDOFF = 2.0**-24 if IN_FLOATS else 2.0**-53  # u in the error bounds
cdef const Real LAST_CELL = 31 if IN_FLOATS else 15  # of a table


cdef inline Lanes fabs(Lanes x) noexcept nogil:
    return from_bits(bits_of(x) & ~bits_of(-0.0))


cdef inline Lanes flipped(Lanes x, Lanes sign) noexcept nogil:
    """−x where `sign` is negative, and x elsewhere."""
    if is_known_within(sign, 1):
        return from_bits(bits_of(x) ^ (bits_of(sign) & bits_of(-0.0)))
    return from_bits(xor_and(bits_of(x), bits_of(sign), bits_of(-0.0)))


cdef inline Lanes nearest_multiple(Lanes x, Real step) noexcept nogil:
    return (x + INTEGER_SHIFTER * step) - INTEGER_SHIFTER * step


cdef inline Lanes clamp(Lanes x, double limit) noexcept nogil:
    return smaller(larger(x, -limit), limit)


cdef inline Mask between(Lanes x, double low, double high) noexcept nogil:
    return at_most(spread(low), x) & at_most(x, spread(high))


cdef inline Mask outside(Lanes x, double low, double high) noexcept nogil:
    """~between in one comparison, for limits from +0 up. Here −0 lies below +0."""
    return bits_exceed(bits_of(x) - bits_of(low), bits_of(high) - bits_of(low))


cdef inline Bits exponent_bits(Bits bits) noexcept nogil:
    return bits & bits_of(<double>INFINITY)


cdef inline Lanes mantissa_of(Lanes x) noexcept nogil:
    """x / 2^exponent_of(x). Its size lies in [1, 2) whatever x is."""
    return from_bits((bits_of(x) ^ exponent_bits(bits_of(x))) | bits_of(1.0))


cdef inline Lanes unscaler_of(Lanes x) noexcept nogil:
    """2^−exponent_of(x), for a normal |x| < 2¹⁰²³."""
    return from_bits(bits_of(2.0**1023) - exponent_bits(bits_of(x)))


cdef inline Lanes power_of_two(Lanes exponent) noexcept nogil:
    """2^exponent, for an integer from −1022 to 1023."""
    return from_bits(bits_of(exponent + spread(INTEGER_SHIFTER + 1023)) << FRACTION_BITS)


# IEEE rules forbid a compiler to drop a term that it knows to be zero. These two allow it, so
# that a formula written for pairs costs nothing extra where an operand is a plain double.

cdef inline Lanes plus(Lanes a, Lanes b) noexcept nogil:
    return a if is_known_zero(b) else b if is_known_zero(a) else a + b


cdef inline Lanes plus_product(Lanes total, Lanes a, Lanes b) noexcept nogil:
    if is_known_zero(a) or is_known_zero(b):
        return total
    return a * b if is_known_zero(total) else fma(a, b, total)
