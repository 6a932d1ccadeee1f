"""One setting of the C allocator, which halves the time of a long sweep."""

from functools import cache

import numpy as np


@cache
def reuse_freed_blocks() -> None:
    """Keep glibc from returning every temporary array to the system, to be faulted in again.

    Freeing a block of up to 32 MiB raises the size that it keeps (see M_MMAP_THRESHOLD in
    mallopt(3)). Other allocators are unaffected.
    """
    np.empty(30 << 20, np.uint8)
