"""The implementations under test, and the ways to call them."""
