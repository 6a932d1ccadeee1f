"""Construct the arguments at which rounding is hardest."""
