"""A target in any language: a command that answers each line of its input with one line."""

import contextlib
import io
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from ..catalog import ENTRIES, Function, lookup
from ..catalog.points import Arguments, select
from ..errors import NoVerdictError, excerpt
from ..spelling import NotANumberError, parse_column, spell, spell_hex, spell_rows
from .group import Command
from .process import Children
from .protocol import Answers, Reply, Target, TargetLostError, offers
from .ways import USUAL, Way

_BYTES_PER_ANSWER = 1200  # the exact decimal expansion of any double fits
_FEW = 16
_LINES_PER_TIMEOUT = 2**16
_WORDS = {"unsupported": Reply.UNSUPPORTED, "error": Reply.RAISED, "na": Reply.VALUE}


class CommandTarget(Target):
    """A command. It is run anew for each set of batches, because it may buffer its output."""

    takes_arrays = False

    def __init__(
        self,
        words: tuple[str, ...],
        command: Command,
        timeout: float,
        *,
        thorough: bool,
        versions: dict[str, str] | None = None,
    ) -> None:
        self.name, self.words = words[-1], (*words, "--thorough") if thorough else words
        self.is_swept = thorough
        self._command, self._timeout, self._versions = command, timeout, versions or {}
        self._children = Children()
        self._lost: TargetLostError | None = None
        self._spell: Callable[[float], str] = spell
        self._offered: set[tuple[str, str]] = set()
        self.calls = {
            name: f"It was sent lines of the form '{name} DTYPE {' '.join(function.arguments)}'"
            for name, function in ENTRIES.items()
        }

    def start(self) -> dict[str, str]:
        try:
            with self._run([], 0) as (lines, status, ending):
                if status > 0:
                    raise NoVerdictError(f"cannot start {self._command!r}: {ending}")
                said = {word: rest for word, *rest in map(str.split, lines)}
            self._spell = spell_hex if "hex" in said else spell
            self.language = "".join(said.get("language", ())) or None
            if offered := [lookup(name, ENTRIES).name for name in said.get("offers", ())]:
                self.calls = {name: self.calls[name] for name in offered}
        except TargetLostError as lost:
            self._lost = lost  # it hangs whatever we ask, so do not wait for it fifty times
        return self._versions

    def evaluate(
        self, function: Function, batches: Sequence[Arguments], way: Way = USUAL
    ) -> Iterator[Answers]:
        if self._lost:
            raise TargetLostError(self._lost.status, self._lost.detail)
        if batches and self.may_offer(function) and self._offers(function, batches):
            return iter(self._ask(function, batches))
        return (Answers.without_values(len(args[0]), Reply.UNSUPPORTED) for args in batches)

    def close(self) -> None:
        self._children.close()

    def _offers(self, function: Function, batches: Sequence[Arguments]) -> bool:
        """Try a few points of each batch first, since most commands lack most functions."""
        subject = function.name, batches[0][0].dtype.name
        if subject not in self._offered:
            few = [select(args, slice(None, None, 1 + len(args[0]) // _FEW)) for args in batches]
            if not offers(function, few, self._ask(function, few)):
                return False
            self._offered.add(subject)
        return True

    def _ask(self, function: Function, batches: Sequence[Arguments]) -> list[Answers]:
        line = f"{function.name} {batches[0][0].dtype.name}{' {}' * len(function.arguments)}\n"
        spelt = partial(spell_rows, line, number=self._spell)
        with self._run(map(spelt, batches), sum(len(args[0]) for args in batches)) as (
            lines,
            status,
            ending,
        ):
            if status:
                raise TargetLostError("crashed", ending)
            return read_answers(lines, batches, spelt)

    @contextlib.contextmanager
    def _run(
        self, questions: Iterable[str], count: int
    ) -> Iterator[tuple[Iterator[str], int, str]]:
        """Give the lines that it wrote, its exit status, and how it ended.

        It reads and writes files, because whatever it leaves running could hold a pipe open.
        """
        with tempfile.TemporaryFile() as asked, tempfile.TemporaryFile() as answered:
            asked.writelines(map(str.encode, questions))
            asked.seek(0)

            def refuse_a_flood() -> None:
                if os.fstat(answered.fileno()).st_size > max(count, 100) * _BYTES_PER_ANSWER:
                    raise NoVerdictError(
                        f"{self._command!r} writes far more than one number a line"
                    )

            child = self._children.spawn(self._command, asked, answered)
            timeout = self._timeout * max(1, count / _LINES_PER_TIMEOUT)
            status, ending = child.within(timeout, child.wait, refuse_a_flood), child.ending()
            refuse_a_flood()
            answered.seek(0)
            with io.TextIOWrapper(answered, "utf-8-sig", "replace") as text:
                yield filter(None, map(str.strip, text)), status, ending


def read_answers(
    lines: Iterator[str], asked: Sequence[Arguments], spelt: Callable[[Arguments], str]
) -> list[Answers]:
    """Parse what a command wrote in reply to some batches."""
    batches, done, total = [], 0, sum(len(args[0]) for args in asked)
    for args in asked:
        texts = list(islice(lines, len(args[0])))
        replies = np.zeros(len(texts), np.uint8)
        for index in [index for index, text in enumerate(texts) if text.lower() in _WORDS]:
            replies[index], texts[index] = _WORDS[texts[index].lower()], "nan"
        try:
            values = parse_column(texts, args[0].dtype.name)
        except NotANumberError as error:
            question = spelt(select(args, slice(error.index, error.index + 1))).strip()
            raise NoVerdictError(
                f"the command's answer to {question!r} is {excerpt(texts[error.index])}, not a"
                " number, 'unsupported' or 'error'; print anything else to standard error"
            ) from None
        batches.append(Answers(values, replies, "it answered 'error'"))
        done += len(texts)
    if total and not done:
        raise NoVerdictError(
            "the command ended without an answer. For each line of its input it must write a"
            " number, 'unsupported' or 'error'; `cauchit-ref adapter` prints a starter"
        )
    if done < total:
        raise TargetLostError("crashed", f"it ended after {done:,} of {total:,} answers")
    if extra := sum(1 for _ in lines):
        raise NoVerdictError(f"the command wrote {total + extra:,} answers to {total:,} lines")
    return batches
