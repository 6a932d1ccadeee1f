"""The derivatives of a distribution's functions of x, by the chain rule.

The cdf is F(z) with z = (x − loc)/scale, so its derivative in the scale is −z times that in x.
The log density is −log(scale·(1 + z²)) plus a constant.
"""

from collections.abc import Callable

from .ball import ONE, ZERO, Ball
from .elementary import Elementary

Formula = Callable[..., Ball]


def derivatives(pdf: Formula, cdf: Formula, folded: bool) -> dict[str, Formula]:
    """Formulas of (m, x, loc, scale), or if `folded` of (m, x, scale) and zero for x < 0.

    Where one would read 0/0 or 0·∞, it gives the limit from inside the support.
    """

    def on_support(formula: Formula) -> Formula:
        def at(m: Elementary, x: Ball, *parameters: Ball) -> Ball:
            if folded and x.is_negative:
                return ZERO
            loc, scale = (ZERO, *parameters) if folded else parameters
            return formula(m, (x - loc) / scale, scale)

        return at

    standard = (ONE,) if folded else (ZERO, ONE)

    def logpdf_dx(m: Elementary, z: Ball, scale: Ball) -> Ball:
        return ZERO if z.is_infinite else -2 * z / (scale * (1 + z**2))

    def logpdf_dscale(m: Elementary, z: Ball, scale: Ball) -> Ball:
        return (1 - 2 / (1 + z**2)) / scale

    def cdf_dx(m: Elementary, z: Ball, scale: Ball) -> Ball:
        return pdf(m, z, *standard) / scale

    def cdf_dscale(m: Elementary, z: Ball, scale: Ball) -> Ball:
        return ZERO if z.is_infinite else -z * cdf_dx(m, z, scale)

    def logcdf_dx(m: Elementary, z: Ball, scale: Ball) -> Ball:
        return ZERO if z.is_infinite else cdf_dx(m, z, scale) / cdf(m, z, *standard)

    def logsf_dx(m: Elementary, z: Ball, scale: Ball) -> Ball:
        return ZERO if z.is_infinite else -cdf_dx(m, z, scale) / (1 - cdf(m, z, *standard))

    def logcdf_dscale(m: Elementary, z: Ball, scale: Ball) -> Ball:
        if (below := cdf(m, z, *standard)).is_zero:  # it vanishes as x/scale, or as scale/|x|
            return -1 / scale if folded else 1 / scale
        return cdf_dscale(m, z, scale) / below

    def logsf_dscale(m: Elementary, z: Ball, scale: Ball) -> Ball:
        if (above := 1 - cdf(m, z, *standard)).is_zero:  # it vanishes as scale/x
            return 1 / scale
        return -cdf_dscale(m, z, scale) / above

    in_x = [logpdf_dx, cdf_dx, logcdf_dx, logsf_dx]
    in_scale = [logpdf_dscale, cdf_dscale, logcdf_dscale, logsf_dscale]
    return {formula.__name__: on_support(formula) for formula in in_x + in_scale}
