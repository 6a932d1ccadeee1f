"""Seeded arguments aimed at the kernels' own seams, and ways to call the kernels on them.

Only integer and exactly rounded operations are used, so the arguments are the same everywhere.
"""

import zlib

import numpy as np

import cauchit_ref
from cauchit_ref import _kernels
from cauchit_ref._kernels.functions import PROBABILITIES, TABLE
from cauchit_ref.validation.catalog import hard_cases

NAMES = sorted(_kernels.FUNCTIONS)
LOG_2 = 0.6931471805599453
DTYPES = ["float64", "float32"]
ROWS = {row.name: row for row in TABLE}
OF_PROBABILITY = {row.name for row in TABLE if row.domain == PROBABILITIES}
OF_LOG_PROBABILITY = {row.name for row in TABLE if row.domain == (-np.inf, 0)}
OF_INTERVAL = {row.name for row in TABLE if "x1" in row.arguments}
OF_X = set(NAMES) - OF_PROBABILITY - OF_LOG_PROBABILITY


def parameters(name):
    module, function = name.split(".")
    if module == "cauchit":
        return ()
    return ("loc", "scale") if module == "cauchy" and function != "entropy" else ("scale",)


def call(name, *args, **options):
    """The public function, with its arguments in order."""
    module, function = name.split(".")
    split = len(args) - len(parameters(name))
    keywords = dict(zip(parameters(name), args[split:], strict=True))
    return getattr(getattr(cauchit_ref, module), function)(*args[:split], **keywords, **options)


def bits(values):
    values = np.asarray(values)
    return values.view(f"u{values.itemsize}")


def assert_same_bits(got, expected, args=()):
    got, expected = np.asarray(got), np.asarray(expected)
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    wrong = np.flatnonzero((bits(got) != bits(expected)) & ~(np.isnan(got) & np.isnan(expected)))
    assert not len(wrong), [
        (*(np.broadcast_to(arg, got.shape).flat[i] for arg in args), got.flat[i], expected.flat[i])
        for i in wrong[:5]
    ]


def log(p):
    """About log p, from our own kernels."""
    return cauchit_ref.halfcauchy.logcdf(cauchit_ref.halfcauchy.ppf(p))


class Draws:
    def __init__(self, dtype, count, seed):
        self.dtype, self.info, self.count = np.dtype(dtype), np.finfo(dtype), count
        self.rng = np.random.RandomState(seed)  # its streams are frozen across NumPy versions

    def uniform(self):
        return self.rng.random_sample(self.count)

    def integers(self, low, high):
        return self.rng.randint(low, high + 1, self.count, dtype=np.int32)

    def signed(self, x):
        return x * self.pick([-1, 1])

    def pick(self, values):
        return np.array(values, float)[self.integers(0, len(values) - 1)]

    def binades(self, low, high):
        return np.ldexp(1 + self.uniform(), self.integers(low, high - 1))

    def anywhere(self):
        return self.binades(self.info.minexp - self.info.nmant, self.info.maxexp)

    def extremes(self):
        low, high = self.info.minexp, self.info.maxexp
        return self.mix(self.binades(low - self.info.nmant, low + 4), self.binades(high - 4, high))

    def around(self, x):
        return x * (1 + self.signed(self.binades(-self.info.nmant - 3, -12)))

    def mix(self, *kinds):
        return np.choose(self.integers(0, len(kinds) - 1), kinds)

    def cell_edges(self, steps):
        """Halfway between multiples of 1/steps in (0, 1), often the outermost."""
        cell = self.mix(self.integers(0, steps - 1), self.pick([0, 1, steps - 2, steps - 1]))
        return self.around((cell + 0.5) / steps)

    def real(self):
        w = self.mix(self.uniform(), self.uniform(), self.cell_edges(256))
        marks = self.pick([1, 2**0.5 - 1, 2**0.5 + 1, 511, 1 / 511, 2.0**23, 2.0**52])
        special = self.pick([0, 1, np.inf, self.info.max, self.info.smallest_subnormal])
        rare = self.mix(self.extremes(), self.around(marks), special)
        return self.signed(
            self.mix(w / (1 - w), w / (1 - w), self.binades(-70, 70), self.anywhere(), rare)
        )

    def probability(self):
        marks = self.pick([0.25, 0.5, 0.75, 1])
        tiny = self.binades(self.info.minexp - self.info.nmant, 0)
        edges = self.mix(
            self.cell_edges(512), self.cell_edges(256), 0.5 + self.signed(self.around(2.0**-10))
        )
        rare = self.mix(self.around(marks), self.around(marks), self.pick([0, 0.25, 0.5, 0.75, 1]))
        return np.minimum(self.mix(self.uniform(), edges, self.binades(-70, 0), tiny, rare), 1)

    def log_probability(self):
        seams = self.around((self.integers(0, 64) + 0.5) * LOG_2 / 16)  # of the exponential's cells
        marks = self.around(self.pick([LOG_2, LOG_2, 2 * LOG_2, 620, 1500]))
        rare = self.mix(self.anywhere(), self.pick([0, LOG_2, np.inf]))
        far = 1500 * self.uniform()
        of_p = -log(self.probability())
        return -self.mix(of_p, of_p, seams, marks, far, self.binades(-70, 7), rare)

    def scale(self):
        # The logarithm of a density or an entropy crosses zero at these.
        crossings = self.around(self.pick([2, 1, 0.5, 0.25]) / np.pi)
        rare = self.mix(self.extremes(), crossings, self.pick([1, 2, 0.5, 2.0**-150, 2.0**1000]))
        scale = self.mix(self.binades(-4, 4), self.binades(-4, 4), self.anywhere(), rare)
        return self.finite(np.maximum(scale, self.info.smallest_subnormal))

    def finite(self, x):
        return np.clip(x, -self.info.max, self.info.max).astype(self.dtype).astype(float)


