"""The derivatives of every function, of every order, on NumPy arrays.

torch and JAX follow the records of rules.py. The harness needs only the two functions here.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .rules import ONE, DerivativeRule


@np.errstate(all="ignore")
def first_derivative(name: str, index: int, *arrays: ArrayLike) -> NDArray[np.floating[Any]]:
    """Return the derivative of the function `name` in its argument number `index`, from 0.

    It takes all the function's arguments in order. It has the shape and dtype of the function's
    result, and is NaN, without a warning, where that is.

    >>> first_derivative("cauchy.logpdf", 1, [1.0, 2.0], 0.0, 1.0)
    array([1. , 0.8])
    """
    function = DerivativeRule(name)
    values, partial = function.evaluate(*arrays), function.partials[index]
    slopes = 0.0
    if partial is not None:
        slopes = partial.rule.evaluate(*(np.asarray(arrays[k], values.dtype) for k in partial.of))
        slopes = -slopes if partial.negated else slopes
    return np.where(np.isnan(values), values, np.asarray(slopes, values.dtype))


def is_correctly_rounded(name: str, index: int) -> bool:
    """Tell whether `first_derivative` is a kernel's value or exact, and not a closed form's.

    A closed form is good to a relative 4ε, or near a change of sign to 4ε of its size nearby.

    >>> is_correctly_rounded("cauchy.sf", 2), is_correctly_rounded("cauchy.pdf", 2)
    (True, False)
    """
    partial = DerivativeRule(name).partials[index]
    return partial is None or partial.rule == ONE or partial.rule.kernel is not None
