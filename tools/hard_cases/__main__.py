"""Rewrite the hard cases of some functions, or of all, which takes a few minutes."""

import sys
from collections.abc import Iterable

from cauchit_ref.validation.catalog import CATALOG, DEFAULT_DTYPES, Function
from cauchit_ref.validation.catalog.hard_cases import DIRECTORY, Kind
from cauchit_ref.validation.spelling import spell_hex

from .edges import edges
from .problem import Coordinates, Problem
from .search import searched
from .ties import constructions, exact_ties

_KEPT = 4  # of each construction


def lines(function: Function, dtype: str) -> list[str]:
    """Construct the cases of one function, as lines of CSV."""
    problem = Problem(function, dtype)

    def closest(points: Iterable[Coordinates]) -> list[Coordinates]:
        return sorted(sorted(set(points)), key=problem.closeness, reverse=True)[:_KEPT]

    built = [closest(construct(problem)) for construct in constructions(function.name)]
    found = closest(searched(problem, windows=64 if len(function.arguments) > 1 else 2048))
    kinds = {args: Kind.NEAR_TIE for group in (*built, found) for args in group}
    if problem.adds_loc and function.arguments[0] == "p":
        kinds |= dict.fromkeys(exact_ties(problem), Kind.EXACT_TIE)
    kinds |= {args: kind for kind, args in edges(problem)}
    cases = [(kind, problem.closeness(args), args) for args, kind in kinds.items()]
    cases.sort(key=lambda case: (list(Kind).index(case[0]), -case[1]))
    return [
        f"{function.name},{kind},{bits},{' '.join(map(spell_hex, args))}\n"
        for kind, bits, args in cases
    ]


if __name__ == "__main__":
    for dtype in DEFAULT_DTYPES:
        path, rows = DIRECTORY / f"{dtype}.csv", list[str]()
        old = path.read_text().splitlines(keepends=True)
        for name, function in CATALOG.items():
            kept = [row for row in old if row.startswith(f"{name},")]
            rows += lines(function, dtype) if name in (sys.argv[1:] or CATALOG) else kept
        path.write_text("".join(["function,kind,bits,args\n", *rows]), "ascii", newline="\n")
        print(path)
