# Tail probabilities and their logarithms. With z = (x − loc)/scale and F(z) = ½ + atan(z)/π:
#
#     Cauchy        cdf = F(z)            sf = F(−z)
#     half-Cauchy   cdf = 2·atan(z)/π     sf = 2·F(−z)


cdef inline Estimate tail(Arguments a, Number z, bint upper, Lanes minus) noexcept nogil:
    """The probability below z, or above it, less 0 or 1."""
    cdef Real weight = 2 if a.folded else 1
    cdef Lanes offset = spread(0.0 if a.folded and not upper else weight / 2)
    cdef Lanes sign = spread(1) if a.folded else parts_of(z).mantissa.hi
    offset = offset if is_known_zero(minus) else offset - minus
    return arctangent(z, sign, offset, -weight if upper else weight, a.relay)


cdef inline Lanes base_of_tail(Arguments a, Number z, bint upper) noexcept nogil:
    """1 for a probability above ½, which is carried as its distance from 1, and otherwise 0."""
    cdef Lanes median = spread(1.0 if a.folded else 0.0)
    cdef Mask above_half = less(leading(z), median) if upper else less(median, leading(z))
    return hand_on(select(above_half, 1.0, 0.0), a.relay)


cdef inline Estimate log_tail(Arguments a, Number z, bint upper) noexcept nogil:
    cdef Lanes base = base_of_tail(a, z, upper)
    return log_probability(base, tail(a, z, upper, base), a.relay, z)


cdef inline Estimate cdf(Arguments a, Number tier) noexcept nogil:
    return positive(tail(a, standardize(a, tier), False, spread(0)), tier)


cdef inline Estimate sf(Arguments a, Number tier) noexcept nogil:
    return positive(tail(a, standardize(a, tier), True, spread(0)), tier)


cdef inline Estimate logcdf(Arguments a, Number tier) noexcept nogil:
    return log_tail(a, standardize(a, tier), False)


cdef inline Estimate logsf(Arguments a, Number tier) noexcept nogil:
    return log_tail(a, standardize(a, tier), True)


cdef inline Estimate inverse_link(Arguments a, Number tier) noexcept nogil:
    """F(η), held below 1 by stopping η where F(η) = 1 − 0.64 ULP rounds to the last float."""
    cdef Lanes eta = smaller(spread(2.0**23 if a.single else 2.0**52), a.x)
    refuse(equal(a.x, <double>INFINITY), a.relay)
    return positive(arctangent(promote(eta, tier), eta, spread(0.5), 1, a.relay), tier)
