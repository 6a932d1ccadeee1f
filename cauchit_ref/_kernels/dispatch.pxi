# The source that every build shares. All of it is inlined into `run_tier`, where the constants
# below specialise each family for each function, tier and kind of parameters.

from cpython.pycapsule cimport PyCapsule_New

from .block cimport BLOCK_SIZE, EXACT_POINTS, Block, Estimate, Exact, Formula, Report, Stage

include "floats.pxi"
include "pairs.pxi"
include "wide.pxi"
include "numbers.pxi"
include "constants.pxi"
include "work.pxi"
include "arguments.pxi"
include "arctangent.pxi"
include "tangent.pxi"
include "logarithm.pxi"
include "tails.pxi"
include "quantiles.pxi"
include "densities.pxi"
include "rounding.pxi"
include "exact.pxi"


cdef inline Bound evaluate_distribution(
    Work* work, Block block, bint folded, bint standard, Number tier
) noexcept nogil:
    block.folded, block.standard = folded, standard
    if block.formula == Formula.PDF:
        return densities(work, block, tier)
    if block.formula == Formula.LOGPDF:
        return log_densities(work, block, tier)
    if block.formula == Formula.PPF:
        return quantiles(work, block, False, tier)
    if block.formula == Formula.ISF:
        return quantiles(work, block, True, tier)
    if block.formula == Formula.CDF:
        return tails(work, block, False, tier)
    if block.formula == Formula.SF:
        return tails(work, block, True, tier)
    if block.formula == Formula.LOGCDF:
        return log_tails(work, block, False, tier)
    return log_tails(work, block, True, tier)


cdef inline Bound evaluate(Work* work, Block block, Number tier) noexcept nogil:
    if block.formula == Formula.INVERSE:
        return inverse_links(work, block, tier)
    if block.formula == Formula.INVERSE_DERIV2:
        return density_slopes(work, block, tier)
    if block.formula == Formula.DERIV:
        return link_derivatives(work, block, 1, tier)
    if block.formula == Formula.DERIV2:
        return link_derivatives(work, block, 2, tier)
    if block.formula == Formula.CHANGE:
        return changes(work, block, tier)
    if block.formula == Formula.ENTROPY:
        return entropies(work, block, tier)
    if block.folded and block.standard:
        return evaluate_distribution(work, block, True, True, tier)
    if block.folded:
        return evaluate_distribution(work, block, True, False, tier)
    if block.standard:
        return evaluate_distribution(work, block, False, True, tier)
    return evaluate_distribution(work, block, False, False, tier)


cdef void run_tier(const Block* given, Report* report, Number tier) noexcept nogil:
    cdef Block block = given[0]
    cdef Work work
    cdef uint32_t doubts[BLOCK_SIZE]
    cdef Bound bound = evaluate(&work, block, tier)
    cdef Py_ssize_t i
    if block.estimates != NULL:
        for i in range(block.count):
            block.estimates[i] = estimate(&work, i, bound, tier)
    report.count = 0
    if round_block(&work, bound, block, doubts, tier):
        report_doubts(block, doubts, report, tier)


cdef void run_stage(const Block* block, Report* report) noexcept nogil:
    if block.accurate:
        run_tier(block, report, Wide(Pair(0, 0), 0))
    elif block.single:
        run_tier(block, report, <double>0)
    else:
        run_tier(block, report, Pair(0, 0))


stage = PyCapsule_New(<void*><Stage>run_stage, NULL, NULL)
