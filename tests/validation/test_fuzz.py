"""Damaged input gives a verdict or a clear error, and nothing else.

For a longer run, under caps on memory and time:
(ulimit -v 4000000; FUZZ_CASES=20000 timeout 600 pytest tests/validation/test_fuzz.py)
"""

import os
import random
from pathlib import Path

import numpy as np
import pytest

from cauchit_ref.validation import NoVerdictError, certify, to_json
from cauchit_ref.validation.checks.gate import file as baseline
from cauchit_ref.validation.report import lineup, terminal
from cauchit_ref.validation.targets.command import read_answers
from cauchit_ref.validation.targets.protocol import TargetLostError

HERE = Path(__file__).parent
CASES = int(os.environ.get("FUZZ_CASES", 150))
PIECES = [
    *(bytes([byte]) for byte in b'\0\xff\n\r\t",;.-+ e0{}[]:#'),
    *b"NaN Infinity NA null true 1e999999999999 0x1p-99999999 error unsupported float32".split(),
    b"\xff\xfe",
    b"9" * 5000,
    b"[" * 5000,
    "−∞١İ".encode(),
]
RESULTS = b"""function,dtype,x,x1,loc,scale,value
cauchy.ppf,float64,0.25,,-3,2.5,-5.5
cauchy.ppf,float64,1e-300,,0,1,-3.18e+299
halfcauchy.logpdf,float32,0,,,1,-0.45158270001411438
cauchit.change,float64,-1,1,,,0.5
cauchit.inverse,float64,-Infinity,,,,0
cauchy.entropy,float64,,,,1,2.5310242469692907
"""


def damaged(original):
    rng = random.Random(0)
    for _ in range(CASES):
        data = bytearray(original)
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(data) + 1), rng.randrange(len(original))
            insert = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), original[other:][:9]])
            data[at : at + rng.choice([0, 0, 1, 1, 5, 30])] = insert
        yield bytes(data)


def read_results(path):
    report = certify(results=path)
    assert str(report)
    assert to_json(report)


def read_protocol(path):
    asked = [(np.ones(count, np.float32),) for count in (1, 3)]
    read_answers(iter(path.read_text(errors="replace").split()), asked, str)


def read_report(path):
    assert terminal.render(lineup.lineup({"stored": lineup.load(path)}))


@pytest.mark.parametrize(
    ("original", "read"),
    [
        (RESULTS, read_results),
        *(((HERE / f"checks/baseline_v{n}.json").read_bytes(), baseline.load) for n in (1, 2, 3)),
        ((HERE / "report/report_v1.json").read_bytes(), read_report),
        (b"0.5\nerror\n-Infinity\n0x1p-3\n", read_protocol),
    ],
    ids=["results", "baseline 1", "baseline 2", "baseline 3", "report", "protocol"],
)
def test_only_clear_errors_come_out(tmp_path, original, read):
    path, messages = tmp_path / "input", []
    for data in damaged(original):
        path.write_bytes(data)
        try:
            read(path)
        except (NoVerdictError, TargetLostError) as error:
            messages.append(str(error))
    assert 0 < len(messages) < CASES
    assert all(message.isprintable() and len(message) < 500 for message in messages)
