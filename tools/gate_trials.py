"""Count the gate's false alarms: on other seeds, other math libraries, and correct fixes."""

import inspect
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import numpy as np

from cauchit_ref.validation import certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.checks.accuracy import search
from cauchit_ref.validation.targets.builtin import stable, textbook

_ELEMENTARY = ("arctan", "arctan2", "cos", "exp", "expm1", "hypot", "log", "log1p", "sin", "tan")


def _by_torch(name: str) -> Callable[..., Any]:
    import torch  # its vector math is SLEEF's, and not NumPy's or the C library's

    def call(*args: Any) -> Any:
        tensors = (torch.from_numpy(np.array(each)) for each in np.broadcast_arrays(*args))
        return getattr(torch, name)(*tensors).numpy()

    return call


def _by_long_double(name: str) -> Callable[..., Any]:
    def call(*args: Any) -> Any:
        return getattr(np, name)(*args, dtype=np.longdouble).astype(np.result_type(*args))

    return call


def trials(target: ModuleType, name: str, dtype: str, seeds: range) -> Iterator[tuple[str, bool]]:
    """Save a baseline, and yield each harmless change with whether the gate passes it."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "baseline.json")
        certify(target, functions=name, dtype=dtype, save_baseline=path)

        def passes(changed: ModuleType) -> bool:
            report = certify(changed, functions=name, dtype=dtype, baseline=path)
            if not report:
                print(report)
            return bool(report)

        yield "the correct fix", passes(stable)
        formula = inspect.unwrap(getattr(target, CATALOG[name].identifier))
        libraries = {"NumPy": None, "torch": _by_torch, "long double": _by_long_double}
        for seed in seeds:
            label, library = list(libraries.items())[seed % len(libraries)]
            replaced = {each: library(each) for each in _ELEMENTARY if library}
            with (
                mock.patch.dict(formula.__globals__, replaced),
                mock.patch.object(search, "SEED", seed),
            ):
                yield f"another seed, math by {label}", passes(target)

        features = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
        command = ["cauchit-ref", "certify", target.__name__, "--function", name, "--dtype", dtype]
        plain = os.environ | {"NPY_DISABLE_CPU_FEATURES": features}
        done = subprocess.run([*command, "--baseline", str(path)], env=plain, capture_output=True)
        yield "NumPy's CPU features off", done.returncode == 0


def main(names: list[str]) -> int:
    """Try some functions of `textbook`, or all, and their `stable` forms."""
    counts: Counter[tuple[str, bool]] = Counter()
    offered = [name for name, each in CATALOG.items() if hasattr(textbook, each.identifier)]
    for number, name in enumerate(names or offered):
        for target in (textbook, stable):
            for dtype in ("float64", "float32"):
                counts.update(trials(target, name, dtype, range(3 * number + 2, 3 * number + 5)))
    for (change, passed), count in sorted(counts.items()):
        print(f"{change}: {count} {'passed' if passed else 'FAILED'}")
    return 0 if all(passed for _, passed in counts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
