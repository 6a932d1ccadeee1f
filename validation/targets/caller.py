"""Asks one Python callable about a batch, in each of the ways of calling."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..catalog import Function, Gradient, Sampler
from ..catalog.formats import format_of, has_short_format
from ..catalog.points import Arguments, Floats, concatenate, select
from ..catalog.tolerance import EVERYDAY, in_scope
from . import ways
from .answering import answer, answer_each
from .arrays import Library
from .binding import Binding
from .protocol import Answers, Reply
from .ways import ALIAS, LONG, ONE, PLAIN, REUSED, SCALARS, SHARED, TOGETHER, USUAL, WEIGHTED, Way

_MOST_CALLS = 2048
"""For one batch, if each set of parameters needs a call of its own."""
_MOST_ALONE, _MOST_IF_SLOW = 64, 256
_LARGEST_WRITTEN_AS_INT = 1000


@dataclass(frozen=True)
class Caller:
    """Asks one binding for values, or for one of their gradients."""

    function: Function
    binding: Binding
    library: Library | None
    plain: tuple[str, ...] = ()
    """The arguments that it is given as plain numbers."""

    def fitted(self, dtype: np.dtype[Any]) -> "Caller":
        """Give plain numbers to a distribution that takes nothing else."""
        function = self.function
        if self.binding.is_distribution:
            args = tuple(np.full(2, each.typical, dtype) for each in function.signature)
            for plain in ((), function.parameters, function.arguments):
                with suppress(Exception):
                    (caller := replace(self, plain=plain)).compute(USUAL, args)
                    return caller
        return self

    def answer(self, args: Arguments, way: Way) -> Answers:
        """Answer a batch, as far as the binding and the way allow."""
        function, count = self.function, len(args[0])
        replies = np.where(self.binding.can_answer(function, args), Reply.VALUE, Reply.UNSUPPORTED)
        if isinstance(function, Gradient):
            if function.arguments[function.index] not in self.binding.takes - set(self.plain):
                return Answers.without_values(count, Reply.UNSUPPORTED)
            replies[(replies == Reply.VALUE) & ~function.is_judged(args)] = Reply.UNTRIED
        if self.plain:
            for group in ways.sharing(args[len(function.variables) :], count)[_MOST_CALLS:]:
                replies[group] = np.maximum(replies[group], Reply.UNTRIED)
        if self.binding.is_slow:
            is_kept = np.arange(count) % (1 + count // _MOST_IF_SLOW) == 0
            replies[~is_kept | (way in (LONG, ways.BLOCKS))] = Reply.UNTRIED
        if not replies.any():
            return self._answer_all(args, way)
        answers = Answers(np.full(count, np.nan), replies.astype(np.uint8))
        if not len(asked := np.flatnonzero(replies == Reply.VALUE)):
            return answers
        part = self._answer_all(select(args, asked), way)
        answers.values[asked], answers.replies[asked] = part.values, part.replies
        return replace(answers, message=part.message)

    def _answer_all(self, args: Arguments, way: Way) -> Answers:
        function, count = self.function, len(args[0])
        if way == USUAL:
            return answer(function, partial(self.compute, way), args)
        if not self._can_try(way):
            return Answers.without_values(count, Reply.UNTRIED)
        caller, calls = self, list(ways.calls(way, count))
        if way in (PLAIN, SCALARS):
            plain = function.parameters if way == PLAIN else function.arguments
            caller = replace(self, plain=max(plain, self.plain, key=len))
            calls = ways.sharing(args[len(function.variables) :], count)
            # Compiled code that expects arrays of one length would read beyond a number.
            if way == SCALARS or not self.binding.is_distribution:
                step = 1 if isinstance(function, Sampler) else 1 + count // _MOST_ALONE
                calls = list(ways.calls(ONE, count))[::step]
        answers = answer_each(partial(caller.compute, way), args, calls)
        if way.may_refuse:
            # Code for arrays alone may take ~True, which is -2, for a sign of invalid input.
            is_lost = way == PLAIN and not self.binding.is_distribution
            is_lost &= bool(np.isnan(answers.values).all())
            answers.replies[(answers.replies != Reply.VALUE) | is_lost] = Reply.UNTRIED
        return answers

    def _can_try(self, way: Way) -> bool:
        function, binding = self.function, self.binding
        if way.loc:
            return "loc" in binding.takes
        if way == ALIAS:
            return bool(binding.aliases)
        if way == REUSED:
            return binding.apply_again is not None
        if way == ways.TRAINING:
            return self.library is not None
        if way == SHARED or way.frozen:
            # A library that compiles checks the shapes, and tells no rule which slopes are wanted.
            return not (self.plain or (self.library and self.library.compiles))
        if way == SCALARS:
            return binding.is_distribution and not self.library
        if way != PLAIN:
            return not (self.plain and way in (LONG, ways.BLOCKS))
        if isinstance(function, Gradient):
            return function.index < len(function.variables)
        return "size" in binding.takes if isinstance(function, Sampler) else binding.is_python

    @np.errstate(all="ignore")
    def compute(self, way: Way, args: Arguments) -> Floats:
        """Return the values at a batch, or raise what the target raises."""
        if way == LONG:
            return self._worst_among_copies(args, ways.LONG_LENGTH)
        if way == ways.BLOCKS:
            return self._worst(
                args, [self._worst_among_copies(args, n) for n in ways.BLOCK_LENGTHS]
            )
        if way == ways.MASKED:  # the copies that are masked must add nothing
            return np.asarray(self._values(way, concatenate([args, args])).reshape(2, -1).sum(0))
        if way == ALIAS:
            rows = [
                replace(self, binding=each).compute(USUAL, args) for each in self.binding.aliases
            ]
            if isinstance(self.function, Sampler):
                return np.asarray(np.choose(np.arange(len(args[0])) % len(rows), rows))
            return self._worst(args, rows)
        if way == WEIGHTED:
            exact, rough = self._values(way, concatenate([args, args])).reshape(2, -1)
            return self._worst(args, [exact, self._but_for_rounding(args, rough, exact)])
        if way.loc:
            args = self.function.moved(args, lambda x: x + x.dtype.type(way.loc))
        values = self._values(way, args)
        if not (way.loc and self.function.is_quantile):
            return values
        return self._but_for_rounding(args, values - way.loc, self.compute(USUAL, args), way.loc)

    def _values(self, way: Way, args: Arguments) -> Floats:
        return self._in_groups(way, args) if self.plain else self._call(way, args, {})

    def _but_for_rounding(
        self, args: Arguments, values: Floats, usual: Floats, loc: float = 0
    ) -> Floats:
        """Adding a loc or applying a weight rounds, so a value need only agree with the usual."""
        slack = self.function.max_ulp * format_of(args[0]).ulp(np.abs(usual) + abs(loc))
        return np.where(np.isfinite(slack) & (np.abs(values - usual) <= slack), usual, values)

    def _in_groups(self, way: Way, args: Arguments) -> Floats:
        function, values = self.function, np.empty(len(args[0]))
        plain = {n: arg for n, arg in zip(function.arguments, args, strict=True) if n in self.plain}
        has_one_answer = len(plain) == len(args) and not isinstance(function, Sampler)
        for group in ways.sharing(tuple(plain.values()), len(values)):
            numbers = {name: self._number(arg[group[0]]) for name, arg in plain.items()}
            asked = select(args, group[:1] if has_one_answer else group)
            with self.library.numbers_as(args[0].dtype) if self.library else nullcontext():
                values[group] = self._call(way, asked, numbers)
        return values

    def _number(self, value: Any) -> float:
        """People write Cauchy(0, 2), and not Cauchy(0.0, 2.0)."""
        number = float(value)
        is_whole = number.is_integer() and abs(number) <= _LARGEST_WRITTEN_AS_INT
        return int(number) if is_whole and self.binding.is_distribution else number

    def _worst_among_copies(self, args: Arguments, length: int) -> Floats:
        """Repeat the points many times, and return the worst answer at each."""
        length = max(length, count := len(args[0]))
        values = self._call(USUAL, tuple(np.resize(arg, length) for arg in args), {})
        rows = np.append(values, values[len(values) % count : count]).reshape(-1, count)
        return self._worst(args, rows)

    def _worst(self, args: Arguments, rows: ArrayLike) -> Floats:
        true, least, most = self.function.kernel(*args), np.min(rows, 0), np.max(rows, 0)
        is_nearer = (least == true) | (abs(least - true) < abs(most - true))
        return np.asarray(np.where(is_nearer, most, least))

    def _call(self, way: Way, args: Arguments, numbers: dict[str, float]) -> Floats:
        function, binding = self.function, self.binding

        def apply(*arrays: Any) -> Any:
            given = dict(zip(function.arguments, arrays, strict=True)) | numbers
            if numbers and "size" in binding.takes and way != SCALARS:
                given["size"] = len(arrays[0])
            if way == REUSED and binding.apply_again:
                return binding.apply_again(given)
            return binding.apply(given | {"loc": way.loc} if way.loc else given)

        returned = self._evaluate(apply, way, args)
        values = np.array(returned)  # a copy, because it may reuse its buffer
        if values.dtype.kind == "c":  # as is SciPy's logarithm of an interval
            values = np.where(values.imag == 0, values.real, np.nan)
        is_float = values.dtype.kind == "f" or has_short_format(values)
        if not (is_float or values.dtype.kind in "iuO") or returned is None:
            raise TypeError(f"it returned {type(returned).__name__} ({values.dtype}), not floats")
        if values.shape != args[0].shape and not values.size == len(args[0]) == 1:
            raise TypeError(f"it returned shape {values.shape} for {len(args[0])} points")
        values = values.ravel() if is_float else values.ravel().astype(np.float64)
        if np.ma.is_masked(returned):  # what lies under a mask is not an answer
            values[np.ma.getmaskarray(returned).ravel()] = np.nan
        return values

    def _evaluate(self, apply: Callable[..., Any], way: Way, args: Arguments) -> Any:
        if self.library is None:
            return apply(*(arg.copy() if self.binding.is_python else arg for arg in args))
        if way == ways.TRAINING:
            apply = partial(self.library.forward_pass, apply)
        if not isinstance(function := self.function, Gradient):
            return self.library.values(apply, args)
        if way == SHARED:
            apply = partial(_mean_of_two, apply, len(function.variables))
        wanted = list(dict.fromkeys([function.index, *_companions(function, way)]))
        if way == ways.MASKED:
            mask = np.repeat([1, 0], len(args[0]) // 2).astype(args[0].dtype)
            return self.library.gradient(apply, args, wanted, mask)
        if way not in (WEIGHTED, TOGETHER):
            return self.library.gradient(apply, args, wanted)
        incoming = _incoming(function, args) if way == WEIGHTED else np.ones_like(args[0])
        return self.library.gradient(apply, args, wanted, incoming) / incoming.astype(np.float64)


def _companions(function: Function, way: Way) -> list[int]:
    """Return the arguments whose gradients are taken too."""
    if way.frozen or way in (WEIGHTED, ways.MASKED, TOGETHER):
        return [index for index, name in enumerate(function.arguments) if name != way.frozen]
    return list(map(function.arguments.index, function.parameters)) if way == ways.FITTING else []


def _incoming(function: Function, twice: Arguments) -> Floats:
    """Weight the first copy of each point exactly, and the second roughly if nothing overflows."""
    count = len(twice[0]) // 2
    exact, rough = (np.resize(each, count) for each in (ways.EXACT_INCOMING, ways.ROUGH_INCOMING))
    has_room = in_scope(function, twice, EVERYDAY)[:count] & (not has_short_format(twice[0]))
    return np.append(exact, np.where(has_room, rough, exact)).astype(twice[0].dtype)


def _mean_of_two(apply: Callable[..., Any], variables: int, *arrays: Any) -> Any:
    """Take one point twice, with parameters of no dimension, whose gradient must be a sum."""
    twice = [array[[0, 0]] for array in arrays[:variables]]
    return apply(*twice, *(array[0] for array in arrays[variables:])).mean().reshape(1)
