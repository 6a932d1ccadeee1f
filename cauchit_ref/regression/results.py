"""What `fit` returns."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from .design import Design
from .effects import Effects
from .inputs import Floats, listed
from .model import CauchitModel, normal_quantile
from .newton import Climb
from .observations import Observations
from .profile import HigherPoint, Piece, Profile
from .region import ConfidenceRegion
from .search import find_maxima
from .summary import describe_maxima, describe_pieces, describe_unbounded, tabulate

Answer = TypeVar("Answer")

_NARROWEST = 1e-7  # standard errors; a bound any nearer to the estimate is lost in its rounding


@dataclass(frozen=True)
class LocalMaximum:
    """A maximum of the likelihood: its `params`, ordered as those of the fit, and its `loglik`."""

    params: Floats
    loglik: float


@dataclass(frozen=True)
class LikelihoodRatio:
    """A test that some parameters are 0.

    Attributes
    ----------
    statistic : float
        The rise in deviance when they are dropped.
    df : int
        How many they are.
    p_value : float
        From the χ² distribution.
    """

    statistic: float
    df: int

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.df, self.statistic))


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
    df_resid, df_null : float
        `nobs` less the number of parameters, of this model and of the null model.
    local_maxima : tuple of LocalMaximum
        The distinct maxima found, best first. The first is this fit.

    Examples
    --------
    >>> from cauchit_ref import fit
    >>> model = fit({"exposed": [0, 1]}, [5, 15], trials=20)
    >>> model.param_names, model.params, model.se
    (('intercept', 'exposed'), array([-1.,  2.]), array([0.6083668 , 0.86036058]))
    """

    def __init__(self, data: Observations, intercept: bool) -> None:
        self._has_intercept = intercept
        self._needs_offset = bool(data.offset.any())
        self.nobs = float(data.weights.sum())
        self._estimate(data, [])
        self.df_resid, self.df_null = self.nobs - len(self.params), self.nobs - intercept
        self._data = data.copy()

    @property
    def null_deviance(self) -> float:
        """The deviance with every coefficient at 0, keeping the intercept and offset, if any."""
        slopes = list(range(self._has_intercept, len(self.params)))
        return self.deviance + (self._statistic(slopes) if slopes else 0)

    def lr_test(self, columns: str | int | Iterable[str | int]) -> LikelihoodRatio:
        """Test by the likelihood ratio that the coefficients of some columns are all 0.

        Parameters
        ----------
        columns : str, int, or several of them
            Names from `param_names`, or positions among the columns of X, counted from 0.

        Examples
        --------
        >>> from cauchit_ref import fit
        >>> test = fit({"exposed": [0, 1]}, [5, 15], trials=20).lr_test("exposed")
        >>> print(f"{test.statistic:.3f} on {test.df} df, p = {test.p_value:.4f}")
        10.465 on 1 df, p = 0.0012
        """
        several = isinstance(columns, Iterable) and not isinstance(columns, str)
        wanted: Any = columns if several else [columns]
        dropped = sorted({self._position(column) for column in wanted})
        if not dropped:
            raise ValueError("columns is empty; name at least one column to drop")
        return LikelihoodRatio(self._statistic(dropped), len(dropped))

    def conf_int(self, level: float = 0.95) -> Floats:
        """Return profile-likelihood intervals: a lower and an upper bound for each of `params`.

        An interval holds the values that a likelihood-ratio test would not reject. A bound may be
        infinite. If those values lie in separate pieces, the interval spans them all, and a
        warning lists them.

        Examples
        --------
        >>> from cauchit_ref import fit
        >>> fit({"exposed": [0, 1]}, [5, 15], trials=20).conf_int().round(3)
        array([[-3.151, -0.118],
               [ 0.671,  4.466]])
        """
        intervals = self._intervals(level)
        for note in describe_pieces(self.param_names, intervals):
            warnings.warn(note, stacklevel=2)
        return np.array([(pieces[0][0], pieces[-1][1]) for pieces in intervals])

    def summary(self, level: float = 0.95) -> str:
        """Return a table of the estimates, with likelihood-ratio tests and profile intervals.

        Examples
        --------
        >>> from cauchit_ref import fit
        >>> print(fit({"exposed": [0, 1]}, [5, 15], trials=20).summary())
        Cauchit regression on 2 observations
                     estimate  std. error   LR test   p-value      95% profile interval
        ...
        exposed            2    0.860361     10.46   0.00122 ...
        The search found one local maximum.
        """
        while True:  # any part may find a better maximum, which outdates the others
            maxima = self._maxima
            intervals, tests = self._intervals(level), self._tests()
            null_deviance = self.null_deviance
            if maxima is self._maxima:
                break
        names = self.param_names
        columns = self.params, self.se, [t.statistic for t in tests], [t.p_value for t in tests]
        lines = [
            f"Cauchit regression on {self.nobs:,.12g} observations",
            *tabulate(names, np.column_stack(columns), intervals, level),
            f"deviance {self.deviance:.4f} on {self.df_resid:,.12g} degrees of freedom, "
            f"null deviance {null_deviance:.4f} on {self.df_null:,.12g}",
            f"log-likelihood {self.loglik:.4f}, AIC {self.aic:.4f}",
            *describe_pieces(names, intervals),
            *describe_unbounded(names, intervals),
            *describe_maxima([(top.loglik, top.params) for top in self.local_maxima[1:]]),
        ]
        return "\n".join(lines)

    def to_statsmodels(self, **options: Any) -> Any:
        """Return statsmodels' ``GLMResults`` at this maximum, for the rows that were used.

        `options` are ``scale``, ``cov_type``, ``cov_kwds`` and ``use_t``, as in ``GLM.fit``.
        Options and columns that statsmodels would get wrong raise a ValueError.

        Examples
        --------
        >>> from cauchit_ref import fit
        >>> import statsmodels.api as sm
        >>> results = fit([0, 1, 2], [5, 11, 15], trials=20).to_statsmodels()
        >>> isinstance(results.model, sm.GLM), results.resid_pearson.round(2).tolist()
        (True, [-0.14, 0.18, -0.17])
        """
        from ..interop.statsmodels import glm_results

        null_deviance = self.null_deviance  # first, because it may move the model
        params, cov = self.params.copy(), np.array(self.cov)
        return glm_results(self._data, self.param_names, params, cov, null_deviance, **options)

    def _estimate(self, data: Observations, starts: list[Floats]) -> None:
        """Search the likelihood, and describe its best maximum."""
        design = Design.build(data, self._has_intercept)
        self._maxima: list[Climb] = find_maxima(design, starts)
        self._answers: dict[tuple[object, ...], Any] = {}
        best = self._maxima[0]
        eta = design.likelihood.eta(best.params)
        self.loglik, self.deviance = best.value, -2 * best.value
        if data.trials.max() > 1:
            self.loglik, self.deviance = data.loglik_and_deviance(design.by_row(eta))
        self.local_maxima = tuple(
            LocalMaximum(design.to_user(top.params), self.loglik + (top.value - best.value))
            for top in self._maxima
        )
        self.params, self.param_names = self.local_maxima[0].params, design.names
        self.aic = 2 * len(self.params) - 2 * self.loglik
        root = design.covariance_root(eta)
        cov = root @ root.T
        intercept = self.params[0] if design.intercept else 0.0
        coef = self.params[design.intercept :]
        super().__init__(intercept=intercept, coef=coef, cov=cov, names=data.names)
        self.se: Floats = np.sqrt(np.diag(cov))
        # With a column such as a year, rounding to `cov` loses digits that the effects need.
        self._cov_root = root

    def _statistic(self, dropped: list[int]) -> float:
        return self._answer(("test", *dropped), lambda fits: fits.statistic(dropped, alone=True))

    def _tests(self) -> list[LikelihoodRatio]:
        statistics = self._answer(
            ("tests",), lambda fits: [fits.statistic([j], alone=False) for j in range(fits.size)]
        )
        return [LikelihoodRatio(statistic, 1) for statistic in statistics]

    def _intervals(self, level: float) -> list[list[Piece]]:
        limit = _limit(level)
        return self._answer(
            ("intervals", level), lambda fits: [fits.interval(j, limit) for j in range(fits.size)]
        )

    def _margins(self, rows: Floats, level: float) -> Floats:
        return self._in_region(level, lambda region: region.margins(rows))

    def _ranges(self, effects: Effects, level: float) -> Floats:
        return self._in_region(level, lambda region: region.ranges(effects))

    def _in_region(self, level: float, solve: Callable[[ConfidenceRegion], Floats]) -> Floats:
        return self._solve(lambda fits: solve(ConfidenceRegion(fits, _limit(level))))

    def _answer(self, question: tuple[object, ...], solve: Callable[[Profile], Answer]) -> Answer:
        """Solve a question once."""
        if question not in self._answers:
            self._answers[question] = self._solve(solve)
        answer: Answer = self._answers[question]
        return answer

    def _solve(self, solve: Callable[[Profile], Answer]) -> Answer:
        """Solve a question. If that finds a better maximum, move there and solve it again."""
        while True:
            try:
                design = Design.build(self._data, self._has_intercept)
                return solve(Profile(design, self._maxima))
            except HigherPoint as higher:
                before = self.loglik
                self._estimate(self._data, [higher.params, *(top.params for top in self._maxima)])
                warnings.warn(
                    f"a constrained fit led to a better maximum (log-likelihood {self.loglik:.4f}, "
                    f"up from {before:.4f}); the model has moved, so read its estimates again",
                    stacklevel=5,
                )

    def _position(self, column: str | int) -> int:
        """Return where in `params` a column's coefficient is."""
        covariates = self.param_names[self._has_intercept :]
        if isinstance(column, Integral) and not isinstance(column, bool):
            if not -len(covariates) <= int(column) < len(covariates):
                raise ValueError(f"X has no column {column}; its {len(covariates)} count from 0")
            if str(column) in covariates and covariates[int(column)] != str(column):
                raise ValueError(
                    f"{column} is the label of one column of X and the position of another; "
                    f"pass the name '{column}' or {covariates[int(column)]!r}"
                )
            return self._has_intercept + int(column) % len(covariates)
        if column in covariates:
            return self._has_intercept + covariates.index(column)
        if column not in self.param_names:
            raise ValueError(f"the model has no {column!r}; it has {listed(self.param_names)}")
        return 0


def _limit(level: float) -> float:
    """Return the drop in log-likelihood at which a test at this level rejects."""
    return max(normal_quantile(level), _NARROWEST) ** 2 / 2
