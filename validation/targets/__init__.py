"""The implementations under test, and the ways to call them. `opening.open_target` makes one."""

TIMEOUT = 60.0
"""Seconds that a target may take over one batch, unless the user says otherwise."""
