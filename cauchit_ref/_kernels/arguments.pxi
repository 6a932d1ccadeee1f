# A formula's arguments.
#
# Stage 1 never rescales and knows no special values. It leaves in doubt what it refuses, and any
# NaN or overflow on the way. `loc_of` and `scale_of` give NaN for what it cannot serve, which costs
# nothing if they are common to all elements. The later stages are only given arguments in the
# domain, and none at which the result is known.

# Below this scale, dividing by it could lift an underflow error above UNDERFLOW_ERROR.
cdef const Real SMALLEST_FAST_SCALE = 2.0**-30 if IN_FLOATS else 2.0**-150
# Its reciprocal is still normal.
cdef const Real LARGEST_FAST_VALUE = 2.0**100 if IN_FLOATS else 2.0**1000

cdef struct Arguments:
    Lanes x
    Lanes x1
    Lanes loc
    Lanes scale
    bint folded  # half-Cauchy, which has no loc
    bint standard  # every loc is 0 and every scale 1
    bint single  # the result will be rounded to float32
    Relay* relay


cdef inline Number loc_of(Arguments a, Number tier) noexcept nogil:
    if Number is Lanes:
        return select(less(fabs(a.loc), <double>INFINITY), a.loc, <double>NAN)
    else:  # pairs turn an infinite term into NaN by themselves
        return promote(a.loc, tier)


cdef inline Number scale_of(Arguments a, Number tier) noexcept nogil:
    cdef Mask served = between(a.scale, SMALLEST_FAST_SCALE, LARGEST_FAST_VALUE)
    if Number is Lanes or Number is Pair:
        if a.relay.lap == ONLY_LAP and not a.standard:  # one element waits on the longest chain
            refuse(~served, a.relay)
            return promote(a.scale, tier)
        return promote(spread(1) if a.standard else select(served, a.scale, <double>NAN), tier)
    else:
        return promote(a.scale, tier)


cdef inline Number from_loc(Arguments a, Lanes x, Number tier) noexcept nogil:
    if a.folded or a.standard:
        return promote(x, tier)
    return add(promote(x, tier), scaled(loc_of(a, tier), -1.0))


cdef inline Number centre(Arguments a, Number tier) noexcept nogil:
    """x − loc."""
    if Number is Lanes or Number is Pair:
        if a.folded:
            a.x = nan_if_negative(a.x)
    return from_loc(a, a.x, tier)


cdef inline Number standardize(Arguments a, Number tier) noexcept nogil:
    """(x − loc) / scale."""
    cdef Number d = centre(a, tier)
    if a.standard:
        return d
    if Number is Lanes:  # as in pair_quotient, so that one scale for all is inverted only once
        return after_lap(d * (spread(1) / scale_of(a, tier)), a.relay)
    elif Number is Pair:  # the arctangent's first lap is short, and has room for this
        return hand_pair_on(divide(d, scale_of(a, tier)), a.relay)
    else:
        return divide(d, scale_of(a, tier))


cdef inline Estimate located(Estimate z, Arguments a, Number tier) noexcept nogil:
    """loc + scale·z."""
    if a.standard:
        return z
    if Number is Lanes:  # the sum's own test is long, and needs a lap to itself
        if not a.folded:
            z.value = parts_of(after_lap(value_of(z, tier), a.relay))
    z = times(z, scale_of(a, tier))
    return z if a.folded else shifted(z, loc_of(a, tier))
