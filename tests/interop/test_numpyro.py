"""The NumPyro classes, beside NumPyro's own."""

import pickle
from functools import partial

import numpy as np
import pytest
from scipy import stats

import cauchit_ref

numpyro = pytest.importorskip("numpyro")

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
from numpyro import distributions  # noqa: E402
from numpyro.distributions.transforms import ExpTransform  # noqa: E402
from numpyro.infer import MCMC, NUTS, reparam  # noqa: E402

from cauchit_ref.interop import numpyro as drop_ins  # noqa: E402
from cauchit_ref.interop.numpyro import Cauchy, HalfCauchy  # noqa: E402

MEMBER_OF = {"log_prob": "logpdf", "icdf": "ppf"} | {
    name: name for name in ("cdf", "sf", "logcdf", "logsf", "isf")
}
EFFECTS = np.float32([28, 8, -3, 7, -1, 1, 18, 12])
ERRORS = np.float32([15, 10, 16, 11, 9, 11, 10, 18])
KEY = jax.random.key(0)

each_class = pytest.mark.parametrize(
    ("name", "loc"), [("HalfCauchy", {}), ("Cauchy", {"loc": 0.25})]
)


@each_class
def test_values_are_the_kernels(name, loc):
    value, scale = np.float32([[1e-40], [0.3], [1]]), np.float32([1e-20, 2.5])
    prior, functions = (
        getattr(drop_ins, name)(**loc, scale=scale),
        getattr(cauchit_ref, name.lower()),
    )
    got = jax.jit(lambda p, x: ({m: getattr(p, m)(x) for m in MEMBER_OF}, p.entropy()))(
        prior, value
    )
    expected = {m: getattr(functions, f)(value, **loc, scale=scale) for m, f in MEMBER_OF.items()}
    same = partial(np.testing.assert_array_equal, strict=True)
    jax.tree.map(same, got, (expected, functions.entropy(scale=scale)))


def test_the_density_of_log_x_where_numpyros_overflows():
    def log_density(library, y):
        return distributions.TransformedDistribution(
            library.HalfCauchy(1.0), ExpTransform().inv
        ).log_prob(y)

    ours, theirs = (jax.value_and_grad(partial(log_density, m)) for m in (drop_ins, distributions))
    assert jax.jit(ours)(45.0) == pytest.approx((np.log(2 / np.pi) - 45, -1), rel=1e-6)
    assert jax.jit(theirs)(45.0)[0] == -np.inf


def uses(library, scale):
    """What models do with the classes."""
    whole, half, x = library.Cauchy(np.float32([0, 1]), scale), library.HalfCauchy(scale), 0.7
    batch = jax.vmap(library.HalfCauchy)(jnp.stack([scale, 2 * scale]))
    bounds = [{"low": 0.5}, {"high": 2.0}, {"low": -1.0, "high": 3.0}]
    truncated = [distributions.TruncatedDistribution(whole, **each) for each in bounds]
    return [
        [whole.entropy(), whole.mean, half.variance, jax.vmap(lambda each: each.cdf(x))(batch)],
        half.expand((3, 2)).to_event(1).mask(np.array([True, False, True])).log_prob(x),
        [(each.log_prob(x), each.cdf(x), each.icdf(x)) for each in (whole, half, *truncated)],
    ]


def test_values_and_gradients_are_numpyros_where_those_are_right():
    both = jax.jit(
        lambda s: [jax.jvp(partial(uses, m), (s,), (s,)) for m in (drop_ins, distributions)]
    )
    jax.tree.map(partial(np.testing.assert_allclose, rtol=2e-5, strict=True), *both(np.float32(2)))


@each_class
def test_shapes_types_and_copies_are_numpyros(name, loc):
    scale = np.float16([1, 2])
    ours, theirs = (getattr(m, name)(**loc, scale=scale) for m in (drop_ins, distributions))
    assert isinstance(ours, type(theirs))
    assert vars(ours).keys() == vars(theirs).keys()
    assert (ours.support, ours.has_rsample) == (theirs.support, True)
    assert type(pickle.loads(pickle.dumps(jax.tree.map(np.copy, ours)))) is type(ours)
    got, expected = (
        jax.eval_shape(lambda key, d=d: d.expand((3, 2)).rsample(key, (4,)), KEY)
        for d in (ours, theirs)
    )
    assert got == expected


