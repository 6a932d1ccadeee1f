"""Writing a file so that it is whole or not there, while other runs read and write it too."""

import contextlib
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from .errors import NoVerdictError

_STREAMS = (Path("/dev"), Path("/dev/fd"))  # a shell may have sent one to a file, such as a log
_SECONDS_FOR_THE_LOCK = 60
_PAUSES = [0.05] * 40 if sys.platform == "win32" else []

Outcome = TypeVar("Outcome")


def check_writable(path: Path) -> None:
    """Refuse before a long run what would fail after it."""
    if path.is_dir():
        raise NoVerdictError(f"cannot write {path}: it is a directory")
    if not path.resolve().parent.is_dir() and not path.exists():
        raise NoVerdictError(f"cannot write {path}: the directory {path.parent} does not exist")


def write(path: Path, text: str) -> None:
    """Replace a file in one step. A pipe or device, such as /dev/stdout, is written directly."""
    data = text.encode(errors="backslashreplace")
    try:
        if path.parent in _STREAMS or (path.exists() and not path.is_file()):
            with path.open("ab") as stream:
                stream.write(data)
            return
        real = path.resolve()
        draft = real.with_name(f".cauchit-ref-{secrets.token_hex(8)}")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if real.exists() and sys.platform != "win32":  # there a read-only draft would stay
                draft.chmod(real.stat().st_mode)
            patiently(draft.replace, real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NoVerdictError(f"cannot write {path}: {error.strerror}") from None


def patiently(act: Callable[..., Outcome], *arguments: Any) -> Outcome:
    """Open or replace a file. Windows refuses either while another process is doing the other."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return act(*arguments)
        time.sleep(pause)
    return act(*arguments)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs from updating a file. The system unlocks it even if this run is killed."""
    from filelock import FileLock, Timeout

    marker = Path(f"{path.resolve()}.lock")
    try:
        with FileLock(marker, _SECONDS_FOR_THE_LOCK):
            try:
                yield
            finally:
                # filelock deletes it on Windows. Elsewhere that is safe only while it is held:
                # a run that has opened it meanwhile sees that it is gone, and starts again.
                if sys.platform != "win32":
                    marker.unlink(missing_ok=True)
    except Timeout:
        raise NoVerdictError(f"cannot write {path}: another run is still saving it") from None
    except OSError as error:
        raise NoVerdictError(f"cannot write {path}: {error.strerror}") from None
