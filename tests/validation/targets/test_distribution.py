"""Distribution classes and objects, of the real libraries."""

import functools
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import cauchit_ref
from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import ENTRIES, GRADIENTS, SAMPLERS
from cauchit_ref.validation.targets.loading import of_name, of_object
from cauchit_ref.validation.targets.protocol import Reply

pytestmark = pytest.mark.usefixtures("quick_search")

POINTS = {"loc": [3.0, -1.0], "scale": [2.0, 5.0], "logp": [-1.0, -0.25]}


def ask(target, function, repeats=1):
    args = tuple(np.repeat(POINTS.get(name, [0.2, 0.7]), repeats) for name in function.arguments)
    (answers,) = target.evaluate(function, [args])
    return args, answers


def offered(target, rtol=1e-9):
    """Check each function at ordinary points, where a wrong binding shows, and return its name."""
    names = set()
    for name in target.calls:
        args, answers = ask(target, ENTRIES[name], 1000 if name in SAMPLERS else 1)
        if np.all(answers.replies == Reply.UNSUPPORTED):
            continue
        if name in SAMPLERS:
            *loc, scale = args
            sizes = np.abs(answers.values - sum(loc)) / scale
            assert 0.7 < np.median(sizes) < 1.4  # eight standard errors either way
            assert not np.any(ask(target, ENTRIES[name], 1000)[1].values == answers.values)
        else:
            np.testing.assert_allclose(answers.values, ENTRIES[name].kernel(*args), rtol=rtol)
        names.add(name)
    return names


@pytest.mark.parametrize(
    ("spec", "family", "members", "arrays"),
    [
        ("scipy.stats:cauchy", "cauchy", "pdf logsf isf entropy sample", None),
        ("scipy.stats:halfcauchy", "halfcauchy", "pdf logsf isf entropy sample", None),
        ("cauchit_ref:HalfCauchy", "halfcauchy", "logpdf ppf isf entropy sample", None),
        ("cauchit_ref:cauchy", "cauchy", "logpdf ppf isf entropy", None),
        ("torch.distributions:Cauchy", "cauchy", "logpdf cdf ppf entropy sample", "torch"),
        ("torch:distributions.HalfCauchy", "halfcauchy", "logpdf ppf entropy sample", "torch"),
        ("jax.scipy.stats:cauchy", "cauchy", "logpdf logsf isf", "jax"),
        ("numpyro.distributions:HalfCauchy", "halfcauchy", "logpdf cdf ppf sample", "jax"),
    ],
)
def test_real_libraries_are_bound_rightly(spec, family, members, arrays):
    pytest.importorskip(spec.partition(":")[0])
    target = of_name(spec, None)
    assert offered(target) >= {f"{family}.{member}" for member in members.split()}
    assert f"is judged as {family}: " in target.notes[0]
    assert target.arrays == arrays
    for gradient in GRADIENTS.values() if arrays else ():
        if gradient.parent.name == f"{family}.ppf":
            args, answers = ask(target, gradient)
            np.testing.assert_allclose(answers.values, gradient.kernel(*args), rtol=1e-9)


@pytest.mark.parametrize("name", ["Cauchy", "HalfCauchy"])
def test_pymcs_classes_build_graphs_and_are_bound_rightly(name):
    pytest.importorskip("pymc")
    members = {f"{name.lower()}.{member}" for member in ("logpdf", "logcdf", "ppf")}
    assert offered(of_name(f"pymc:{name}", None), rtol=1e-7) >= members  # its log 2 is a float32


def test_a_class_derived_from_distrax_is_given_jaxs_arrays():
    distrax, jax = pytest.importorskip("distrax"), pytest.importorskip("jax")

    class Cauchy(distrax.Distribution):
        event_shape = ()

        def __init__(self, loc, scale):
            self.loc, self.scale = jax.numpy.broadcast_arrays(loc, scale)

        def _sample_n(self, key, n):
            return self.loc + self.scale * jax.random.cauchy(key, (n, *self.loc.shape))

        def log_prob(self, value):
            return jax.scipy.stats.cauchy.logpdf(value, self.loc, self.scale)

        def log_cdf(self, value):
            return jax.scipy.stats.cauchy.logcdf(value, self.loc, self.scale)

    target = of_object(Cauchy, None)
    assert target.arrays == "jax"
    members = "pdf logpdf cdf logcdf sf logsf sample"  # Distrax derives four from the others
    assert offered(target) == {f"cauchy.{member}" for member in members.split()}


