# Results that need no estimate: NaN, limits, rational values, and those off the support.
# Stage 1 leaves in doubt all that it does not get right, and they are filled in before stage 2.


cdef inline Flags settle_exact(
    Block block, Py_ssize_t start, bint floats, Report* report
) noexcept nogil:
    """Return a bit for each lane that is not settled, and report arguments outside the domain.

    A quantile's loc ± scale may be a tie, which no error bound can decide. For float32 that sum,
    or a quotient, is rounded twice, harmlessly: a double has over twice the digits.
    """
    cdef const Exact* exact = block.exact
    cdef Arguments a = read(block, start, False, floats, NULL)
    cdef Mask valid = between(a.x, exact.lowest, exact.highest)
    valid &= at_most(a.x if exact.is_ordered else spread(-INFINITY), a.x1)
    valid &= less(fabs(a.loc), <double>INFINITY)
    valid &= less(0.0, a.scale) & less(a.scale, <double>INFINITY)

    # NaN for as long as no value is found.
    cdef Lanes value = select(equal(a.x, a.loc), spread(exact.at_loc), <double>NAN)
    value = select(less(a.x, spread(exact.support)), spread(exact.off_support), value)
    cdef Lanes edge = spread(exact.support), infinity = spread(INFINITY)
    if exact.is_interval:
        value = select(equal(larger(a.x, edge), larger(a.x1, edge)), exact.of_nothing, value)
        value = select(at_most(a.x, edge) & equal(a.x1, infinity), exact.of_everything, value)
    cdef int k
    for k in range(exact.count):
        value = select(equal(a.x, spread(exact.points[k])), spread(exact.values[k]), value)
    if exact.is_quantile:
        value = a.loc + a.scale * value
    if exact.is_slope:
        value /= a.scale

    cdef Mask found = equal(value, value)
    value = select(found, value, load(block.out, start, floats))
    store(block.out, start, select(valid, value, <double>NAN), floats)
    cdef Mask numbers = equal(a.x, a.x) & equal(a.x1, a.x1)
    numbers &= equal(a.loc, a.loc) & equal(a.scale, a.scale)
    report.invalid |= flags_of(numbers & ~valid) != 0
    return flags_of(valid & ~found)
