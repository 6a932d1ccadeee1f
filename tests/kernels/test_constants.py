from pathlib import Path

from cauchit_ref._kernels import generate


def test_the_committed_constants_are_the_generators_output():
    for name, text in generate.sources().items():
        committed = Path(__file__).parents[2] / "cauchit_ref/_kernels" / name
        assert committed.read_bytes() == text.encode(), name
