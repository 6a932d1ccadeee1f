"""A safeguarded Newton method for the cauchit likelihood.

A search makes hundreds of climbs, and in Python each of their steps would cost more than its
arithmetic. The Cauchy functions come from the kernels and the matrix products from BLAS, since
both are vectorised for the CPU at hand. What lies between them is here.
"""

from typing import NamedTuple

import numpy as np

from .. import cauchy

cimport numpy as cnp
from libc.math cimport INFINITY, M_1_PI, fabs, sqrt

cnp.import_array()

cdef:
    Py_ssize_t BLOCK = 2048  # observations whose weighted copy stays in the cache
    double SHORTEST = 1e-19, LONGEST = 128  # multiples of the Newton step
    double STRAIGHT = 0.66  # a step that keeps this share of its first slope is worth lengthening
    # From this many parameters on, forming the information costs most of a step. So it is kept for
    # as long as each step leaves at most this share of the rise that was promised before it.
    Py_ssize_t WIDE = 20
    double CONTRACTION = 0.1
    # These three are in units of `movement`. A step that aims at a known maximum, and ends this
    # NEAR it, leads there. Within TRUSTED, the quadratic model is more accurate than a difference
    # of two log-likelihoods. A step of CONVERGED leaves an error of about its square.
    double NEAR = 0.2
    double TRUSTED = 1e-3
    double CONVERGED = 1e-6
    double AIM = 0.4  # a step aims at a point if it misses by less than this share of its length
    double EPSILON = np.finfo(float).eps


class Climb(NamedTuple):
    """Where a climb ended, and whether that is a strict maximum.

    The gradient and the observed information are those that gave the last step.
    """

    params: object
    value: float
    converged: bool
    gradient: object
    information: object


def climb(likelihood, start, free=None, known=(), information=None, int steps=200):
    """Climb from `start` until the steps converge, aim at a `known` maximum, or rise no further.

    Steps stay in the span of the columns of `free`. The `information` of a point near the start
    saves time on wide data.
    """
    cdef:
        cnp.ndarray design = likelihood.design, weights = likelihood.weights
        cnp.ndarray params = np.array(start), eta = predictor(likelihood, params)
        double value = height(eta, weights), promise = INFINITY, length, moved
        bint wide = len(params) >= WIDE, concave, converged = False
    for _ in range(steps):
        score, curvature = derivatives(eta, weights)
        gradient = dot(design, score)
        step = None
        if wide and information is not None:
            step = newton_step(gradient, information, free)
        if step is None or inner(gradient, step) > CONTRACTION * promise:
            information = gram(design, curvature)
            step = newton_step(gradient, information, free)
        concave = step is not None
        if not concave:
            step = uphill_step(gradient, gram(design, np.abs(curvature)), free)
        promise = inner(gradient, step)

        end = moved_by(params, step, 1)
        end_eta = predictor(likelihood, end)
        moved = movement(eta, end_eta)
        if concave:
            for maximum in known:
                if (
                    squared_distance(maximum.params, end, information) < AIM * AIM * promise
                    and movement(predictor(likelihood, maximum.params), end_eta) < NEAR
                ):
                    return maximum
        if concave and moved < TRUSTED:
            length, eta, value = 1, end_eta, height(end_eta, weights)
        else:
            length, eta, value = line_search(eta, end_eta, weights, value, promise)
        if length == 0:
            break
        params = moved_by(params, step, length)
        converged = concave and moved < CONVERGED
        if converged:
            break
    return Climb(params, value, converged, gradient, information)


cpdef tuple derivatives(cnp.ndarray eta, cnp.ndarray weights):
    """Return the first derivative of each weight · log F(η), and minus the second."""
    cdef:
        cnp.ndarray probability = cauchy.cdf(eta), score = like(eta), curvature = like(eta)
        double *x = data(eta)
        double *w = data(weights)
        double *p = data(probability)
        double *first = data(score)
        double *second = data(curvature)
        double scale, slope
        Py_ssize_t i
    for i in range(eta.shape[0]):
        # F′ = 1/(π(1 + η²)) and F″ = −2πηF′², so one division serves both.
        scale = 1 / ((1 + x[i] * x[i]) * p[i])
        slope = M_1_PI * scale
        first[i] = w[i] * slope
        second[i] = w[i] * slope * (slope + 2 * x[i] * p[i] * scale)
    return score, curvature


cpdef cnp.ndarray gram(cnp.ndarray design, cnp.ndarray weights):
    """Return the sum of weightᵢ · zᵢzᵢᵀ over the columns zᵢ of `design`."""
    cdef Py_ssize_t start, observations = design.shape[1]
    if observations <= BLOCK:
        return dot(scaled(design, weights, 0, observations), design.T)
    total = 0
    for start in range(0, observations, BLOCK):
        block = design[:, start : start + BLOCK]
        total += scaled(design, weights, start, block.shape[1]) @ block.T
    return total


cpdef double movement(cnp.ndarray before, cnp.ndarray after):
    """Return the largest change in any η, relative to 1 + |η|.

    That is the scale on which log F bends, whatever the weights and the units of X.
    """
    cdef:
        double *old = data(before)
        double *new = data(after)
        double largest = 0
        Py_ssize_t i
    for i in range(before.shape[0]):
        if not fabs(new[i] - old[i]) <= largest * (1 + fabs(old[i])):
            largest = fabs(new[i] - old[i]) / (1 + fabs(old[i]))
    return largest


