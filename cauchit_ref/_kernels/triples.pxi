# Triple-double arithmetic. Each result is renormalised: |mid| ≤ 2u·|hi| and |lo| ≤ u·|mid|,
# with u = 2⁻⁵³. Only the terms of order u² are rounded, and those of order u³ dropped:
#
#                     error / u³
#   triple_sum        24            relative to |x| + |y|
#   triple_product    128
#   triple_quotient   256           a product and a sum, and the third digit's own error
#
# Few elements come this far, so these are not inlined.

cdef struct Triple:
    Lanes hi
    Lanes mid
    Lanes lo


cdef inline Triple triple(double hi, double mid, double lo) noexcept nogil:
    return Triple(spread(hi), spread(mid), spread(lo))


cdef inline Triple triple_scaled(Triple x, Lanes factor) noexcept nogil:
    """x times a signed power of two."""
    return Triple(x.hi * factor, x.mid * factor, x.lo * factor)


cdef inline Triple renormalized(Lanes a, Lanes b, Lanes c) noexcept nogil:
    """a + b + c exactly. The second pass is for where the first cancels."""
    cdef Pair tail = two_sum(b, c)
    cdef Pair head = two_sum(a, tail.hi)
    tail = two_sum(head.lo, tail.lo)
    head = two_sum(head.hi, tail.hi)
    tail = two_sum(head.lo, tail.lo)
    return Triple(head.hi, tail.hi, tail.lo)


cdef Triple triple_sum(Triple x, Triple y) noexcept nogil:
    cdef Pair first = two_sum(x.hi, y.hi), second = two_sum(x.mid, y.mid)
    cdef Pair middle = two_sum(first.lo, second.hi)
    return renormalized(first.hi, middle.hi, (middle.lo + second.lo) + (x.lo + y.lo))


cdef Triple triple_product(Triple x, Triple y) noexcept nogil:
    cdef Pair first = two_product(x.hi, y.hi)
    cdef Pair cross = pair_sum(two_product(x.hi, y.mid), two_product(x.mid, y.hi))
    cdef Pair middle = two_sum(first.lo, cross.hi)
    cdef Lanes low = fma(x.hi, y.lo, fma(x.lo, y.hi, x.mid * y.mid))
    first = fast_two_sum(first.hi, middle.hi)  # nothing cancels, so one pass renormalises
    middle = two_sum(first.lo, (middle.lo + cross.lo) + low)
    return Triple(first.hi, middle.hi, middle.lo)


cdef Triple triple_quotient(Triple x, Triple y) noexcept nogil:
    """Long division, with doubles for digits."""
    cdef Lanes digits[2]
    cdef int k
    for k in range(2):
        digits[k] = x.hi / y.hi
        x = triple_sum(x, triple_product(y, Triple(-digits[k], spread(0), spread(0))))
    return renormalized(digits[0], digits[1], x.hi / y.hi)
