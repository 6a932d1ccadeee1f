"""The two loops that every draw goes through."""

from libc.math cimport fabs
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy


def count_cells(
    const double[::1] draws,
    const uint8_t[:] cases,
    const double[::1] locs,
    const double[::1] scales,
    int shift,
    int64_t first,
    int64_t[:, :, ::1] cells,
    const uint8_t[:, ::1] class_of_cell,
    uint8_t[::1] classes,
):
    """Count each draw by case, side of loc and size, and write down its class.

    Shifting the bits of a size gives its cell, counted from `first` and kept within the table.
    """
    cdef Py_ssize_t i, case, side
    cdef int64_t cell, last = cells.shape[2] - 1
    cdef double z, size
    with nogil:
        for i in range(draws.shape[0]):
            case = cases[i]
            z = (draws[i] - locs[case]) / scales[case]
            side, size = z < 0, fabs(z)
            memcpy(&cell, &size, sizeof(cell))
            cell = min(max((cell >> shift) - first, 0), last)
            cells[case, side, cell] += 1
            classes[i] = class_of_cell[side, cell]


def count_pairs(const uint8_t[::1] classes, Py_ssize_t lag, int64_t[:, ::1] table):
    """Count the pairs of classes that lie `lag` apart. No draw is in two of them."""
    cdef Py_ssize_t block, i
    with nogil:
        for block in range(classes.shape[0] // (2 * lag)):
            for i in range(2 * block * lag, (2 * block + 1) * lag):
                table[classes[i], classes[i + lag]] += 1
