# Quantiles and the link's derivatives. With Q(a) = tan(π(a − ½)):
#
#     Cauchy        ppf = loc + scale·Q(p)      isf = loc + scale·Q(1 − p)
#     half-Cauchy   ppf = scale·Q(½ + p/2)      isf = scale·Q(1 − p/2)
#     link          g′ = π(1 + Q²)              g″ = 2π²·Q·(1 + Q²)


cdef inline void reduce_levels(
    Tangents* tangents, Block block, bint upper, Number tier
) noexcept nogil:
    cdef double width = 0.5 if block.folded else 1.0
    cdef Py_ssize_t i
    for i in range(block.count):
        reduce_tangent(
            tangents, i, load(block.x, i, tier),
            1.0 if upper else 1.0 - width, -width if upper else width, tier,
        )
    look_up(&tangents.cells, TAN_TABLE, block.count, tier)


cdef inline void quantiles(Estimates* results, Block block, bint upper, Number tier) noexcept nogil:
    cdef Tangents tangents
    cdef Number term, total
    # In float32, an interval this wide cannot hide a doubtful sign in −0 = +0.
    cdef double error, least_error = by_tier(tier, 2.0**-149, 0.0, 0.0)
    cdef Py_ssize_t i
    reduce_levels(&tangents, block, upper, tier)
    for i in range(block.count):
        term = times_scale(tangent(&tangents, i, tier), block, i)
        if block.folded or block.standard:
            deliver(results, i, estimate(term, tangent_error(tier)), tier)
        else:  # the sum may cancel, so the term's error counts absolutely
            total = add(term, load_loc(block, i, tier))
            error = plus(magnitude(term, total) * tangent_error(tier), least_error)
            deliver(results, i, mixed_estimate(total, arithmetic_error(tier), error), tier)


cdef inline void link_derivatives(Estimates* results, Block block, int order, Number tier) noexcept nogil:
    """The derivative of order n has degree n + 1 in Q, which multiplies the error of Q."""
    cdef double error = (order + 1) * tangent_error(tier) + arithmetic_error(tier)
    cdef Tangents tangents
    cdef Number q, value
    cdef Py_ssize_t i
    reduce_levels(&tangents, block, False, tier)
    for i in range(block.count):
        q = tangent(&tangents, i, tier)
        if order == 1:
            value = multiply(one_plus_square(q), pi())
        else:
            value = multiply(one_plus_square(q), multiply(q, two_pi_squared()))
        deliver(results, i, estimate(value, error), tier)
