# Core: the natural logarithm.
#
# Write x = 2^e·m with m in [1, 2), and round 1/m to a multiple c of 2⁻⁹. Then
#
#     log x = e·log 2 − log c + log(1 + v),    v = m·c − 1,
#
# where |v| ≤ 2⁻⁹ is exact in a double. The high parts of log 2 and of the table of −log c are
# multiples of 2⁻⁴², so their sum is exact, and is zero on both sides of x = 1. The float32 tier
# takes c = 1 and m in [√½, √2), and the odd series in v/(2 + v).

cdef struct Logarithms:
    Lanes v  # in the float32 tier, v/(2 + v)
    double e[BLOCK_SIZE]
    Cells cells

cdef const double SMALLEST_FAST_LOG = 2.0**-800  # UNDERFLOW_ERROR is 2⁻¹⁰⁰ of it


cdef inline Estimate logarithm_estimate(
    const Logarithms* lanes, Py_ssize_t i, double sign, double relative, double absolute,
    Number tier,
) noexcept nogil:
    """sign·log x, given the relative and absolute error in it that the error of x causes.

    The core adds these errors of its own, with u = 2⁻⁵³:

    double  relative: the polynomial, 2⁻⁴⁴, and ten roundings
    Pair    in units of u·v²: the polynomial, 2.5; v², the last Horner step, the last sum and
            adding the bound, ½ each; v.lo ≤ 11·u is carried to first order only, 11.  In all 15.5.
            Absolute: the low parts, up to 2⁻³³, are rounded five times, 2⁻⁸³
    Wide    relative: log 2 in two parts, 2⁻⁹⁶·⁵; the series and the sums, 2⁻⁹⁹.
            Absolute, unless x is in the cell of 1: the table and log 2, 2⁻⁹⁶
    """
    cdef Number v = get(&lanes.v, i, tier)
    cdef double e = lanes.e[i]
    cdef double square, rest, whole
    cdef Pair entry, total
    cdef Number value
    if Number is double:
        value = fma(v, log_single(v * v), e * (log_2().hi + log_2().lo))
        return mixed_estimate(sign * value, relative + 2.0**-42, absolute)
    else:
        entry = lanes.cells.entry[i]
        whole = fma(e, log_2().hi, entry.hi)
        if Number is Pair:
            total = fast_two_sum(whole, v.hi)
            square = v.hi * v.hi
            rest = fma(e, log_2().lo, entry.lo) + (total.lo + fma(-v.hi, v.lo, v.lo))
            value = Pair(total.hi, fma(square, log_double(v.hi), rest))
            absolute = fma(square, 2.0**-48, absolute + 2.0**-80)
            return mixed_estimate(scaled(value, sign), relative, absolute)
        else:
            total = pair_sum(pair_product(Pair(e, 0.0), log_2()), entry)
            value = add(multiply(v, log_accurate(in_units(v, 0))), two_sum(total.hi, total.lo))
            absolute = magnitude(absolute + (0.0 if whole == 0 else 2.0**-94), value)
            return mixed_estimate(scaled(value, sign), relative + 2.0**-94, absolute)


cdef inline void reduce_logarithm(
    Logarithms* lanes, Py_ssize_t i, Number x, bint has_excess, Number excess
) noexcept nogil:
    """`excess` is x − 1, from a caller that knows it better than x does. Pairs do without."""
    cdef double hi, lo, shifted, reciprocal, e
    cdef Number v
    if Number is double:
        hi = confine(x, SMALLEST_FAST_LOG, LARGEST_FAST_VALUE)
        shifted = hi * SQRT_2
        e = exponent_of(shifted)
        v = fma(hi, unscaler_of(shifted), -1)
        v = excess if has_excess and e == 0 else v
        v /= 2 + v
    else:
        if Number is Pair:
            hi, lo, e = confine(x.hi, SMALLEST_FAST_LOG, LARGEST_FAST_VALUE), x.lo, 0.0
        else:
            hi, lo, e = x.mantissa.hi, x.mantissa.lo, x.exponent
        e = plus(e, exponent_of(hi))
        shifted = 1 / fabs(mantissa_of(hi)) + (LOG_SHIFTER - 0.5)
        lanes.cells.index[i] = bits_of(shifted) - bits_of(LOG_SHIFTER)
        reciprocal = (shifted - (LOG_SHIFTER - 0.5)) * unscaler_of(hi)
        if Number is Pair:
            v = Pair(fma(hi, reciprocal, -1), lo * reciprocal)
        else:
            v = normalized(two_sum(fma(hi, reciprocal, -1), lo * reciprocal), 0)
            # 1 − 2⁻¹⁰ is inside the cell of 1, where v is the excess, however x was rounded.
            if has_excess:
                v = wide_choice(fabs(leading(excess)) < 2.0**-10, excess, v)
    put(&lanes.v, i, v)
    lanes.e[i] = e
