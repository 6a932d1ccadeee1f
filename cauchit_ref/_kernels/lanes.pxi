# The vector type and its primitives, from lanes.h.
#
# Cython takes Lanes for a number, and so passes + − × ÷ through to C, and + − × also with a double
# on one side. Anywhere else a double needs `spread`, except in the primitives marked below, and
# the C compiler says so. Lanes are compared by `less`, `at_most` and `equal`.
# Cython's constructor of a struct cannot take Bits, or another struct of Lanes: assign those.

from libc.stdint cimport uint8_t, uint64_t

cdef extern from "lanes.h" nogil:
    ctypedef long double Lanes  # ranked above double, so that a mixed expression is Lanes
    ctypedef unsigned long long Bits  # of each lane; a comparison gives all ones or all zeros
    const int LANE_COUNT

    Lanes spread "SPREAD"(double x)
    Lanes load_doubles "LOAD_DOUBLES"(const double* source)
    Lanes load_floats "LOAD_FLOATS"(const float* source)
    void store_doubles "STORE_DOUBLES"(double* target, Lanes x)
    void store_floats "STORE_FLOATS"(float* target, Lanes x)
    Lanes from_bits "(Lanes)"(Bits bits)
    Lanes rough_reciprocal "lanes_reciprocal"(Lanes x)  # to 2⁻¹⁴
    # A table has 16 rows and two columns. The low four bits of `cell` name the row.
    Lanes look_up "lanes_look_up"(const double* table, Lanes cell, int column)
    # One bit for each lane, which is also set for NaN.
    uint8_t differ "lanes_differ"(Lanes a, Lanes b)
    uint8_t differ_as_floats "DIFFER_AS_FLOATS"(Lanes a, Lanes b)
    bint is_known_zero "IS_KNOWN_ZERO"(Lanes x)  # to the compiler

    # These also take doubles.
    Lanes fma "FMA"(Lanes a, Lanes b, Lanes c)  # a·b + c, rounded once
    Lanes fnma "FNMA"(Lanes a, Lanes b, Lanes c)  # c − a·b
    Lanes larger "LARGER"(Lanes a, Lanes b)  # b if either is NaN
    Lanes smaller "SMALLER"(Lanes a, Lanes b)  # the same
    Bits less "LESS"(Lanes a, Lanes b)
    Bits at_most "AT_MOST"(Lanes a, Lanes b)
    Bits equal "EQUAL"(Lanes a, Lanes b)
    Bits bits_of "BITS_OF"(Lanes x)
    Lanes select "SELECT"(Bits condition, Lanes a, Lanes otherwise)