cpdef cnp.ndarray whitener(cnp.ndarray matrix):
    """Return W such that W @ W.T inverts a symmetric matrix.

    Eigenvalues are replaced by their magnitudes, and kept above rounding error.
    """
    # Small eigenvalues survive only if the diagonal is balanced first.
    scale = np.sqrt(np.abs(matrix.diagonal()))[:, None]
    scale[scale == 0] = 1
    values, vectors = np.linalg.eigh(matrix / scale / scale.T)
    return vectors / scale / np.sqrt(np.maximum(np.abs(values), EPSILON))


cdef object newton_step(cnp.ndarray gradient, cnp.ndarray information, free):
    """Return the step within the span of `free`, or None if the likelihood is not concave there."""
    if free is None:
        step = gradient.copy()
        return step if cholesky_solve(information.copy(), step) else None
    step = dot(gradient, free)
    return dot(free, step) if cholesky_solve(dot(free.T, dot(information, free)), step) else None


cdef object uphill_step(cnp.ndarray gradient, cnp.ndarray matrix, free):
    """Return the step for a positive semidefinite matrix, which may be singular to rounding."""
    step = newton_step(gradient, matrix, free)
    if step is None:
        root = whitener(matrix) if free is None else free @ whitener(free.T @ matrix @ free)
        step = root @ (gradient @ root)
    return step


cdef tuple line_search(cnp.ndarray eta, cnp.ndarray end, weights, double value, double promise):
    """Return a length of step that rises, or else 0, and the η and log-likelihood that it gives.

    `promise` is the slope at length 0. A parabola would rise by half of it at length 1.
    """
    cdef:
        cnp.ndarray change = moved_by(end, eta, -1)
        double length = 1, reached = height(end, weights), further
    if reached - value > STRAIGHT * promise:
        # In a tail log F is like a logarithm, and a Newton step adds only half to η.
        while length < LONGEST:
            beyond = moved_by(eta, change, 2 * length)
            further = height(beyond, weights)
            if not further > reached:
                break
            length, end, reached = 2 * length, beyond, further
    while not reached > value:
        length /= 3
        if length < SHORTEST:
            return 0, eta, value
        end = moved_by(eta, change, length)
        reached = height(end, weights)
    return length, end, reached


cdef bint cholesky_solve(cnp.ndarray matrix, cnp.ndarray vector):
    """Overwrite `vector` with the solution, or return False if `matrix` is not positive definite.

    LAPACK's routine would take longer to call than a small system takes to solve.
    """
    cdef:
        Py_ssize_t i, j, size = vector.shape[0]
        double *x = data(vector)
        double *row
        double *above
        double pivot
    for i in range(size):
        row = data(matrix) + i * size
        for j in range(i):
            above = data(matrix) + j * size
            row[j] = (row[j] - sum_of_products(row, above, j)) / above[j]
        pivot = row[i] - sum_of_products(row, row, i)
        if not pivot > EPSILON * row[i]:
            return False
        row[i] = sqrt(pivot)
        x[i] = (x[i] - sum_of_products(row, x, i)) / row[i]
    for i in reversed(range(size)):
        row = data(matrix) + i * size
        x[i] /= row[i]
        for j in range(i):
            x[j] -= row[j] * x[i]
    return True


cdef double squared_distance(cnp.ndarray first, cnp.ndarray second, cnp.ndarray metric):
    cdef:
        cnp.ndarray difference = moved_by(first, second, -1)
        double *x = data(difference)
        double total = 0
        Py_ssize_t j, size = difference.shape[0]
    for j in range(size):
        total += x[j] * sum_of_products(data(metric) + j * size, x, size)
    return total


cdef cnp.ndarray predictor(likelihood, cnp.ndarray params):
    return moved_by(dot(params, likelihood.design), likelihood.offset, 1)


cdef double height(cnp.ndarray eta, cnp.ndarray weights):
    return dot(cauchy.logcdf(eta), weights)


cdef object scaled(cnp.ndarray design, cnp.ndarray weights, Py_ssize_t start, Py_ssize_t count):
    """Return `count` columns of `design` from `start` on, each times its weight."""
    cdef:
        cnp.npy_intp[2] shape = [design.shape[0], count]
        cnp.ndarray result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_DOUBLE, False)
        double *w = data(weights) + start
        double *source
        double *target
        Py_ssize_t i, j
    for j in range(design.shape[0]):
        source, target = data(design) + j * design.shape[1] + start, data(result) + j * count
        for i in range(count):
            target[i] = source[i] * w[i]
    return result


cdef cnp.ndarray moved_by(cnp.ndarray point, cnp.ndarray step, double length):
    cdef:
        cnp.ndarray result = like(point)
        double *source = data(point)
        double *direction = data(step)
        double *target = data(result)
        Py_ssize_t i
    for i in range(point.shape[0]):
        target[i] = source[i] + length * direction[i]
    return result


cdef double inner(cnp.ndarray first, cnp.ndarray second):
    return sum_of_products(data(first), data(second), first.shape[0])


cdef inline double sum_of_products(double *first, double *second, Py_ssize_t count) noexcept:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(count):
        total += first[i] * second[i]
    return total


cdef inline object dot(first, second):
    return cnp.PyArray_MatrixProduct(first, second)


cdef inline cnp.ndarray like(cnp.ndarray vector):
    return cnp.PyArray_EMPTY(1, vector.shape, cnp.NPY_DOUBLE, False)


cdef inline double *data(cnp.ndarray array) except NULL:
    """Return the elements of an array. A memoryview would take longer than most of these loops."""
    if not (cnp.PyArray_ISCARRAY_RO(array) and cnp.PyArray_TYPE(array) == cnp.NPY_DOUBLE):
        raise TypeError("expected a contiguous float64 array")
    return <double *> cnp.PyArray_DATA(array)
