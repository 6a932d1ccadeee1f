# Results that are known without computing, and so common that they are filled in by the vector:
# those off the support of the half-Cauchy distribution, and the change between equal predictors.
# The fast stage leaves all of them in doubt. Rarer exact values are the driver's business.


cdef inline void settle_known(Block block, uint32_t* doubts, Number tier) noexcept nogil:
    cdef Py_ssize_t i
    if block.formula == Formula.CHANGE:
        for i in range(block.count):
            settle(block, doubts, i, load(block.x, i, tier) == load(block.loc, i, tier), 0.0, tier)
    elif block.folded and block.formula in (Formula.PDF, Formula.LOGPDF):
        settle_below(block, doubts, 0.0, tier)
    elif block.folded and block.formula in (Formula.CDF, Formula.SF, Formula.LOGCDF, Formula.LOGSF):
        settle_below(block, doubts, 2.0**-1074, tier)  # 0 itself too


cdef inline void settle_below(
    Block block, uint32_t* doubts, double edge, Number tier
) noexcept nogil:
    cdef double scale, value = 0.0
    cdef bint is_known
    cdef Py_ssize_t i
    if block.formula == Formula.SF:
        value = 1.0
    elif block.formula in (Formula.LOGPDF, Formula.LOGCDF):
        value = -INFINITY
    for i in range(block.count):
        scale = load(block.scale, i, tier)
        is_known = (load(block.x, i, tier) < edge) & (scale > 0) & (scale < INFINITY)
        settle(block, doubts, i, is_known, value, tier)


cdef inline void settle(
    Block block, uint32_t* doubts, Py_ssize_t i, bint is_known, double value, Number tier
) noexcept nogil:
    cdef double computed = load(block.out, i, tier)
    store(block.out, i, value if is_known else computed, tier)
    doubts[i] &= is_known - 1
