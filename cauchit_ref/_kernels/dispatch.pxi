# The source that every build shares. All of it is inlined into `run_tier`, where the constants
# below specialise each family for each function, tier and kind of parameters.

from cpython.pycapsule cimport PyCapsule_New

from .block cimport BLOCK_SIZE, Block, Estimate, Formula, Stage

include "floats.pxi"
include "pairs.pxi"
include "wide.pxi"
include "numbers.pxi"
include "constants.pxi"
include "lanes.pxi"
include "arguments.pxi"
include "estimates.pxi"
include "rounding.pxi"
include "arctangent.pxi"
include "tangent.pxi"
include "logarithm.pxi"
include "tails.pxi"
include "quantiles.pxi"
include "densities.pxi"


cdef inline void evaluate_distribution(
    Estimates* results, Block block, bint folded, bint standard, Number tier
) noexcept nogil:
    block.folded, block.standard = folded, standard
    if block.formula == Formula.PDF:
        densities(results, block, tier)
    elif block.formula == Formula.LOGPDF:
        log_densities(results, block, tier)
    elif block.formula == Formula.ENTROPY:
        entropies(results, block, tier)
    elif block.formula == Formula.PPF:
        quantiles(results, block, False, tier)
    elif block.formula == Formula.ISF:
        quantiles(results, block, True, tier)
    elif block.formula == Formula.CDF:
        tails(results, block, False, tier)
    elif block.formula == Formula.SF:
        tails(results, block, True, tier)
    elif block.formula == Formula.LOGCDF:
        log_tails(results, block, False, tier)
    elif block.formula == Formula.LOGSF:
        log_tails(results, block, True, tier)


cdef inline void evaluate(Estimates* results, Block block, Number tier) noexcept nogil:
    cdef bint folded = block.folded
    block.folded = False
    if block.formula == Formula.INVERSE:
        inverse_links(results, block, tier)
    elif block.formula == Formula.INVERSE_DERIV2:
        density_slopes(results, block, tier)
    elif block.formula == Formula.DERIV:
        link_derivatives(results, block, 1, tier)
    elif block.formula == Formula.DERIV2:
        link_derivatives(results, block, 2, tier)
    elif block.formula == Formula.CHANGE:
        changes(results, block, tier)
    elif folded and block.standard:
        evaluate_distribution(results, block, True, True, tier)
    elif folded:
        evaluate_distribution(results, block, True, False, tier)
    elif block.standard:
        evaluate_distribution(results, block, False, True, tier)
    else:
        evaluate_distribution(results, block, False, False, tier)


cdef Py_ssize_t run_tier(Block block, int* undecided, Number tier) noexcept nogil:
    cdef Estimates results
    cdef Py_ssize_t i
    evaluate(&results, block, tier)
    if block.estimates != NULL:
        for i in range(block.count):
            block.estimates[i] = delivered(&results, i, tier)
    return round_block(&results, block, undecided, tier)


cdef Py_ssize_t run_stage(const Block* block, int* undecided) noexcept nogil:
    if block.accurate:
        return run_tier(block[0], undecided, Wide(Pair(0, 0), 0))
    if block.single:
        return run_tier(block[0], undecided, <double>0)
    return run_tier(block[0], undecided, Pair(0, 0))


stage = PyCapsule_New(<void*><Stage>run_stage, NULL, NULL)
