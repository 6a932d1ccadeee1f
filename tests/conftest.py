import compileall
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """The tests start hundreds of processes, which may not be allowed to keep their bytecode."""
    for folder in ("cauchit_ref", "validation"):
        compileall.compile_dir(session.config.rootpath / folder, quiet=1)


def pytest_addoption(parser):
    parser.addoption("--except-passed", type=Path, help="leave out what passed in a log of -rp")


def pytest_collection_modifyitems(config, items):
    if log := config.getoption("--except-passed"):
        lines = set(log.read_text().splitlines())
        items[:] = [item for item in items if f"PASSED {item.nodeid}" not in lines]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return refuse_skip((yield))


def refuse_skip(report):
    """.ci/run installs every peer, so a skip there means that something went untested."""
    if report.skipped and os.environ.get("CAUCHIT_REF_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"CAUCHIT_REF_NO_SKIPS is set, but: {report.longrepr}"
    return report
