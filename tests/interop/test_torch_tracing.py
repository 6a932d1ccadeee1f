"""Whatever records or fakes torch's classes does the same to ours, gradients included."""

import io
from functools import partial

import pytest

from cauchit_ref import cauchy, halfcauchy

torch = pytest.importorskip("torch")

from torch._subclasses import FakeTensorMode  # noqa: E402
from torch.fx.experimental.proxy_tensor import make_fx  # noqa: E402

from cauchit_ref.interop import torch as drop_ins  # noqa: E402

pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::FutureWarning", "ignore::torch.jit.TracerWarning"
)
EXAMPLE = (torch.tensor([1.0, 2.0]), torch.tensor(2.0))


class Classes(torch.nn.Module):
    def __init__(self, library):
        super().__init__()
        self.library = library
        # torch's icdf checks nothing, so it can be traced with validation on.
        self.validated = library.Cauchy(0.5, 2.0, validate_args=True)

    def forward(self, x, scale):
        prior = self.library.HalfCauchy(scale, validate_args=False)
        return prior.log_prob(x) + self.validated.icdf(x / 20)


class Functions(torch.nn.Module):
    def forward(self, x, scale):
        return cauchy.logcdf(x, loc=0.5, scale=scale)


def elsewhere(function):
    """Return the value and the gradients, away from the example that was traced."""
    inputs = torch.tensor([10.0, 3.0], requires_grad=True), torch.tensor(3.0, requires_grad=True)
    value = function(*inputs)
    return value, torch.autograd.grad(value.sum(), inputs)


def saved_and_loaded(module):
    file = io.BytesIO()
    torch.jit.save(torch.jit.trace(module, EXAMPLE), file)
    return torch.jit.load(io.BytesIO(file.getvalue()))


def compiled(function, **options):
    return torch.compile(function, backend="aot_eager", **options)


TRACERS = {
    "make_fx": lambda module: make_fx(module)(*EXAMPLE),
    "make_fx before dispatch": lambda module: make_fx(module, pre_dispatch=True)(*EXAMPLE),
    "jit.trace": saved_and_loaded,
    "export": lambda module: torch.export.export(module, EXAMPLE, strict=False).module(),
    "compile": lambda module: compiled(module, fullgraph=isinstance(module, Classes)),
}
if not hasattr(getattr(torch, "jit", None), "trace"):
    del TRACERS["jit.trace"]


@pytest.mark.parametrize("tracer", TRACERS)
def test_a_trace_follows_its_input(tracer):
    for module in (Classes(drop_ins), Functions()):
        traced = elsewhere(TRACERS[tracer](module))
        torch.testing.assert_close(traced, elsewhere(module), rtol=0, atol=0)
    theirs = elsewhere(TRACERS[tracer](Classes(torch.distributions)))
    torch.testing.assert_close(elsewhere(Classes(drop_ins)), theirs)


def test_a_function_that_is_allowed_in_the_graph_compiles_whole():
    def censored(x, scale, number=0.1):
        return halfcauchy.logsf(x, scale=scale) + halfcauchy.logsf(x, scale=number)

    torch.compiler.allow_in_graph(halfcauchy.logsf)
    whole = compiled(censored, fullgraph=True, dynamic=True)  # which makes the number a symbol
    got, expected = (elsewhere(partial(each, number=0.3)) for each in (whole, censored))
    torch.testing.assert_close(got, expected, rtol=0, atol=0)


def test_transforms_and_traces_nest_either_way():
    module, point = Functions(), (torch.tensor([10.0, 3.0]), torch.tensor(3.0))
    expected = torch.func.jacrev(module)(*point)
    assert torch.equal(torch.func.jacfwd(make_fx(module)(*EXAMPLE))(*point), expected)
    assert torch.equal(make_fx(torch.func.jacrev(module))(*EXAMPLE)(*point), expected)


def test_forward_mode_draws_and_divergences_compile_whole():
    def function(scale):
        prior = drop_ins.HalfCauchy(scale, False)
        slope = torch.func.jvp(prior.logsf, (scale,), (scale,))[1]
        divergence = torch.distributions.kl_divergence(prior, drop_ins.HalfCauchy(2 * scale, False))
        return slope, divergence, prior.sample((3,))

    results = []
    for version in (compiled(function, fullgraph=True), function):  # torch remembers a divergence
        torch.manual_seed(0)
        results.append(version(torch.tensor(2.0, dtype=torch.float64)))
    torch.testing.assert_close(*results, rtol=0, atol=0)


@pytest.mark.parametrize("library", [drop_ins, torch.distributions])
@pytest.mark.parametrize("without_data", [lambda: torch.device("meta"), FakeTensorMode])
def test_tensors_without_data(library, without_data):
    with without_data():
        scale = torch.ones(3, 1, dtype=torch.float16, requires_grad=True)
        prior = library.HalfCauchy(scale, validate_args=False)
        draws = prior.rsample((2**40,))
        result = prior.cdf(torch.ones(2, dtype=torch.float16))
        result.sum().backward()
    assert (draws.shape, result.shape, scale.grad.shape) == ((2**40, 3, 1), (3, 2), (3, 1))
    assert (result.dtype, result.device, draws.device) == (scale.dtype, *[scale.device] * 2)


def test_functionalize_raises_as_for_every_autograd_function():
    with pytest.raises(RuntimeError, match="Functionalize"):
        torch.func.functionalize(Functions())(*EXAMPLE)
