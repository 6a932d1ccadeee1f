"""The cauchit link for statsmodels, correctly rounded and without clipping."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import cauchit

try:
    import pandas as pd
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.families.links import Cauchy
    from statsmodels.genmod.generalized_linear_model import GLM, GLMResults, GLMResultsWrapper
except ImportError as error:
    raise ImportError("this needs statsmodels: pip install statsmodels") from error

if TYPE_CHECKING:
    from ..regression import CauchitFit
    from ..regression.observations import Observations

__all__ = ["CauchitLink"]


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
    """Results that take leverage from the expected information, as R does.

    statsmodels' default is the square root of each row's observed information, which under this
    link is negative for a badly fitted row.
    """

    def get_hat_matrix_diag(self, observed: bool = False) -> Any:
        return super().get_hat_matrix_diag(observed)

    def get_influence(self, observed: bool = False) -> Any:
        return super().get_influence(observed)


def glm_results(fit: "CauchitFit", data: "Observations", **options: Any) -> Any:
    """Return the results of a GLM at a fit's maximum. IRLS takes no step, since it could leave."""
    used = np.flatnonzero(data.weights)
    index = used if data.index is None else data.index[used]
    columns = np.column_stack([np.ones(len(used)), data.covariates[used]])[:, -len(fit.params) :]
    successes, trials = data.successes[used], data.trials[used]
    outcomes = pd.DataFrame({"successes": successes, "failures": trials - successes}, index)
    model = GLM(
        outcomes if trials.max() > 1 else outcomes["successes"],
        pd.DataFrame(columns, index, fit.param_names),
        Binomial(CauchitLink()),
        offset=data.offset[used] if data.offset.any() else None,
        freq_weights=data.weights[used] if (data.weights[used] != 1).any() else None,
    )
    unmoved = model.fit(start_params=fit.params, maxiter=0)
    results = CauchitGLMResults(model, fit.params.copy(), np.array(fit.cov), 1.0, **options)
    results.method, results.converged = "Newton", True
    results.fit_history, results.mle_settings = unmoved.fit_history, unmoved.mle_settings
    return GLMResultsWrapper(results)
