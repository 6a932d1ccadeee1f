"""Certify implementations against the reference, and make reference tables."""
