import pickle
import re
import sys
from contextlib import closing

import numpy as np
import pytest
from programs import IS_WINDOWS

from cauchit_ref.validation import NoVerdictError, certify
from cauchit_ref.validation.catalog import CATALOG
from cauchit_ref.validation.targets.opening import open_target
from cauchit_ref.validation.targets.protocol import TargetLostError

pytestmark = pytest.mark.usefixtures("quick_search")

HEAD = "import os, sys, time\nfrom cauchit_ref import cauchit, halfcauchy\n"
FORK = "os.fork()"
if IS_WINDOWS:  # there, `start` leaves a process behind that has inherited whatever it could
    FORK = """not os.system(f'start /b "" "{sys.executable}" -c "import time; time.sleep(300)"')"""


@pytest.fixture
def write(tmp_path):
    def apply(source, name="target.py"):
        (tmp_path / name).write_text(HEAD + source, "utf-8")
        return tmp_path / name

    return apply


def test_each_way_to_fail_is_told_apart_and_spares_the_other_functions(write, capfd, monkeypatch):
    target = write("""
def cauchit_link(p): print("dying", flush=True); return os.abort() if 0.125 in p else p
def cauchit_inverse(eta): time.sleep(1000)
def cauchit_deriv(p): sys.exit(0)
def cauchit_deriv2(p): return {False: cauchit.deriv2(p)}[0.5 in p]
def cauchit_inverse_deriv(eta): return eta
def halfcauchy_cdf(x):
    print("noise π \\udc80" * 20000); os.write(1, b"noise"); sys.stdin.read()
    return halfcauchy.cdf(x)
""")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    report = certify(target, dtype="float32", timeout=4)
    assert {r.function: r.status for r in report.results if r.status != "unsupported"} == {
        "cauchit.link": "crashed",
        "cauchit.inverse": "timed out",
        "cauchit.deriv": "crashed",
        "cauchit.deriv2": "raised",
        "cauchit.inverse_deriv": "inaccurate",
        "halfcauchy.cdf": "passed",
    }
    assert re.search("Abort.* at p=0.125;", report.result("cauchit.link", "float32").detail)
    assert report.result("cauchit.link", "float32").detail.endswith("dying")
    assert not report.passed
    assert capfd.readouterr() == ("", "")


def test_flush_to_zero_is_caught_and_stays_in_the_target(write):
    pytest.importorskip("torch")
    target = write("""
import numpy as np, torch
assert torch.set_flush_denormal(True)
def halfcauchy_cdf(x): return np.arctan(np.maximum(x, 0)) / (np.pi / 2)
""")
    result = certify(target, functions="halfcauchy.cdf", dtype="float64").results[0]
    assert {each.cause for each in result.findings if each.in_range} == {"flush-to-zero"}
    assert sys.float_info.min / 2 > 0


def test_a_module_is_found_in_the_working_directory(write, tmp_path, monkeypatch):
    write("__version__ = '9.9'\nhalfcauchy_entropy = halfcauchy.entropy", "my_library.py")
    monkeypatch.chdir(tmp_path)
    report = certify("my_library", dtype="float32")
    assert report.passed
    assert report.versions["my_library"] == "9.9"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("import not_installed_anywhere", "No module named 'not_installed_anywhere'"),
        ("os._exit(3)", "exit status 3"),
        ("raise ValueError('\\x1b[2J')", r"ValueError: \\x1b\[2J"),
        ("os.write(2, b'\\x1b[2J'); os._exit(3)", r"output was: \\x1b\[2J"),
        (f"if {FORK}: os._exit(3)\ntime.sleep(1000)", "exit status 3"),
        ("def cauchit_link(p): return p.link", "every point.*called as cauchit_link"),
        ("def cauchit_link(p): return 1 if p else 0", "takes no array"),
        ("def cdf(x): return x", r"should define, say, cauchit_link\(p\)"),
    ],
)
def test_a_target_that_cannot_start_gets_no_verdict(write, source, message):
    with pytest.raises(NoVerdictError, match=message):
        certify(write(source), functions="cauchit.link")


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(NoVerdictError, match="stable, textbook, scipy"):
        certify("sicpy")


def opened(path, timeout=60):
    return closing(open_target(path, timeout=timeout))


def ask(target, count):
    (answers,) = target.evaluate(CATALOG["cauchit.link"], [(np.full(count, 0.75),)])
    return answers.values[-1]


def test_a_target_may_use_a_spawn_pool(write):
    path = write("""
import multiprocessing
def link(p): return cauchit.link(p)
def cauchit_link(p):
    with multiprocessing.get_context("spawn").Pool(1) as pool: return pool.apply(link, (p,))
""")
    with opened(path) as target:
        assert ask(target, 3) == 1


def test_a_long_batch_gets_time_in_proportion_but_may_not_hang(write):
    path = write("def cauchit_link(p): time.sleep(len(p) * 2e-6 if len(p) % 2 else 1000); return p")
    with opened(path, timeout=1) as target:
        assert ask(target, 2**15 + 1) == ask(target, 2**20 + 1) == 0.75
        with pytest.raises(TargetLostError, match="timed out"):
            ask(target, 2**17)


def test_copies_that_reach_a_worker_share_one_process(write):
    with opened(write("def cauchit_link(p): return p * 0 + os.getpid()")) as target:
        sent = pickle.dumps(target)
    del target  # as on a worker, which has only copies
    first = ask(pickle.loads(sent), 1)
    with closing(pickle.loads(sent)) as copy:
        assert ask(copy, 1) == first
