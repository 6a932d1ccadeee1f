"""The accuracy gate: record a run's errors, however large, and fail a later run that is worse."""

from collections.abc import Sequence
from pathlib import Path

from ... import atomic
from ...catalog import JUDGED
from ...errors import NoVerdictError
from ...targets.protocol import Target
from ..accuracy.result import Result
from ..request import Request
from ..wording import count, names
from . import file
from .assessment import Assessment, Change
from .entry import Entry, Key
from .guard import Guard
from .view import Comparison

Measured = tuple[Result, Assessment | None]
"""A result has an assessment if there is a baseline file, and the function gave answers."""

_BREAKDOWNS = ("crashed", "timed out", "raised")


class Gate:
    """The baseline files of a request. They are read at once, so that no long run is wasted."""

    def __init__(self, request: Request, target: Target) -> None:
        self._old_path, self._new_path = request.baseline, request.save_baseline
        self._file = Path(target.name).name if target.has_own_inputs else ""
        self._old = {} if self._old_path is None else file.load(Path(self._old_path))
        if self._new_path is not None:
            atomic.check_writable(Path(self._new_path))
            _entries_to_update(Path(self._new_path))

    def guard(self, function: str, dtype: str) -> Guard | None:
        """Return what assesses one function, if there is a file to compare with or to save."""
        if self._old_path is None and self._new_path is None:
            return None
        return Guard({k: e for k, e in self._old.items() if k[:2] == (function, dtype)}, self._file)

    def expected(self, measured: Sequence[Measured]) -> set[tuple[str, str]]:
        """Return the subjects that must be offered. Other results files may have added more."""
        matched = [each.compared_with for _, each in measured if each and each.compared_with]
        files = {"", self._file, *(self._old[key].file for key in matched)}
        return {
            key[:2] for key, entry in self._old.items() if entry.largest and entry.file in files
        }

    def compare(self, measured: Sequence[Measured]) -> tuple[Comparison, ...]:
        """Compare with the old file, if there is one."""
        if self._old_path is None:
            return ()
        name, expected = str(self._old_path), self.expected(measured)
        run = {(result.function, result.dtype): result for result, _ in measured}
        for function, dtype in expected - run.keys():
            whole = function in JUDGED and run.get((JUDGED[function].part_of or "", dtype))
            if whole and whole.points:
                raise NoVerdictError(f"{name} has gradients, and this run has none; give --arrays")
        changes: list[Change] = []
        compared, uncompared = set(), []
        for result, assessment in measured:
            subject = result.function, result.dtype
            entries = [entry for key, entry in self._old.items() if key[:2] == subject]
            if assessment and assessment.compared_with:
                changes += assessment.changes
            elif assessment and any(entry.largest for entry in entries):
                raise NoVerdictError(
                    f"{name} was made on other inputs ({' '.join(subject)}); use the same ones, or"
                    " save a new baseline"
                )
            elif subject in expected:
                changes.append(_breakdown(result, "lost"))
            else:
                uncompared += [result] if result.status != "unsupported" else []
                is_known = any(entry.status in _BREAKDOWNS for entry in entries)
                if result.status in _BREAKDOWNS and not is_known:
                    changes.append(_breakdown(result, "new"))
                continue
            compared.add(JUDGED[result.function].part_of or result.function)
        if not compared:
            raise NoVerdictError(
                f"{name} has none of these functions; add them with --save-baseline"
            )
        remarks = []
        if skipped := len({key[:2] for key in self._old} - run.keys()):
            remarks.append(f"This run leaves out {skipped} of the entries of {name}.")
        if any(
            each and each.compared_with and self._old[each.compared_with].is_converted
            for _, each in measured
        ):
            remarks.append(f"Save {name} again, to guard more closely than its older format could.")
        if any(change.how == _NOT_OFFERED for change in changes):
            remarks.append(f"To give up a function, delete its entries in {name}.")
        judged = [result for result in run.values() if result.status != "unsupported"]
        lacking = tuple(names(uncompared, judged))
        return (Comparison(name, len(compared), tuple(changes), tuple(remarks), lacking),)

    def save(self, measured: Sequence[Measured], *, passed: bool) -> tuple[str, ...]:
        """Update the new file, if there is one, and return notes on what happened to it."""
        if self._new_path is None:
            return ()
        path = Path(self._new_path)
        is_both = self._old_path is not None and path.exists() and path.samefile(self._old_path)
        if is_both and not passed:  # otherwise running the failed job again would pass it
            return (f"{path} was kept. To accept worse accuracy, save it without --baseline.",)
        if not any(assessment for _, assessment in measured):
            return (f"Nothing was judged, so {path} was not written.",)
        if path.exists() and not path.is_file():  # such as a pipe
            file.save(_merged({}, measured, only_tighten=False), path)
            return ()
        with atomic.locked(path):  # another run may have saved meanwhile
            old = _entries_to_update(path)
            file.save(_merged(old, measured, only_tighten=is_both), path)
        kept = [r for r, each in measured if not each and Key(r.function, r.dtype) in old]
        note = f"{path} keeps its old record of {count(len(kept), 'result')} with no answers now."
        return (note,) if kept else ()


_NOT_OFFERED = "it is no longer offered"


def _breakdown(result: Result, kind: str) -> Change:
    finding = next((each for each in result.findings if each.in_range), None)
    how = f"{result.status}: {finding.explanation if finding else result.detail}"
    how = _NOT_OFFERED if result.status == "unsupported" else how
    return Change(result.function, result.dtype, "new" if kind == "new" else "lost", how=how)


def _merged(
    old: dict[Key, Entry], measured: Sequence[Measured], *, only_tighten: bool
) -> dict[Key, Entry]:
    entries = dict(old)
    for result, assessment in measured:
        if assessment:
            key = assessment.compared_with if only_tighten else None
            key = key or assessment.key
            entry = assessment.updated(entries.get(key), only_tighten=only_tighten)
            entries.pop(key, None)
            entries[key if entry.untried else assessment.key] = entry
        elif result.failed:  # so that the gate knows the crash, but never in place of a record
            entries.setdefault(Key(result.function, result.dtype), Entry(result.status))
    return entries


def _entries_to_update(path: Path) -> dict[Key, Entry]:
    if not (path.is_file() and path.stat().st_size):
        return {}
    try:
        return file.load(path)
    except NoVerdictError as error:
        problem = str(error).rpartition(";")[0]
        raise NoVerdictError(f"{problem}; delete it, or save under another name") from None
