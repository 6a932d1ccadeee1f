"""What only maintainers run: the generators of committed files. None of it is in the wheel."""
