"""A Python target. Judge it with: cauchit-ref certify examples/target.py

Define any of the functions, with _ for the dot. Each gets 1-d arrays of one length and dtype.
"""

import numpy as np


def halfcauchy_cdf(x, scale):
    return 2 / np.pi * np.arctan2(np.maximum(x, 0), scale)


def halfcauchy_sf(x, scale):
    return 1 - halfcauchy_cdf(x, scale)  # this one fails: it cancels in the tail
