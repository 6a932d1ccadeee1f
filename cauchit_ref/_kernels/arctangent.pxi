# Core: offset + atan(z)/π, where the offset is ½, or 0 with z ≥ 0.
#
# Pick a direction (c, s) near that of (z, 1), with |c| + s = 1 and both multiples of 1/256. Then
#
#     atan z = atan(c/s) + atan t,    t = (z·s − c) / (z·c + s),
#
# with |t| < 1.01·2⁻⁸, and half that in the cells at 0 and ±∞. There c or s is zero, so a small
# result keeps its relative accuracy. The table holds ½ + atan(c/s)/π for c from −1 to 1; its entry
# at c − 1 is atan(c/s)/π. The float32 tier takes multiples of ½, where atan(c/s)/π is just c/2.


cdef inline double arctangent_error(Number tier) noexcept nogil:
    """A bound on the error, relative to the result and also to its distance from its limit at +∞.

    Neither is smaller than 0.94·|t|/π, and the error of z is not amplified. The second claim
    leaves out the rounding of the last sum: 2⁻¹⁰³ in pairs, and 2⁻¹⁰⁵ in Wide. u = 2⁻⁵³.

    double  the polynomial, 2⁻⁴⁰·¹, and a dozen roundings
    Pair    the terms beyond t/π are at most w = 2⁻¹⁸/3 of the result, as in the outermost cells:
              their coefficient, t², two Horner steps, the last sum, adding the bound   6·u·w
              the truncated series                                                      2⁻⁷⁵
              t.lo ≤ 2⁻⁵⁰·π·result, times the t⁴ that its factor 1 − t² leaves out      2⁻⁸²
            in all 2⁻⁶⁹·⁹
    Wide    z·s − c, 2⁻¹⁰¹; the quotient and the series, 2⁻⁹⁹; the table, 2⁻¹⁰⁷ absolute, which
            is 2⁻⁹⁶·³ of the distance from 1 in the last cell but one
    """
    return by_tier(tier, 2.0**-38, 2.0**-68, 2.0**-94)


cdef inline Number rotated(Number z, double c, double s) noexcept nogil:
    """t = (z·s − c) / (z·c + s)."""
    cdef Pair product, denominator
    if Number is Pair:
        # Both cancellations are exact: z·s − c because c is a multiple of the product's last
        # place and |c| ≤ 2|z·s|, and s − (z·c + s) because s is a multiple of the sum's.
        product = multiply(z, s)
        denominator = two_fma(z.hi, c, s)
        denominator.lo = plus_product(denominator.lo, z.lo, c)
        return pair_quotient(Pair(product.hi - c, product.lo), denominator)
    else:
        return divide(add(multiply(z, s), -c), add(multiply(z, c), s))


cdef inline void start_arctangent(Work* work, Py_ssize_t i, Number z, double offset) noexcept nogil:
    """Leave c, and the cell and z or, in the float32 tier, t already."""
    cdef double s, c, position, size = fabs(leading(z))
    if Number is double:
        # This line falls through ¾ and ¼ at tan(π/8) and tan(3π/8), which are 2 apart.
        s = at_least(fma(size, -0.25, 0.75 + 0.25 * TAN_EIGHTH_PI), 0.0)
        s = (s + INTEGER_SHIFTER / 2) - INTEGER_SHIFTER / 2
    else:
        # The 2⁻¹⁷ widens the cell at 0 just enough that |z·s| ≥ |c|/2 in its neighbours.
        s = ((1 + 2.0**-17) / (1 + size) + ARCTAN_SHIFTER) - ARCTAN_SHIFTER
    work.coarse[i] = c = copysign(1 - s, leading(z))
    if Number is double:
        put(&work.value, i, rotated(z, c, s))
    else:
        position = at_least(c + (ARCTAN_SHIFTER + 2 * offset), ARCTAN_SHIFTER)
        work.cell[i] = bits_of(position) - bits_of(ARCTAN_SHIFTER)
        put(&work.value, i, z)


cdef inline void reduce_arctangents(
    Work* work, Block block, bint exact_z, Number tier
) noexcept nogil:
    """Fetch the entries and replace z by t. If `exact_z`, every z is a plain double."""
    cdef Number z
    cdef Py_ssize_t i
    if Number is not double:
        look_up(work, ARCTAN_TABLE, block)
        for i in range(block.count):
            z = get(&work.value, i, tier)
            if Number is Pair:
                z.lo = 0.0 if exact_z else z.lo  # known, so that its terms drop out
            put(&work.value, i, rotated(z, work.coarse[i], 1 - fabs(work.coarse[i])))


cdef inline Number arctangent(
    const Work* work, Py_ssize_t i, double offset, double minus, Number tier
) noexcept nogil:
    """The result less `minus`, which is taken from the cell's entry before t is added."""
    cdef Number t = get(&work.value, i, tier)
    cdef Pair entry, total
    cdef double square, rest
    if Number is double:
        return fma(t, arctan_single(t * t), fma(work.coarse[i], 0.5, offset - minus))
    else:
        entry = Pair(work.entry[i].hi - minus, work.entry[i].lo)
        if Number is Pair:
            # Exact: entry/total ≤ 2, or 2.004 in the second cell, where no binade is crossed.
            total = two_fma(t.hi, inverse_pi().hi, entry.hi)
            square = t.hi * t.hi
            rest = fma(t.lo, fma(square, -inverse_pi().hi, inverse_pi().hi), total.lo + entry.lo)
            return Pair(total.hi, fma(t.hi, arctan_double(square), rest))
        else:
            return add(multiply(t, arctan_accurate(in_units(multiply(t, t), 0))), entry)
