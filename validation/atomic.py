"""Writing a file so that it is whole or not there."""

import os
import secrets
from pathlib import Path

from .errors import NoVerdictError

_STREAMS = (Path("/dev"), Path("/dev/fd"))  # a shell may have sent one to a file, such as a log


def check_writable(path: Path) -> None:
    """Refuse before a long run what would fail after it."""
    if path.is_dir():
        raise NoVerdictError(f"cannot write {path}: it is a directory")
    if not path.resolve().parent.is_dir() and not path.exists():
        raise NoVerdictError(f"cannot write {path}: the directory {path.parent} does not exist")


def write(path: Path, text: str) -> None:
    """Replace a file in one step. A pipe or device, such as /dev/stdout, is written directly."""
    data = text.encode(errors="backslashreplace")
    real = path.resolve()
    draft = real.with_name(f".cauchit-ref-{secrets.token_hex(8)}")
    try:
        if path.parent in _STREAMS or (path.exists() and not path.is_file()):
            with path.open("ab") as stream:
                stream.write(data)
            return
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                draft.chmod(real.stat().st_mode)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NoVerdictError(f"cannot write {path}: {error.strerror}") from None
