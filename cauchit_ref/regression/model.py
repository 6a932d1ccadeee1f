"""A cauchit model with known coefficients: probabilities and effects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from .. import cauchit, cauchy
from .covariance import covariance_root, read_covariance
from .effects import Effects, MeanChange, MeanSlopes
from .inputs import (
    Floats,
    Names,
    check_aligned,
    check_same,
    listed,
    read_covariates,
    read_numbers,
    read_vector,
    read_weights,
    require,
    row_labels,
)
from .pairs import Pairs
from .plot import draw_contrast

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Value = TypeVar("Value", float, Floats)


@dataclass(frozen=True)
class Estimate(Generic[Value]):
    """An effect or probability, its delta-method standard error, and a confidence interval.

    Attributes
    ----------
    value, se, lower, upper : float or ndarray
        Floats for a contrast. Marginal effects have an entry for each covariate, and
        probabilities one for each row.
    level : float
        The coverage of the interval from `lower` to `upper`. For a fitted model that is the range
        over the params that a likelihood-ratio test would not reject. A model built from `coef`
        and `cov` has no likelihood, and uses the delta method.
    names : tuple of str or None
        The covariates that the entries belong to, if they have names.
    """

    value: Value
    se: Value
    lower: Value
    upper: Value
    level: float
    names: Names | None = None


class CauchitModel:
    """The model P(y = 1) = ½ + atan(η)/π, where η = intercept + X @ coef + offset.

    In every method `X` has a row for each observation and no column of ones. If the model has
    `names`, the columns of a data frame or dict are matched by name; otherwise by position. A 1-d
    `X` is a column if the model has one covariate, and otherwise a row. `offset` is a number, or
    one for each row.

    Parameters
    ----------
    intercept : float
    coef : array_like, dict or pandas.Series
        One coefficient for each covariate. The keys of a dict or Series name them.
    cov : array_like or data frame, optional
        Covariance of the intercept and `coef`, in that order, or of `coef` alone if the intercept
        is known exactly. A data frame is matched by its labels. Standard errors need it.
    names : sequence of str, optional
        Names for the entries of an array `coef`.

    Examples
    --------
    >>> from cauchit_ref import CauchitModel
    >>> model = CauchitModel(intercept=-1, coef=[2])
    >>> model.predict([0, 1])
    array([0.25, 0.75])
    """

    _needs_offset = False

    def __init__(
        self, *, intercept: float, coef: Any, cov: Any = None, names: Sequence[str] | None = None
    ) -> None:
        if isinstance(coef, Mapping) or row_labels(coef) is not None:
            keys = [key for key, _ in coef.items()]
            coef = [value for _, value in coef.items()]
            if any(isinstance(key, str) for key in keys):
                if names is not None:
                    raise ValueError("coef already names its entries; leave names= out")
                names = keys
        if np.size(intercept) != 1:
            raise ValueError(f"intercept has shape {np.shape(intercept)}; it is one number")
        self.intercept: float = read_numbers(intercept, "intercept").item()
        self.coef: Floats = np.array(read_numbers(coef, "coef"), ndmin=1)
        if self.coef.ndim != 1:
            raise ValueError(f"coef has shape {self.coef.shape}; give one number a covariate")
        self.names: Names | None = None if names is None else tuple(map(str, names))
        if self.names is not None and not len(self.coef) == len(self.names) == len({*self.names}):
            raise ValueError(
                f"{len(self.coef)} coefficients need as many distinct names, "
                f"not {listed(self.names)}"
            )
        self.cov = None if cov is None else read_covariance(cov, self.names, len(self.coef))
        self._cov_root = None if self.cov is None else covariance_root(self.cov)

    def __repr__(self) -> str:
        values = self.coef.tolist()
        coef = dict(zip(self.names, values, strict=True)) if self.names else values
        return f"{type(self).__name__}(intercept={self.intercept}, coef={coef})"

    def linear_predictor(self, X: Any, *, offset: Any = None) -> Floats:
        """Return η for each row of `X`.

        Examples
        --------
        >>> CauchitModel(intercept=-1, coef=[2]).linear_predictor([0, 1])
        array([-1.,  1.])
        """
        return self._evaluate(X, offset)[1]

    def predict(self, X: Any, *, offset: Any = None) -> Floats:
        """Return P(y = 1) for each row of `X`, strictly inside (0, 1).

        Examples
        --------
        >>> CauchitModel(intercept=0, coef=[1]).predict([-100, 100])
        array([0.00318299, 0.99681701])
        """
        return np.asarray(cauchit.inverse(self.linear_predictor(X, offset=offset)))

    def predict_interval(
        self, X: Any, level: float = 0.95, *, offset: Any = None
    ) -> Estimate[Floats]:
        """Return `predict` with confidence intervals, which lie strictly inside (0, 1).

        Each is an interval for η, mapped through the link. `Estimate` says how it is found.

        Examples
        --------
        >>> model = CauchitModel(intercept=-1, coef=[2], cov=[[0.04, 0], [0, 0.09]])
        >>> estimate = model.predict_interval([0, 1])
        >>> estimate.lower.round(3), estimate.upper.round(3)
        (array([0.198, 0.591]), array([0.326, 0.831]))
        """
        matrix, _ = self._evaluate(X, offset)
        rows = np.column_stack([np.ones(len(matrix)), matrix])
        margins = self._margins(rows, level)  # first, because a fit may move to a better maximum
        eta = self._eta(matrix, offset)
        lower, upper = np.asarray(cauchit.inverse(np.nan_to_num(eta + margins.T)))
        se = cauchit.inverse_deriv(eta) * self._errors(rows)
        return Estimate(np.asarray(cauchit.inverse(eta)), se, lower, upper, level)

    def predict_complement(self, X: Any, *, offset: Any = None) -> Floats:
        """Return P(y = 0), strictly inside (0, 1), and accurate where ``1 - predict(X)`` is not.

        Examples
        --------
        >>> CauchitModel(intercept=0, coef=[1]).predict_complement([1e20])
        array([3.18309886e-21])
        """
        return np.asarray(cauchit.inverse(-self.linear_predictor(X, offset=offset)))

    def predict_log(self, X: Any, *, offset: Any = None) -> Floats:
        """Return log P(y = 1), accurate in both tails.

        Examples
        --------
        >>> CauchitModel(intercept=0, coef=[1]).predict_log([1e20])
        array([-3.18309886e-21])
        """
        return np.asarray(cauchy.logcdf(self.linear_predictor(X, offset=offset)))

    def predict_log_complement(self, X: Any, *, offset: Any = None) -> Floats:
        """Return log P(y = 0), accurate in both tails.

        Examples
        --------
        >>> CauchitModel(intercept=0, coef=[1]).predict_log_complement([1e20])
        array([-47.19643175])
        """
        return np.asarray(cauchy.logsf(self.linear_predictor(X, offset=offset)))

    def marginal_effects(self, X: Any, *, offset: Any = None) -> Floats:
        """Return the local slopes ∂p/∂xⱼ = βⱼ/(π(1 + η²)), in an array of rows by covariates.

        A slope is not the change over a whole unit, which `contrast` gives.

        Examples
        --------
        >>> CauchitModel(intercept=1, coef=[0.5]).marginal_effects([0])
        array([[0.07957747]])
        """
        return np.outer(cauchit.inverse_deriv(self.linear_predictor(X, offset=offset)), self.coef)

    def contrast(self, X0: Any, X1: Any, *, offset: Any = None) -> Floats:
        """Return the change in probability from each row of `X0` to the same row of `X1`.

        A single row on either side is compared with every row on the other. Nothing cancels,
        however far out in a tail the two lie.

        Examples
        --------
        >>> CauchitModel(intercept=1e9, coef=[0.5]).contrast([0], [1])
        array([1.59154943e-19])
        """
        return self._compare(X0, X1, offset).change()

    def average_marginal_effects(
        self, X: Any, *, weights: Any = None, offset: Any = None, level: float = 0.95
    ) -> Estimate[Floats]:
        """Average `marginal_effects` over the rows of `X`, with standard errors and intervals.

        Parameters
        ----------
        weights : array_like, optional
            How many cases each row stands for: the trials, with grouped data.
        level : float
            Coverage of the confidence intervals.

        Examples
        --------
        >>> model = CauchitModel(intercept=-1, coef=[2], cov=[[0.04, 0], [0, 0.09]])
        >>> effect = model.average_marginal_effects([0, 0.5, 1])
        >>> effect.value, effect.se
        (array([0.42441318]), array([0.03183099]))
        """
        matrix, eta = self._evaluate(X, offset, weights)
        effects = MeanSlopes(matrix, self._offset(offset, len(eta)), _shares(weights, len(eta)))
        lower, upper = self._ranges(effects, level).T
        value, se = self._delta_method(effects)
        return Estimate(value, se, lower, upper, level, self.names)

    def average_contrast(
        self, X0: Any, X1: Any, *, weights: Any = None, offset: Any = None, level: float = 0.95
    ) -> Estimate[float]:
        """Average `contrast` over the rows, with a standard error and an interval.

        `weights` and `level` are as in `average_marginal_effects`. The interval stops at ±1.

        Examples
        --------
        >>> model = CauchitModel(intercept=-1, coef=[2], cov=[[0.04, 0], [0, 0.09]])
        >>> effect = model.average_contrast([0], [1])
        >>> print(f"{effect.value} ({effect.lower:.3f} to {effect.upper:.3f})")
        0.5 (0.406 to 0.594)
        """
        pairs = self._compare(X0, X1, offset, weights)
        rows = len(pairs.shift)
        offset, shares = self._offset(offset, rows), _shares(weights, rows)
        effects = MeanChange(pairs.before, pairs.after, offset, shares)
        lower, upper = self._ranges(effects, level)[0].clip(-1, 1).tolist()
        value, se = self._delta_method(effects)
        return Estimate(value.item(), se.item(), lower, upper, level)

    def plot_contrast(
        self, x0: Any, x1: Any, *, offset: Any = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the curve, the change from row `x0` to row `x1`, and what the local slope predicts.

        Needs the extra ``plot``. Draws on `ax`, or on a new figure, and returns the axes.

        Examples
        --------
        >>> ax = CauchitModel(intercept=1, coef=[0.5]).plot_contrast(0, 1)
        >>> ax.get_legend_handles_labels()[1]
        ['probability', 'local slope predicts +0.07958', 'finite change is +0.06283']
        """
        pairs = self._compare(x0, x1, offset)
        if len(pairs.shift) != 1:
            raise ValueError(f"a plot shows one pair of rows, not {len(pairs.shift)}")
        return draw_contrast(pairs, ax)

    def _evaluate(self, X: Any, offset: Any, weights: Any = None) -> tuple[Floats, Floats]:
        matrix = self._read(X, "X")
        check_aligned(X=X if len(matrix) > 1 else None, offset=offset, weights=weights)
        return matrix, self._eta(matrix, offset)

    def _read(self, X: Any, label: str) -> Floats:
        return read_covariates(X, label, self.names, len(self.coef))[0]

    def _offset(self, offset: Any, rows: int) -> Floats:
        if offset is None and self._needs_offset:
            raise ValueError("the model was fitted with an offset; pass offset=, 0 for none")
        return read_vector(0.0 if offset is None else offset, "offset", rows)

    def _eta(self, matrix: Floats, offset: Any) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            eta = matrix @ self.coef + self.intercept + self._offset(offset, len(matrix))
        require(np.isfinite(eta), eta, "the linear predictor", "X times coef overflows float64")
        return np.asarray(eta)

    def _compare(self, X0: Any, X1: Any, offset: Any, weights: Any = None) -> Pairs:
        before, after = self._read(X0, "X0"), self._read(X1, "X1")
        if len(before) != len(after) and 1 not in (len(before), len(after)):
            raise ValueError(f"X0 has {len(before)} rows and X1 {len(after)}; they must pair up")
        first, second = (X0 if len(before) > 1 else None), (X1 if len(after) > 1 else None)
        # Two different sets of cases may be compared, but one set in two orders is a mistake.
        labels0, labels1 = row_labels(first), row_labels(second)
        if labels0 is not None and labels1 is not None and labels0.isin(labels1).all():
            check_aligned(X0=first, X1=second)
        check_aligned(X=second if labels0 is None else first, offset=offset, weights=weights)
        before, after = np.broadcast_arrays(before, after)
        if self.names and np.array_equal(before, after):
            check_same(X0, X1, self.names)
        eta0, eta1 = self._eta(before, offset), self._eta(after, offset)
        with np.errstate(over="ignore", invalid="ignore"):
            shift = (after - before) @ self.coef
        require(np.isfinite(shift), shift, "the change in η", "X1 − X0 overflows float64")
        return Pairs(before, after, eta0, eta1, shift)

    def _margins(self, rows: Floats, level: float) -> Floats:
        """Return how far below and above its estimate the interval of each row's η reaches."""
        return np.outer(self._errors(rows), [-1, 1]) * normal_quantile(level)

    def _ranges(self, effects: Effects, level: float) -> Floats:
        """Return the lower and upper bound of each effect."""
        value, se = self._delta_method(effects)
        return value[:, None] + np.outer(se, [-1, 1]) * normal_quantile(level)

    def _delta_method(self, effects: Effects) -> tuple[Floats, Floats]:
        params = np.append(self.intercept, self.coef)
        return effects.values(params), self._errors(effects.jacobian(params))

    def _errors(self, jacobian: Floats) -> Floats:
        """Apply the delta method to derivatives by the intercept and the coefficients."""
        if self._cov_root is None:
            raise ValueError("standard errors need a covariance; pass cov= to CauchitModel")
        free = jacobian[:, jacobian.shape[1] - len(self._cov_root) :]
        return np.asarray(np.hypot.reduce(free @ self._cov_root, axis=1, initial=0))


def _shares(weights: Any, rows: int) -> Floats:
    frequencies = read_weights(weights, rows)
    relative = frequencies / frequencies.max()
    return np.asarray(relative / relative.sum())


def normal_quantile(level: float) -> float:
    """Return the z for which −z to z holds this share of a standard normal distribution."""
    if not 0 < level < 1:
        raise ValueError(f"level is {level}; it must be between 0 and 1, such as 0.95")
    return -NormalDist().inv_cdf((1 - level) / 2)
