# Double-double arithmetic, without renormalisation: `hi` is what plain doubles would give,
# and `lo` corrects it.
#
# Errors are relative, with u = 2⁻⁵³, for operands that have |lo| ≤ a·u·|hi| and b·u·|hi|:
#
#                 error / u²              the result's own factor
#   pair_sum      2·max(a, b) + 1         max(a, b) + 1             both relative to |x| + |y|
#   pair_product  ab + 2a + b + 2         a + b + 1
#   pair_quotient (a + b + 2)(b + 4)      a + b + 2

cdef struct Pair:
    double hi
    double lo


cdef inline Pair fast_two_sum(double a, double b) noexcept nogil:
    """a + b exactly, if |a| ≥ |b| or a = 0."""
    cdef double hi = a + b
    return Pair(hi, (a - hi) + b)


cdef inline Pair two_sum(double a, double b) noexcept nogil:
    """a + b exactly."""
    cdef double hi = a + b
    cdef double b_share = hi - a
    return Pair(hi, (a - (hi - b_share)) + (b - b_share))


cdef inline Pair two_fma(double a, double b, double c) noexcept nogil:
    """a·b + c to u², if c minus the rounded result is exact (as within a factor of 2)."""
    cdef double hi = fma(a, b, c)
    return Pair(hi, fma(a, b, c - hi))


cdef inline Pair pair_sum(Pair x, Pair y) noexcept nogil:
    cdef Pair total = two_sum(x.hi, y.hi)
    return Pair(total.hi, plus(total.lo, plus(x.lo, y.lo)))


cdef inline Pair pair_product(Pair x, Pair y) noexcept nogil:
    cdef double hi = x.hi * y.hi
    return Pair(hi, plus_product(plus_product(fma(x.hi, y.hi, -hi), x.lo, y.hi), x.hi, y.lo))


cdef inline Pair pair_quotient(Pair x, Pair y) noexcept nogil:
    cdef double reciprocal = 1 / y.hi
    cdef double hi = x.hi * reciprocal
    cdef double remainder = plus_product(plus(fma(-hi, y.hi, x.hi), x.lo), -hi, y.lo)
    return Pair(hi, remainder * reciprocal)


cdef inline Pair pair_scaled(Pair x, double factor) noexcept nogil:
    """x times a signed power of two."""
    return Pair(x.hi * factor, 0.0 if is_known_zero(x.lo) else x.lo * factor)


cdef inline Pair horner_step(Pair total, Pair x, Pair coefficient) noexcept nogil:
    """total·x + coefficient, where the coefficient is the larger term."""
    cdef Pair product = pair_product(total, x)
    cdef Pair leading = fast_two_sum(coefficient.hi, product.hi)
    return Pair(leading.hi, leading.lo + (product.lo + coefficient.lo))
