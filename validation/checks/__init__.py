"""The checks. Each takes a target and a `Request`, and returns what it found as plain data."""
