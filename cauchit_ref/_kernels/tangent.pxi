# Core: Q(a) = tan(π(a − ½)), the standard Cauchy quantile, at a = base + y. The base is 0, ½ or 1,
# so a can lie closer to any of those than a double could.
#
# Cell round(30·|a − ½|) holds an angle near a − ½ and its tangent T. The rest, r, is at most 1/60.
# It is exact, being a multiple of the last place of y in no higher binade than y. Then
#
#     Q(a) = (T + τ) / (1 − T·τ),    τ = tan(πr).
#
# At the poles T is just very large, which turns the formula into −1/τ. Elsewhere |T·τ| < ½, and
# T is zero or above 1.99·|τ|, so nothing cancels.
#
# The caller refuses any a outside [0, 1]. If `folded` it refuses a < ½ too, and the steps for the
# sign are left out.


cdef inline double tangent_error(Number tier) noexcept nogil:
    """A bound on the relative error, for an exact y.

    Floats  not derived, so every lane would be in doubt
    Lanes   the rational function, 2⁻³⁹, and a dozen roundings
    Pair    the table, 2⁻⁷³; the cubic term has a bound of its own
    Wide    the angle and the series, 2⁻¹⁰⁰; two sums and the quotient, 2⁻¹⁰⁰
    Long    the same steps, 2⁻¹⁴⁹ in all
    """
    return by_tier(tier, NAN, 1.0625 * 2.0**-38, 2.0**-70, 2.0**-96, 2.0**-146)


cdef struct Slope:
    Lanes cell
    Lanes tangent
    Lanes gap  # r − y; exact, as a multiple of 2⁻⁴²


cdef inline Slope slope_near(Lanes base, Lanes y, bint folded) noexcept nogil:
    cdef Lanes v = plus(base - 0.5, y), sign = spread(1) if folded else v
    cdef Lanes cell = fma(flipped(v, sign), 30.0, INTEGER_SHIFTER)
    cdef Lanes angle = flipped(look_up(TAN_TABLE, cell, 1), sign)
    return Slope(cell, flipped(look_up(TAN_TABLE, cell, 0), sign), plus(base - 0.5, -angle))


cdef inline Estimate lanes_tangent(Lanes base, Lanes y, Relay* relay) noexcept nogil:
    """With its poles divided out, Q needs no table: Q(a) = (a − ½)·R(w)/w, with w = a·(1 − a)."""
    cdef Lanes w = hand_on(plus(base, y) * ((1.0 - base) - y), relay)
    cdef Lanes ratio = after_lap(plus(base - 0.5, y) / (w * tan_single_bottom(w, 1)), relay)
    return within(ratio * tan_single_top(w, 1), tangent_error(y))


cdef inline Estimate pair_tangent(Lanes base, Pair y, bint folded, Relay* relay) noexcept nogil:
    """Beyond πr, τ has the cubic term w = (πr)³/3 and what follows it. Its error, in units of u·w:

        the polynomial and its first coefficient                               1.1
        r², two Horner steps, and the remainder that τ.lo starts from          4

    That is 5.1 in all, and the bound is 8. An error in τ counts at most 1 + Q² times. At a
    pole, T stands for infinity as if τ were off by 1/T, which is less than UNDERFLOW_ERROR.
    """
    cdef Slope near = slope_near(base, y.hi, folded)
    near.tangent = hand_on(near.tangent, relay)
    cdef Lanes r = after_lap(near.gap + y.hi, relay)

    cdef Lanes series = tan_rest(r * r, 1)
    cdef Lanes cubic = hand_on(r * series, relay)
    cdef Pair tau
    tau.hi = fma(r, pi().hi, cubic)
    tau.lo = fma(r, series, fma(r, pi().hi, -tau.hi))
    tau.lo = plus_product(tau.lo, y.lo, fma(tau.hi * tau.hi, pi().hi, pi().hi))
    tau = after_lap(tau, relay)

    cdef Pair bottom, top = fast_two_sum(near.tangent, tau.hi)
    top.lo += tau.lo
    bottom.hi = fnma(near.tangent, tau.hi, 1.0)
    bottom.lo = fnma(near.tangent, tau.lo, fnma(near.tangent, tau.hi, 1.0 - bottom.hi))
    cdef Pair q = after_lap(pair_quotient(top, bottom), relay)
    cdef Lanes error = fma(fabs(cubic), 8 * ROUNDOFF, UNDERFLOW_ERROR), size = fabs(q.hi)
    return make_estimate(q, 0, fma(fma(size, error, tangent_error(y)), size, error))


cdef Accurate accurate_tangent(Lanes base, Accurate y) noexcept nogil:
    cdef Slope near = slope_near(base, leading(y), False)
    cdef Lanes mid = flipped(look_up(TAN_CORRECTIONS, near.cell, 0), -near.tangent)
    cdef Lanes lo = flipped(look_up(TAN_CORRECTIONS, near.cell, 1), -near.tangent)
    cdef Accurate r = add(y, Triple(near.gap, mid, lo))
    cdef Accurate tau = multiply(r, sum_series(tan_series(), multiply(r, r)))
    cdef Mask at_pole = equal(fabs(near.tangent), TAN_AT_POLE)
    cdef Accurate t = promote(select(at_pole, <double>INFINITY, near.tangent), y)
    return divide(add(tau, t), add(scaled(multiply(tau, t), -1.0), 1.0))


cdef inline Estimate tangent(Lanes base, Number y, bint folded, Relay* relay) noexcept nogil:
    if Number is Lanes:
        return lanes_tangent(base, y, relay)
    elif Number is Pair:
        return pair_tangent(base, y, folded, relay)
    else:
        return within(accurate_tangent(base, y), tangent_error(y))
