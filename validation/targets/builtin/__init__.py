"""The built-in targets. All but `r` are modules here, written as a user would write theirs."""

BUILT_IN = {
    "self": "this library, judged by the oracle",
    "stable": "the short formulas that we recommend, for NumPy, torch and JAX",
    "textbook": "the definitions, typed into NumPy as they are printed",
    "scipy": "scipy.stats.cauchy and halfcauchy",
    "scipy_rv": "the same through scipy.stats.make_distribution, with intervals",
    "statsmodels": "statsmodels.genmod.families.links.Cauchy",
    "torch": "torch.distributions.Cauchy and HalfCauchy",
    "jax": "jax.scipy.stats.cauchy",
    "r": 'R\'s dcauchy, pcauchy, qcauchy and make.link("cauchit")',
}
"""What each name stands for."""
