# The quantiles of a log probability: those of quantiles.pxi at p = e^x, which is never rounded.


cdef inline Estimate log_quantile(Arguments a, bint upper, Number tier) noexcept nogil:
    """Q is taken at y from one of its poles or its zero, with |y| < 0.36.

    A relative error of y then grows 2πy/sin(2πy) < 3 times, and an absolute one π(1 + Q²) times.
    """
    cdef double width = 0.5 if a.folded else 1.0
    cdef double slope = -width if upper else width
    cdef Exponential p = exponential(a.x, 0.5 / width, a.relay, tier)
    cdef Lanes base = fma(p.base, slope, 1.0 if upper else 1.0 - width)
    cdef Estimate q = tangent(base, scaled(value_of(p.y, tier), slope), False, a.relay)
    cdef Lanes error, size
    q.relative += 3 * exponential_error(tier)
    if Number is Pair:
        error, size = p.y.absolute * spread(3.2 * width), q.value.mantissa.hi
        q.absolute = fma(size * error, size, error + q.absolute)
    return located(q, a, tier)


cdef inline Estimate ilogcdf(Arguments a, Number tier) noexcept nogil:
    return log_quantile(a, False, tier)


cdef inline Estimate ilogsf(Arguments a, Number tier) noexcept nogil:
    return log_quantile(a, True, tier)
