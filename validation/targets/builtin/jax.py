"""JAX's Cauchy distribution."""

from jax.scipy.stats import cauchy

ARRAYS = "jax"

cauchy_pdf = cauchy.pdf
cauchy_logpdf = cauchy.logpdf
cauchy_cdf = cauchy.cdf
cauchy_sf = cauchy.sf
cauchy_logcdf = cauchy.logcdf
cauchy_logsf = cauchy.logsf
cauchy_ppf = cauchy.ppf
cauchy_isf = cauchy.isf
