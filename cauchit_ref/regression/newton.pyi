from collections.abc import Sequence
from typing import NamedTuple

from .inputs import Floats
from .likelihood import Likelihood

class Climb(NamedTuple):
    params: Floats
    value: float
    converged: bool
    gradient: Floats
    information: Floats

def climb(
    likelihood: Likelihood,
    start: Floats,
    free: Floats | None = None,
    known: Sequence[Climb] = (),
    information: Floats | None = None,
    steps: int = ...,
) -> Climb: ...
def derivatives(eta: Floats, weights: Floats) -> tuple[Floats, Floats]: ...
def gram(design: Floats, weights: Floats) -> Floats: ...
def movement(before: Floats, after: Floats) -> float: ...
def whitener(matrix: Floats) -> Floats: ...
