"""Confines a process to some CPUs. This module must not import a numerical library."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

# Read before any confinement. The last CPU comes first: the system prefers the first for itself.
AVAILABLE = sorted(os.sched_getaffinity(0), reverse=True)

_POOL_SIZES = (
    "CAUCHIT_REF_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
)


def confine(cpus: Sequence[int], settings: Mapping[str, str] | None = None) -> None:
    """Run on `cpus` with as many threads. Libraries size their pools when they are imported."""
    os.sched_setaffinity(0, cpus)  # Later threads inherit it, and XLA sizes its pool by it.
    os.environ.update(dict.fromkeys(_POOL_SIZES, str(len(cpus))), JAX_PLATFORMS="cpu")
    os.environ.update(settings or {})


def confined_process(cores: int, **settings: str) -> ProcessPoolExecutor:
    """Start a fresh interpreter on that many cores, with more environment variables."""
    return ProcessPoolExecutor(1, get_context("spawn"), confine, (AVAILABLE[:cores], settings))
