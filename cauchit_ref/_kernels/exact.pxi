# Results that need no estimate: NaN, limits, rational values, and those off the support.
# Stage 1 leaves most of them in doubt, and they are filled in wherever there is a doubt nearby.


cdef inline bint settle_exact(
    Block block, uint32_t* doubts, int start, int stop, Number tier
) noexcept nogil:
    """Say whether any of these lanes is outside the domain, as opposed to NaN.

    A quantile's loc ± scale may be a tie, which no error bound can decide. For float32 that sum
    is rounded twice, harmlessly: a double has over twice the digits.
    """
    cdef Exact exact = block.exact[0]
    # Written as numbers, so that no test of the formula is left inside the loop.
    cdef double if_equal = 0.0 if block.formula == Formula.CHANGE else NAN
    cdef double largest_loc = INFINITY if block.formula == Formula.CHANGE else DBL_MAX
    cdef double is_quantile = block.formula in (Formula.PPF, Formula.ISF)
    cdef double x, loc, scale, value, moved, computed
    cdef bint valid, settled
    cdef uint32_t invalid = 0
    cdef Py_ssize_t i, k
    for i in range(start, stop):
        x, loc = load(block.x, i, tier), load(block.loc, i, tier)
        scale, computed = load(block.scale, i, tier), load(block.out, i, tier)
        valid = (x >= exact.lowest) & (x <= exact.highest) & (fabs(loc) <= largest_loc)
        valid &= (scale > 0) & (scale < INFINITY)

        value = if_equal if x == loc else NAN  # NaN for as long as none is found
        value = exact.off_support if x < exact.support else value
        for k in range(EXACT_POINTS):
            value = exact.values[k] if x == exact.points[k] else value
        moved = loc + scale * value
        value = moved if is_quantile else value

        settled = (value == value) | (not valid)
        store(block.out, i, (value if valid else NAN) if settled else computed, tier)
        doubts[i] &= not settled
        invalid |= (not valid) & (x == x) & (loc == loc) & (scale == scale)
    return invalid


cdef inline void report_doubts(
    Block block, uint32_t* doubts, Report* report, Number tier
) noexcept nogil:
    """Usually there is just one, so pass over whole groups of lanes."""
    cdef int start, stop, i, count = 0
    for start in range(0, block.count, 64):
        stop = min(start + 64, block.count)
        if Number is not Wide and any_doubt(doubts, start, stop):
            report.invalid |= settle_exact(block, doubts, start, stop, tier)
        if any_doubt(doubts, start, stop):
            for i in range(start, stop):
                report.undecided[count] = i
                count += doubts[i]
    report.count = count


cdef inline bint any_doubt(const uint32_t* doubts, int start, int stop) noexcept nogil:
    cdef uint32_t found = 0
    cdef Py_ssize_t i
    for i in range(start, stop):
        found |= doubts[i]
    return found
