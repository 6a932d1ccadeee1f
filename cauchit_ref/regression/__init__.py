"""Cauchit regression: probabilities, effects, and a fit that searches for the best maximum."""

from .fitting import fit
from .model import CauchitModel, Estimate
from .results import CauchitFit, LikelihoodRatio, LocalMaximum
from .separation import SeparationError

__all__ = [
    "CauchitFit",
    "CauchitModel",
    "Estimate",
    "LikelihoodRatio",
    "LocalMaximum",
    "SeparationError",
    "fit",
]
