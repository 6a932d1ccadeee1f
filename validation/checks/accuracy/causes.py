"""The causes that can be demonstrated. A failure that none of them fits stands without one.

Each demonstration takes the failures of a run that have no cause yet, and returns those that it
accounts for. It is an exact test, a known wrong formula that gives the target's own values, or the
plain shape of the run: a ramp, a cliff or a plateau.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from ...catalog import STANDARD, Function, Gradient
from ...catalog.formats import FLOAT32, FLOAT64
from ...catalog.points import Arguments, Floats, Mask, same, select
from ...catalog.tolerance import largest_term
from ...targets import ways
from ...targets.protocol import Reply
from . import cells
from .errors import Evidence, Excuse, widened

Probe = Callable[[Function, Arguments, ways.Way], Evidence | None]
"""Asks the target about more points, if it can be asked."""

_SEVERAL = 8
"""The fewest different values that cannot agree with a formula by chance."""
_COPIES = 64  # a multiple of every vector's width
_MOST = 0.9
"""The share of some points that must agree, since another fault may lie among them."""
_GROSS = 2.0**-4
"""A relative error that no rounding in any format explains, unless something magnifies it."""
_FACTOR_BINADES = 4.5
"""How far a constant factor, which is at most 2π², can move a step of a formula."""
_ROUNDINGS = 8
"""How many times epsilon the roundings of a short formula can add up to."""


@dataclass(frozen=True)
class Cause:
    """Why some points fail."""

    name: str | None
    explanation: str = ""


@dataclass(frozen=True)
class Sample:
    """Some evidence in float64, with the measures that demonstrations share."""

    function: Function
    evidence: Evidence

    def select(self, which: Mask) -> "Sample":
        """Keep some of the points."""
        return Sample(self.function, self.evidence.select(which))

    @cached_property
    def args(self) -> Arguments:
        return widened(self.evidence.args)

    @cached_property
    def got(self) -> Floats:
        return self.evidence.got.astype(np.float64)

    @cached_property
    def true(self) -> Floats:
        return self.evidence.expected.astype(np.float64)

    @cached_property
    def size(self) -> Floats:
        """What an error is relative to: the value, or the largest term of a sum."""
        return np.fmax(np.abs(self.true), largest_term(self.function, self.args))

    @cached_property
    def miss(self) -> Floats:
        """The absolute error, which is infinite for a wrong NaN."""
        return np.where(self.evidence.error == 0, 0, np.fmin(np.abs(self.got - self.true), np.inf))

    @cached_property
    def relative(self) -> Floats:
        return np.where(self.miss == 0, 0, np.fmin(self.miss / self.size, np.inf))

    @cached_property
    def slack(self) -> Floats:
        """The error that careful code may have."""
        unit = self.evidence.format.ulp(np.where(np.isfinite(self.size), self.size, 0))
        return self.function.max_ulp * unit

    @cached_property
    def z(self) -> Floats:
        return self.function.coordinate.z(self.function.position(self.args))

    @cached_property
    def is_degenerate(self) -> Mask:
        """Where the target gives 0, an infinity or NaN."""
        return np.asarray((self.got == 0) | ~np.isfinite(self.got))

    def parameter(self, name: str) -> Floats:
        """Return loc or scale, which are 0 and 1 if the function lacks them."""
        given = dict(zip(self.function.arguments, self.args, strict=True))
        return given.get(name, np.full(len(self.got), STANDARD[name]))

    def gives(self, values: Floats) -> Mask:
        """Say where the target gives these values, as nearly as careful code would."""
        fmt = self.evidence.format
        slack = self.function.max_ulp * fmt.ulp(values) * self.evidence.allowance
        return np.asarray((self.got == fmt.round(values)) | (np.abs(self.got - values) < slack))

    def variety(self, among: Mask) -> int:
        """Count the different values at some points."""
        return len(np.unique(self.got[among & ~self.is_degenerate]))


@dataclass(frozen=True)
class Run:
    """Failures to explain, and what can bear a cause out or refute it."""

    failures: Sample
    whole: Sample
    """They and the run's other failures, which have a cause already."""
    passing: Sample
    """Points that pass, on the axis if the run is there and off it if not."""
    probe: Probe

    @property
    def function(self) -> Function:
        return self.failures.function

    def errors_at(self, function: Function, args: Arguments, way: ways.Way = ways.USUAL) -> Floats:
        """Ask the target again. The errors are NaN if it cannot be asked."""
        answers = self.probe(function, tuple(map(self.failures.evidence.format.round, args)), way)
        return np.full(len(args[0]), np.nan) if answers is None else answers.judged

    @property
    def around(self) -> Sample:
        """The whole run, and the points that pass."""
        return Sample(self.function, Evidence.join([self.passing.evidence, self.whole.evidence]))

    @property
    def some(self) -> Evidence:
        """A few of the failures, from all along the run."""
        evidence = self.failures.evidence
        return evidence.select(slice(None, None, 1 + len(evidence) // _SEVERAL))


Demonstration = Callable[[Run], Mask | bool]


def _other_elements(run: Run) -> bool:
    """The same points are far more accurate somewhere in another array."""
    some = run.some
    again = run.errors_at(run.function, tuple(np.tile(arg, _COPIES) for arg in some.args))
    return bool(np.mean(_SEVERAL * again.reshape(_COPIES, -1).min(axis=0) < some.judged) > _MOST)


def _is_length(run: Run, way: ways.Way) -> bool:
    """Say whether copies of a point fail in that way, and are far more accurate at some length."""

    def among_copies(way: ways.Way, count: int) -> Floats:
        copies = tuple(np.repeat(arg[:1], count) for arg in run.some.args)
        return run.errors_at(run.function, copies, way)

    worst = among_copies(way, 1 if way in (ways.ONE, ways.ALONE) else ways.SHORT_POINTS).max()
    best = np.fmin(among_copies(ways.USUAL, _COPIES).min(), among_copies(ways.ONE, 1)[0])
    return bool(worst > max(run.function.max_ulp, _SEVERAL * best))


def _no_domain_check(run: Run) -> Mask:
    return ~run.function.in_domain(run.failures.args)


def _at_an_end(failures: Sample) -> Mask:
    function = failures.function
    at_end = function.is_at_an_end(failures.args) | (failures.args[0] <= function.support_start)
    if len(function.variables) > 1:  # a wrong number may be the other end's fault
        at_end &= np.isnan(failures.got)
    return np.asarray(at_end & (failures.relative > _GROSS))


def _too_few_digits(run: Run) -> Mask | bool:
    """Every value is a short decimal, and is right to its last place."""
    failures, fmt = run.failures, run.failures.evidence.format
    values = np.unique(failures.got[~failures.is_degenerate])
    some = values[:: 1 + len(values) // (8 * _SEVERAL)]

    def styles() -> Iterator[tuple[str, Floats, Mask]]:
        """Yield each style, the values that it would shorten, and where it explains the error."""
        for digits in range(2, fmt.digits - 1):
            yield f".{digits}g", some, failures.relative <= 10.0 ** (1 - digits)
        for places in range(2, 2 * fmt.digits):
            short = some[_SEVERAL * fmt.ulp(some) < 10.0**-places]
            yield f".{places}f", short, failures.miss <= 10.0**-places + failures.slack

    for style, short, is_right in styles() if len(some) >= 4 * _SEVERAL else ():
        written = (fmt.round(float(format(each, style))) == each for each in short.tolist())
        if len(short) >= 4 * _SEVERAL and all(written) and np.mean(is_right) > _MOST:
            return is_right
    return False


def _computes(run: Run, mistake: Callable[[Sample], Floats]) -> Mask:
    """Take the failures whose values are those of a wrong formula, if most are."""
    failures = run.failures
    taken = failures.gives(mistake(failures)) & ~failures.gives(failures.true)
    return taken & (failures.variety(taken) >= _SEVERAL and np.mean(taken) > 0.5)


def _ignored(*names: str) -> Demonstration:
    def without(sample: Sample) -> Floats:
        pairs = zip(sample.function.arguments, sample.args, strict=True)
        args = (np.full_like(arg, STANDARD[name]) if name in names else arg for name, arg in pairs)
        return np.asarray(sample.function.kernel(*args))

    return lambda run: set(names) <= set(run.function.parameters) and _computes(run, without)


def _scale_as_loc(run: Run) -> Mask | bool:
    def shifted(sample: Sample) -> Floats:
        function, scale = sample.function, sample.args[-1]
        values = function.kernel(*function.moved(sample.args, lambda x: x - scale)[:-1], 1.0)
        return np.asarray(values if function.first.is_a_place else values + scale)

    if run.function.arguments[1:] not in (("scale",), ("b", "scale")):
        return False
    is_shifted = _computes(run, shifted)
    # A tiny scale shifts nothing, and so shows only that it is ignored.
    return bool(np.any(is_shifted & np.logical_not(_ignored("scale")(run)))) and is_shifted


def _no_gradient(run: Run) -> bool:
    """The gradient is 0 wherever it was tried."""
    is_gradient = isinstance(run.function, Gradient)
    return is_gradient and not (run.whole.got.any() or run.passing.got.any())


def _flushed(run: Run) -> Mask:
    """The values are those that flushing subnormal arguments or results gives, here and only so."""
    failures = run.failures
    tiny = float(failures.evidence.format.info.tiny)

    def flush(values: Floats) -> Floats:
        return np.where(np.abs(values) < tiny, values * 0, values)

    def of_input(sample: Sample) -> Floats:
        return np.asarray(sample.function.kernel(*map(flush, sample.evidence.args)))

    taken = np.zeros(len(failures.got), bool)
    for formula in (of_input, lambda sample: flush(sample.true)):
        fits = failures.gives(flushed := formula(failures)) & ~same(flushed, failures.true)
        is_whole = fits.any() and not np.isin(failures.got[~fits], failures.got[fits]).any()
        if is_whole:
            predicted = formula(others := run.around)
            taken |= fits & np.all(same(predicted, others.true) | others.gives(predicted))
    return taken


def _moved(sample: Sample, step: float) -> Floats:
    """Return the values that follow if the probability is off by a step, but not past an end."""
    function, (first, *others) = sample.function, sample.args
    if function.is_ordered and not function.part_of:  # the logarithm of a probability
        return np.asarray(sample.true + np.log1p(np.maximum(step * np.exp(-sample.true), -1)))
    if function.joint_coordinate:
        return sample.true + step
    if function.first.is_probability:
        first = (first + step).clip(0, 1)
    elif function.first.is_logarithm:
        first = (first + np.log1p(np.maximum(step * np.exp(-first), -1))).clip(max=0)
    else:
        z, turn = sample.z, np.pi * step
        turned = np.where(
            np.abs(z) > 1, (1 + turn / z) / (1 / z - turn), (z + turn) / (1 - z * turn)
        )
        first = np.where(z * turn < 1, sample.parameter("scale") * turned, step * np.inf)
        # Beside a large loc, the floats are too far apart for so small a move.
        others = [*map(np.zeros_like, others[:-1]), *others[-1:]]
    return np.asarray(function.kernel(first, *others))


def _cancellation(run: Run) -> Mask | bool:
    """A ramp of noise, as large as rounding the probability or the angle makes it."""
    failures, fmt = run.failures, run.failures.evidence.format
    centre = failures.parameter("loc") if run.function.is_quantile else 0
    for precision in {fmt.precision, FLOAT64.precision} if run.function.variables else ():
        ends = [_moved(failures, side * _ROUNDINGS * 2.0 ** (1 - precision)) for side in (-1, 1)]
        reach = np.fmax(*(np.abs(end - failures.true) for end in ends))
        # Past a pole, a result may have either sign.
        is_far_out = np.abs(failures.got - centre) >= np.fmin(*(np.abs(e - centre) for e in ends))
        is_within = np.where(np.isinf(reach), is_far_out, failures.miss <= reach + failures.slack)
        heights = np.log2(reach / failures.size)
        is_linear = np.isfinite(heights) & (heights < 0)
        ramp = is_within & is_linear & (failures.relative > 0)
        if failures.variety(ramp) < max(_SEVERAL, _MOST * failures.variety(is_linear)):
            continue
        if np.ptp(heights := heights[ramp]) < fmt.precision / 4:
            continue
        slope, _ = np.polyfit(heights, np.log2(failures.relative[ramp]), 1)
        shares = (failures.got - failures.true)[ramp] / reach[ramp]
        is_noise = np.ptp(np.quantile(shares, [0.1, 0.9])) > np.median(np.abs(shares)) / 4
        if slope > 0.75 and is_noise and np.median(np.abs(shares)) > _ROUNDINGS**-3:
            # Where the ramp ends, the probability is lost altogether.
            return np.asarray(is_within if heights.max() > -_FACTOR_BINADES else ramp)
    return False


def _exponential_of_logarithm(run: Run) -> Mask | bool:
    """Each value is the exponential of a float, as few numbers are when the logarithm is large."""
    failures, fmt = run.failures, run.failures.evidence.format
    logs = fmt.round(np.log(np.abs(failures.got))).astype(np.float64)
    is_normal = np.isfinite(logs) & (np.abs(failures.got) > float(fmt.info.tiny))
    is_mild: Mask = failures.evidence.error < _ROUNDINGS * np.abs(logs)
    telling = is_normal & is_mild & (np.abs(logs) > 4 * _ROUNDINGS)
    is_exact: Mask = np.abs(np.exp(logs) - np.abs(failures.got)) <= 2 * fmt.ulp(failures.got)
    if failures.variety(telling) < _SEVERAL or np.mean(is_exact[telling]) <= _MOST:
        return False
    return is_mild & ~failures.is_degenerate


def _powers(sample: Sample) -> Iterator[Floats]:
    """Yield the base-2 logarithm of each power of z, with the scale, that a formula may take."""
    function, scale = sample.function, np.log2(sample.parameter("scale"))
    is_derivative = function.part_of or function.first.name in function.cancelling_slopes
    z = np.log2(np.abs(sample.args[0] if function.joint_coordinate else sample.z))
    for of_z, of_scale in product((1, 2, 3, 4) if is_derivative else (1, 2), range(5)):
        if of_scale <= of_z:
            yield of_z * z + of_scale * scale


def _overflow(run: Run) -> Mask | bool:
    """A cliff, at the very size at which a power leaves the range of the format."""
    failures, info = run.failures, run.failures.evidence.format.info
    function, (first, *rest) = run.function, failures.args
    limits = (function.kernel(np.full_like(first, end), *rest) for end in (0, -np.inf, np.inf))
    cliff: Mask = failures.is_degenerate | np.any([failures.got == end for end in limits], axis=0)
    if not cliff.any():
        return False
    others = run.around
    sound = ~(np.isin(others.got, failures.got[cliff]) | np.isnan(others.got))
    for there, elsewhere in zip(_powers(failures), _powers(others), strict=True):
        if not np.any(among := cliff & np.isfinite(there)):
            continue
        side = np.sign(np.median(there[among]))
        onset = np.min(side * there[among])
        is_beside = sound & (np.sign(others.z) == np.sign(failures.z[among][0]))
        last = np.max(side * elsewhere, where=is_beside & np.isfinite(elsewhere), initial=0)
        for edge in (info.maxexp, info.nmant - info.minexp):
            is_at_edge = edge - _FACTOR_BINADES < onset and last < edge + 2
            if is_at_edge and abs(onset - last) < info.maxexp / 16:
                return cliff
    return False


def _underflow(run: Run) -> Mask:
    """The errors start where a power is subnormal, and are what rounding that causes."""
    failures, info = run.failures, run.failures.evidence.format.info
    taken = np.zeros(len(failures.got), bool)
    for power in _powers(failures):
        bits_kept = info.nmant - info.minexp - np.abs(power)
        fits = np.fmin(failures.relative, failures.miss) <= 2 ** (_FACTOR_BINADES - bits_kept)
        fits &= (bits_kept > -_FACTOR_BINADES) & (bits_kept < info.nmant + _FACTOR_BINADES)
        if np.mean(fits) > _MOST and failures.variety(fits) >= _SEVERAL:
            taken |= fits
    return taken


def _lower_precision(run: Run) -> Mask | bool:
    """In float64, the values are numbers of float32, and as good as those can be."""
    failures = run.failures
    is_near = failures.relative < 2 * _ROUNDINGS * float(FLOAT32.info.eps)
    taken: Mask = is_near & (failures.got == FLOAT32.round(failures.got))
    is_general = failures.variety(taken) >= max(_SEVERAL, _MOST * failures.variety(is_near))
    return is_general and not failures.evidence.format.is_narrow and taken


def _clamping(run: Run) -> Mask | bool:
    """A plateau, which starts where the truth reaches its height and goes on to the end."""
    failures, passing = run.failures, run.passing
    is_flat = np.all(failures.got == failures.got[0]) and not failures.is_degenerate[0]
    if not is_flat or len(np.unique(failures.true)) < _SEVERAL:
        return False
    start, middle = failures.relative.argmin(), np.median(failures.z)
    is_farther = np.sign(middle - failures.z[start]) * (passing.z - middle) > 0
    return bool(
        failures.relative[start] < _GROSS and not np.any(is_farther & np.isfinite(passing.z))
    )


def _single_point(run: Run) -> Mask | bool:
    """One input is far off, and the floats beside it are right."""
    failures, fmt = run.failures, run.failures.evidence.format
    if (
        len(np.unique(failures.z)) > 1
        or failures.evidence.judged.min() < _SEVERAL * run.function.max_ulp
    ):
        return False
    first, *others = select(failures.args, slice(1))
    unit = np.abs(first) if first[0] else failures.parameter("scale")[:1]
    beside = first + fmt.ulp(unit) * np.array([-4, -2, 2, 4])
    args = (beside, *(np.repeat(each, 4) for each in others))
    # Beside a large loc, the next float may lie many scales away.
    z = run.function.coordinate.z(run.function.position(args))
    is_near = np.isclose(z, failures.z[0], _GROSS, _GROSS)
    return bool(np.all(is_near & (run.errors_at(run.function, args) <= run.function.max_ulp)))


_ARRAY_LENGTH = Cause("array length", "the same input is more accurate at another length")
_OTHER_ELEMENTS = Cause("other elements", "the same input is more accurate among other inputs")
_WRONG_ENDPOINT = Cause("wrong endpoint", "the result at or past the end of the range is wrong")
_IGNORED = Cause("ignored parameter", "the values are those of loc 0 or scale 1")
FLUSH_TO_ZERO = Cause("flush-to-zero", "subnormal numbers are treated as zero")
TOO_FEW_DIGITS = Cause("too few digits", "numbers are cut short when written; write 17 digits")

_DEMONSTRATIONS: dict[Demonstration, Cause] = {
    _other_elements: _OTHER_ELEMENTS,
    _no_domain_check: Cause("no domain check", "the result should be NaN or an error"),
    _no_gradient: Cause("no gradient", "the result is cut off from this argument, as by detach"),
    _scale_as_loc: Cause("scale taken as loc", "the arguments are (x, scale); pass it as scale="),
    _ignored("loc"): _IGNORED,
    _ignored("scale"): _IGNORED,
    _ignored("loc", "scale"): _IGNORED,
    _too_few_digits: TOO_FEW_DIGITS,
    _cancellation: Cause("cancellation", "a rounding error outgrows the quantity that matters"),
    _exponential_of_logarithm: Cause(
        "exp of a logarithm", "exp, as in exp(logpdf), magnifies the rounding of a large logarithm"
    ),
    _flushed: FLUSH_TO_ZERO,
    _overflow: Cause(
        "intermediate overflow", "a step overflows or underflows, but the result does not"
    ),
    _underflow: Cause("intermediate underflow", "a subnormal step keeps too few digits"),
    _lower_precision: Cause("lower precision", "the values have only the digits of float32"),
    _clamping: Cause("clamping", "the input or the result is clipped to a fixed bound"),
    _single_point: Cause(
        "single point", "one input is wrong and its neighbours are right, as where branches meet"
    ),
}
"""In the order in which they are tried."""
_ENDS_APART = (_cancellation, _overflow, _clamping, _single_point)
"""Their shapes would take in the ends, which need a branch of their own whatever the formula."""

_WRONG_VALUE = Cause("wrong value", "the function's value is wrong here too, so mend that first")
_OF_A_GRADIENT = {
    "cancellation": Cause("backward cancellation", "autodiff magnifies a rounding error"),
    "intermediate overflow": Cause(
        "backward overflow", "a step overflows or underflows, but the gradient does not"
    ),
    "single point": Cause("kink", "a branch changes at this exact point, as that of abs does"),
}
_OF_A_WAY = {
    **dict.fromkeys(ways.OF_ARRAYS, _OTHER_ELEMENTS),
    ways.ALIAS: Cause("other name", "the class has two names for this, and only one is right"),
    ways.REUSED: Cause("kept state", "a new object gives the right value"),
    ways.TRAINING: Cause("forward pass", "the value is right when no gradient is taken"),
    **dict.fromkeys(
        (ways.FITTING, *ways.FROZEN),
        Cause("other gradients", "it is right when no other gradient is taken"),
    ),
    ways.SHARED: Cause("shared parameter", "its gradient must be the sum over the elements"),
    **dict.fromkeys(
        (ways.PLAIN, ways.SCALARS),
        Cause("plain numbers", "the same input is more accurate when all arguments are arrays"),
    ),
    **dict.fromkeys(ways.SHIFTED, Cause("misplaced loc", "the same point is right at loc 0")),
    **dict.fromkeys(
        (ways.WEIGHTED, ways.MASKED), Cause("incoming gradient", "it is right when that is 1")
    ),
}


def of_way(run: Run, way: ways.Way) -> Cause:
    """Blame a way of calling if the same points are far more accurate without it."""
    some, cause = run.some, _OF_A_WAY[way]
    controls = {_OTHER_ELEMENTS: [ways.USUAL], _OF_A_WAY[ways.WEIGHTED]: [ways.TOGETHER]}
    tried = controls.get(cause, [ways.USUAL, ways.ONE])
    errors = np.max([run.errors_at(run.function, some.args, each) for each in tried], axis=0)
    if not np.mean(_SEVERAL * errors < some.judged) > 0.5:
        return Cause(None)
    return _ARRAY_LENGTH if cause is _OTHER_ELEMENTS and _is_length(run, way) else cause


def explain(run: Run) -> Iterator[tuple[Cause, Mask]]:
    """Share out the wrong values of a run among their causes. The last share may have none."""
    evidence = run.whole.evidence
    blurred = evidence.excuse == Excuse.TOO_FEW_DIGITS
    yield TOO_FEW_DIGITS, blurred
    left = (evidence.reply == Reply.VALUE) & ~blurred
    ends = left & _at_an_end(run.whole) & cells.is_on_axis(evidence.cell)
    for demonstration, cause in _DEMONSTRATIONS.items():
        taken = left & ~ends if demonstration in _ENDS_APART else left
        if taken.any():
            taken = taken.copy()
            taken[taken] = demonstration(replace(run, failures=run.whole.select(taken)))
            left = left & ~taken
            yield _named(run, cause, taken), taken
    # An end is at fault of its own only if it does not just continue a fault without a cause.
    yield _WRONG_ENDPOINT if np.all(ends[left]) else _named(run, Cause(None), left), left


def _named(run: Run, cause: Cause, among: Mask) -> Cause:
    """A gradient has other names for some causes, and may only follow its function's value."""
    if cause is _OTHER_ELEMENTS and among.any():
        own = replace(run, failures=run.whole.select(among))
        return _ARRAY_LENGTH if _is_length(own, ways.SHORT) or _is_length(own, ways.LONG) else cause
    if not (isinstance(run.function, Gradient) and among.any()):
        return cause
    if cause.name in (None, "cancellation"):
        parent, some = run.function.parent, replace(run, failures=run.whole.select(among)).some
        if np.all(run.errors_at(parent, some.args) > parent.max_ulp):
            return _WRONG_VALUE
    if cause.name == "single point" and np.isnan(run.whole.got[among]).any():
        return cause  # no kink gives NaN
    return _OF_A_GRADIENT.get(cause.name or "", cause)