def sample(name, dtype, count, *, standard=False, seed=0):
    """Arguments in order, all in the domain. If `standard`, loc and scale are Python 0 and 1."""
    draws = Draws(dtype, count, zlib.crc32(f"{name} {dtype} {standard} {seed}".encode()))
    function, names = name.split(".")[1], parameters(name)
    with np.errstate(all="ignore"):
        if name in OF_LOG_PROBABILITY:
            x = draws.log_probability()
        else:
            x = draws.probability() if name in OF_PROBABILITY else draws.real()
        if function == "change":
            return [
                x.astype(dtype),
                draws.mix(draws.real(), draws.around(x), draws.around(-1 / x), x, -x).astype(dtype),
            ]
        if function == "entropy":
            return [draws.scale().astype(dtype)]
        if name in OF_INTERVAL:
            return _intervals(name, draws, standard)
        if standard or not names:
            return [x.astype(dtype), *({"loc": 0.0, "scale": 1.0}[key] for key in names)]
        scale = draws.scale()
        loc = draws.finite(draws.mix(draws.real(), draws.signed(scale * draws.binades(-9, 9))))
        if name in OF_X:
            x = draws.mix(x, x * scale + loc * ("loc" in names), x * scale + loc * ("loc" in names))
        elif "loc" in names and ROWS[name].is_quantile:
            ends = (2.0**-40, 1 - 2.0**-20) if name in OF_PROBABILITY else (-28, -(2.0**-20))
            p = np.clip(x, *ends).astype(dtype)
            crossing = -call(name, p, 0.0, 1.0) * scale
            x, loc = np.where(draws.uniform() < 0.2, (p, draws.around(crossing)), (x, loc))
        values = {"loc": draws.finite(loc), "scale": scale}
        return [array.astype(dtype) for array in (x, *(values[key] for key in names))]


def _intervals(name, draws, standard):
    """Stretch and move the ends of a change."""
    row, dtype = ROWS[name], draws.dtype
    a, b = sample("cauchit.change", dtype, draws.count, seed=draws.integers(0, 2**30)[0])
    values = {"loc": 0.0, "scale": 1.0}
    if not standard:
        scale = draws.scale()
        loc = draws.finite(draws.mix(draws.real(), draws.signed(scale * draws.binades(-9, 9))))
        is_moved, values = draws.uniform() < 0.7, {"loc": loc, "scale": scale}
        a, b = (np.where(is_moved, end * scale + loc * (not row.folded), end) for end in (a, b))
        b = draws.mix(b, b, b, draws.around(a))
        values = {key: value.astype(dtype) for key, value in values.items()}
    if row.folded:
        a, b = (draws.mix(end, abs(end), abs(end), abs(end)) for end in (a, b))
    a, b = (np.minimum(a, b), np.maximum(a, b)) if row.is_ordered else (a, b)
    return [a.astype(dtype), b.astype(dtype), *(values[key] for key in parameters(name))]


