# Quantiles and the link's derivatives. With Q(a) = tan(π(a − ½)):
#
#     Cauchy        ppf = loc + scale·Q(p)      isf = loc + scale·Q(1 − p)
#     half-Cauchy   ppf = scale·Q(½ + p/2)      isf = scale·Q(1 − p/2)
#     link          g′ = π(1 + Q²)              g″ = 2π²·Q·(1 + Q²)


cdef inline Estimate standard_quantile(Arguments a, bint upper, Number tier) noexcept nogil:
    cdef double width = 0.5 if a.folded else 1.0
    refuse(outside(a.x, 0, 1), a.relay)
    cdef Number y = scaled(promote(a.x, tier), -width if upper else width)
    return tangent(spread(1.0 if upper else 1.0 - width), y, a.folded, a.relay)


cdef inline Estimate ppf(Arguments a, Number tier) noexcept nogil:
    return located(standard_quantile(a, False, tier), a, tier)


cdef inline Estimate isf(Arguments a, Number tier) noexcept nogil:
    return located(standard_quantile(a, True, tier), a, tier)


cdef inline Estimate link_deriv(Arguments a, Number tier) noexcept nogil:
    """Its slope in Q is 2π·Q."""
    cdef Estimate q = standard_quantile(a, False, tier)
    cdef Number eta = value_of(q, tier)
    cdef Lanes slope = fabs(leading(eta)) * spread(6.3)
    return with_slope(multiply(plus_square(1.0, eta), pi()), q, 2, slope)


cdef inline Estimate link_deriv2(Arguments a, Number tier) noexcept nogil:
    """Its slope in Q is 2π²·(3Q² + 1)."""
    cdef Estimate q = standard_quantile(a, False, tier)
    cdef Number eta = value_of(q, tier)
    cdef Number value = multiply(plus_square(1.0, eta), multiply(eta, two_pi_squared()))
    return with_slope(value, q, 3, fma(leading(eta) * leading(eta), 60.0, 20.0))
