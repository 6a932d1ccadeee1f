# The end of stage 3, for a function that is a quotient or lies between two. With d = x − loc and
# s the scale, those are
#
#     (a·d² + b·d·s + c·s²) / (s·d² + k·s³).
#
# Either k = 1, or in a tail where |d| > 2⁴²·s it lies between ⅔ − 2⁻⁸⁴/3 and ⅔.
#
# Round arguments bring one within 2⁻²⁰⁰⁰ of a tie T, so no fixed precision will do. But its side
# of T is the sign of the numerator less T times the denominator, which is a sum in integers.

cdef enum:
    DIGIT_BITS = 28
    DIGIT_MASK = (1 << DIGIT_BITS) - 1
    FARTHEST = 42  # a double or a tie has its digits within 41 places of the units; one is spare

# The sum of digits[k]·2^(28·(place + k)), with room for four factors. Only the last is signed.
cdef struct Digits:
    int place, count
    int64_t digits[12]

cdef struct Sum:
    int top  # no place above this is used
    int64_t places[8 * FARTHEST]  # never carried, and under 2³⁵: 13 terms, each at most 6 times


cdef inline Digits digits_of(int64_t whole, int exponent) noexcept nogil:
    """whole·2^exponent, for |whole| < 2⁵⁴."""
    cdef Digits x
    memset(&x, 0, sizeof(x))
    exponent += FARTHEST * DIGIT_BITS
    cdef int64_t unit = 1 << exponent % DIGIT_BITS, low = (whole & DIGIT_MASK) * unit
    cdef int64_t high = (whole >> DIGIT_BITS) * unit + (low >> DIGIT_BITS)
    x.place, x.count = exponent // DIGIT_BITS - FARTHEST, 3
    x.digits[0], x.digits[1], x.digits[2] = low & DIGIT_MASK, high & DIGIT_MASK, high >> DIGIT_BITS
    return x


cdef inline Digits exactly(double x) noexcept nogil:
    cdef int exponent
    cdef double fraction = frexp(x, &exponent)
    return digits_of(<int64_t>(fraction * 2.0**53), exponent - 53)


cdef inline Digits product(Digits x, Digits y) noexcept nogil:
    """For a y of three digits."""
    cdef int64_t carry = 0, last = 0, before_last = 0
    cdef int k
    x.place, x.count = x.place + y.place, x.count + 3
    for k in range(x.count - 1):
        carry += x.digits[k] * y.digits[0] + last * y.digits[1] + before_last * y.digits[2]
        before_last, last = last, x.digits[k]
        x.digits[k], carry = carry & DIGIT_MASK, carry >> DIGIT_BITS
    x.digits[x.count - 1] = carry
    return x


cdef inline void accumulate(Sum* total, int times, Digits x) noexcept nogil:
    cdef int k, start = 4 * FARTHEST + x.place
    total.top = max(total.top, start + x.count - 1)
    for k in range(x.count):
        total.places[start + k] += times * x.digits[k]


cdef inline int sign_of(const Sum* total) noexcept nogil:
    """All the places after one add up to less than 2⁸ of its units."""
    cdef int64_t head = 0
    cdef int k = total.top
    while k >= 0 and -256 < head < 256:
        head, k = head * (1 << DIGIT_BITS) + total.places[k], k - 1
    return 1 if head > 0 else -1 if head < 0 else 0


cdef double round_quotient(
    const Quotient* form, const double* arguments, double lower, bint single
) noexcept nogil:
    """Choose between `lower` and the next float away from 0. NaN if the form cannot tell."""
    cdef double x = arguments[<int>X], loc = arguments[<int>LOC], scale = arguments[<int>SCALE]
    if not (form.a or form.b) or (form.tail and form.tail * (x - loc) <= 2.0**42 * scale):
        return NAN
    if isinf(lower):
        return lower
    cdef int outward = -1 if signbit(lower) else 1, last_place = -149 if single else -1074
    if lower != 0:
        last_place = max(last_place, ilogb(lower) - (23 if single else 52))
    cdef int64_t whole = <int64_t>ldexp(lower, -last_place)
    cdef Digits s = exactly(scale)
    cdef Digits tie_s = product(digits_of(2 * whole + outward, last_place - 1), s)
    cdef Digits tie_s_cubed = product(product(tie_s, s), s)
    cdef Digits d[2]
    cdef int i, j, terms = 2 if loc else 1
    cdef Sum total  # three times the difference
    d[0], d[1] = exactly(x), exactly(-loc)
    memset(&total, 0, sizeof(total))
    if form.c:
        accumulate(&total, 3 * form.c, product(s, s))
    for i in range(terms):
        accumulate(&total, 3 * form.b, product(d[i], s))
        for j in range(terms):
            if form.a:
                accumulate(&total, 3 * form.a, product(d[i], d[j]))
            accumulate(&total, -3, product(product(tie_s, d[i]), d[j]))
    accumulate(&total, -2 if form.tail else -3, tie_s_cubed)
    cdef int side = sign_of(&total)
    if form.tail:
        tie_s_cubed.place -= 3
        accumulate(&total, 1, tie_s_cubed)
        if sign_of(&total) != side:
            return NAN
    return ldexp(whole + outward, last_place) if side == outward else lower if side else NAN
