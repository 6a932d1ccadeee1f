"""Where a run took place."""

import platform
from importlib import metadata

import cauchit_ref
from cauchit_ref import _kernels


def versions() -> dict[str, str]:
    """Return the versions of the software that judges."""
    packages = {name: metadata.version(name) for name in ("numpy", "mpmath", "scipy")}
    return {"cauchit_ref": cauchit_ref.__version__, "python": platform.python_version(), **packages}


def machine() -> dict[str, str]:
    """Describe the machine."""
    return {
        "system": platform.system(),
        "machine": platform.machine(),
        "libc": " ".join(platform.libc_ver()).strip(),
        "kernels": _kernels.ISA,
    }
