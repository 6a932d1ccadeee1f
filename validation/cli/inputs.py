"""`cauchit-ref inputs`."""

import sys

from . import output
from .options import Functions, OneDtype


def inputs(functions: Functions = None, dtype: OneDtype = None) -> None:
    """Write a CSV file of inputs. Fill in its values elsewhere, then run certify --results."""
    from ..catalog import choose
    from ..tables.inputs import write_csv

    with output.until_closed():
        write_csv(choose(functions, dtype and dtype.value), sys.stdout)
