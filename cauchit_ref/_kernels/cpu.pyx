"""Which builds this installation has, and this CPU and operating system can run."""

from importlib.util import find_spec

cdef extern from *:
    """
    #if defined(__x86_64__)
    #define CPU_HAS(feature) __builtin_cpu_supports(feature)
    #else
    #define CPU_HAS(feature) 0
    #endif
    #define HAS_AVX2 (CPU_HAS("avx2") && CPU_HAS("fma"))
    #define HAS_AVX512 (CPU_HAS("avx512f") && CPU_HAS("avx512dq") && \\
                        CPU_HAS("avx512vl") && CPU_HAS("avx512bw"))
    """
    const bint HAS_AVX2, HAS_AVX512


def supported_builds():
    """Their names, the fastest last. A wheel for several kinds of CPU has only the baseline."""
    runs = {"baseline": True, "avx2": HAS_AVX2, "avx512": HAS_AVX2 and HAS_AVX512}
    return [name for name in runs if runs[name] and find_spec(f"cauchit_ref._kernels.{name}")]
