"""The samplers. A target is asked for draws as it is for values: one for each element."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import cauchit_ref

from .function import LOC, SCALE, Function
from .points import Floats


@dataclass(frozen=True)
class Sampler(Function):
    """A function whose value is random. It has parameters, and no variable or region."""

    is_folded: bool = False
    """Whether a draw is the size of a Cauchy variate about 0."""
    draw: Callable[[np.random.Generator, Floats], Floats] | None = None
    """The library's own sampler, if it has one."""


SAMPLERS = {
    sampler.name: sampler
    for sampler in (
        Sampler("cauchy.sample", (LOC, SCALE), "a draw of ppf(U), for uniform U", ()),
        Sampler(
            "halfcauchy.sample",
            (SCALE,),
            "a draw of ppf(U), for uniform U",
            (),
            is_folded=True,
            draw=lambda rng, scale: cauchit_ref.HalfCauchy(scale).sample(rng=rng),
        ),
    )
}
