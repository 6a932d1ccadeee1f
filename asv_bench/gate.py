"""Fail if a commit is slower than its base, as measured twice by `asv continuous`.

Exit status: 0 no regression, or no base to compare with; 1 a confirmed regression; 2 no verdict,
because the commit cannot be built, no benchmark matches, or a benchmark fails.
"""

import argparse
import itertools
import json
import math
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any, NamedTuple

try:
    from asv.machine import Machine, MachineCollection
    from asv.util import UserError, load_json
except ModuleNotFoundError:
    print("speed gate: no verdict: run pip install asv virtualenv", file=sys.stderr)
    sys.exit(2)

PASSED, SLOWER, NO_VERDICT = range(3)

# Where the work left the upstream main; once it is pushed, where that was before; else the parent.
_BASES = ("main@{upstream}", "origin/main", "origin/main@{1}")


class NoVerdictError(Exception):
    """The gate could not measure the commit under test."""


class Case(NamedTuple):
    benchmark: str
    """With its parameters, as asv's --bench matches it."""
    environment: str


Times = dict[Case, float | None]
"""The best sample of each case: None if it failed, NaN if it was skipped."""


@dataclass(frozen=True)
class Suite:
    """An asv configuration, run in a results directory of its own each time."""

    config: Path
    rounds: int

    @property
    def settings(self) -> dict[str, Any]:
        return dict(load_json(self.config, js_comments=True))

    def build(self, commit: str) -> list[str] | None:
        """Put `commit` in asv's build cache and list the benchmarks; None if it does not build."""
        with self._asv(commit, "run", "--bench=just-discover", f"{commit}^!") as results:
            if not (results / "benchmarks.json").exists():
                return None
            found = load_json(results / "benchmarks.json", api_version=2)
        return [case for name, entry in found.items() for case in _spell(name, entry["params"])]

    def compare(self, base: str, head: str, benchmarks: Sequence[str]) -> tuple[Times, Times]:
        """Time the two commits in turns."""
        options = ["--interleave-rounds", "--record-samples", "--show-stderr", "--factor=1.3"]
        options += [f"--attribute=rounds={self.rounds}"]
        options += [f"--bench=^{re.escape(name)}$" for name in benchmarks]
        with self._asv(head, "continuous", *options, base, head) as results:
            return _read(results, base, benchmarks), _read(results, head, benchmarks)

    @contextmanager
    def _asv(self, commit: str, *arguments: str) -> Iterator[Path]:
        """Run asv and yield its results. Its exit status would not say what went wrong."""
        # The copy lies beside the original, because the paths in it are relative.
        with (
            TemporaryDirectory() as results,
            NamedTemporaryFile("w", dir=self.config.parent, prefix=".gate-") as copy,
        ):
            # If a commit does not build, asv quietly tries the branches, so name no other.
            json.dump(self.settings | {"results_dir": results, "branches": [commit]}, copy)
            copy.flush()
            _run_asv(*arguments, f"--config={copy.name}")
            yield Path(results)


def _run_asv(*arguments: str) -> None:
    command = [sys.executable, "-m", "asv", *arguments]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False)


def _spell(name: str, params: Sequence[Sequence[str]]) -> list[str]:
    return [f"{name}({', '.join(row)})" if row else name for row in itertools.product(*params)]


def _read(results: Path, commit: str, benchmarks: Sequence[str]) -> Times:
    times: Times = {}
    for path in results.glob(f"*/{commit[:8]}-*.json"):
        stored = load_json(path, api_version=2)
        for name, row in stored["results"].items():
            columns = dict(zip(stored["result_columns"], row, strict=False))
            for case, value, samples in itertools.zip_longest(
                _spell(name, columns.get("params") or []),
                columns["result"] or [],
                columns.get("samples") or [],
            ):
                if case in benchmarks:
                    # A busy machine only ever adds time, so the best sample is the truest.
                    best = min(samples) if samples and value is not None else value
                    times[Case(case, stored["env_name"])] = best
    return times


def _measured(time: float | None) -> bool:
    return time is not None and not math.isnan(time)


def ratios(before: Times, after: Times) -> dict[Case, float]:
    """Return the head's time over the base's, wherever both were measured."""
    for case, time in after.items():
        if time is None:
            raise NoVerdictError(f"{case.benchmark} fails on the commit under test")
        if math.isnan(time) and _measured(before.get(case)):
            raise NoVerdictError(f"{case.benchmark} runs on the base, but is now skipped")
    if not any(map(_measured, after.values())):
        raise NoVerdictError("no benchmark ran on the commit under test")
    found = {case: (time or 0) / (before.get(case) or math.nan) for case, time in after.items()}
    return {case: ratio for case, ratio in found.items() if not math.isnan(ratio)}


