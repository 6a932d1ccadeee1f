"""A target is called as its users call it, and is searched at the numbers in its own code."""

import math
import shutil
import subprocess

import numpy as np
import pytest

from cauchit_ref import cauchy, halfcauchy
from cauchit_ref.validation import certify

pytestmark = pytest.mark.usefixtures("quick_search")

rng = np.random.default_rng(0)


def judge(target, name="cauchy.cdf"):
    target = target if isinstance(target, type) else {name: target}
    return certify(target, functions=name, dtype="float64").results[0]


class Cauchy:
    def __init__(self, loc=0.0, scale=1.0):
        self.loc, self.scale = loc, scale

    def cdf(self, x):
        return np.arctan2(self.scale, self.loc - x) / np.pi


class WrongForNumbers(Cauchy):
    def cdf(self, x):
        if np.ndim(self.scale) == 0:
            return np.arctan2(1, (self.loc - x) * self.scale) / np.pi
        return super().cdf(x)


class WrongForIntegers(Cauchy):
    def cdf(self, x):
        return np.arctan2(1, (self.loc - x) * np.reciprocal(self.scale)) / np.pi


class WrongForOneX(Cauchy):
    def cdf(self, x):
        return (
            super().cdf(x) if np.ndim(x) else 0.5 + math.atan((x - self.loc) / self.scale) / np.pi
        )


def wrong_for_numbers(x, loc, scale):
    return WrongForNumbers(loc, scale).cdf(x)


@pytest.mark.parametrize(
    "target", [WrongForNumbers, WrongForIntegers, WrongForOneX, wrong_for_numbers]
)
def test_a_fault_with_plain_numbers_fails(target):
    result = judge(target)
    assert (result.status, result.findings[0].cause) == ("inaccurate", "plain numbers")


class OnlyPlainParameters(Cauchy):
    def __init__(self, loc=0.0, scale=1.0):
        if scale <= 0:
            raise ValueError("scale")
        super().__init__(loc, scale)


class OnlyNumbers(Cauchy):
    def cdf(self, x):
        return math.atan2(self.scale, self.loc - x) / math.pi


@pytest.mark.parametrize("right", [OnlyPlainParameters, OnlyNumbers])
def test_a_class_that_takes_only_numbers_is_judged_with_its_parameters(right):
    class Wrong(right):
        def cdf(self, x):
            return super().cdf(x + self.loc / 1000)

    assert (judge(right).status, judge(right).fixed_parameters) == ("passed", ())
    assert judge(Wrong).status == "inaccurate"


@pytest.mark.parametrize(
    "cdf",
    [
        lambda x, loc, scale: cauchy.cdf(x, loc=loc, scale=scale.astype(float)),
        lambda x, loc, scale: np.where(~(scale > 0), np.nan, cauchy.cdf(x, loc=loc, scale=scale)),
        # It reads as many parameters as x has elements, as a loop in C does.
        lambda x, loc, scale: cauchy.cdf(
            x, loc=np.pad(np.ravel(loc), (0, len(x)))[: len(x)], scale=scale
        ),
    ],
)
def test_a_function_that_takes_only_arrays_is_not_blamed(cdf):
    assert judge(cdf).status == "passed"


@pytest.mark.parametrize(
    ("name", "func", "is_right"),
    [
        ("cdf", lambda x, loc=0, scale=1: halfcauchy.cdf(x - loc, scale=scale), True),
        ("cdf", lambda x, loc=0, scale=1: halfcauchy.cdf(x, scale=scale), False),
        ("cdf", lambda x, mu, scale: halfcauchy.cdf(x - mu, scale=scale) * ~(x < 0), False),
        ("cdf", lambda x, scale, log=0: halfcauchy.cdf(x - log, scale=scale), True),
        ("ppf", lambda p, loc, scale: loc + halfcauchy.ppf(p, scale=scale), True),
        ("ppf", lambda p, loc, scale: scale * loc + halfcauchy.ppf(p, scale=scale), False),
        ("sample", lambda loc, scale: loc + scale * abs(rng.standard_cauchy(len(scale))), True),
        ("sample", lambda loc, scale: abs(loc + scale * rng.standard_cauchy(len(scale))), False),
    ],
)
def test_a_half_cauchy_that_takes_a_loc_is_tried_at_some(name, func, is_right):
    assert judge(func, f"halfcauchy.{name}").failed != is_right


