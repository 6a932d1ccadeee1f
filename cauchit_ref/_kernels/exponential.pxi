# Core: e^x for x ≤ 0, as base + y, where the base is a multiple of a step of ½ or 1. So y keeps its
# relative accuracy where a quantile has a pole or a zero.
#
# Round x to a multiple of (log 2)/16. Its cell holds a point near that, less n·log 2, and the
# point's exponential T. Then, with E = 2ⁿ·T,
#
#     e^x = E + E·expm1(t),    t = x − n·log 2 − point,    |t| < 0.0218.
#
# The base is the multiple nearest E, and E − base is exact. Where that is 0, so is the point, and
# elsewhere |y| > 0.02·E and |E − base| + |E·expm1(t)| < 3.1·|y|. u = 2⁻⁵³.

cdef const double SMALLEST_FAST_EXPONENT = -620  # above this, underflow is 2⁻¹⁷⁰ of e^x


cdef inline double exponential_error(Number tier) noexcept nogil:
    """A bound on the relative error of y, for x ≥ −1500.

    Floats  not derived, so every lane would be in doubt
    Lanes   the polynomial, 2⁻⁴³·³, and a dozen roundings
    Pair    a product and a sum, 2⁻¹⁰⁰; the table and the cubic term have a bound of their own
    Wide    the series, a product and a sum, 2⁻⁹⁸; at the double nearest −log 2, where t is 2⁻⁵⁵·³,
            the fine part of log 2 is off by 2⁻¹⁵¹: 2⁻⁹⁵·⁷
    Long    the same steps, 2⁻¹⁴⁷ in all
    """
    return by_tier(tier, NAN, 2.0**-41, 2.0**-96, 2.0**-94, 2.0**-145)


cdef struct Exponential:
    Lanes base
    Estimate y


cdef struct Octave:
    Lanes cell
    Lanes n
    Lanes point
    # x − (n·LOG_2_COARSE + point). The sum is an exact multiple of 2⁻⁴² below 2¹¹, so the
    # difference is a multiple of the last place of x, in no higher binade than x: exact too.
    Lanes rest


cdef inline Octave octave_of(Lanes x) noexcept nogil:
    cdef Lanes cell = fma(x, 16 * LOG2_E, INTEGER_SHIFTER)
    cdef Lanes n = nearest_multiple(fma(cell - INTEGER_SHIFTER, 1 / 16.0, -7.5 / 16), 1)
    cdef Lanes point = look_up(EXP_TABLE, cell, 1)
    return Octave(cell, n, point, x - fma(n, LOG_2_COARSE, point))


cdef inline Exponential lanes_exponential(Lanes x, double step, Relay* relay) noexcept nogil:
    """This takes T = 1, and so |t| ≤ (log 2)/2."""
    cdef Lanes n = nearest_multiple(x * LOG2_E, 1), power = power_of_two(n)
    cdef Lanes t = fma(n, -LOG_2_FINE, fma(n, -LOG_2_COARSE, x))
    cdef Exponential result
    result.base = hand_on(nearest_multiple(power, step), relay)
    cdef Lanes y = after_lap(fma(power * t, exp_single(t, 1), power - result.base), relay)
    result.y = within(y, exponential_error(x))
    return result


cdef inline Exponential pair_exponential(Lanes x, double step, Relay* relay) noexcept nogil:
    """t + t²/2 is summed exactly. The error of the rest, in units of u·E·|t|³/6:

        the polynomial and its first coefficient                               1.1
        t², t³, the last Horner step, the sum of the low parts                 4
        the product with E and the sum with E − base                           2

    That is 7.1 in all, and the bound is 18. Besides, t is off by 2u of the fine part of n·log 2,
    and by 2⁻⁷⁴ unless the point is 0; the bound has twice those.
    """
    cdef Octave octave = octave_of(x)
    cdef Lanes e = hand_on(look_up(EXP_TABLE, octave.cell, 0) * power_of_two(octave.n), relay)
    cdef Lanes fine = octave.n * -LOG_2_FINE
    cdef Lanes t_error = hand_on(fma(fabs(fine), 2.0**-51, smaller(octave.point, 2.0**-73)), relay)
    cdef Pair t = after_lap(two_sum(octave.rest, fine), relay)

    cdef Pair m = two_fma(t.hi * 0.5, t.hi, t.hi)
    cdef Lanes cube = t.hi * t.hi * t.hi
    m.lo = fma(cube, exp_rest(t.hi, 1), fma(t.lo, m.hi, t.lo + m.lo))
    cdef Exponential result
    result.base = hand_on(nearest_multiple(e, step), relay)
    cdef Pair product = multiply(m, e), y = fast_two_sum(e - result.base, product.hi)
    cdef Lanes error = hand_on(e * fma(fabs(cube), 3 * 2.0**-53, t_error), relay)
    y = after_lap(fast_two_sum(y.hi, y.lo + product.lo), relay)
    result.y = make_estimate(y, exponential_error(y), error)
    return result


cdef Exponential accurate_exponential(Lanes x, double step, Accurate tier) noexcept nogil:
    cdef Octave octave = octave_of(x)
    cdef Lanes mid = look_up(EXP_CORRECTIONS, octave.cell, 0)
    cdef Lanes lo = look_up(EXP_CORRECTIONS, octave.cell, 1)
    cdef Accurate t = add(multiply(promote(log_2_fine(), tier), -octave.n), octave.rest)
    t = add(t, Pair(-mid, -lo))
    cdef Accurate e = promote(look_up(EXP_TABLE, octave.cell, 0), tier)
    e.exponent = e.exponent + octave.n
    cdef Exponential result
    result.base = nearest_multiple(leading(e), step)
    cdef Accurate product = multiply(e, multiply(t, sum_series(exp_series(), t)))
    result.y = within(add(add(e, -result.base), product), exponential_error(tier))
    return result


cdef inline Exponential exponential(
    Lanes x, double step, Relay* relay, Number tier
) noexcept nogil:
    refuse(~between(x, SMALLEST_FAST_EXPONENT, 0), relay)
    if Number is Lanes:
        return lanes_exponential(x, step, relay)
    elif Number is Pair:
        return pair_exponential(x, step, relay)
    else:
        return accurate_exponential(x, step, tier)
