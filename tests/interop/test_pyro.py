"""The Pyro classes in a small hierarchical model, whose posterior is known by quadrature."""

import pickle

import numpy as np
import pytest
from scipy import stats

pyro = pytest.importorskip("pyro")

import torch  # noqa: E402
from pyro.infer import MCMC, NUTS, SVI, Trace_ELBO, autoguide, reparam  # noqa: E402

from cauchit_ref.interop import pyro as drop_ins  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.trace` is deprecated")

OBSERVED = torch.tensor([4.1, -2.7, 0.9, 6.3, -5.2, 1.8, -0.4, 3.5])
ERROR = torch.tensor([1.0, 1.5, 0.8, 2.0, 1.2, 1.0, 0.9, 1.6])


def model(library=drop_ins):
    """Group effects are Normal(mu, tau), and are integrated out."""
    mu = pyro.sample("mu", library.Cauchy(0.0, 5.0))
    tau = pyro.sample("tau", library.HalfCauchy(2.5))
    with pyro.plate("groups", len(OBSERVED)):
        pyro.sample("y", pyro.distributions.Normal(mu, torch.hypot(tau, ERROR)), obs=OBSERVED)


@pytest.fixture(scope="module")
def posterior():
    """The means of mu and log tau, whose standard deviations are 1.2 and 0.33."""
    mu, log_tau = np.meshgrid(np.linspace(-12, 12, 100), np.linspace(-3, 4, 100))
    tau = np.exp(log_tau)
    likelihood = stats.norm.pdf(OBSERVED, mu[..., None], np.hypot(tau[..., None], ERROR.numpy()))
    weight = likelihood.prod(-1) * stats.cauchy.pdf(mu, 0, 5) * stats.halfcauchy.pdf(tau, 0, 2.5)
    return [np.average(each, weights=weight * tau) for each in (mu, log_tau)]


@pytest.fixture(autouse=True)
def _fresh_state():
    pyro.clear_param_store()
    pyro.set_rng_seed(0)


def test_the_log_density_is_that_of_pyros_classes_until_those_overflow():
    def log_density(library, tau):
        fixed = pyro.condition(model, {"mu": torch.tensor(0.5), "tau": torch.tensor(tau)})
        trace = pyro.poutine.trace(fixed).get_trace(library)
        return trace.log_prob_sum(lambda name, _: name != "y").item()

    assert log_density(drop_ins, 3.0) == pytest.approx(log_density(pyro.distributions, 3.0))
    assert log_density(pyro.distributions, 1e20) == -np.inf
    assert log_density(drop_ins, 1e20) == pytest.approx(-94.40281)


def test_svi(posterior):
    guide = autoguide.AutoNormal(model)
    optimizer = pyro.optim.ClippedAdam({"lr": 0.2, "lrd": 0.97})
    loss = Trace_ELBO(num_particles=32, vectorize_particles=True, max_plate_nesting=1)
    svi = SVI(model, guide, optimizer, loss)
    for _ in range(80):
        svi.step()
    median = guide.median()
    assert median["mu"].item() == pytest.approx(posterior[0], abs=0.2)
    assert median["tau"].log().item() == pytest.approx(posterior[1], abs=0.06)


def test_nuts(posterior):
    kernel = NUTS(model, max_plate_nesting=1, jit_compile=True, ignore_jit_warnings=True)
    chain = MCMC(kernel, num_samples=80, warmup_steps=30, disable_progbar=True)
    chain.run()
    draws = chain.get_samples()
    assert draws["mu"].mean().item() == pytest.approx(posterior[0], abs=0.6)
    assert draws["tau"].log().mean().item() == pytest.approx(posterior[1], abs=0.2)


def test_a_guide_may_draw_from_them():
    """With the exact divergence, the best guide for the prior alone is the prior."""

    def guide():
        pyro.sample("tau", drop_ins.HalfCauchy(pyro.param("log_scale", torch.tensor(0.0)).exp()))

    def prior():
        pyro.sample("tau", drop_ins.HalfCauchy(2.5))

    svi = SVI(prior, guide, pyro.optim.SGD({"lr": 2.0}), pyro.infer.TraceMeanField_ELBO())
    for _ in range(5):
        svi.step()
    assert pyro.param("log_scale").exp().item() == pytest.approx(2.5)


def test_what_pyro_adds_to_a_distribution():
    prior = drop_ins.HalfCauchy(1.0)
    assert isinstance(prior, pyro.distributions.HalfCauchy)
    assert type(pickle.loads(pickle.dumps(prior.expand_by([2])))) is drop_ins.HalfCauchy
    assert prior.expand([2]).to_event(1).mask(False).log_prob(torch.ones(2)) == 0
    assert drop_ins.Cauchy.infer_shapes(loc=(2, 1), scale=(3,)) == ((2, 3), ())
    centred = pyro.poutine.reparam(model, {"mu": reparam.LocScaleReparam(0.0)})
    standard = pyro.poutine.trace(centred).get_trace().nodes["mu_decentered"]["fn"]
    assert (type(standard), standard.scale) == (drop_ins.Cauchy, 1)
