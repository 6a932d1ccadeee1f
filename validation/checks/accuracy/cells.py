"""Where a point lies on the map of errors.

The map has a *strip* for each scope at loc 0 and scale 1, which is called the *axis*, one for each
scope with other parameters, and one for all that is beyond the range of the default verdict. A
strip is cut into *steps*: one for each sign and binade of the function's coordinate, and one each
for zero, the two infinities and three kinds of invalid input. A *cell* is one step of one strip.

Intervals of one probability can be hard for different reasons, so their *shapes* are kept apart.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from ...catalog import STANDARD, Function
from ...catalog.points import Arguments, Floats, Mask, select
from ...catalog.tolerance import SCOPES, in_range, in_scope

Indices = NDArray[np.intp]

_LEAST_EXPONENT, _BINADES = -1073, 2098  # of float64, as frexp counts
LOWEST, ZERO, HIGHEST = 0, _BINADES + 1, 2 * _BINADES + 2
NOT_A_NUMBER, TOO_LOW, TOO_HIGH = INVALID = range(HIGHEST + 1, HIGHEST + 4)
STEPS = INVALID.stop
SIDES = (slice(LOWEST + 1, ZERO), slice(ZERO + 1, HIGHEST))
"""The steps of the negative numbers, and of the positive ones."""

BEYOND = 2 * len(SCOPES)
CELLS = (BEYOND + 1) * STEPS

ENOUGH_POINTS = 32
"""For the largest error among them not to be luck."""

_SHAPES = tuple(map(" ".join, product(("narrow", "wide", "endless"), ("low", "central", "high"))))


@np.errstate(all="ignore")
def place(function: Function, args: Arguments) -> Indices:
    """Return the cell of each point."""
    strips = np.zeros(len(args[0]), np.intp)
    for scope in list(SCOPES)[:-1]:
        strips += ~in_scope(function, args, scope)
    if function.variables:
        strips[~function.is_standard(args)] += len(SCOPES)
    strips[~in_range(function, args)] = BEYOND
    steps = step_at(function.coordinate.z(function.position(args)))
    if len(invalid := np.flatnonzero(~function.in_domain(args))):
        own = np.array(select(args, invalid), float)
        kinds = [np.isnan(own).any(axis=0), own[0] <= function.first.ends[0]]
        steps[invalid] = np.select(kinds, [NOT_A_NUMBER, TOO_LOW], TOO_HIGH)
    return strips * STEPS + steps


def shapes(function: Function) -> tuple[str, ...]:
    """Name the shapes of its points. A function of one variable has one, with no name."""
    return _SHAPES if function.joint_coordinate else ("",)


@np.errstate(all="ignore")
def shape_of(function: Function, args: Arguments) -> Indices:
    """Number the shape of each point, by an interval's width and by the tail that holds it."""
    if not function.joint_coordinate:
        return np.zeros(len(args[0]), np.intp)
    given = STANDARD | dict(zip(function.arguments, args, strict=True))
    ends = (np.maximum(end.astype(float), function.support_start) for end in args[:2])
    (a, b), scale = (end - given["loc"] for end in ends), given["scale"]
    is_narrow = np.abs(b - a) < np.maximum(np.minimum(np.abs(a), np.abs(b)), scale)
    width = np.where(np.isinf(a) | np.isinf(b), 2, ~is_narrow)
    side = 1 + (np.minimum(a, b) > scale) - (np.maximum(a, b) < -scale)
    return np.asarray(3 * width + side, np.intp)


def step_at(z: Floats) -> Indices:
    """Return the step that holds each number."""
    outwards = np.where(np.isinf(z), ZERO, np.frexp(z)[1] - (_LEAST_EXPONENT - 1))
    return np.where(z > 0, ZERO + outwards, np.where(z < 0, ZERO - outwards, ZERO))


def inner_edge(steps: Indices) -> Floats:
    """Return the number nearest to zero in each step."""
    with np.errstate(over="ignore"):
        size = np.ldexp(0.5, np.abs(steps - ZERO) + (_LEAST_EXPONENT - 1))
    return np.asarray(np.sign(steps - ZERO) * size)


def step_of(cells: Indices) -> Indices:
    """Return the place of each cell along its strip."""
    return cells % STEPS


def scope_of(cells: Indices) -> Indices:
    """Return the number of the narrowest scope that holds each cell."""
    return np.where(is_beyond(cells), len(SCOPES) - 1, cells // STEPS % len(SCOPES))


def is_on_axis(cells: Indices) -> Mask:
    """Say which cells have loc 0 and scale 1, and are within the range of the default verdict."""
    return cells < len(SCOPES) * STEPS


def is_valid(cells: Indices) -> Mask:
    """Say which cells are in the domain."""
    return step_of(cells) <= HIGHEST


def is_beyond(cells: Indices) -> Mask:
    """Say which cells the default verdict leaves out."""
    return cells >= BEYOND * STEPS


def best_of_each(groups: Indices, scores: Floats) -> Indices:
    """Return the index of a highest score in each group. Groups are small numbers."""
    if not len(groups) or not groups.strides[0]:  # at most one
        return np.array([scores.argmax()] if len(groups) else [], np.intp)
    groups = groups - groups.min()
    highest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(highest, groups, scores)
    (ties,) = np.nonzero(scores == highest[groups])
    chosen = np.full(len(highest), -1)
    chosen[groups[ties]] = ties
    return chosen[chosen >= 0]
