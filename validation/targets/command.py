"""A target in any language: a command that answers each line of its input with one line."""

import contextlib
import threading
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from ..catalog import Function
from ..catalog.points import Arguments, concatenate
from ..errors import NoVerdictError, excerpt
from ..spelling import NotANumberError, parse_column, spell_rows
from .process import Children
from .protocol import Answers, Reply, Target, TargetLostError

_BYTES_PER_ANSWER = 1200  # the exact decimal expansion of any double fits
_WORDS = {"unsupported": Reply.UNSUPPORTED, "error": Reply.RAISED}


class CommandTarget(Target):
    """A shell command. It is run once per function and dtype, because it may buffer its output."""

    takes_arrays = False

    def __init__(self, command: str, timeout: float, versions: dict[str, str] | None = None):
        self.name, self.words = command, ("--command", command)
        self._command, self._timeout, self._versions = command, timeout, versions or {}
        self._children = Children()
        self._lost: TargetLostError | None = None

    def start(self) -> dict[str, str]:
        try:
            _, status, obituary = self._run("", 100)
        except TargetLostError as lost:
            self._lost = lost  # it hangs whatever we ask, so do not wait for it fifty times
        else:
            if status > 0:
                raise NoVerdictError(f"cannot start {self._command!r}: {obituary}")
        return self._versions

    def evaluate(self, function: Function, batches: Sequence[Arguments]) -> Iterator[Answers]:
        if self._lost:
            raise TargetLostError(self._lost.status, self._lost.detail)
        args = concatenate(batches)
        dtype, count = args[0].dtype.name, len(args[0])
        questions = spell_rows(f"{function.name} {dtype}{' {}' * len(args)}\n", args)
        output, status, obituary = self._run(questions, count)
        if status:
            raise TargetLostError("crashed", obituary)
        answers, start = read_answers(output, count, dtype), 0
        for batch in batches:
            stop = start + len(batch[0])
            yield answers.select(slice(start, stop))
            start = stop

    def close(self) -> None:
        self._children.close()

    def _run(self, questions: str, count: int) -> tuple[bytes, int, str]:
        child, limit = self._children.spawn(["sh", "-c", self._command]), count * _BYTES_PER_ANSWER
        writer = threading.Thread(target=_feed, args=(child.stdin, questions), daemon=True)
        writer.start()
        with child.deadline(self._timeout):
            output = child.stdout.read(limit)
            if len(output) == limit:
                child.close()
                raise NoVerdictError(f"{self._command!r} writes far more than one number a line")
            status = child.wait()
        return output, status, child.obituary()


def _feed(stream: IO[bytes], text: str) -> None:
    with contextlib.suppress(BrokenPipeError, ValueError), stream:  # it may stop reading
        stream.write(text.encode())


def read_answers(output: bytes, count: int, dtype: str) -> Answers:
    """Parse what a command wrote in reply to `count` lines."""
    lines = list(filter(None, map(str.strip, output.decode("utf-8-sig", "replace").split("\n"))))
    replies = np.array([_WORDS.get(line.lower(), Reply.VALUE) for line in lines], np.uint8)
    for index in np.flatnonzero(replies):
        lines[index] = "nan"
    try:
        values = parse_column(lines, dtype)
    except NotANumberError as error:
        raise NoVerdictError(
            f"answer {error.index + 1} of the command is {excerpt(lines[error.index])}, not a"
            " number, 'unsupported' or 'error'; print anything else to standard error"
        ) from None
    if len(lines) > count:
        raise NoVerdictError(f"the command wrote {len(lines):,} answers to {count:,} lines")
    if len(lines) < count:
        raise TargetLostError("crashed", f"it ended after {len(lines):,} of {count:,} answers")
    return Answers(values, replies, "it answered 'error'")
