"""What to do about each finding: the formula that mends it, or else what is to blame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ... import waivers
from ...catalog import FORMATS, Function, Gradient
from ...catalog.points import Arguments
from ...targets.builtin import stable
from ...targets.formulas import LANGUAGES, formula
from ...targets.protocol import Answers, Target
from ..request import Request
from . import causes, cells
from .errors import screen
from .result import Finding, Result
from .rule import Rule

_FLUSHING = (
    "where the platform flushes subnormal numbers to zero, the recommended formula fails too;"
    f" --waive {waivers.SUBNORMALS} leaves such points out"
)
_REFUSING = f"if it refuses the ends by design, --waive {waivers.ENDS} leaves them out"
_TOO_STRICT = "no short formula is sure to meet --max-ulp here, but cauchit_ref's functions do"


@dataclass(frozen=True)
class Adviser:
    """Gives fixes for one target."""

    target: Target
    request: Request
    flushes: bool

    @classmethod
    def of(cls, target: Target, request: Request, results: Sequence[Result]) -> "Adviser":
        """Learn from all the results whether the platform flushes subnormal numbers."""
        found = (finding.cause for result in results for finding in result.findings)
        flushes = target.flushes or request.language_for(target) == "jax"
        return cls(target, request, flushes or causes.FLUSH_TO_ZERO.name in found)

    def advise(self, result: Result) -> Result:
        """Complete a result's findings."""
        rule = Rule(result.function, result.dtype, self.request.limit_for(self.target))
        return replace(result, findings=tuple(self._advise(rule, f) for f in result.findings))

    @np.errstate(all="ignore")
    def _advise(self, rule: Rule, finding: Finding) -> Finding:
        function, example = rule.function, finding.example
        args = tuple(rule.format.round([arg]) for arg in example.args)
        if not finding.in_range or finding.way:
            return finding
        asked = function, args, waivers.WAIVERS
        if self.flushes and waivers.left_out(*asked, self.target.arrays or "")[0]:
            return replace(finding, advice=_FLUSHING)
        if not self._is_mended(rule, args):
            return replace(finding, advice=_TOO_STRICT if rule.max_ulp else "")
        is_refusal = math.isnan(example.got) and waivers.may_refuse(*asked)[0]
        fix = self._formula(function, rule.dtype)
        return replace(finding, fix=fix, advice=_REFUSING if is_refusal else "")

    def _is_mended(self, rule: Rule, args: Arguments) -> bool:
        """Say whether the formula is within the limit at a point. Only NumPy's can be run here."""
        function = rule.function
        has_own_rounding = self._language != "python" and not rule.format.is_narrow
        if (has_own_rounding or isinstance(function, Gradient)) and rule.limit < function.max_ulp:
            return False
        if isinstance(function, Gradient):
            return True
        answers = Answers.of(getattr(stable, function.identifier)(*args))
        evidence = screen(function, args, cells.place(function, args), answers)
        return all(rule.confirm(evidence, n) <= rule.limit for n in rule.suspects(evidence)[0])

    @property
    def _language(self) -> str:
        return self.request.language_for(self.target) or "python"

    def _formula(self, function: Function, dtype: str) -> str:
        """One function of arrays serves every dtype, so its fix for one must not spoil another."""
        syntax = LANGUAGES[self._language]
        dtypes = self.request.dtypes if "arrays" in syntax else [dtype]
        widens = "float32" in syntax and any(FORMATS[each].is_narrow for each in dtypes)
        name = function.part_of or function.name
        return formula(name, self._language, "float32" if widens else "float64").rstrip()
