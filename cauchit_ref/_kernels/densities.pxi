# Densities and entropies. With z = (x − loc)/scale, and k = π, or π/2 if folded:
#
#     pdf = 1 / (k·scale·(1 + z²))       entropy = log(4k·scale)


cdef inline Number spread(Block block, Py_ssize_t i, Number tier) noexcept nogil:
    """scale·(1 + z²)."""
    return times_scale(one_plus_square(standardize(block, i, tier)), block, i)


cdef inline void densities(Estimates* results, Block block, Number tier) noexcept nogil:
    cdef Pair inverse_k = pair_scaled(inverse_pi(), 2.0 if block.folded else 1.0)
    cdef Estimate result
    cdef Py_ssize_t i
    for i in range(block.count):
        result = estimate(divide(inverse_k, spread(block, i, tier)), arithmetic_error(tier))
        deliver(results, i, unless(support_side(block, i, tier) < 0, 0.0, result), tier)


cdef inline void density_slopes(Estimates* results, Block block, Number tier) noexcept nogil:
    """−2η / (π·(1 + η²)²), the derivative of the standard density."""
    cdef Number eta, base, value
    cdef Py_ssize_t i
    for i in range(block.count):
        eta = promote(load(block.x, i, tier), tier)
        base = one_plus_square(eta)
        value = divide(multiply(eta, pair_scaled(inverse_pi(), -2.0)), multiply(base, base))
        deliver(results, i, estimate(value, arithmetic_error(tier)), tier)


cdef inline void log_densities(Estimates* results, Block block, Number tier) noexcept nogil:
    cdef Pair k = pair_scaled(pi(), 0.5 if block.folded else 1.0)
    cdef Logarithms logs
    cdef Estimate result
    cdef Py_ssize_t i
    for i in range(block.count):
        reduce_logarithm(&logs, i, multiply(spread(block, i, tier), k), False, tier)
    look_up(&logs.cells, LOG_TABLE, block.count, tier)
    for i in range(block.count):
        result = logarithm_estimate(&logs, i, -1.0, 0.0, arithmetic_error(tier), tier)
        deliver(results, i, unless(support_side(block, i, tier) < 0, -INFINITY, result), tier)


cdef inline void entropies(Estimates* results, Block block, Number tier) noexcept nogil:
    cdef Number four_k = promote(pair_scaled(pi(), 2.0 if block.folded else 4.0), tier)
    cdef Logarithms logs
    cdef Estimate result
    cdef Py_ssize_t i
    for i in range(block.count):
        reduce_logarithm(&logs, i, times_scale(four_k, block, i), False, tier)
    look_up(&logs.cells, LOG_TABLE, block.count, tier)
    for i in range(block.count):
        result = logarithm_estimate(&logs, i, 1.0, 0.0, arithmetic_error(tier), tier)
        deliver(results, i, result, tier)
