"""What `fit` returns."""

from dataclasses import dataclass
from math import erfc, sqrt

import numpy as np

from .inputs import Floats, Names, default_names
from .model import CauchitModel

_MAXIMA_SHOWN = 5


@dataclass(frozen=True)
class LocalMaximum:
    """A maximum of the likelihood: its `params`, ordered as those of the fit, and its `loglik`."""

    params: Floats
    loglik: float


class CauchitFit(CauchitModel):
    """A `CauchitModel` estimated by `fit`.

    Attributes
    ----------
    params, se : ndarray
        Estimates and standard errors: the intercept, if one was fitted, then `coef`.
    param_names : tuple of str
        A name for each of them. Columns that had none are x1, x2, ...
    cov : ndarray
        Covariance of `params`: the inverse of the expected information.
    loglik, deviance, aic : float
        `loglik` includes the binomial coefficients.
    nobs : float
        The number of rows used, counted by their weights.
    local_maxima : tuple of LocalMaximum
        The distinct maxima found, best first. The first is this fit.

    Examples
    --------
    >>> from cauchit_ref import fit
    >>> model = fit({"exposed": [0, 1]}, [5, 15], trials=20)
    >>> model.param_names, model.params, model.se
    (('intercept', 'exposed'), array([-1.,  2.]), array([0.6083668 , 0.86036058]))
    """

    def __init__(
        self,
        *,
        local_maxima: tuple[LocalMaximum, ...],
        cov_root: Floats,
        deviance: float,
        nobs: float,
        names: Names | None,
        has_intercept: bool,
        has_offset: bool,
    ) -> None:
        self.params = local_maxima[0].params
        cov = cov_root @ cov_root.T
        intercept = self.params[0] if has_intercept else 0.0
        super().__init__(
            intercept=intercept, coef=self.params[has_intercept:], cov=cov, names=names
        )
        self.param_names = ("intercept",) * has_intercept + (names or default_names(len(self.coef)))
        self.se: Floats = np.sqrt(np.diag(cov))
        self.loglik = local_maxima[0].loglik
        self.deviance = deviance
        self.aic = 2 * len(self.params) - 2 * self.loglik
        self.nobs = nobs
        self.local_maxima = local_maxima
        # With a column such as a year, rounding to `cov` loses digits that the effects need.
        self._cov_root = cov_root
        self._needs_offset = has_offset

    def summary(self) -> str:
        """Return a table of the estimates with Wald tests, and a list of any other maxima.

        Examples
        --------
        >>> from cauchit_ref import fit
        >>> print(fit({"exposed": [0, 1]}, [5, 15], trials=20).summary())
        Cauchit regression on 2 observations
        ...
        exposed               2     0.860361      2.32     0.0201
        ...
        The search found one local maximum.
        """
        width = max(map(len, self.param_names))
        lines = [
            f"Cauchit regression on {self.nobs:,.12g} observations",
            f"{'':{width}} {'estimate':>13} {'std. error':>12} {'z':>9} {'P(>|z|)':>10}",
        ]
        for name, estimate, se in zip(self.param_names, self.params, self.se, strict=True):
            z = estimate / se
            tail = erfc(abs(z) / sqrt(2))
            lines.append(f"{name:{width}} {estimate:13.6g} {se:12.6g} {z:9.2f} {tail:10.3g}")
        lines.append(
            f"log-likelihood {self.loglik:.4f}, deviance {self.deviance:.4f}, AIC {self.aic:.4f}"
        )
        if len(self.local_maxima) == 1:
            return "\n".join([*lines, "The search found one local maximum."])
        lines.append(f"The search found {len(self.local_maxima)} local maxima; the best is above.")
        for other in self.local_maxima[1:_MAXIMA_SHOWN]:
            params = ", ".join(f"{value:.4g}" for value in other.params)
            lines.append(f"  log-likelihood {other.loglik:.4f} at {params}")
        if len(self.local_maxima) > _MAXIMA_SHOWN:
            lines.append(f"  and {len(self.local_maxima) - _MAXIMA_SHOWN} more in local_maxima")
        return "\n".join(lines)
