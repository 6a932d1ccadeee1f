"""The picture of a finite change against the local slope."""

from typing import TYPE_CHECKING

import numpy as np

from .. import cauchit
from .pairs import Pairs

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_contrast(pair: Pairs, ax: "Axes | None") -> "Axes":
    """Draw the curve around one pair, with its tangent at the start and its true rise."""
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plots need Matplotlib: pip install 'cauchit-ref[plot]'") from error
        _, ax = pyplot.subplots(layout="constrained")
    ends = np.append(pair.eta0, pair.eta1)
    start, end = cauchit.inverse(ends)
    linear = cauchit.inverse_deriv(ends[0]) * pair.shift[0]
    margin = 0.75 * abs(pair.shift[0]) or 1
    # Points even in probability fill in the bend, which points even in η can step over.
    even = np.linspace(ends.min() - margin, ends.max() + margin, 200)
    bend = cauchit.link(np.linspace(cauchit.inverse(even[0]), cauchit.inverse(even[-1]), 200))
    eta = np.union1d(even, bend.clip(even[0], even[-1]))

    ax.plot(eta, cauchit.inverse(eta), color="0.3", label="probability")
    ax.plot(
        ends,
        [start, start + linear],
        "s--",
        color="C1",
        markevery=[1],
        label=f"local slope predicts {linear:+.4g}",
    )
    ax.plot(ends, [start, end], "o", color="C0")
    ax.plot(
        ends[[0, 1, 1]],
        [start, start, end],
        color="C0",
        label=f"finite change is {pair.change()[0]:+.4g}",
    )
    ax.set(xlabel="linear predictor η", ylabel="P(y = 1)")
    ax.legend()
    return ax
