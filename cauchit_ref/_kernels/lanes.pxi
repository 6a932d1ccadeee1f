# The vector type and its primitives, from lanes.h.
#
# Cython takes Lanes for a number, and so passes + − × ÷ through to C, and + − × also with a double
# on one side. Anywhere else a double needs `spread`, except in the primitives marked below, and
# the C compiler says so. Lanes are compared by `less` and its like.
# Lanes hold doubles, except in float_pairs.pyx. Beside an operator, a number must fit them exactly.
# Cython's constructor of a struct cannot take Bits, or another struct of Lanes: assign those.

from libc.stdint cimport uint64_t

cdef extern from *:
    bint likely(bint condition) nogil  # Cython defines these
    bint unlikely(bint condition) nogil
    bint is_constant "__builtin_constant_p"(int x) nogil  # to the compiler
    int lowest_bit "__builtin_ctzll"(uint64_t word) nogil  # that is set
    void prefetch "__builtin_prefetch"(const void* address, bint to_write) nogil

cdef extern from "lanes.h" nogil:
    ctypedef long double Lanes  # ranked above double, so that a mixed expression is Lanes
    ctypedef unsigned long long Bits  # of each lane
    ctypedef unsigned long long Mask  # true or false for each lane; it has & | ~
    ctypedef unsigned int Flags  # one bit for each lane
    ctypedef double Real  # one lane
    const int LANE_COUNT, FRACTION_BITS, CELL_BITS

    Lanes spread "SPREAD"(double x)
    double first_lane "FIRST_LANE"(Lanes x)
    Lanes load_doubles "LOAD_DOUBLES"(const double* source)
    Lanes load_floats "LOAD_FLOATS"(const float* source)
    void store_doubles "STORE_DOUBLES"(double* target, Lanes x)
    void store_floats "STORE_FLOATS"(float* target, Lanes x)
    Bits xor_and(Bits a, Bits b, Bits c)  # a ^ (b & c) in one step, which no compiler simplifies
    Mask bits_exceed(Bits a, Bits b)
    Lanes nan_if_negative(Lanes x)  # and perhaps for −0
    Lanes from_bits "(Lanes)"(Bits bits)
    Lanes exponent_of "lanes_exponent"(Lanes x)  # floor(log₂|x|), for a normal x
    Lanes rough_reciprocal "lanes_reciprocal"(Lanes x)  # to 2⁻¹⁴
    # A table has 2^CELL_BITS rows and two columns. The low bits of `cell` name the row.
    Lanes look_up "lanes_look_up"(const Real* table, Lanes cell, int column)
    Flags flags_of "lanes_flags"(Mask condition)
    Flags differ_as_floats "DIFFER_AS_FLOATS"(Lanes a, Lanes b)  # also set for NaN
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
