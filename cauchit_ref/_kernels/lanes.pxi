# The vector type and its primitives, from lanes.h.
#
# Cython takes Lanes for a number, and so passes + − × ÷ through to C, and + − × also with a double
# on one side. Anywhere else a double needs `spread`, except in the primitives marked below, and
# the C compiler says so. Lanes are compared by `less` and its like.
# Cython's constructor of a struct cannot take Bits, or another struct of Lanes: assign those.

from libc.stdint cimport uint8_t, uint64_t

cdef extern from *:
    bint likely(bint condition) nogil  # Cython defines these
    bint unlikely(bint condition) nogil
    void prefetch "__builtin_prefetch"(const void* address, bint to_write) nogil

cdef extern from "lanes.h" nogil:
    ctypedef long double Lanes  # ranked above double, so that a mixed expression is Lanes
    ctypedef unsigned long long Bits  # of each lane
    ctypedef unsigned long long Mask  # true or false for each lane; it has & | ~
    const int LANE_COUNT

    Lanes spread "SPREAD"(double x)
    double first_lane "FIRST_LANE"(Lanes x)
    Lanes load_doubles "LOAD_DOUBLES"(const double* source)
    Lanes load_floats "LOAD_FLOATS"(const float* source)
    void store_doubles "STORE_DOUBLES"(double* target, Lanes x)
    void store_floats "STORE_FLOATS"(float* target, Lanes x)
    Lanes from_bits "(Lanes)"(Bits bits)
    Lanes exponent_of "lanes_exponent"(Lanes x)  # floor(log₂|x|), for a normal x
    Lanes rough_reciprocal "lanes_reciprocal"(Lanes x)  # to 2⁻¹⁴
    # A table has 16 rows and two columns. The low four bits of `cell` name the row.
    Lanes look_up "lanes_look_up"(const double* table, Lanes cell, int column)
    uint8_t flags_of "lanes_flags"(Mask condition)  # one bit for each lane
    uint8_t differ_as_floats "DIFFER_AS_FLOATS"(Lanes a, Lanes b)  # flags, also set for NaN
    bint halves_miss(Bits a, Bits b)  # whether a & b is zero in either 32-bit half of any lane
    bint is_known_zero "IS_KNOWN_ZERO"(Lanes x)  # to the compiler
    bint is_known_within "IS_KNOWN_WITHIN"(Lanes x, double limit)

    # These also take doubles.
    Lanes fma "FMA"(Lanes a, Lanes b, Lanes c)  # a·b + c, rounded once
    Lanes fnma "FNMA"(Lanes a, Lanes b, Lanes c)  # c − a·b
    Lanes larger "LARGER"(Lanes a, Lanes b)  # b if either is NaN
    Lanes smaller "SMALLER"(Lanes a, Lanes b)  # the same
    Mask less "LESS"(Lanes a, Lanes b)
    Mask at_most "AT_MOST"(Lanes a, Lanes b)
    Mask equal "EQUAL"(Lanes a, Lanes b)
    Mask unequal "UNEQUAL"(Lanes a, Lanes b)  # the one comparison that is true of NaN
    Bits bits_of "BITS_OF"(Lanes x)
    Lanes select "SELECT"(Mask condition, Lanes a, Lanes otherwise)
