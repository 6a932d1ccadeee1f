"""The error that means "there is no verdict", and how messages quote other people's text."""


class NoVerdictError(ValueError):
    """The request, a file or the target is unusable. The message says what to do."""


def excerpt(text: str, length: int = 40) -> str:
    """Quote the start of someone else's text for an error message."""
    return repr(text if len(text) <= length else text[:length] + "...")


def printable(text: str) -> str:
    """Disarm control characters in text that came from a target or a file."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
