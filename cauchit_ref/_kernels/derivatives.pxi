# Derivatives of the distributions. With d = x − loc, D = scale² + d², and k = π, or π/2 if folded:
#
#                 in x or p                 in the scale
#     logpdf      −2d/D                     1/scale − 2·scale/D
#     cdf         the pdf                   −d/(k·D)
#     logcdf      scale/(k·D·cdf)           −d/(k·D·cdf)
#     logsf       −scale/(k·D·sf)           d/(k·D·sf)
#     ppf         scale·k·(1 + Q²)          Q, the standard quantile
#
# The rational ones are never ties: in lowest terms each has an odd factor of D below the line,
# unless |d| is 0 or the scale. But they come very near, and quotients.pxi decides them. It also
# serves the slope in x of a log tail. Where that tail is atan(w)/k, with w = scale/|d| < 1, the
# slope is −d/(d² + r·scale²), and r = ⅔ − 2w²/15 + … lies between ⅔ − w²/3 and ⅔.

# A tiny d underflows in the remainder of a quotient, which is then divided by about D > 2⁻³⁰⁰.
cdef const Real TINY_DISTANCE_ERROR = 2.0**-760
cdef const Real SMALLEST_FAST_TAIL = 2.0**-300  # keeps D·cdf far from underflow


cdef inline Estimate despite_tiny_distance(Estimate x, Number tier) noexcept nogil:
    if Number is Pair:
        x.absolute = x.absolute + TINY_DISTANCE_ERROR
    return x


cdef inline Number over_k(Number x, Arguments a, double sign) noexcept nogil:
    return multiply(x, scaled(promote(inverse_pi(), x), 2 * sign if a.folded else sign))


cdef inline Estimate logpdf_dx(Arguments a, Number tier) noexcept nogil:
    cdef Number below = after_pair_lap(squared_distance(a, tier), a.relay)
    cdef Number slope = divide(scaled(centre(a, tier), -2.0), below)
    return despite_tiny_distance(computed(slope), tier)


cdef inline Estimate cdf_dscale(Arguments a, Number tier) noexcept nogil:
    cdef Number below = after_pair_lap(squared_distance(a, tier), a.relay)
    cdef Number slope = divide(over_k(centre(a, tier), a, -1), below)
    return despite_tiny_distance(computed(slope), tier)


cdef inline Accurate sum_of_three(Arguments a, Lanes term, Accurate tier) noexcept nogil:
    """x − loc + term, with a relative error however it cancels, since the least is added last.

    The first sum is exact unless one term is negligible, and then nothing can cancel the other.
    The second is exact where it cancels, as the leading doubles are within a factor of 2.
    """
    cdef Mask x_leads = less(fabs(a.loc), fabs(a.x))
    cdef Lanes first = select(x_leads, a.x, -a.loc), other = select(x_leads, -a.loc, a.x)
    cdef Mask other_is_least = less(fabs(other), fabs(term))
    cdef Accurate head = add(promote(first, tier), select(other_is_least, term, other))
    return add(head, select(other_is_least, other, term))


cdef inline Estimate logpdf_dscale(Arguments a, Number tier) noexcept nogil:
    """This is zero at |d| = scale. Stage 1 leaves the neighbourhood of that in doubt: its terms are
    at most 1/scale and 2/scale, and its bound is absolute.

    The later stages take (d + scale)(d − scale)/(scale·D), whose factors lose nothing.
    """
    cdef Number slope, limit, total, scale = scale_of(a, tier)
    cdef Lanes error
    if Number is Lanes or Number is Pair:
        slope = divide(scaled(scale, -2.0), after_pair_lap(squared_distance(a, tier), a.relay))
        limit = divide(1.0, scale)
        error = leading(limit) * spread(3 * arithmetic_error(tier))
        if Number is Lanes:  # 2⁻¹⁴⁹, so that −0 = +0 cannot hide a doubtful sign
            return make_estimate(limit + slope, 0, error + spread(2.0**-149))
        else:
            # Where the slope is the larger term it is within a factor of 2, and the sum exact.
            # Rounding can lift it just beyond that, but not where the sum could then leave the
            # binade of the limit, which is at scales just above a power of two.
            total = fast_two_sum(limit.hi, slope.hi)
            return make_estimate(Pair(total.hi, total.lo + plus(slope.lo, limit.lo)), 0, error)
    else:
        slope = multiply(sum_of_three(a, a.scale, tier), sum_of_three(a, -a.scale, tier))
        return computed(divide(slope, multiply(squared_distance(a, tier), scale)))


cdef inline Estimate over_tail(Arguments a, Number numerator, bint upper) noexcept nogil:
    """numerator/(D·cdf), or the same with the sf."""
    cdef Estimate chance = tail(a, standardize(a, numerator), upper, spread(0))
    cdef Number p = value_of(chance, numerator)
    if Number is Pair:
        refuse(less(p.hi, SMALLEST_FAST_TAIL), a.relay)
        p = fast_two_sum(p.hi, p.lo)
        chance.absolute = hand_on(chance.absolute, a.relay)
    p = after_lap(p, a.relay)
    chance.value = parts_of(p)
    cdef Number slope = divide(numerator, multiply(squared_distance(a, numerator), p))
    return despite_tiny_distance(derived(slope, chance, 1), numerator)


cdef inline Estimate logcdf_dx(Arguments a, Number tier) noexcept nogil:
    return over_tail(a, over_k(scale_of(a, tier), a, 1), False)


cdef inline Estimate logsf_dx(Arguments a, Number tier) noexcept nogil:
    return over_tail(a, over_k(scale_of(a, tier), a, -1), True)


cdef inline Estimate logcdf_dscale(Arguments a, Number tier) noexcept nogil:
    return over_tail(a, over_k(centre(a, tier), a, -1), False)


cdef inline Estimate logsf_dscale(Arguments a, Number tier) noexcept nogil:
    return over_tail(a, over_k(centre(a, tier), a, 1), True)


cdef inline Estimate ppf_dscale(Arguments a, Number tier) noexcept nogil:
    """Q depends on neither loc nor scale, but is NaN unless they are in their domains."""
    cdef Mask valid = less(fabs(a.loc), <double>INFINITY)
    valid &= less(0.0, a.scale) & less(a.scale, <double>INFINITY)
    if not a.standard:
        refuse(~valid, a.relay)
    return standard_quantile(a, False, tier)


cdef inline Estimate ppf_dp(Arguments a, Number tier) noexcept nogil:
    cdef Estimate q = ppf_dscale(a, tier)
    cdef Number weight = scaled(promote(pi(), tier), 0.5 if a.folded else 1.0)
    if not a.standard:
        weight = multiply(weight, scale_of(a, tier))
    cdef Number eta = value_of(q, tier)
    cdef Lanes slope = fabs(leading(eta)) * (spread(2.01) * leading(weight))
    return with_slope(multiply(plus_square(1.0, eta), weight), q, 2, slope)
