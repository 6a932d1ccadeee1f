"""SciPy. It returns float64 for float32 input, and the harness rounds that."""

from scipy.stats import cauchy, halfcauchy

DISTRIBUTIONS = [cauchy, halfcauchy]
