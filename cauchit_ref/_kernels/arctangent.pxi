# Core: offset + weight·atan(z)/π. The weight is ±1 or ±2, and the offset −½, 0 or ½ of it.
#
# Pick a direction (c, s) near that of (z, 1). Then
#
#     atan z = atan(c/s) + atan t,    t = (z·s − c) / (z·c + s).
#
# Cell round(LAST_CELL/(1 + |z|)) has s = 1 and a c within a factor of 2 of z, so z·s − c is exact
# and |t| < 0.067, or in floats 0.039. The cells at 0 and ±∞ have c = 0 and s = 0, so a small result
# keeps its relative accuracy. The table holds |c| and its angle, atan|c/s|/π.
#
# `sign` has the sign of z. Where the caller knows that, the compiler drops the steps that use it.


cdef inline double arctangent_error(Number tier) noexcept nogil:
    """A bound relative to the result, which is at least |t|/π. The error of z is not amplified.

    Floats  c is good to 2⁻³⁸·⁵, which counts twice in a result as small as half its angle; z, the
            quotient and the square of its low part, 150u²; in all 2⁻³⁷·³
    Lanes   the polynomial, 2⁻⁴⁰·¹, and a dozen roundings
    Pair    the table, 2⁻⁷³; the cubic term has a bound of its own, as in floats
    Wide    z, 2⁻¹⁰⁰; the quotient, 2⁻¹⁰⁰; the series, a product and a sum, 2⁻⁹⁹
    Long    the same steps, 2⁻¹⁴⁸ in all
    """
    return by_tier(tier, 1.5 * 2.0**-37, 2.0**-38, 2.0**-70, 2.0**-95, 2.0**-145)


cdef struct Direction:
    Lanes c
    Lanes s
    Lanes angle  # a multiple of 2⁻⁴², or in floats 2⁻²⁴, so the offset adds to it exactly


cdef inline Lanes arctangent_cell(Lanes size) noexcept nogil:
    return fma(rough_reciprocal(1.0 + size), LAST_CELL, INTEGER_SHIFTER)


cdef inline Direction direction_in(Lanes cell, Lanes sign) noexcept nogil:
    cdef Lanes c = flipped(look_up(ARCTAN_TABLE, cell, 0), sign)
    cdef Lanes angle = flipped(look_up(ARCTAN_TABLE, cell, 1), sign)
    return Direction(c, smaller(cell - INTEGER_SHIFTER, 1.0), angle)


cdef inline Estimate lanes_arctangent(
    Lanes z, Lanes sign, Lanes offset, Real weight, Relay* relay
) noexcept nogil:
    """Three directions are enough here: |c| + s = 1 with s = 0, ½ or 1, whose angle is c/2."""
    # This line falls through ¾ and ¼ at tan(π/8) and tan(3π/8), which are 2 apart.
    cdef Lanes s = larger(fma(flipped(z, sign), -0.25, 0.75 + 0.25 * TAN_EIGHTH_PI), 0.0)
    s = nearest_multiple(s, 0.5)
    cdef Lanes c = flipped(1.0 - s, sign)
    cdef Lanes angle = hand_on(plus_product(offset, c, spread(0.5 * weight)), relay)
    cdef Lanes t = after_lap(fma(z, s, -c) / fma(z, c, s), relay)
    return within(fma(t, arctan_single(t * t, weight), angle), arctangent_error(z))


cdef inline Estimate pair_arctangent(
    Pair z, Lanes sign, Lanes offset, Real weight, Relay* relay
) noexcept nogil:
    """The low part is the cubic term w = t³/(3π) and what follows it. Its error, in units of u·w:

                                                                            doubles   floats
        the polynomial and its first coefficient                              1.1      2.8
        t², two Horner steps, the last sum, adding the bound                  5        5
        t.lo ≤ 3·u, times the t⁴ that its factor 1 − t² leaves out            0.6      0.4

    That is at most 8.2 in all, and the bound is 10.
    """
    cdef Lanes cell = after_lap(arctangent_cell(flipped(z.hi, sign)), relay)
    cdef Direction near = direction_in(cell, sign)
    cdef Pair top = Pair(fma(z.hi, near.s, -near.c), plus_product(spread(0), z.lo, near.s))
    cdef Pair bottom = two_fma(z.hi, near.c, near.s)
    cdef Pair t = pair_quotient(top, Pair(bottom.hi, plus_product(bottom.lo, z.lo, near.c)))
    cdef Lanes angle = hand_on(plus(offset, near.angle * weight), relay)
    t = after_lap(t, relay)

    cdef Lanes slope = inverse_pi().hi * weight, square = t.hi * t.hi
    cdef Pair total = two_fma(t.hi, slope, angle)  # exact, as the result is at least |t|/π
    total.lo = fma(t.lo, fma(square, -slope, slope), total.lo)
    total.lo = fma(t.hi, arctan_rest(square, weight), total.lo)
    cdef Estimate result = within(total, arctangent_error(z))
    result.absolute = fma(fabs(total.lo), 10 * ROUNDOFF, result.absolute)
    return result


cdef Accurate accurate_arctangent(Accurate z, Lanes offset) noexcept nogil:
    cdef Lanes sign = z.mantissa.hi, cell = arctangent_cell(fabs(leading(z)))
    cdef Direction near = direction_in(cell, sign)
    cdef Accurate c = promote(near.c, z), s = promote(near.s, z)
    cdef Accurate t = divide(add(multiply(z, s), scaled(c, -1.0)), add(multiply(z, c), s))
    cdef Lanes mid = flipped(look_up(ARCTAN_CORRECTIONS, cell, 0), sign)
    cdef Lanes lo = flipped(look_up(ARCTAN_CORRECTIONS, cell, 1), sign)
    t = multiply(t, sum_series(arctan_series(), multiply(t, t)))
    return add(t, Triple(offset + near.angle, mid, lo))


cdef inline Estimate arctangent(
    Number z, Lanes sign, Lanes offset, Real weight, Relay* relay
) noexcept nogil:
    if Number is Lanes:
        return lanes_arctangent(z, sign, offset, weight, relay)
    elif Number is Pair:
        return pair_arctangent(z, sign, offset, weight, relay)
    else:
        z = scaled(accurate_arctangent(z, offset / spread(weight)), spread(weight))
        return within(z, arctangent_error(z))
