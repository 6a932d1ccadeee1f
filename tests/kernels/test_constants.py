from pathlib import Path

from cauchit_ref._kernels import generate


def test_the_committed_constants_are_the_generators_output():
    committed = Path(__file__).parents[2] / "cauchit_ref/_kernels/constants.pxi"
    assert committed.read_bytes() == generate.source().encode()
