# Running a formula in laps.
#
# The steps of a formula form one long chain, and a CPU looks too few steps ahead to start on the
# next lanes meanwhile. So stage 1 makes several short loops over the same elements, called laps.
# Each lap is compiled from the whole formula. There `hand_on` stores what that lap computes and
# loads what earlier laps did, and the compiler drops every step that is then unused.
#
# To a formula, `hand_on` is the identity and `end_lap` does nothing: they change only its speed.

cdef enum:
    MOST_BATONS = 16
    ONLY_LAP = MOST_LAPS  # the number of a lap that runs the whole formula

cdef struct Relay:
    Lanes* batons  # for these lanes, LAP_LENGTH apart
    int lap  # the one that is being run
    int laps_ended  # so far in the formula
    int batons_used
    Flags refused  # in this lap


cdef inline Relay in_one_lap() noexcept nogil:
    """It has no lap or baton left to hand on to."""
    return Relay(NULL, ONLY_LAP, ONLY_LAP, MOST_BATONS, 0)


cdef inline void refuse(Mask condition, Relay* relay) noexcept nogil:
    """Leave these lanes in doubt, whatever is computed in them. Only stage 1 heeds it.

    Unlike a NaN put in their place, this is no step of the chain, and runs in only one lap.
    """
    if relay.laps_ended == relay.lap:
        relay.refused |= flags_of(condition)


cdef inline Lanes hand_on(Lanes x, Relay* relay) noexcept nogil:
    """Keep x for the laps after the next `end_lap`, which would otherwise compute it again."""
    if relay.batons_used == MOST_BATONS:
        return x
    cdef Lanes* baton = &relay.batons[relay.batons_used * LAP_LENGTH]
    relay.batons_used += 1
    if relay.laps_ended == relay.lap:
        baton[0] = x
    return baton[0] if relay.laps_ended < relay.lap and not is_known_zero(x) else x


cdef inline void end_lap(Relay* relay) noexcept nogil:
    if relay.laps_ended + 1 < MOST_LAPS:
        relay.laps_ended += 1


cdef inline Pair hand_pair_on(Pair x, Relay* relay) noexcept nogil:
    x.hi = hand_on(x.hi, relay)
    x.lo = hand_on(x.lo, relay)
    return x


cdef inline Number after_lap(Number x, Relay* relay) noexcept nogil:
    """Hand x on and end the lap, in stage 1."""
    if Number is Lanes:
        x = hand_on(x, relay)
        end_lap(relay)
    elif Number is Pair:
        x = hand_pair_on(x, relay)
        end_lap(relay)
    return x


cdef inline Number after_pair_lap(Number x, Relay* relay) noexcept nogil:
    """The same, after steps that are too few for a lap in plain doubles."""
    if Number is Pair:
        return after_lap(x, relay)
    else:
        return x
