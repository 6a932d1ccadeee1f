"""Maximum-likelihood cauchit regression."""

from typing import Any

from .observations import Observations
from .results import CauchitFit


def fit(
    X: Any,
    y: Any,
    *,
    trials: Any = None,
    weights: Any = None,
    offset: Any = None,
    intercept: bool = True,
) -> CauchitFit:
    """Fit a cauchit model by maximum likelihood, searching for the best of its maxima.

    Parameters
    ----------
    X : array_like, data frame or dict of columns
        Covariates, a row for each observation, without a column of ones. 1-d is one covariate.
    y : array_like
        Outcomes coded 0 or 1, or counts of successes if `trials` is given.
    trials : array_like, optional
        The size of each group.
    weights : array_like, optional
        Frequency weights: a weight of 3 counts its row three times.
    offset : array_like, optional
        A known term of the linear predictor. The model's methods will then ask for one too.
    intercept : bool
        Whether to estimate an intercept.

    Returns
    -------
    CauchitFit
        A `CauchitModel` at the best maximum found, with the statistics of the fit.

    Raises
    ------
    SeparationError
        If the covariates separate the outcomes, so that there is no maximum.
    ValueError
        If the data are malformed, or do not identify the coefficients.
    RuntimeError
        If the search does not converge.

    Examples
    --------
    >>> from cauchit_ref import fit
    >>> model = fit([-10, -3, -3, -2, 2, 2], [1, 0, 0, 0, 1, 1])
    >>> model.params
    array([0.18557979, 0.54444367])
    >>> [round(maximum.loglik, 4) for maximum in model.local_maxima]
    [-4.0293, -4.1356]
    """
    return CauchitFit(Observations.read(X, y, trials, weights, offset), bool(intercept))
