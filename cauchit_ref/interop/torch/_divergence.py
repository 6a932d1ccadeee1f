"""The Kullback-Leibler divergence between Cauchy distributions, without cancellation or overflow.

It is log(1 + s²), where s² = ((γ₁ − γ₂)² + (loc₁ − loc₂)²)/(4γ₁γ₂). torch takes the divergence of
two half-Cauchy distributions from their `base_dist`, so this serves them too.
"""

import math

import torch
from torch import Tensor, distributions

from ..._derivatives.rules import DerivativeRule
from ._autograd import evaluate
from ._distribution import Cauchy


def divergence(p: distributions.Cauchy, q: distributions.Cauchy) -> Tensor:
    given = (p.loc, p.scale, q.loc, q.scale)
    dtype = torch.promote_types(p.scale.dtype, q.scale.dtype)
    dtype = torch.promote_types(dtype, torch.promote_types(p.loc.dtype, q.loc.dtype))
    working = torch.promote_types(dtype, torch.float32)
    loc1, scale1, loc2, scale2 = (parameter.to(working) for parameter in given)

    mean_scale = scale1.sqrt() * scale2.sqrt()
    gaps = scale1 - scale2, loc1 - loc2
    # Up to here s⁴, which second derivatives hold, is finite. Beyond, the 1 is lost beside s².
    near = torch.maximum(*map(torch.abs, gaps)) / mean_scale < torch.finfo(working).max ** 0.25
    first, second = (torch.where(near, gap, 0) / mean_scale / 2 for gap in gaps)
    of_near = torch.log1p(first * first + second * second)

    # 1 + s² = (Δ² + h²)/(γ₁γ₂), with Δ half the gap in loc and h the mean of the scales. Δ² + h²
    # is h/π over a density. One scale is halved upwards, so that two subnormals do not give 0.
    width = (scale1 - scale1 / 2) + scale2 / 2
    log_density = evaluate(DerivativeRule("cauchy.logpdf"), working, (loc1 / 2, loc2 / 2, width))
    of_far = width.log() - log_density - math.log(math.pi) - scale1.log() - scale2.log()
    return torch.where(near, of_near, of_far).to(dtype)


_PAIRS = [(Cauchy, Cauchy), (Cauchy, distributions.Cauchy), (distributions.Cauchy, Cauchy)]
for pair in _PAIRS:
    distributions.register_kl(*pair)(divergence)
# torch.compile cannot trace the choice between this formula and torch's, so make it in advance.
distributions.kl._KL_MEMOIZE.update(dict.fromkeys(_PAIRS, divergence))
