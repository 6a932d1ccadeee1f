# Tail probabilities and their logarithms. With z = (x − loc)/scale and F(z) = ½ + atan(z)/π:
#
#     Cauchy        cdf = F(z)            sf = F(−z)
#     half-Cauchy   cdf = 2·atan(z)/π     sf = 2·F(−z)


cdef inline double tail_offset(Block block, bint upper) noexcept nogil:
    return 0.0 if block.folded and not upper else 0.5


cdef inline void reduce_tails(Work* work, Block block, bint upper, Number tier) noexcept nogil:
    cdef Number z
    cdef Py_ssize_t i
    for i in range(block.count):
        z = scaled(standardize(block, i, tier), -1.0 if upper else 1.0)
        start_arctangent(work, i, z, tail_offset(block, upper))
    reduce_arctangents(work, block, block.standard, tier)


cdef inline Number probability(
    const Work* work, Block block, Py_ssize_t i, bint upper, double minus, Number tier
) noexcept nogil:
    cdef double factor = 2.0 if block.folded else 1.0
    return scaled(arctangent(work, i, tail_offset(block, upper), minus / factor, tier), factor)


cdef inline Bound tails(Work* work, Block block, bint upper, Number tier) noexcept nogil:
    cdef Py_ssize_t i
    reduce_tails(work, block, upper, tier)
    for i in range(block.count):
        put(&work.value, i, probability(work, block, i, upper, 0.0, tier))
    return relative_bound(arctangent_error(tier))


cdef inline Bound log_tails(Work* work, Block block, bint upper, Number tier) noexcept nogil:
    """The error of P is at most ε·min(P, 1 − P), which moves log P by at most 1.45·ε·|log P|.

    Near 1, the absolute error of P is within the logarithm's bound. In Wide it counts only from
    1 − P = 2⁻¹⁰ on, where `excess` ends, and so is at most 2⁻⁹⁵ of log P.
    """
    cdef Number p
    cdef Py_ssize_t i
    reduce_tails(work, block, upper, tier)
    for i in range(block.count):
        p = probability(work, block, i, upper, 0.0, tier)
        if Number is Pair:
            p = fast_two_sum(p.hi, p.lo)
        else:
            put(&work.excess, i, probability(work, block, i, upper, 1.0, tier))
        put(&work.value, i, p)
    logarithms(work, block, Number is not Pair, tier)
    return logarithm_bound(1.5 * arctangent_error(tier), 0.0, tier)


cdef inline Bound inverse_links(Work* work, Block block, Number tier) noexcept nogil:
    """F(η), held below 1 by stopping η where F(η) = 1 − 0.64 ULP rounds to the last float."""
    cdef double eta, last = 2.0**23 if block.single else 2.0**52
    cdef Py_ssize_t i
    for i in range(block.count):
        eta = load(block.x, i, tier)
        eta = nan_unless(eta < INFINITY, at_most(eta, last))
        start_arctangent(work, i, promote(eta, tier), 0.5)
    reduce_arctangents(work, block, True, tier)
    for i in range(block.count):
        put(&work.value, i, arctangent(work, i, 0.5, 0.0, tier))
    return relative_bound(arctangent_error(tier))


cdef inline Bound changes(Work* work, Block block, Number tier) noexcept nogil:
    """F(η₁) − F(η₀) = F((1 + η₀η₁)/(η₀ − η₁)) for η₀ < η₁, and odd in their order.

    Where 1 + η₀η₁ cancels, η₁ − η₀ ≥ 2 and the result is near ½, so no accuracy is lost.
    """
    cdef Number low, z
    cdef double start, end, high, sign
    cdef Py_ssize_t i
    for i in range(block.count):
        start, end = load(block.x, i, tier), load(block.loc, i, tier)
        low = promote(start if start < end else end, tier)
        high = end if start < end else start
        z = divide(add(multiply(low, high), 1.0), add(low, -high))
        start_arctangent(work, i, z, 0.5)
    reduce_arctangents(work, block, False, tier)
    for i in range(block.count):
        sign = copysign(1.0, load(block.loc, i, tier) - load(block.x, i, tier))
        put(&work.value, i, scaled(arctangent(work, i, 0.5, 0.0, tier), sign))
    return relative_bound(arctangent_error(tier))
