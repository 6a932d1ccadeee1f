# The floating-point environment: rounding mode, flush-to-zero, traps and flags.

cdef extern from *:
    """
    #if defined(__x86_64__)  /* One register holds it all, and is far quicker than <fenv.h>. */
    #include <xmmintrin.h>
    typedef unsigned Environment;
    /* Writing it is slow, so flags that are already raised stay so. */
    static inline void enter_default_environment(Environment *saved) {
        *saved = _mm_getcsr();
        if (__builtin_expect((*saved & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK, 0))
            _mm_setcsr(_MM_MASK_MASK);
    }
    #define restore_environment(saved) _mm_setcsr(*(saved))
    #else
    #include <fenv.h>
    typedef fenv_t Environment;
    #define enter_default_environment(saved) (fegetenv(saved), fesetenv(FE_DFL_ENV))
    #define restore_environment(saved) fesetenv(saved)
    #endif
    """
    ctypedef struct Environment:
        pass

    # Round to nearest, keep subnormals and trap nothing.
    void enter_default_environment(Environment* saved) noexcept nogil
    void restore_environment(const Environment* saved) noexcept nogil

cdef extern from "<fenv.h>":
    int FE_INVALID
    int feraiseexcept(int flags) noexcept nogil
