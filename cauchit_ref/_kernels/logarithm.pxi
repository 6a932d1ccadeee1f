# Core: weight·log x, for a weight of ±1 and x = base + y. The base is 0, or 1 with −0.51 < y ≤ 0,
# so x can lie closer to 1 than a double could.
#
# Write x = 2^e·m with m from LOG_START to twice that. The leading bits of m pick a cell, which
# holds a c near 1/m and −log c. Then
#
#     log x = e·log 2 − log c + log(1 + v),    v = m·c − 1,    |v| < 0.03, or in floats 0.0153.
#
# The cell around 1 has c = 1, and outside it |log x| > 0.02, or in floats 0.01.

# An underflow costs far less than u² of a number above this.
cdef const Real SMALLEST_FAST_LOG = 2.0**-80 if IN_FLOATS else 2.0**-800


cdef inline double logarithm_error(Number tier) noexcept nogil:
    """A bound on the relative error, for an exact y.

    Floats  the low part is rounded five times. If e = 0 it holds a correction below u, in a result
            above 0.01: 2⁻³⁹. If not, it holds e·2⁻¹⁹·⁴ too, in a result above 0.32·|e|: 2⁻³⁹·⁴
    Lanes   the polynomial, 2⁻⁴⁵, and ten roundings
    Pair    the table, 2⁻⁷⁴ of a result above 0.02: 2⁻⁶⁸·⁴; the cubic term has a bound of its own
    Wide    m·c, and e·log 2 − log c, each 2⁻¹⁰²·⁵ of that result; the series, 2⁻¹⁰⁰; in all 2⁻⁹⁵·⁷
    Long    the same steps, 2⁻¹⁴⁵ in all
    """
    return by_tier(tier, 2.0**-38, 2.0**-42, 2.0**-67, 2.0**-94, 2.0**-143)


cdef struct Binade:
    Lanes cell
    Lanes e
    Lanes power  # 2^e; infinite for an infinite x


cdef inline Binade binade_of(Lanes x, double start) noexcept nogil:
    """For x = 2^e·m with m in [start, 2·start), which is cut in equal cells."""
    cdef Bits offset = bits_of(x) + (bits_of(1.0) - bits_of(start))
    cdef Lanes cell = from_bits(offset >> (FRACTION_BITS - CELL_BITS))
    return Binade(cell, exponent_of(from_bits(offset)), from_bits(exponent_bits(offset)))


cdef inline Estimate lanes_logarithm(Lanes base, Lanes y, Real weight, Relay* relay) noexcept nogil:
    """This takes c = 1 and m in [√½, √2), and the odd series in s = (m − 1)/(m + 1)."""
    cdef Lanes x = plus(base, y)
    cdef Binade binade = binade_of(x, SQRT_HALF)
    cdef Lanes coarse = hand_on(binade.e * (log_2().hi * weight), relay)
    cdef Lanes s = after_lap((y + plus(base, -binade.power)) / (x + binade.power), relay)
    return within(fma(s, log_single(s * s, weight), coarse), logarithm_error(y))


