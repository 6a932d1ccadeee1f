# Core: Q(a) = tan(π(a − ½)) at a = origin + slope·p, the standard Cauchy quantile;
# the slope is ±1 or ±½.
#
# Split a = k/512 + r exactly, with |r| ≤ 2⁻¹⁰. The table holds T, the double nearest Q(k/512),
# and the angle δ by which T overshoots, so that T itself is exact and
#
#     Q(a) = (T + τ) / (1 − T·τ),    τ = tan(πr − δ).
#
# At the pole T is just very large, which turns the formula into −1/τ. The float32 tier divides
# the poles out instead: Q(a) = v·P(v²) / (a·(1 − a)) with v = a − ½ and a smooth P.

cdef const double SMALLEST_FAST_LEVEL = 2.0**-900  # 2¹⁰⁰ times the 1/T that the pole neglects


cdef inline double tangent_error(Number tier) noexcept nogil:
    """A bound on the relative error.

    That of τ is largest, and counts 1.01 times, at the edges of the cells at 0, ½ and 1.
    Elsewhere |T·τ| < ½ and |τ| < |T|/2, so nothing cancels. u = 2⁻⁵³.

    double  the polynomial, 2⁻³⁹·⁶, and a dozen roundings
    Pair    the terms beyond πr are at most w = (π·2⁻¹⁰)²/3 = 2⁻¹⁸·³ of τ:
              their coefficient, r², two Horner steps, the product by r, τ.lo   6·u·w
              δ lacks its factor 1 + τ²: at most, over the table's entries,     3·u·w
              the polynomial                                                    2⁻⁷²
            in all 2⁻⁶⁸·⁰
    Wide    the angle and the series, 2⁻¹⁰¹; two sums and the quotient, 2⁻¹⁰⁰
    """
    return by_tier(tier, 2.0**-38, 2.0**-67, 2.0**-96)


cdef inline void start_tangent(
    Work* work, Py_ssize_t i, double p, double origin, double slope, Number tier
) noexcept nogil:
    """Leave the cell and tan(πr), or in the float32 tier v/(a·(1 − a)) and v²."""
    cdef double v, poles, shifted, nearest, rest
    cdef Number r, tau
    if Number is not Wide:
        p = nan_unless(fma(-p, p, p) >= SMALLEST_FAST_LEVEL, p)
    if Number is double:
        v = fma(p, slope, origin - 0.5)
        poles = fma(p, slope, origin) * fma(p, -slope, 1 - origin)
        work.value.hi[i], work.coarse[i] = v / poles, v * v
    else:
        shifted = fma(p, slope, TAN_SHIFTER + origin)
        nearest = (shifted - (TAN_SHIFTER + origin)) / slope
        work.cell[i] = bits_of(shifted) % TAN_STEPS
        r = scaled(promote(p - nearest, tier), slope)
        if Number is Pair:
            rest = r.hi * tan_double(r.hi * r.hi)
            tau.hi = fma(r.hi, pi().hi, rest)
            tau.lo = fma(r.hi, pi().hi, -tau.hi) + rest
        else:
            r = multiply(r, pi())
            tau = multiply(r, tan_accurate(in_units(multiply(r, r), 0)))
        put(&work.value, i, tau)


cdef inline void reduce_tangents(
    Work* work, Block block, double origin, double slope, Number tier
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(block.count):
        start_tangent(work, i, load(block.x, i, tier), origin, slope, tier)
    if Number is not double:
        look_up(work, TAN_TABLE, block)


cdef inline Number tangent(const Work* work, Py_ssize_t i, Number tier) noexcept nogil:
    cdef Number base, tau = get(&work.value, i, tier)
    cdef double nearest, overshoot
    cdef Pair numerator, denominator
    if Number is double:
        return tau * tan_single(work.coarse[i])
    else:
        nearest, overshoot = work.entry[i].hi, work.entry[i].lo
        if Number is Pair:
            tau.lo -= overshoot
            numerator = fast_two_sum(nearest, tau.hi)
            denominator = two_fma(-nearest, tau.hi, 1)
            return pair_quotient(
                Pair(numerator.hi, numerator.lo + tau.lo),
                Pair(denominator.hi, fma(-nearest, tau.lo, denominator.lo)),
            )
        else:
            tau = add(tau, fma(leading(tau) * leading(tau), -overshoot, -overshoot))
            base = promote(INFINITY if nearest == TAN_AT_POLE else nearest, tier)
            return divide(add(tau, base), add(scaled(multiply(tau, base), -1.0), 1.0))
