# Densities and entropies. With d = x − loc, and k = π, or π/2 if folded:
#
#     pdf = (scale/k) / (scale² + d²)     entropy = log(4k·scale)
#
# Each keeps the steps that depend on the scale alone apart. With one scale for all elements, the
# compiler takes those out of the loop.


cdef inline Number squared_distance(Arguments a, Number tier) noexcept nogil:
    """scale² + d²."""
    cdef Number scale = scale_of(a, tier)
    if a.standard:
        return plus_square(1.0, centre(a, tier))
    return plus_square(multiply(scale, scale), centre(a, tier))


cdef inline Estimate pdf(Arguments a, Number tier) noexcept nogil:
    cdef Number weight = scaled(promote(inverse_pi(), tier), 2.0 if a.folded else 1.0)
    if not a.standard:
        weight = multiply(weight, scale_of(a, tier))
    return computed(divide(weight, after_pair_lap(squared_distance(a, tier), a.relay)))


cdef inline Estimate logpdf(Arguments a, Number tier) noexcept nogil:
    """−log(1/pdf), where 1/pdf exceeds the scale, and so SMALLEST_FAST_LOG."""
    cdef Number inverse_weight = scaled(promote(pi(), tier), 0.5 if a.folded else 1.0)
    if not a.standard:
        inverse_weight = divide(inverse_weight, scale_of(a, tier))
    cdef Number inverse = multiply(squared_distance(a, tier), inverse_weight)
    inverse = after_pair_lap(inverse, a.relay)
    if Number is Pair:
        refuse(less(LARGEST_FAST_VALUE, inverse.hi), a.relay)
    return logarithm(inverse, -1, a.relay)


cdef inline Estimate density_slope(Arguments a, Number tier) noexcept nogil:
    """−2η / (π·(1 + η²)²), the derivative of the standard density."""
    cdef Number eta = promote(a.x, tier), factor = scaled(promote(inverse_pi(), tier), -2.0)
    cdef Number base = plus_square(1.0, eta)
    return computed(divide(multiply(eta, factor), multiply(base, base)))


cdef inline Estimate entropy(Arguments a, Number tier) noexcept nogil:
    refuse(outside(a.scale, SMALLEST_FAST_LOG, LARGEST_FAST_VALUE), a.relay)
    cdef Number four_k = scaled(promote(pi(), tier), 2.0 if a.folded else 4.0)
    return logarithm(multiply(four_k, a.scale), 1, a.relay)