cdef inline Estimate pair_logarithm(
    Lanes base, Pair y, const Lanes* y_error, Real weight, Relay* relay
) noexcept nogil:
    """v − v²/2 is summed exactly. The error of the rest, in units of u·|v|³/3:

        the polynomial (8 in floats)                                           14
        v², v³, two steps of it, the last sum, adding the bound                6
        v.lo ≤ 13·u, times the v⁴ that its factor (1 − v)(1 + v²) leaves out   1.2

    That is 22 in all, and the bound is 48. In doubles the other low parts are rounded at 2⁻⁸⁴ of
    the result.
    """
    cdef Lanes x = plus(base, y.hi)
    cdef Binade binade = binade_of(x, LOG_START)
    cdef Lanes c = look_up(LOG_TABLE, binade.cell, 0)
    cdef Lanes reciprocal = from_bits(bits_of(c) + (bits_of(1.0) - bits_of(binade.power)))  # c/2^e
    cdef Pair product = two_product(y.hi, reciprocal)
    # Exact, as v is no larger than the product.
    cdef Lanes v = hand_on(product.hi + plus_product(spread(-1), base, reciprocal), relay)
    cdef Lanes v_lo = hand_on(plus_product(product.lo, y.lo, reciprocal), relay)
    # Exact, as both terms are multiples of 2⁻⁴², or in floats 2⁻¹⁷.
    cdef Lanes entry = look_up(LOG_TABLE, binade.cell, 1) * weight
    cdef Lanes coarse = fma(binade.e, LOG_2_COARSE * weight, entry)
    cdef Lanes inherited = spread(0), fine = spread(0), e = spread(0)
    if y_error != NULL:  # the reciprocal is within 3% of 1/x, which its bounds have to spare
        inherited = hand_on(y_error[0] * reciprocal, relay)
    if IN_FLOATS:
        fine = look_up(LOG_CORRECTIONS, binade.cell, 0) * weight
        fine = hand_on(fma(binade.e, LOG_2_FINE * weight, fine), relay)
    else:
        e = hand_on(binade.e, relay)
    coarse = after_lap(coarse, relay)

    # coarse − hi + v is exact: neither sum leaves the binade of the term with the finer last place.
    cdef Lanes half = v * spread(-0.5 * weight), square = v * v, linear = v * weight
    cdef Lanes hi = fma(square, -0.5 * weight, coarse + linear)
    cdef Lanes lo = plus(fma(half, v, (coarse - hi) + linear), fine)
    cdef Lanes cube = square * v, falling = weight - linear
    lo = plus_product(lo, e, spread(LOG_2_FINE * weight))
    lo = fma(cube, log_rest(v, weight), fma(v_lo, fma(square, falling, falling), lo))
    cdef Lanes absolute = plus_product(inherited, fabs(cube), spread(16 * ROUNDOFF))
    return make_estimate(Pair(hi, lo), logarithm_error(y), absolute)


cdef Accurate accurate_logarithm(Lanes base, Accurate y) noexcept nogil:
    cdef Accurate x = add(y, base)
    cdef Binade binade = binade_of(x.mantissa.hi, LOG_START)
    cdef Lanes e = x.exponent + binade.e, c = look_up(LOG_TABLE, binade.cell, 0)
    cdef Accurate reciprocal = from_parts(make_long(parts_of(c).mantissa, -e), y)
    cdef Accurate v = add(multiply(y, reciprocal), fma(base, leading(reciprocal), -1.0))
    cdef Triple entry = Triple(
        look_up(LOG_TABLE, binade.cell, 1),
        look_up(LOG_CORRECTIONS, binade.cell, 0),
        look_up(LOG_CORRECTIONS, binade.cell, 1),
    )
    cdef Accurate coarse = add(multiply(promote(log_2(), y), e), entry)
    return add(coarse, multiply(v, sum_series(log_series(), v)))


cdef inline Estimate logarithm_of_sum(
    Lanes base, Number y, const Lanes* y_error, Real weight, Relay* relay
) noexcept nogil:
    """`y_error` may be NULL. Only the Pair tier reads it, whose cores have absolute errors."""
    if Number is Lanes:
        return lanes_logarithm(base, y, weight, relay)
    elif Number is Pair:
        return pair_logarithm(base, y, y_error, weight, relay)
    else:
        return within(scaled(accurate_logarithm(base, y), spread(weight)), logarithm_error(y))


cdef inline Estimate logarithm(Number x, Real weight, Relay* relay) noexcept nogil:
    """The logarithm of a computed number, whose relative error becomes an absolute one.

    The caller keeps stage 1 from SMALLEST_FAST_LOG to about LARGEST_FAST_VALUE.
    """
    cdef Estimate result = logarithm_of_sum(spread(0), x, NULL, weight, relay)
    cdef Lanes inherited = in_units_of(value_of(result, x), spread(arithmetic_error(x)), spread(0))
    result.absolute = plus(result.absolute, inherited)
    return result


cdef inline Estimate log_probability(
    Lanes base, Estimate y, Relay* relay, Number tier
) noexcept nogil:
    """log(base + y) for |y| < 0.51, where a relative error of y grows at most 1.5 times.

    A probability that underflows needs no refusal. In pairs its reciprocal is huge, and so is that
    times the UNDERFLOW_ERROR of y. In Lanes only 0 is out of range, and it gives 0/0.
    """
    cdef Number value = value_of(y, tier)
    if Number is Pair:
        value = fast_two_sum(value.hi, value.lo)
        y.absolute = hand_on(y.absolute, relay)
    value = after_lap(value, relay)
    cdef Estimate result = logarithm_of_sum(base, value, &y.absolute, 1, relay)
    result.relative += 1.5 * y.relative
    return result
