"""Maximum-likelihood cauchit regression."""

from typing import Any

from .. import cauchit, cauchy
from .design import Design
from .inputs import Floats
from .likelihood import Likelihood, gram, whitener
from .observations import Observations
from .results import CauchitFit, LocalMaximum
from .search import find_maxima
from .separation import check_overlap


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
    data = Observations.read(X, y, trials, weights, offset)
    design = Design.build(data, bool(intercept))
    check_overlap(design)
    maxima, values = find_maxima(design)
    eta = design.likelihood.eta(maxima[0])
    loglik, deviance = float(values[0]), -2 * float(values[0])
    if data.trials.max() > 1:
        loglik, deviance = data.loglik_and_deviance(design.by_row(eta))
    return CauchitFit(
        local_maxima=tuple(
            LocalMaximum(
                design.transform @ params + design.origin, loglik + float(value - values[0])
            )
            for params, value in zip(maxima, values, strict=True)
        ),
        cov_root=design.transform @ _covariance_root(design.likelihood, eta),
        deviance=deviance,
        nobs=float(data.weights.sum()),
        names=data.names,
        has_intercept=design.intercept,
        has_offset=bool(data.offset.any()),
    )


def _covariance_root(likelihood: Likelihood, eta: Floats) -> Floats:
    """Return R such that R @ R.T inverts the expected information."""
    density = cauchit.inverse_deriv(eta)
    weights = likelihood.weights * (density / cauchy.cdf(eta)) * (density / cauchy.sf(eta))
    # Forming the information squares the condition of the columns. A second pass, in the basis
    # that the first has nearly whitened, wins those digits back.
    rough = whitener(gram(likelihood.design, weights))
    return rough @ whitener(gram(rough.T @ likelihood.design, weights))
