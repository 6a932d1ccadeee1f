"""An `Estimate` spans the values of its quantity at the params that a test would not reject."""

import itertools
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from asv_bench.studies import regression_intervals as brute
from cauchit_ref.regression import (
    CauchitModel,
    SeparationError,
    fit,
    peaks,
    profile,
    region,
    search,
)

LIMIT = stats.chi2.ppf(0.95, 1) / 2
TWO_MAXIMA = np.array([-10.0, -3, -3, -2, 2, 2]), np.array([1, 0, 0, 0, 1, 1])


def bounds(estimate):
    return np.array([estimate.lower, estimate.upper])


def all_bounds(model, X, **options):
    estimates = [
        model.predict_interval(X[:4], **options),
        model.average_marginal_effects(X, **options),
        model.average_contrast(X, X + 1, **options),
    ]
    return np.column_stack([bounds(estimate) for estimate in estimates])


@pytest.fixture
def witnesses(monkeypatch):
    """Collect the params at which the library finds its bounds."""
    found, highest, pieces = [], peaks.Peaks.highest, profile.Profile.pieces

    def record_peak(self, *args):
        peak = highest(self, *args)
        found.append(self.profile.design.to_user(peak))
        return peak

    def record_trail(self, *args):
        known, answer = len(self.trail), pieces(self, *args)
        found.extend(map(self.design.to_user, self.trail[known:]))
        return answer

    monkeypatch.setattr(peaks.Peaks, "highest", record_peak)
    monkeypatch.setattr(profile.Profile, "pieces", record_trail)
    return found


def misplaced(model, data, witnesses):
    """List the bounds that are passed within 98% of the limit, or not reached within 102%.

    The reference judges a grid of two params, and the witnesses, which reach into tips of the
    region that are too thin for a grid.
    """
    reference = brute.Reference(data, walkers=0, steps=0)
    claims = list(brute.estimates(model, data, reference, 0.95))
    angle, size = np.meshgrid(np.linspace(-np.pi, np.pi, 1000), np.geomspace(0.02, 1e4, 250))
    grid = np.column_stack([(size * np.cos(angle)).ravel(), (size * np.sin(angle)).ravel()])
    points = np.vstack([grid, reference.params(np.array(witnesses))])
    heights = reference.loglik(points)
    inner, outer = (points[heights.max() - heights < share * LIMIT] for share in (0.98, 1.02))
    wrong = []
    for kind, quantity, *ends in claims:
        for sign, end in zip((-1, 1), ends, strict=True):
            least, most = (np.max(sign * quantity(some)) for some in (inner, outer))
            slack = 1e-5 * abs(end)
            if not least - slack <= sign * end <= most + slack:
                wrong.append((kind, least, sign * end, most))
    return wrong


@pytest.mark.parametrize("seed", range(700, 704))
def test_bounds_agree_with_a_grid(seed, witnesses):
    for attempt in itertools.count(seed, 100):
        data = brute.problem(attempt, 10, 25, 1)
        with suppress(SeparationError):
            model = fit(**data)
            break
    assert not misplaced(model, data, witnesses)


def test_a_rival_maximum_counts_and_the_delta_method_fails_the_grid(witnesses):
    x, y = TWO_MAXIMA
    data = {
        "X": x[:, None],
        "y": y,
        "trials": np.ones(6),
        "weights": np.full(6, 16),
        "offset": 0 * x,
    }
    model = fit(**data)
    assert not misplaced(model, data, witnesses)
    wald = CauchitModel(intercept=model.intercept, coef=model.coef, cov=model.cov)
    assert len(misplaced(wald, data, witnesses)) > 10


@pytest.mark.parametrize(
    ("seed", "column", "witness"),
    [
        # One lies in a thin tip, and the other where no ascent from the outline leads.
        (16, 2, [-11.3407, -142.7899, -15.3122, 26.9876, -22.9673, 103.6973]),
        (30, 2, [16.6156, -151.0927, 11.9553, 58.4001, 8.7549]),
    ],
)
def test_a_contrast_with_many_peaks_reaches_the_one_that_brute_force_found(seed, column, witness):
    data = brute.problem(seed, 8, 200, 5)
    model, reference = fit(**data), brute.Reference(data, walkers=0, steps=0)
    points = np.vstack([reference.params(model.params[None]), witness])
    assert -np.diff(reference.loglik(points)) < LIMIT
    X, offset, weights = data["X"], data["offset"], data["weights"] * data["trials"]
    after = X + np.eye(X.shape[1])[column] * reference.spread / 2
    designs = reference.design(X), reference.design(after)
    reached = brute.change(*designs, offset, weights / weights.sum(), points[1])
    lower = model.average_contrast(X, after, weights=weights, offset=offset).lower
    assert 0.85 * reached < lower < reached


