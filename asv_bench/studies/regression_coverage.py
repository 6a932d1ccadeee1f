"""How often 95% profile and Wald intervals hold a true slope, and their tests find it."""

import warnings
from contextlib import suppress

import numpy as np

from cauchit_ref import SeparationError, fit

if __name__ == "__main__":
    warnings.simplefilter("ignore")  # about intervals in pieces
    for rows, slope in [(30, 1), (30, 3), (30, 10), (100, 10)]:
        rng, outcomes = np.random.default_rng([rows, slope]), []
        while len(outcomes) < 1000:
            x = rng.standard_normal(rows)
            with suppress(SeparationError):
                model = fit(x, slope * x > rng.standard_cauchy(rows))
                wald = model.coef[0] + 1.96 * model.se[1] * np.array([-1, 1])
                low, high = np.transpose([model.conf_int()[1], wald])
                outcomes.append([(low < slope) & (slope < high), low > 0])
        print(rows, slope, "covered, above 0 (profile, Wald):", *np.mean(outcomes, axis=0))
