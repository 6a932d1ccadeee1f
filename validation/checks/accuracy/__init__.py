"""How wrong a target's values are, and where.

points -> answers -> errors -> cells -> verdict, findings, trusted ranges, plot, baseline
"""
