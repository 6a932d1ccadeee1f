# Tail probabilities and their logarithms. With z = (x − loc)/scale and F(z) = ½ + atan(z)/π:
#
#     Cauchy        cdf = F(z)            sf = F(−z)
#     half-Cauchy   cdf = 2·atan(z)/π     sf = 2·F(−z)


cdef inline double tail_offset(Block block, bint upper) noexcept nogil:
    return 0.0 if block.folded and not upper else 0.5


cdef inline void reduce_tails(
    Arctangents* angles, Block block, bint upper, Number tier
) noexcept nogil:
    cdef Number z
    cdef Py_ssize_t i
    for i in range(block.count):
        z = scaled(standardize(block, i, tier), -1.0 if upper else 1.0)
        reduce_arctangent(angles, i, z, tail_offset(block, upper))
    look_up(&angles.cells, ARCTAN_TABLE, block.count, tier)


cdef inline Number probability(
    const Arctangents* angles, Block block, Py_ssize_t i, bint upper, double minus, Number tier
) noexcept nogil:
    cdef double factor = 2.0 if block.folded else 1.0
    return scaled(arctangent(angles, i, tail_offset(block, upper), minus / factor, tier), factor)


cdef inline void tails(Estimates* results, Block block, bint upper, Number tier) noexcept nogil:
    cdef Arctangents angles
    cdef Estimate result
    cdef double below_support = 1.0 if upper else 0.0
    cdef Py_ssize_t i
    reduce_tails(&angles, block, upper, tier)
    for i in range(block.count):
        result = estimate(probability(&angles, block, i, upper, 0.0, tier), arctangent_error(tier))
        deliver(results, i, unless(support_side(block, i, tier) <= 0, below_support, result), tier)


cdef inline void log_tails(Estimates* results, Block block, bint upper, Number tier) noexcept nogil:
    """The error of P is at most ε·min(P, 1 − P), which moves log P by at most 1.45·ε·|log P|."""
    cdef Arctangents angles
    cdef Logarithms logs
    cdef Number p
    cdef Estimate result
    cdef double below_support = 0.0 if upper else -INFINITY
    cdef Py_ssize_t i
    reduce_tails(&angles, block, upper, tier)
    for i in range(block.count):
        p = probability(&angles, block, i, upper, 0.0, tier)
        if Number is Pair:
            p = fast_two_sum(p.hi, p.lo)
        reduce_logarithm(&logs, i, p, True, probability(&angles, block, i, upper, 1.0, tier))
    look_up(&logs.cells, LOG_TABLE, block.count, tier)
    for i in range(block.count):
        result = logarithm_estimate(&logs, i, 1.0, 1.5 * arctangent_error(tier), 0.0, tier)
        deliver(results, i, unless(support_side(block, i, tier) <= 0, below_support, result), tier)


cdef inline void inverse_links(Estimates* results, Block block, Number tier) noexcept nogil:
    """F(η), held below 1 by stopping η where F(η) = 1 − 0.64 ULP rounds to the last float."""
    cdef Arctangents angles
    cdef Number value
    cdef double eta, last = 2.0**23 if block.single else 2.0**52
    cdef Py_ssize_t i
    for i in range(block.count):
        eta = load(block.x, i, tier)
        eta = at_most(eta, last) + (eta - eta)  # NaN unless finite
        reduce_arctangent(&angles, i, promote(eta, tier), 0.5)
    look_up(&angles.cells, ARCTAN_TABLE, block.count, tier)
    for i in range(block.count):
        value = arctangent(&angles, i, 0.5, 0.0, tier)
        deliver(results, i, estimate(value, arctangent_error(tier)), tier)


cdef inline void changes(Estimates* results, Block block, Number tier) noexcept nogil:
    """F(η₁) − F(η₀) = F((1 + η₀η₁)/(η₀ − η₁)) for η₀ < η₁, and odd in their order.

    Where 1 + η₀η₁ cancels, η₁ − η₀ ≥ 2 and the result is near ½, so no accuracy is lost.
    """
    cdef Arctangents angles
    cdef Number low, value
    cdef double start, end, high
    cdef Py_ssize_t i
    for i in range(block.count):
        start, end = load(block.x, i, tier), load(block.loc, i, tier)
        low = promote(start if start < end else end, tier)
        high = end if start < end else start
        reduce_arctangent(&angles, i, divide(add(multiply(low, high), 1.0), add(low, -high)), 0.5)
    look_up(&angles.cells, ARCTAN_TABLE, block.count, tier)
    for i in range(block.count):
        start, end = load(block.x, i, tier), load(block.loc, i, tier)
        value = scaled(arctangent(&angles, i, 0.5, 0.0, tier), 1.0 if start < end else -1.0)
        deliver(results, i, unless(start == end, 0.0, estimate(value, arctangent_error(tier))), tier)
