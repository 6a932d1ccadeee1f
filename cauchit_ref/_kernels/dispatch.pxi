# The source that every build shares. All of it is inlined into `evaluate`, where the constants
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
include "rounding.pxi"
include "arctangent.pxi"
include "tangent.pxi"
include "logarithm.pxi"
include "tails.pxi"
include "quantiles.pxi"
include "densities.pxi"


cdef inline void evaluate_distribution(
    Block block, bint folded, bint standard, Number tier
) noexcept nogil:
    block.folded, block.standard = folded, standard
    if block.formula == Formula.PDF:
        densities(block, tier)
    elif block.formula == Formula.LOGPDF:
        log_densities(block, tier)
    elif block.formula == Formula.ENTROPY:
        entropies(block, tier)
    elif block.formula == Formula.PPF:
        quantiles(block, False, tier)
    elif block.formula == Formula.ISF:
        quantiles(block, True, tier)
    elif block.formula == Formula.CDF:
        tails(block, False, tier)
    elif block.formula == Formula.SF:
        tails(block, True, tier)
    elif block.formula == Formula.LOGCDF:
        log_tails(block, False, tier)
    elif block.formula == Formula.LOGSF:
        log_tails(block, True, tier)


cdef Py_ssize_t evaluate(Block block, int* undecided, Number tier) noexcept nogil:
    cdef double gaps[BLOCK_SIZE]
    cdef bint folded = block.folded
    block.gaps, block.folded = gaps, False
    if block.formula == Formula.INVERSE:
        inverse_links(block, tier)
    elif block.formula == Formula.INVERSE_DERIV2:
        density_slopes(block, tier)
    elif block.formula == Formula.DERIV:
        link_derivatives(block, 1, tier)
    elif block.formula == Formula.DERIV2:
        link_derivatives(block, 2, tier)
    elif block.formula == Formula.CHANGE:
        changes(block, tier)
    elif folded and block.standard:
        evaluate_distribution(block, True, True, tier)
    elif folded:
        evaluate_distribution(block, True, False, tier)
    elif block.standard:
        evaluate_distribution(block, False, True, tier)
    else:
        evaluate_distribution(block, False, False, tier)
    return list_undecided(block, undecided, tier)


cdef Py_ssize_t run_stage(const Block* block, int* undecided) noexcept nogil:
    if block.accurate:
        return evaluate(block[0], undecided, Wide(Pair(0, 0), 0))
    if block.single:
        return evaluate(block[0], undecided, <double>0)
    return evaluate(block[0], undecided, Pair(0, 0))


stage = PyCapsule_New(<void*><Stage>run_stage, NULL, NULL)
