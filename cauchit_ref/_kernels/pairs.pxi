# Arithmetic on pairs of doubles or floats, without renormalisation: `hi` is what single numbers
# would give, and `lo` corrects it.
#
# Errors are relative, with u = 2⁻⁵³ or 2⁻²⁴, for operands with |lo| ≤ a·u·|hi| and b·u·|hi|:
#
#                      error / u²             the result's own factor
#   pair_sum           2·max(a, b) + 1        max(a, b) + 1             both relative to |x| + |y|
#   pair_product       ab + 2a + b + 2        a + b + 1
#   pair_quotient      (a + b + 2)(b + 4)     a + b + 2
#   pair_plus_square   a² + 2a + 2b + 6       max(2a, b) + 1

cdef struct Pair:
    Lanes hi
    Lanes lo


cdef inline Pair fast_two_sum(Lanes a, Lanes b) noexcept nogil:
    """a + b exactly, if |a| ≥ |b| or a = 0."""
    cdef Lanes hi = a + b
    return Pair(hi, (a - hi) + b)


cdef inline Pair two_sum(Lanes a, Lanes b) noexcept nogil:
    """a + b exactly."""
    cdef Lanes hi = a + b
    cdef Lanes b_share = hi - a
    return Pair(hi, (a - (hi - b_share)) + (b - b_share))


cdef inline Pair two_product(Lanes a, Lanes b) noexcept nogil:
    """a·b exactly."""
    cdef Lanes hi = a * b
    return Pair(hi, fma(a, b, -hi))


cdef inline Pair two_fma(Lanes a, Lanes b, Lanes c) noexcept nogil:
    """a·b + c to u², if c minus the rounded result is exact (as within a factor of 2)."""
    cdef Lanes hi = fma(a, b, c)
    return Pair(hi, fma(a, b, c - hi))


cdef inline Pair pair_sum(Pair x, Pair y) noexcept nogil:
    cdef Pair total = two_sum(x.hi, y.hi)
    return Pair(total.hi, plus(total.lo, plus(x.lo, y.lo)))


cdef inline Pair pair_product(Pair x, Pair y) noexcept nogil:
    cdef Pair product = two_product(x.hi, y.hi)
    return Pair(product.hi, plus_product(plus_product(product.lo, x.lo, y.hi), x.hi, y.lo))


cdef inline Pair pair_plus_square(Pair y, Pair x) noexcept nogil:
    """y + x² for y ≥ 0: two_sum, with a square that is never rounded."""
    cdef Lanes hi = fma(x.hi, x.hi, y.hi)
    cdef Lanes x_share = hi - y.hi
    cdef Lanes lo = (y.hi - (hi - x_share)) + fma(x.hi, x.hi, -x_share)
    return Pair(hi, plus_product(plus(lo, y.lo), x.hi + x.hi, x.lo))


cdef inline Pair pair_quotient(Pair x, Pair y) noexcept nogil:
    cdef Lanes reciprocal = spread(1) / y.hi
    cdef Lanes hi = x.hi * reciprocal
    cdef Lanes remainder = plus(fnma(hi, y.hi, x.hi), x.lo)
    if not is_known_zero(y.lo):
        remainder = fnma(hi, y.lo, remainder)
    return Pair(hi, remainder * reciprocal)


cdef inline Pair pair_scaled(Pair x, Lanes factor) noexcept nogil:
    """x times a signed power of two."""
    return Pair(x.hi * factor, plus_product(spread(0), x.lo, factor))
