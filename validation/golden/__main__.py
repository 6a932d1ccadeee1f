"""Rewrite the golden tables."""

from . import DIRECTORY, DOCUMENTS
from .examples import render

if __name__ == "__main__":
    for document, filename in DOCUMENTS.items():
        (DIRECTORY / filename).write_bytes(render(document))
        print(DIRECTORY / filename)
