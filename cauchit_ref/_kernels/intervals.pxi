# The probability of an interval, and its logarithm. With s the scale, and A ≤ B the ends less loc,
# the interval is seen from the point (loc, s) under an angle whose cotangent is
#
#     z = (s² + A·B) / (s·(B − A)),
#
# so its probability is the upper tail at that z, for the half-Cauchy too.
#
# Where s² + A·B cancels, B − A ≥ 2·√|A·B|, so an error ε in the terms moves z by at most
# ε·(1 + |z|), and either tail by 1.3·ε of itself. In pairs that comes to 85u², and t.lo in the
# arctangent reaches 7u where it would 3u. The bounds there have room for both.


cdef inline double farthest_end() noexcept nogil:
    """Stage 1 in doubles moves an end in to here, so that an infinite one costs nothing extra.

    Pairs of floats have no room for that, and leave such blocks to the doubles.
    """
    return 2.0**500


cdef inline Number cotangent_of(Arguments a, Lanes low, Lanes high, Number tier) noexcept nogil:
    """z. Stage 1 refuses ends that are not in order, or so close that s·(B − A) underflows."""
    if a.folded:
        low = larger(0.0, low)  # in this order, NaN is kept
    if (Number is Lanes or Number is Pair) and not IN_FLOATS:
        low = low if a.folded else larger(-farthest_end(), low)
        high = smaller(farthest_end(), high)
        if Number is Pair and not (a.folded or a.standard):
            refuse(less(farthest_end() / 2, fabs(a.loc)), a.relay)
    cdef Number width = add(promote(high, tier), -low), scale = scale_of(a, tier)
    cdef Number product = multiply(from_loc(a, low, tier), from_loc(a, high, tier))
    if a.standard:
        product = add(product, 1.0)
    else:
        product, width = add(product, multiply(scale, scale)), multiply(width, scale)
    refuse(less(parts_of(width).mantissa.hi, SMALLEST_FAST_LOG), a.relay)
    return after_lap(divide(product, width), a.relay)


cdef inline Estimate with_far_ends(Estimate p, Arguments a, Number tier) noexcept nogil:
    """Count the probability beyond the farthest ends. For float32 it is below 2⁻³⁰⁰ of a result."""
    if Number is Pair and not IN_FLOATS:
        p.absolute = fma(spread(1) if a.standard else a.scale, 4 / farthest_end(), p.absolute)
    return p


cdef inline Estimate interval(Arguments a, Number tier) noexcept nogil:
    """cdf(x1) − cdf(x), which is odd in the order of the ends."""
    cdef Number z = cotangent_of(a, smaller(a.x, a.x1), larger(a.x1, a.x), tier)  # these keep NaN
    cdef Estimate size = with_far_ends(tail(a, z, True, spread(0)), a, tier)
    return signed_as(positive(size, tier), a.x1 - a.x, tier)


cdef inline Estimate log_interval(Arguments a, Number tier) noexcept nogil:
    cdef Mask from_the_start = at_most(a.x, 0.0 if a.folded else -<double>INFINITY)
    if Number is Lanes:  # the whole line, which would come out as −0
        refuse(from_the_start & equal(a.x1, <double>INFINITY), a.relay)
    cdef Number z = cotangent_of(a, a.x, a.x1, tier)
    cdef Lanes base = base_of_tail(a, z, True)
    return log_probability(base, with_far_ends(tail(a, z, True, base), a, tier), a.relay, z)
