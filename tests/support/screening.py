"""The default verdict on one batch, without the search."""

import numpy as np

from cauchit_ref.validation.checks.accuracy.errormap import FIXED, Batch, ErrorMap, Source
from cauchit_ref.validation.checks.accuracy.rule import Rule


@np.errstate(all="ignore")
def covered_and_failing(target, function, args, **options):
    """Return how many points the verdict covers, and the arguments of some that fail."""
    errors = ErrorMap(rule := Rule(function.name, args[0].dtype.name, **options))
    errors.add(Batch.of(function, Source("", FIXED), args), *target.evaluate(function, [args]))
    covered = (points := errors.points()).select(rule.covers(points))
    return covered.tried.sum(), np.transpose(covered.select(covered.is_failing).args).tolist()
