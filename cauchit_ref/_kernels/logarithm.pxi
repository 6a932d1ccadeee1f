# Core: the natural logarithm.
#
# Write x = 2^e·m with m in [1, 2), and round 1/m to a multiple c of 2⁻⁹. Then
#
#     log x = e·log 2 − log c + log(1 + v),    v = m·c − 1,
#
# where |v| ≤ 2⁻⁹ is exact in a double. The high parts of log 2 and of the table of −log c are
# multiples of 2⁻⁴², so their sum is exact, and is zero on both sides of x = 1. The float32 tier
# takes c = 1 and m in [√½, √2), and the odd series in v/(2 + v).

cdef const double SMALLEST_FAST_LOG = 2.0**-800  # UNDERFLOW_ERROR is 2⁻¹⁰⁰ of it


cdef inline Bound logarithm_bound(double relative, double absolute, Number tier) noexcept nogil:
    """Add the core's own error to what the error of x causes. u = 2⁻⁵³.

    double  relative: the polynomial, 2⁻⁴⁵, and ten roundings
    Pair    per lane, in units of u·v²: the polynomial, 2.5; v², the last Horner step, the last
              sum and adding the bound, ½ each; v.lo ≤ 11·u is carried to first order only, 11.
              In all 15.5, and the bound is 32
            absolute: the low parts, up to 2⁻³³, are rounded five times, 2⁻⁸³
    Wide    relative: the low part of log 2, and three roundings of its product with e, 2⁻⁹⁵·³;
              the series, 2⁻¹⁰⁰
            per lane, unless x is in the cell of 1: the table, log 2 and their sum, 2⁻⁹⁵·⁵
    """
    relative += by_tier(tier, 2.0**-42, 0, 2.0**-94)
    return Bound(relative, absolute + by_tier(tier, 0, 2.0**-80, 0), Number is not double)


cdef inline void reduce_logarithm(Work* work, Py_ssize_t i, Number x, bint near_one) noexcept nogil:
    """Leave e, the cell and v, or in the float32 tier e and v/(2 + v).

    If `near_one`, work.excess holds x − 1 more accurately than x does, for 0 < x ≤ 1.
    """
    cdef Number v, excess = get(&work.excess, i, x) if near_one else x
    cdef double hi, lo, shifted, reciprocal, e
    if Number is double:
        hi = confine(x, SMALLEST_FAST_LOG, LARGEST_FAST_VALUE)
        e = exponent_of(x * SQRT_2)
        v = excess if near_one and e == 0 else fma(hi, unscaler_of(x * SQRT_2), -1)
        v /= 2 + v
    else:
        if Number is Pair:
            hi, lo, e = x.hi, x.lo, 0.0
        else:
            hi, lo, e = x.mantissa.hi, x.mantissa.lo, x.exponent
        e = plus(e, exponent_of(hi))
        shifted = 1 / mantissa_of(hi) + (LOG_SHIFTER - 0.5)
        work.cell[i] = bits_of(shifted) - bits_of(LOG_SHIFTER)
        reciprocal = (shifted - (LOG_SHIFTER - 0.5)) * unscaler_of(hi)
        if Number is Pair:
            hi = confine(hi, SMALLEST_FAST_LOG, LARGEST_FAST_VALUE)
            v = Pair(fma(hi, reciprocal, -1), lo * reciprocal)
        else:
            v = normalized(two_sum(fma(hi, reciprocal, -1), lo * reciprocal), 0)
            if near_one:  # the cell of 1 reaches twice as far, however x was rounded
                v = wide_choice(fabs(leading(excess)) < 2.0**-10, excess, v)
    put(&work.value, i, v)
    work.coarse[i] = e


cdef inline void logarithms(Work* work, Block block, bint near_one, Number tier) noexcept nogil:
    """Replace each x by log x."""
    cdef Py_ssize_t i
    for i in range(block.count):
        reduce_logarithm(work, i, get(&work.value, i, tier), near_one)
    if Number is not double:
        look_up(work, LOG_TABLE, block)
    for i in range(block.count):
        put(&work.value, i, logarithm(work, i, tier))


cdef inline Number logarithm(Work* work, Py_ssize_t i, Number tier) noexcept nogil:
    cdef Number value, v = get(&work.value, i, tier)
    cdef double square, rest, whole, e = work.coarse[i]
    cdef Pair entry, total
    if Number is double:
        return fma(v, log_single(v * v), e * (log_2().hi + log_2().lo))
    else:
        entry = Pair(work.entry[i].hi, work.entry[i].lo)
        whole = fma(e, log_2().hi, entry.hi)
        if Number is Pair:
            total = fast_two_sum(whole, v.hi)
            square = v.hi * v.hi
            rest = fma(e, log_2().lo, entry.lo) + (total.lo + fma(-v.hi, v.lo, v.lo))
            work.error[i] = square * 2.0**-48
            return Pair(total.hi, fma(square, log_double(v.hi), rest))
        else:
            total = pair_sum(pair_product(Pair(e, 0.0), log_2()), entry)
            value = add(multiply(v, log_accurate(in_units(v, 0))), two_sum(total.hi, total.lo))
            work.error[i] = magnitude(0.0 if whole == 0 else 2.0**-94, value)
            return value
