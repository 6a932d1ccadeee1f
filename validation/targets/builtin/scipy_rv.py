"""SciPy's random variables, which also give the probability of an interval as cdf(x, y)."""

from scipy import stats

DISTRIBUTIONS = [stats.make_distribution(each)() for each in (stats.cauchy, stats.halfcauchy)]