def _git(directory: Path, *arguments: str) -> str | None:
    result = subprocess.run(["git", *arguments], cwd=directory, capture_output=True, text=True)
    return result.stdout.strip() if result.returncode == 0 else None


def resolve(directory: Path, name: str) -> str:
    """Return the hash of a commit."""
    if commit := _git(directory, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"):
        return commit
    raise NoVerdictError(f"{name!r} is not a commit of the repository at {directory}")


def find_base(directory: Path, head: str) -> str | None:
    """Return the last ancestor of `head` that was on the upstream main, or else its parent."""
    for candidate in (os.environ.get("SPEED_GATE_UPSTREAM", ""), *_BASES, f"{head}^"):
        base = _git(directory, "merge-base", "--end-of-options", candidate, head)
        if base not in (None, head):
            return base
    return None


def _say(text: str) -> None:
    print(f"speed gate: {text}", flush=True)


def judge(suite: Suite, base: str | None, head: str, patterns: Sequence[str], factor: float) -> int:
    """Compare the commits, say what was found and return the exit status."""
    available = suite.build(head)
    if available is None:
        raise NoVerdictError(f"{head[:8]} cannot be built, or the suite not imported; see above")
    chosen = [name for name in available if any(re.search(each, name) for each in patterns)]
    for pattern in patterns:
        if not any(re.search(pattern, name) for name in chosen):
            raise NoVerdictError(f"no benchmark matches {pattern}")
    if base is None:
        _say(f"nothing compared: this clone has no commit before {head[:8]}")
        return PASSED
    if suite.build(base) is None:
        _say(f"nothing compared: the base {base[:8]} cannot be built")
        return PASSED

    before, after = suite.compare(base, head, chosen)
    first = ratios(before, after)
    if lacking := [case.benchmark for case in after if case not in first]:
        _say(f"the base {base[:8]} lacks or fails {len(lacking)} of them, such as {lacking[0]}")
    if not first:
        _say("nothing compared")
        return PASSED

    slower = [case for case, ratio in first.items() if ratio > factor]
    confirmed = False
    if slower:
        _say(f"measuring {len(slower)} again")
        second = ratios(*suite.compare(base, head, [case.benchmark for case in slower]))
        for case in slower:
            if case not in second:
                raise NoVerdictError(f"{case.benchmark} did not run on the base a second time")
            confirmed |= second[case] > factor
            label = "SLOWER" if second[case] > factor else "not confirmed"
            _say(f"{label}: {case.benchmark} took {first[case]:.2f}x, then {second[case]:.2f}x")
    _say(
        f"{'FAILED' if confirmed else 'passed'}: {len(first)} benchmarks of {head[:8]} took"
        f" {min(first.values()):.2f}x to {max(first.values()):.2f}x the time of {base[:8]}"
    )
    return SLOWER if confirmed else PASSED


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", nargs="?", help="default: the upstream main, or else the parent")
    parser.add_argument("head", nargs="?", default="HEAD", help="the commit under test")
    parser.add_argument("--config", type=Path, default=Path(__file__).with_name("asv.conf.json"))
    parser.add_argument("--bench", action="append", help="a regex; default: gate_benchmarks")
    parser.add_argument("--factor", type=float, default=1.3, help="largest ratio that passes: 1.3")
    parser.add_argument("--rounds", type=int, default=4, help="turns for each commit: 4")
    options = parser.parse_args(arguments)
    if not (1 < options.factor < math.inf and options.rounds > 0):
        parser.error("--factor must be finite and above 1, and --rounds positive")

    suite = Suite(options.config.resolve(), options.rounds)
    try:
        patterns = options.bench or suite.settings.get("gate_benchmarks", [""])
        directory = suite.config.parent
        head = resolve(directory, options.head)
        base = resolve(directory, options.base) if options.base else find_base(directory, head)
        if base == head:
            raise NoVerdictError(f"both commits are {head[:8]}; asv would time it only once")
        try:
            MachineCollection.load(Machine.get_unique_machine_name())
        except UserError:  # Only then, because it overwrites a description.
            _run_asv("machine", "--yes", f"--config={suite.config}")
        return judge(suite, base, head, patterns, options.factor)
    except (NoVerdictError, OSError, UserError, re.error) as error:
        _say(f"no verdict: {error}")
        return NO_VERDICT


if __name__ == "__main__":
    sys.exit(main())
