"""The cauchit link for statsmodels, correctly rounded and without clipping."""

from contextlib import suppress
from typing import Any

import numpy as np

from .. import cauchit
from ..regression.inputs import (
    Floats,
    Names,
    check_aligned,
    labelled_columns,
    read_covariates,
    row_labels,
)
from ..regression.observations import Observations

try:
    import pandas as pd
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.families.links import Cauchy
    from statsmodels.genmod.generalized_linear_model import GLM, GLMResults, GLMResultsWrapper
except ImportError as error:
    raise ImportError("this needs statsmodels: pip install statsmodels") from error

__all__ = ["CauchitLink"]

_AGREEMENT = 1e-6  # of statsmodels' variances with ours


class CauchitLink(Cauchy):  # type: ignore[misc]
    """A drop-in for ``statsmodels.genmod.families.links.Cauchy``.

    That link clips probabilities to [2.2e-16, 1 − 2.2e-16]; this one takes them as they are.
    It changes the arithmetic only: ``GLM.fit`` still stops at the first maximum that it meets.

    Examples
    --------
    >>> import statsmodels.api as sm
    >>> from cauchit_ref.interop.statsmodels import CauchitLink
    >>> family = sm.families.Binomial(CauchitLink())
    >>> sm.GLM([[5, 15], [15, 5], [10, 10]], [[1, 0], [1, 1], [1, 1]], family).fit().params
    array([-1.        ,  1.41421356])
    """

    def __call__(self, p: Any) -> Any:
        """Return the link, tan(π(p − ½))."""
        return cauchit.link(p)

    def deriv(self, p: Any) -> Any:
        """Return the first derivative of the link."""
        return cauchit.deriv(p)

    def deriv2(self, p: Any) -> Any:
        """Return the second derivative of the link."""
        return cauchit.deriv2(p)

    def inverse(self, z: Any) -> Any:
        """Return the inverse link, ½ + atan(z)/π, strictly inside (0, 1) for finite z."""
        return cauchit.inverse(z)

    def inverse_deriv(self, z: Any) -> Any:
        """Return the first derivative of the inverse link."""
        return cauchit.inverse_deriv(z)

    def inverse_deriv2(self, z: Any) -> Any:
        """Return the second derivative of the inverse link."""
        return cauchit.inverse_deriv2(z)


class CauchitGLMResults(GLMResults):  # type: ignore[misc]
    """Results whose residuals, leverage and predictions are R's.

    statsmodels' own leverage takes the square root of each row's observed information, which
    under this link is negative for a badly fitted row. Its residuals leave out the weights.
    """

    covariate_names: Names = ()
    null_deviance = llnull = np.nan  # set from the fit, since IRLS could miss the null maximum

    @property
    def resid_response(self) -> Any:
        return self.model.endog - self.mu

    @property
    def resid_working(self) -> Any:
        return self.resid_response * cauchit.deriv(self.mu)

    @property
    def resid_pearson(self) -> Any:
        return super().resid_pearson * np.sqrt(self.model.freq_weights)

    @property
    def resid_deviance(self) -> Any:
        return super().resid_deviance * np.sqrt(self.model.freq_weights)

    @property
    def resid_anscombe_scaled(self) -> Any:
        return self.resid_anscombe_unscaled / np.sqrt(self.scale)

    @property
    def resid_anscombe_unscaled(self) -> Any:
        return super().resid_anscombe_unscaled * np.sqrt(self.model.freq_weights)

    def get_hat_matrix_diag(self, observed: bool = False) -> Any:
        return super().get_hat_matrix_diag(observed)

    def get_influence(self, observed: bool = False) -> Any:
        return super().get_influence(observed)

    def predict(self, exog: Any = None, *, offset: Any = None, **options: Any) -> Any:
        return super().predict(**self._cases(exog, offset), **options)

    def get_prediction(self, exog: Any = None, *, offset: Any = None, **options: Any) -> Any:
        return super().get_prediction(**self._cases(exog, offset), **options)

    def _cases(self, exog: Any, offset: Any) -> dict[str, Any]:
        """Match a table's columns by name, and let no offset be dropped."""
        if exog is None:
            return {"offset": self.model.offset if offset is None else offset}
        if offset is None and self.model.offset is not None:
            raise ValueError("the model was fitted with an offset; pass offset=, 0 for none")
        check_aligned(exog=exog, offset=offset)
        if (names := self.covariate_names) and labelled_columns(exog):
            matrix = read_covariates(exog, "exog", names, len(names))[0]
            index = row_labels(exog) if np.ndim(exog) != 1 else None
            exog = _frame(matrix, index, tuple(self.model.exog_names))
        return {"exog": exog, "offset": offset}