def test_validation_is_numpyros_but_changes_no_value():
    with pytest.raises(ValueError, match="invalid scale"):
        HalfCauchy(0.0)
    with pytest.warns(UserWarning, match="Out-of-support"):
        got = HalfCauchy(1.0, validate_args=True).log_prob(np.float32([-1, 0, np.nan]))
    np.testing.assert_array_equal(got, np.float32([-np.inf, np.log(2 / np.pi), np.nan]))


class TestSampling:
    @each_class
    def test_the_law_and_the_gradient(self, name, loc):
        def draw(scale):
            return getattr(drop_ins, name)(**loc, scale=scale).sample(KEY, (50_000,))

        draws, slopes = map(np.asarray, jax.jit(lambda s: jax.jvp(draw, (s,), (1.0,)))(2.5))
        law = getattr(stats, name.lower())
        assert stats.kstest(draws, law(**loc, scale=2.5).cdf).pvalue > 1e-3
        assert stats.kstest(draws, law(**loc, scale=2.8).cdf).pvalue < 1e-3
        np.testing.assert_allclose(loc.get("loc", 0) + 2.5 * slopes, draws, rtol=1e-6, atol=1e-7)

    def test_extreme_bits_reach_far_and_stay_in_the_support(self, monkeypatch):
        bits = np.uint32([[0, 0, 2**32 - 1, 2**32 - 1], [0, 1, 2**32 - 2, 2**32 - 1]])
        monkeypatch.setattr(jax.random, "bits", lambda *_: jnp.asarray(bits)[..., None])
        draw = jax.jit(lambda s: (HalfCauchy(s).sample(KEY, (4,)), Cauchy(0, s).sample(KEY, (4,))))
        half, whole = map(np.asarray, draw(np.float32([1, 1e-30, 1e30, -1])))
        assert np.isnan([half[:, 3], whole[:, 3]]).all()
        assert np.isfinite([half[:, :3], whole[:, :3]]).all()
        assert half[:, :3].min() > 0
        assert min(1 / half[0, 0], half[1, 0], -whole[0, 0], whole[1, 0]) > 1e18


def eight_schools():
    mu = numpyro.sample("mu", Cauchy(0.0, 5.0))
    tau = numpyro.sample("tau", HalfCauchy(5.0))
    with numpyro.plate("schools", len(EFFECTS)):
        z = numpyro.sample("z", distributions.Normal())
        numpyro.sample("y", distributions.Normal(mu + tau * z, ERRORS), obs=EFFECTS)


def median_of_tau():
    """By quadrature, with the schools' own effects integrated out."""
    mu, tau = np.linspace(-40, 50, 200)[:, None], np.arange(0.025, 80, 0.05)
    likelihood = stats.norm.pdf(EFFECTS, mu[..., None], np.hypot(tau[:, None], ERRORS)).prod(-1)
    mass = (likelihood * stats.cauchy.pdf(mu, 0, 5)).sum(0) * stats.halfcauchy.pdf(tau, 0, 5)
    return np.interp(0.5, mass.cumsum() / mass.sum(), tau + 0.025)


def test_nuts_agrees_with_quadrature():
    @jax.jit  # whole, which spares compiling each step of its start
    def draws_of_tau(key):
        chain = MCMC(NUTS(eight_schools), num_warmup=500, num_samples=20_000, progress_bar=False)
        chain.run(key)
        return chain.get_samples()["tau"]

    # The standard error is about 0.02. A prior of scale 4 or 6 moves the median by 0.25 or more.
    assert np.median(draws_of_tau(KEY)) == pytest.approx(median_of_tau(), abs=0.12)


def test_a_reparameterised_site_keeps_our_class():
    def model():
        numpyro.sample("mu", Cauchy(1.0, 5.0))

    centred = numpyro.handlers.reparam(model, {"mu": reparam.LocScaleReparam(0.0)})
    sites = numpyro.handlers.trace(numpyro.handlers.substitute(centred, {"mu_decentered": 2.0}))
    assert type(sites.get_trace()["mu_decentered"]["fn"]) is Cauchy
