# Densities and entropies. With z = (x − loc)/scale, and k = π, or π/2 if folded:
#
#     pdf = 1 / (k·scale·(1 + z²))       entropy = log(4k·scale)


cdef inline void start_spreads(Work* work, Block block, Number tier) noexcept nogil:
    cdef Py_ssize_t i
    if not block.standard:
        for i in range(block.count):
            put(&work.value, i, standardize(block, i, tier))


cdef inline Number spread(const Work* work, Block block, Py_ssize_t i, Number tier) noexcept nogil:
    """scale·(1 + z²)."""
    cdef Number z = standardize(block, i, tier) if block.standard else get(&work.value, i, tier)
    return times_scale(one_plus_square(z), block, i)


cdef inline Bound densities(Work* work, Block block, Number tier) noexcept nogil:
    cdef Pair inverse_k = pair_scaled(inverse_pi(), 2.0 if block.folded else 1.0)
    cdef Py_ssize_t i
    start_spreads(work, block, tier)
    for i in range(block.count):
        put(&work.value, i, divide(inverse_k, spread(work, block, i, tier)))
    return relative_bound(arithmetic_error(tier))


cdef inline Bound density_slopes(Work* work, Block block, Number tier) noexcept nogil:
    """−2η / (π·(1 + η²)²), the derivative of the standard density."""
    cdef Pair factor = pair_scaled(inverse_pi(), -2.0)
    cdef Number eta, base
    cdef Py_ssize_t i
    for i in range(block.count):
        eta = promote(load(block.x, i, tier), tier)
        base = one_plus_square(eta)
        put(&work.value, i, divide(multiply(eta, factor), multiply(base, base)))
    return relative_bound(arithmetic_error(tier))


cdef inline Bound log_densities(Work* work, Block block, Number tier) noexcept nogil:
    cdef Pair k = pair_scaled(pi(), 0.5 if block.folded else 1.0)
    cdef Py_ssize_t i
    start_spreads(work, block, tier)
    for i in range(block.count):
        put(&work.value, i, multiply(spread(work, block, i, tier), k))
    logarithms(work, block, -1.0, False, tier)
    return logarithm_bound(0.0, arithmetic_error(tier), tier)


cdef inline Bound entropies(Work* work, Block block, Number tier) noexcept nogil:
    cdef Number four_k = promote(pair_scaled(pi(), 2.0 if block.folded else 4.0), tier)
    cdef Py_ssize_t i
    for i in range(block.count):  # the logarithm refuses any scale that is out of its range
        put(&work.value, i, multiply(four_k, load(block.scale, i, tier)))
    logarithms(work, block, 1.0, False, tier)
    return logarithm_bound(0.0, arithmetic_error(tier), tier)
