"""PyTorch's distributions, with their default validation of arguments."""

import torch
from torch.distributions import Cauchy, HalfCauchy

torch.set_num_threads(1)  # the harness runs one process per core

DISTRIBUTIONS = [Cauchy, HalfCauchy]