def glm_results(
    data: Observations,
    names: Names,
    params: Floats,
    cov: Floats,
    null_deviance: float,
    scale: float | str | None = None,
    cov_type: str = "nonrobust",
    **options: Any,
) -> Any:
    """Return the results of a GLM at a fit's maximum. IRLS takes no step, since it could leave."""
    used = np.flatnonzero(data.weights)
    weighted = (data.weights[used] != 1).any()
    serial = [] if weighted else ["hac", "hac-panel", "hac-groupsum"]
    if cov_type.lower() not in ["nonrobust", "hc0", "cluster", *serial]:
        raise ValueError(
            f"statsmodels does not compute cov_type={cov_type!r} rightly for this GLM; "
            "use 'HC0' or 'cluster'"
        )
    index = used if data.index is None else data.index[used]
    successes, trials = data.successes[used], data.trials[used]
    outcomes = pd.DataFrame({"successes": successes, "failures": trials - successes}, index)
    model = GLM(
        outcomes if trials.max() > 1 else outcomes["successes"],
        _frame(data.covariates[used], index, names),
        Binomial(CauchitLink()),
        offset=data.offset[used] if data.offset.any() else None,
        freq_weights=data.weights[used] if weighted else None,
    )
    _check_arithmetic(model, params, cov)
    scale = 1.0 if scale is None else _dispersion(CauchitGLMResults(model, params, cov, 1.0), scale)
    unmoved = model.fit(start_params=params, maxiter=0, scale=scale)
    results = CauchitGLMResults(model, params, cov, scale, cov_type, **options)
    rows, size = model.exog.shape
    results.nobs = total = model.wnobs  # for the pseudo R², in which weights count as rows
    if cov_type.lower() == "cluster" and results.cov_kwds["use_correction"]:  # and in this factor
        results.cov_params_default *= (total - 1) / (total - size) * (rows - size) / (rows - 1)
    results.method, results.converged = "Newton", True
    results.covariate_names = names[len(names) - data.covariates.shape[1] :]
    results.fit_history, results.mle_settings = unmoved.fit_history, unmoved.mle_settings
    results.null_deviance = null_deviance
    results.llnull = results.llf - (null_deviance - results.deviance) / 2
    return GLMResultsWrapper(results)


def _frame(covariates: Floats, index: Any, names: Names) -> Any:
    """Return a column for each parameter, with ones for an intercept."""
    columns = np.column_stack([np.ones(len(covariates)), covariates])
    return pd.DataFrame(columns[:, -len(names) :], index, names)


def _check_arithmetic(model: Any, params: Floats, cov: Floats) -> None:
    """Refuse columns whose digits statsmodels would lose, in its rank or either of its inverses."""
    weighted = np.sqrt(model.hessian_factor(params, observed=False))[:, None] * model.exog
    with suppress(np.linalg.LinAlgError):
        root, inverse = np.linalg.pinv(weighted), np.linalg.inv(weighted.T @ weighted)
        ratios = np.array([np.vecdot(root, root), np.diag(inverse)]) / np.diag(cov)
        if model.df_model + 1 == len(params) and np.abs(ratios - 1).max() < _AGREEMENT:
            return
    raise ValueError(
        "statsmodels works in the units of X, and would lose its digits in these; subtract from "
        "each column a typical value, divide it by its spread, and fit again"
    )


def _dispersion(results: Any, scale: float | str) -> float:
    """Return the factor of the covariance. statsmodels' own "X2" leaves out the trials."""
    totals = {"x2": results.pearson_chi2, "dev": results.deviance}
    if isinstance(scale, str) and scale.lower() in totals and results.df_resid > 0:
        return float(totals[scale.lower()] / results.df_resid)
    if isinstance(scale, str) or not 0 < scale < np.inf:
        raise ValueError(
            f"scale is {scale!r}; pass a positive number, or 'X2' or 'dev' if df_resid is above 0"
        )
    return float(scale)
