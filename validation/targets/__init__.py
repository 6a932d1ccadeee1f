"""The implementations under test, and the ways to call them."""

TIMEOUT = 60.0
"""Seconds that a target may take over one batch, unless the user says otherwise."""
