# Power series in the accurate tiers, by Horner's rule. A term needs only as many doubles as reach
# the last place of the sum, so the smallest terms are summed in doubles and the next in pairs.
# The sum is good to 2⁻¹⁰¹ in Wide and 2⁻¹⁵² in Long.

cdef struct Series:
    const double* coefficients  # three doubles each, in rising order
    # How many terms can exceed 2⁻⁵², 2⁻¹⁰⁴ and 2⁻¹⁵⁶ of the first. Each is under 1/16 of the last.
    int large
    int medium
    int small


cdef inline Lanes horner_in_doubles(Lanes v, Series series, int start, int stop) noexcept nogil:
    cdef Lanes total = spread(0)
    cdef int k
    for k in reversed(range(start, stop)):
        total = fma(total, v, spread(series.coefficients[3 * k]))
    return total


cdef inline Pair horner_in_pairs(
    Lanes higher, Pair v, Series series, int start, int stop
) noexcept nogil:
    cdef Pair product, head, total = Pair(higher, spread(0))
    cdef Lanes rest
    cdef int k
    for k in reversed(range(start, stop)):
        product = two_product(total.hi, v.hi)
        head = fast_two_sum(spread(series.coefficients[3 * k]), product.hi)
        rest = fma(total.hi, v.lo, product.lo + spread(series.coefficients[3 * k + 1]))
        total = Pair(head.hi, fma(total.lo, v.hi, head.lo + rest))
    return total


cdef inline Triple triple_step(Triple total, Triple v, Triple coefficient) noexcept nogil:
    """total·v + coefficient, where the coefficient is by far the larger term.

    So without renormalising, |mid| stays below 3u·|hi| and |lo| below 12u²·|hi|. The terms of
    order u are summed exactly, and the ten roundings of the rest cost under 100u³.
    """
    cdef Pair first = two_product(total.hi, v.hi)
    cdef Pair left = two_product(total.hi, v.mid), right = two_product(total.mid, v.hi)
    cdef Pair head = fast_two_sum(coefficient.hi, first.hi)
    cdef Pair middle = pair_sum(pair_sum(two_sum(coefficient.mid, head.lo), left), right)
    cdef Pair last = two_sum(middle.hi, first.lo)
    cdef Lanes low = fma(total.mid, v.mid, fma(total.hi, v.lo, coefficient.lo))
    return Triple(head.hi, last.hi, fma(total.lo, v.hi, (middle.lo + last.lo) + low))


cdef inline Triple horner_in_triples(Pair higher, Triple v, Series series, int stop) noexcept nogil:
    cdef Triple total = Triple(higher.hi, higher.lo, spread(0))
    cdef const double* parts
    cdef int k
    for k in reversed(range(stop)):
        parts = &series.coefficients[3 * k]
        total = triple_step(total, v, triple(parts[0], parts[1], parts[2]))
    return renormalized(total.hi, total.mid, total.lo)


cdef inline Accurate sum_series(Series series, Accurate variable) noexcept nogil:
    cdef Accurate v = in_units(variable, spread(0))
    cdef Lanes top
    cdef Pair middle
    if Accurate is Wide:
        top = horner_in_doubles(v.mantissa.hi, series, series.large, series.medium)
        return make_wide(horner_in_pairs(top, v.mantissa, series, 0, series.large), spread(0))
    else:
        top = horner_in_doubles(v.mantissa.hi, series, series.medium, series.small)
        middle = Pair(v.mantissa.hi, v.mantissa.mid)
        middle = horner_in_pairs(top, middle, series, series.large, series.medium)
        return make_long(horner_in_triples(middle, v.mantissa, series, series.large), spread(0))
