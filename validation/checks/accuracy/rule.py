"""Which errors fail a target."""

from dataclasses import dataclass

import numpy as np

from ... import waivers
from ...catalog import FORMATS, JUDGED, Function
from ...catalog.formats import FloatFormat
from ...catalog.points import Floats, Mask
from ...catalog.tolerance import ALL, SCOPES
from . import cells
from .errors import Evidence, Excuse, confirm, is_near_overflow

_NEAR_A_POWER_OF_TWO = 2.0**-40


@dataclass(frozen=True)
class Rule:
    """The limit that each point of one function in one dtype is held to."""

    name: str
    dtype: str
    max_ulp: float | None = None
    scope: str = ALL
    waivers: tuple[str, ...] = ()
    arrays: str = ""
    """The library whose autodiff is judged, if any."""

    @property
    def function(self) -> Function:
        return JUDGED[self.name]

    @property
    def format(self) -> FloatFormat:
        return FORMATS[self.dtype]

    @property
    def limit(self) -> float:
        """The limit before any allowance."""
        return self.function.max_ulp if self.max_ulp is None else self.max_ulp

    def errors(self, evidence: Evidence) -> Floats:
        """Estimate the errors that are compared with the limit."""
        is_relaxed = self.max_ulp is None and self.function.terms
        return evidence.judged if is_relaxed else evidence.error

    def confirm(self, evidence: Evidence, index: int | np.intp) -> float:
        """Ask the oracle for the error that is compared with the limit."""
        plain, judged = confirm(self.function, evidence, index)
        return judged if self.max_ulp is None else plain

    def waives(self, evidence: Evidence) -> Mask:
        """Say which answers a waiver leaves out. One that is no value is NaN."""
        asked = self.function, evidence.args, self.waivers
        is_refusal = waivers.may_refuse(*asked) & np.isnan(evidence.got)
        return np.asarray(is_refusal | waivers.left_out(*asked, self.arrays))

    def in_range(self, evidence: Evidence) -> Mask:
        """Say which points could fail the target in some scope."""
        is_left_out = cells.is_beyond(evidence.cell) & (self.max_ulp is None)
        return np.asarray(~is_left_out & (evidence.excuse != Excuse.WAIVED))

    def covers(self, evidence: Evidence) -> Mask:
        """Say which points can fail the target."""
        in_scope = cells.scope_of(evidence.cell) <= list(SCOPES).index(self.scope)
        return self.in_range(evidence) & in_scope

    def suspects(self, evidence: Evidence) -> tuple[cells.Indices, Mask]:
        """Return the points that may exceed the limit, and which of those certainly do."""
        is_exact = self.function.kernel_ulp == 0.5
        if self.limit == 0.5 and is_exact:  # a tie rounded to odd has no larger error, but is wrong
            (wrong,) = np.nonzero(evidence.error)
            return wrong, np.ones(len(wrong), bool)
        # How far the reference may be from the truth, in the units of the limit
        doubt: Floats | float = self.function.kernel_ulp * 2.0 ** (self.format.precision - 53)
        if not is_exact and self.max_ulp is not None:
            doubt = doubt * evidence.allowance
        errors = self.errors(evidence)
        (near,) = np.nonzero(errors > (self.limit - doubt) / 2)
        errors, doubt = errors[near], np.broadcast_to(doubt, len(evidence))[near]
        # The truth may lie on the other side of a power of two, where the ULP is another.
        significands = np.abs(np.frexp(evidence.expected[near].astype(np.float64))[0])
        factor = np.where(abs(significands - 0.75) > 0.25 - _NEAR_A_POWER_OF_TWO, 2, 1)
        is_certain = errors / factor - doubt > self.limit
        if len(infinite := np.flatnonzero(errors == np.inf)):
            is_certain[infinite] = ~is_near_overflow(evidence.select(near[infinite]))
        is_suspect = factor * errors + doubt > self.limit
        return near[is_suspect], is_certain[is_suspect]
