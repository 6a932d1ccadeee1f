"""How wrong a target's values are, where and why: search, confirm by the oracle, diagnose."""
