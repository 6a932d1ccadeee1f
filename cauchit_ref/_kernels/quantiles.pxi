# Quantiles and the link's derivatives. With Q(a) = tan(π(a − ½)):
#
#     Cauchy        ppf = loc + scale·Q(p)      isf = loc + scale·Q(1 − p)
#     half-Cauchy   ppf = scale·Q(½ + p/2)      isf = scale·Q(1 − p/2)
#     link          g′ = π(1 + Q²)              g″ = 2π²·Q·(1 + Q²)


cdef inline Bound quantiles(Work* work, Block block, bint upper, Number tier) noexcept nogil:
    cdef double width = 0.5 if block.folded else 1.0
    cdef Number term, total
    cdef Py_ssize_t i
    reduce_tangents(work, block, 1.0 if upper else 1.0 - width, -width if upper else width, tier)
    for i in range(block.count):
        put(&work.value, i, tangent(work, i, tier))
    if block.standard:
        return relative_bound(tangent_error(tier))

    for i in range(block.count):
        total = term = multiply(get(&work.value, i, tier), load_scale(block, i, tier))
        if not block.folded:  # the sum may cancel, so the term's error counts absolutely
            total = add(term, load_loc(block, i, tier))
            work.error[i] = magnitude(term, total) * tangent_error(tier)
        put(&work.value, i, total)
    if block.folded:
        return relative_bound(tangent_error(tier))
    # In float32, an interval of ±2⁻¹⁴⁹ cannot hide a doubtful sign in −0 = +0.
    return Bound(arithmetic_error(tier), by_tier(tier, 2.0**-149, 0, 0), True)


cdef inline Bound link_derivatives(Work* work, Block block, int order, Number tier) noexcept nogil:
    """The derivative of order n has degree n + 1 in Q, which multiplies the error of Q."""
    cdef Number q
    cdef Py_ssize_t i
    reduce_tangents(work, block, 0.0, 1.0, tier)
    for i in range(block.count):
        put(&work.value, i, tangent(work, i, tier))
    for i in range(block.count):
        q = get(&work.value, i, tier)
        if order == 1:
            put(&work.value, i, multiply(one_plus_square(q), pi()))
        else:
            put(&work.value, i, multiply(one_plus_square(q), multiply(q, two_pi_squared())))
    return relative_bound((order + 1) * tangent_error(tier) + arithmetic_error(tier))
