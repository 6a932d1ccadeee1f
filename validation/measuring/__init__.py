"""From a target's answers to findings: search, screen against the kernels, confirm, diagnose."""