def at_seams(name, dtype, count, *, standard=False, seed=0):
    """Arguments at which a core's reduced argument is largest: where two of its cells meet.

    Unless `standard`, loc and scale are one pair of Python floats for all.
    """
    draws = Draws(dtype, count, zlib.crc32(f"seams {name} {dtype} {standard} {seed}".encode()))
    row, names = ROWS[name], parameters(name)
    edges = 47 / 24 - draws.integers(0, 15) / 16  # of the logarithm's cells
    cells = 15
    if dtype == "float32":  # pairs of floats have tables of their own
        above, below = 97 / 96 + draws.integers(0, 12) / 32, 95 / 96 - draws.integers(0, 19) / 64
        edges, cells = draws.mix(above, below), 31
    edges = draws.around(np.ldexp(edges, -draws.integers(1, 6)))
    if row.arguments == ("scale",):
        return [(edges * draws.pick([1, 2]) / np.pi).astype(dtype)]
    if name in OF_PROBABILITY:
        x = draws.cell_edges(15 if row.folded else 30)
    elif name in OF_LOG_PROBABILITY:
        of_tangent = log(draws.cell_edges(15 if row.folded else 30))
        x = draws.mix(of_tangent, draws.around((draws.integers(0, 40) + 0.5) * -LOG_2 / 16))
    else:
        of_arctangent = 1 / draws.cell_edges(cells) - 1
        of_log_tail = np.tan(np.pi * (edges / 2 if row.folded else edges - 0.5))
        x = draws.mix(of_arctangent, of_arctangent, of_log_tail, np.sqrt(1 / edges / np.pi + 1))
        x = abs(x) if row.folded else draws.signed(x)
    if name == "cauchit.change":
        return [x.astype(dtype), (draws.uniform() * draws.pick([0, 1])).astype(dtype)]
    values = {"loc": 0.0, "scale": 1.0} if standard else {"loc": 0.375, "scale": 1.75}
    if name in OF_INTERVAL:  # the interval from a to b has the probability of the tail beyond x
        b = abs(x) + draws.binades(-3, 9)
        b = draws.mix(b, b, b + np.inf)
        a = (x - 1 / b) / (1 + x / b)
        ends = (end * values["scale"] + values["loc"] * ("loc" in names) for end in (a, b))
        return [*(end.astype(dtype) for end in ends), *(values[key] for key in names)]
    if names and name in OF_X:
        x = x * values["scale"] + values["loc"] * ("loc" in names)
    return [x.astype(dtype), *(values[key] for key in names)]


def near_float_limits(name, count, *, seed=0):
    """float32 arguments at which a low part underflows, or a divisor's reciprocal does."""
    draws, row = Draws("float32", count, zlib.crc32(f"limits {name} {seed}".encode())), ROWS[name]

    def size():
        return draws.mix(draws.binades(-149, -60), draws.binades(-30, 30), draws.binades(60, 128))

    scale = draws.mix(draws.binades(-33, -26), draws.binades(-26, 70), draws.binades(96, 103))
    scale = scale if "scale" in row.arguments else 1
    loc = draws.signed(draws.mix(size(), scale * size())) * ("loc" in row.arguments)
    x, other = (loc + draws.signed(draws.mix(size(), scale * size())) for _ in range(2))
    x1 = draws.mix(other, draws.around(x), loc - draws.around(scale**2 / (x - loc + 1e-200)))
    x, x1 = (abs(x), abs(x1)) if row.folded else (x, x1)
    x, x1 = np.sort([x, x1], axis=0) if row.is_ordered else (x, x1)
    values = {"x": x, "x1": x1, "loc": loc, "scale": scale}
    return [draws.finite(values[key]).astype("float32") for key in row.arguments]


def hard_arguments(name, dtype):
    rows = [case.args for case in hard_cases.load(dtype) if case.function == name]
    return list(np.array(rows, dtype).T.copy())


def as_arrays(args):
    """With scalars as arrays of stride 0, which the kernels treat as the scalars themselves."""
    return [np.broadcast_to(np.asarray(arg, args[0].dtype), args[0].shape) for arg in args]