def test_draws_at_plain_parameters_are_judged():
    class Sampler(Cauchy):
        def rvs(self, size=None):
            return self.loc + self.scale * rng.standard_cauchy(size or np.shape(self.scale))

    class SharesOneDraw(Cauchy):
        def rvs(self, size=None):
            draws = self.loc + self.scale * rng.standard_cauchy(np.shape(self.scale))
            return np.broadcast_to(draws, size or np.shape(draws))

    Sampler.__name__ = SharesOneDraw.__name__ = "Cauchy"
    assert not judge(Sampler, "cauchy.sample").failed
    assert [each.test for each in judge(SharesOneDraw, "cauchy.sample").tests if each.fault] == [
        "calls"
    ]


@pytest.mark.parametrize("lag", [7, 32, 4096, 2**17])
def test_draws_that_mirror_an_earlier_one_fail(lag):
    def sample(scale):
        p = rng.random((len(scale) // (2 * lag) + 1, 2, lag))
        p[:, 1] = 1 - p[:, 0]
        return scale * halfcauchy.ppf(p.ravel()[: len(scale)])

    faults = {each.test: each.fault for each in judge(sample, "halfcauchy.sample").tests}
    assert f"the one that is {lag:,} before it" in faults["lags"]


LIMIT = 0.70710678


class Tuned(Cauchy):
    switch = 1 / 123.456

    def cdf(self, x):
        return np.where(x == -1 / self.switch, 0, super().cdf(x))


def gap(where):
    return lambda x, loc, scale: np.where(
        where(x, loc, scale), 0, cauchy.cdf(x, loc=loc, scale=scale)
    )


@pytest.mark.parametrize(
    "target",
    [
        gap(lambda x, loc, scale: abs(x) == 0.4375),
        gap(lambda x, loc, scale: x == np.tan(3 * np.pi / 8)),
        gap(lambda x, loc, scale: x == 17.320508),
        gap(lambda x, loc, scale: x == -LIMIT),
        gap(lambda x, loc, scale: scale == 0.012345),
        Tuned,
        lambda x, loc, scale: cauchy.cdf(
            x, loc=loc, scale=np.where(np.isclose(scale, 1), 1, scale)
        ),
        lambda x, loc, scale: cauchy.cdf(
            np.where(np.isclose(x, loc, 1e-11, 0), loc, x), loc=loc, scale=scale
        ),
    ],
)
def test_a_threshold_or_a_tolerance_is_found(target):
    assert judge(target).status == "inaccurate"


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_constant_is_read_from_a_shared_library(tmp_path):
    (source := tmp_path / "gap.c").write_text(
        "#include <math.h>\n"
        "double cdf(double x) { return fabs(x) == 5.0273394921 ? 0 : atan2(1, -x) / M_PI; }"
    )
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", source, "-o", tmp_path / "gap.so", "-lm"], check=True
    )
    report = certify(library=tmp_path / "gap.so", bind="cauchy.cdf=cdf(x)", dtype="float64")
    assert report.result("cauchy.cdf").findings[0].example.args[0] == 5.0273394921


def test_a_path_for_sorted_input_is_tried():
    def cdf(x, loc, scale):
        p = cauchy.cdf(x, loc=loc, scale=scale)
        return np.maximum.accumulate(p) if len(x) > 50 and np.all(np.diff(x) > 0) else p

    class Tabulated(Cauchy):
        def cdf(self, x):
            is_grid = np.ndim(self.scale) == 0 and np.size(x) > 50 and np.ptp(np.diff(x)) < 1e-9
            return super().cdf(x) * (1 + 1e-9 * is_grid)

    assert judge(cdf).findings[0].cause == "other elements"
    assert judge(Tabulated).failed
