"""The error that means "there is no verdict", for which the command exits with status 2."""


class NoVerdictError(ValueError):
    """The request, a file or the target is unusable. The message says what to do."""
