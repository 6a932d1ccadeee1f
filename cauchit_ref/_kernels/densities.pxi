# Densities and entropies. With d = x − loc, and k = π, or π/2 if folded:
#
#     pdf = scale / (k·(d² + scale²))     entropy = log(4k·scale)


cdef inline Bound densities(Work* work, Block block, Number tier) noexcept nogil:
    cdef Pair inverse_k = pair_scaled(inverse_pi(), 2.0 if block.folded else 1.0)
    cdef Number d, scale
    cdef Py_ssize_t i
    for i in range(block.count):
        d = centre(block, i, tier)
        if block.standard:
            put(&work.value, i, divide(inverse_k, one_plus_square(d)))
        else:
            scale = promote(load_scale(block, i, tier), tier)
            d = add(multiply(d, d), multiply(scale, scale))
            put(&work.value, i, divide(multiply(scale, inverse_k), d))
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
    cdef Bound of_density = densities(work, block, tier)
    logarithms(work, block, False, tier)
    return logarithm_bound(0.0, of_density.relative, tier)


cdef inline Bound entropies(Work* work, Block block, Number tier) noexcept nogil:
    cdef Number four_k = promote(pair_scaled(pi(), 2.0 if block.folded else 4.0), tier)
    cdef Py_ssize_t i
    for i in range(block.count):  # the logarithm refuses any scale that is out of its range
        put(&work.value, i, multiply(four_k, load(block.scale, i, tier)))
    logarithms(work, block, False, tier)
    return logarithm_bound(0.0, arithmetic_error(tier), tier)