@pytest.mark.parametrize("family", ["cauchy", "halfcauchy"])
def test_scipys_new_distributions_are_moved_by_their_operators(family):
    made = stats.make_distribution(getattr(stats, family))
    for source in (made, made()):
        assert offered(of_object(source, None)) >= {f"{family}.logsf", f"{family}.sample"}


class Shifted:
    """A half-Cauchy with a loc and the names of TensorFlow Probability, whose own says nothing."""

    def __init__(self, loc, scale, validate_args=False):
        self.loc, self.scale = loc, scale

    def survival_function(self, value, name="sf", **kwargs):
        return halfcauchy.sf(value - self.loc, scale=self.scale)


class Static:
    def logp(value, alpha, beta):
        return cauchy.logpdf(value, loc=alpha, scale=beta)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (Shifted, "halfcauchy.sf"),
        (Static, "cauchy.logpdf"),
        (lambda scale: Shifted(0, scale), "halfcauchy.sf"),
        (SimpleNamespace(DISTRIBUTIONS=[Static]), "cauchy.logpdf"),
    ],
)
def test_other_styles(source, name):
    assert offered(of_object(source, None)) == {name}


@pytest.mark.parametrize("frozen", [stats.halfcauchy(), Shifted(0, 1), cauchit_ref.HalfCauchy(1)])
def test_a_frozen_object_is_asked_only_at_its_own_parameters(frozen):
    args = np.array([1.0, 1.0]), np.array([1.0, 2.0])
    (answers,) = of_object(frozen, None).evaluate(ENTRIES["halfcauchy.sf"], [args])
    assert (answers.values[0], *answers.replies) == (0.5, Reply.VALUE, Reply.UNSUPPORTED)


def test_a_half_cauchy_that_forgot_to_fold_does_not_pass_as_a_cauchy():
    class HalfCauchy:
        def __init__(self, scale):
            self.pdf_scale = scale

        def pdf(self, x):
            return cauchy.pdf(x, scale=self.pdf_scale)

    assert not certify(HalfCauchy, dtype="float32").passed


def test_a_class_in_a_file_is_judged_in_its_own_process(tmp_path):
    (tmp_path / "mine.py").write_text("from cauchit_ref import HalfCauchy as Mine")
    report = certify(f"{tmp_path}/mine.py:Mine", functions="halfcauchy.ppf", dtype="float32")
    assert report.passed
    assert "icdf (ppf)" in report.notes[0]
    assert "mine.py:Mine" in report.command


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("no_such_module:Cauchy", "'no_such_module' is not"),
        ("scipy.stats:Cauchy", "scipy.stats has no 'Cauchy'; did you mean cauchy"),
        ("scipy.stats:norm", "norm is not a Cauchy or half-Cauchy"),
        ("math:sin", "sin cannot be bound"),
    ],
)
def test_what_cannot_be_bound_is_named(spec, message):
    with pytest.raises(NoVerdictError, match=message):
        of_name(spec, None)


def test_a_frozen_object_with_other_parameters_is_not_blamed():
    with pytest.raises(NoVerdictError, match="give its class"):
        certify(stats.cauchy(1, 2))


@pytest.mark.parametrize("decorate", [lambda method: method, functools.cache])
def test_a_method_need_not_call_its_instance_self(decorate):
    class Lorentz:
        def __init__(this, median, width):
            this.median, this.width = median, width

        @decorate
        def cdf(this, x):
            return np.arctan2(this.width, this.median - x) / np.pi

    target = of_object(Lorentz, None)
    assert target.notes[0] == "Lorentz(loc, scale) is judged as cauchy: cdf."
    assert "is judged as cauchy" in target.advice["halfcauchy.cdf"]
