"""The accuracy gate: record a run's errors, however large, and fail a later run that is worse."""

from collections.abc import Sequence
from pathlib import Path

from ... import atomic
from ...errors import NoVerdictError
from ..accuracy.findings import Recorded, Result
from ..request import Request
from . import file
from .comparison import Comparison, compare


class Gate:
    """The baseline files of a request. They are read at once, so that no long run is wasted."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._old = None if request.baseline is None else file.load(Path(request.baseline))
        self._kept = {} if request.save_baseline is None else self._entries_to_update()

    @property
    def recorded(self) -> dict[tuple[str, str], Recorded]:
        """What the run is compared with, by function and dtype."""
        return self._old.entries if self._old else {}

    def compare(self, results: Sequence[Result]) -> tuple[Comparison, ...]:
        """Compare with the old file, if there is one."""
        return (compare(results, self._old, self._request),) if self._old else ()

    def save(self, results: Sequence[Result], *, passed: bool) -> tuple[str, ...]:
        """Update the new file, if there is one, and return notes on what happened to it."""
        old, new = self._request.baseline, self._request.save_baseline
        if new is None:
            return ()
        if not any(result.fixed for result in results):
            return (f"Nothing was judged, so {new} was not written.",)
        if old and not passed and Path(new).exists() and Path(new).samefile(old):
            # Otherwise running the failed job again would pass it.
            return (f"{new} was kept. To accept worse accuracy, save it without --baseline.",)
        entries, dropped = dict(self._kept), 0
        for result in results:
            key = result.function, result.dtype
            if result.fixed or result.failed:
                entries[key] = Recorded(
                    result.fixed, result.status, result.regions, result.error_map
                )
            elif entries.pop(key, None):
                dropped += 1
        file.save(file.Baseline(entries), Path(new))
        note = f"{new} no longer has {dropped} of its entries, which the target does not offer."
        return (note,) if dropped else ()

    def _entries_to_update(self) -> dict[tuple[str, str], Recorded]:
        path = Path(str(self._request.save_baseline))
        atomic.check_writable(path)
        if not (path.is_file() and path.stat().st_size):
            return {}
        try:
            return file.load(path).entries
        except NoVerdictError as error:
            problem = str(error).rpartition(";")[0]
            raise NoVerdictError(f"{problem}; delete it, or save under another name") from None