def test_two_groups_have_their_binomial_intervals():
    def drop(p, successes):
        return stats.binom.logpmf(successes, 20, [successes / 20, p]) @ [1, -1]

    def end(successes, limit, side):
        return optimize.brentq(lambda p: drop(p, successes) - limit, successes / 20, side)

    model, sides = fit([0, 1], [1, 15], trials=20), (1e-12, 1 - 1e-12)
    expected = [[end(successes, LIMIT, side) for successes in (1, 15)] for side in sides]
    assert_allclose(bounds(model.predict_interval([0, 1])), expected, rtol=1e-7)
    # The two proportions are independent, so they share the limit between them.
    shares = LIMIT * np.sin(np.linspace(0.01, 1.56, 60)) ** 2
    least = min(end(15, share, sides[0]) - end(1, LIMIT - share, sides[1]) for share in shares)
    assert_allclose(model.average_contrast(0, 1).lower, least, rtol=2e-4)


def test_a_marginal_effect_has_the_sign_that_the_test_of_its_coefficient_gives(simulate):
    X, y = simulate(40, 2)
    model = fit(X, y)
    critical = 1 - model.lr_test(1).p_value
    for level, excluded in (critical - 0.002, True), (critical + 0.002, False):
        effect = model.average_marginal_effects(X, level=level)
        assert (effect.lower[1] * effect.upper[1] > 0) == excluded


@pytest.mark.parametrize(("rows", "intercept"), [(2000, True), (8000, True), (8000, False)])
def test_the_formula_is_within_two_percent_or_is_not_used(simulate, monkeypatch, rows, intercept):
    X, y = simulate(rows, 2)
    X = np.column_stack([X, np.arange(rows) < 12])  # a group too small for a parabola
    model, new = fit(X, y, intercept=intercept), X[8:20]
    together = bounds(model.predict_interval(new))
    alone = np.column_stack([bounds(model.predict_interval(row)) for row in new])
    margins = stats.cauchy.ppf([together, alone]) - model.linear_predictor(new)
    assert_allclose(*margins**2, rtol=0.02)
    if rows > 2000:
        monkeypatch.delattr(region.ConfidenceRegion, "_profile")
        assert_allclose(bounds(model.predict_interval(new[4:])), together[:, 4:])


def test_the_origin_and_unit_of_a_column_change_no_bound(simulate):
    X, y = simulate(40, 1)
    X = np.round(4 * X)
    plain = all_bounds(fit(X, y), X)
    assert_allclose(all_bounds(fit(X + 1.7e9, y), X + 1.7e9), plain, rtol=1e-4)
    tiny = all_bounds(fit(X * 1e-90, y), X * 1e-90)
    assert_allclose(tiny[:, :5] * [1, 1, 1, 1, 1e-90], plain[:, :5], rtol=1e-4)


def test_vast_counts_give_the_delta_method():
    X = np.array([[0.0], [1.0]])
    model = fit(X, [2e14, 7e14], trials=1e15)
    wald = CauchitModel(intercept=model.intercept, coef=model.coef, cov=model.cov)
    assert_allclose(*(np.diff(all_bounds(each, X), axis=0) for each in (model, wald)), rtol=1e-3)


def test_an_unbounded_region():
    x, y = TWO_MAXIMA
    model = fit(x, y, weights=np.where(x == -10, 0.01, 1))
    risk, effect = model.predict_interval([-10, 10]), model.average_marginal_effects(x)
    assert 0 < risk.lower[0] < 1e-300
    assert risk.upper[1] == np.nextafter(1, 0)
    assert_array_equal(bounds(effect), [[0], [np.inf]])


def test_quantities_that_the_params_cannot_move(simulate):
    X, y = simulate(30, 1)
    model = fit(X, y, intercept=False)
    assert_array_equal(bounds(model.predict_interval([0, 0], offset=1)), np.full((2, 2), 0.75))
    assert_array_equal(bounds(model.average_contrast(X, X)), [0, 0])
    assert model.predict_interval(X[:0]).lower.shape == (0,)
    assert fit(X[:, :0], y).average_marginal_effects(X[:, :0]).lower.shape == (0,)


@pytest.mark.parametrize("method", ["predict_interval", "average_marginal_effects"])
def test_an_estimate_that_finds_a_better_maximum_describes_that_one(monkeypatch, method):
    expected = getattr(fit(*TWO_MAXIMA), method)([1])
    with monkeypatch.context() as patch:
        patch.setattr(search.Search, "explore", lambda self: None)
        model = fit(*TWO_MAXIMA)
    with pytest.warns(UserWarning, match="led to a better maximum") as caught:
        got = getattr(model, method)([1])
    assert caught[0].filename == __file__
    assert_allclose([got.value, got.se], [expected.value, expected.se])
    assert_allclose(bounds(got), bounds(expected), rtol=1e-4)
