"""What a new function needs, and what a new name must avoid."""

import ast
from collections import defaultdict
from pathlib import Path

import mpfr_reference

import cauchit_ref
from cauchit_ref import _kernels, oracle
from cauchit_ref.validation.catalog import CATALOG, hard_cases
from cauchit_ref.validation.targets.builtin import stable

ROOT = Path(__file__).parents[1]


def missing_pieces(extra=()):
    public = {
        f"{family}.{member}"
        for family in ("cauchit", "cauchy", "halfcauchy")
        for member in getattr(cauchit_ref, family).__all__
    }
    written = {
        "a row in cauchit_ref/_kernels/functions.py": set(_kernels.FUNCTIONS),
        "a public wrapper, in its module's __all__": public,
        "a definition in cauchit_ref/oracle/": set(oracle.NAMES),
        "an entry in validation/catalog/": set(CATALOG),
        "a reference in tests/support/mpfr_reference.py": set(mpfr_reference.FORMULAS),
    }
    names = sorted(set(extra).union(*written.values()))
    pieces = written | {
        "a `stable` formula": {name for name in names if hasattr(stable, name.replace(".", "_"))},
        "hard cases: python -m tools.hard_cases": {c.function for c in hard_cases.load("float64")},
        "a digest: python tests/support/digest.py": set(
            (ROOT / "tests/kernels/output.sha256").read_text().split()
        ),
    }
    return [
        f"{name} lacks {piece}" for name in names for piece in pieces if name not in pieces[piece]
    ]


def test_every_function_has_all_its_pieces():
    assert missing_pieces() == []
    assert len(missing_pieces(["cauchy.mode"])) == 8


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for folder in ("cauchit_ref", "validation", "tools"):
        for path in (ROOT / folder).rglob("*.py"):
            # A drop-in takes the name of the class that it stands in for.
            for node in (
                ast.parse(path.read_text("utf-8")).body if "interop" not in path.parts else ()
            ):
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
