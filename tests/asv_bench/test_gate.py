"""The gate on a toy project, through the real asv and git. The toy's clock is made up."""

import json
import math
import site
import subprocess

import pytest

pytest.importorskip("asv")
pytest.importorskip("virtualenv")

from asv_bench import gate

# asv's own environment would install its runner from the network; this one borrows ours.
PLUGIN = f"""
import pathlib, venv
from asv.plugins.virtualenv import Virtualenv

class Borrowing(Virtualenv):
    tool_name = "borrowing"

    def check_presence(self):
        return pathlib.Path(self._path).exists()

    def _setup(self):
        venv.create(self._path, symlinks=True)
        [packages] = pathlib.Path(self._path).glob("lib/*/site-packages")
        (packages / "ours.pth").write_text("\\n".join([self._path, *{site.getsitepackages()}]))
"""
BENCHMARKS = """
import toy

clock = [0.0]

class Work:
    params, number, repeat, warmup_time = ["old", "new"], 1, 2, 0
    timer = staticmethod(lambda: clock[0])

    def setup(self, name):
        if name not in toy.COSTS:
            raise NotImplementedError

    def time_it(self, name):
        clock[0] += toy.COSTS[name]
"""
CONFIG = {
    "version": 1,
    "repo": ".",
    "plugins": [".plugin"],
    "environment_type": "borrowing",
    "matrix": {"env_nobuild": {"PYTHONDONTWRITEBYTECODE": "1"}},
    "launch_method": "forkserver",
    "build_command": ["python -c \"import shutil; shutil.copy('toy.py', '{env_dir}')\""],
    "install_command": [],
    "uninstall_command": [],
}


class Project:
    def __init__(self, path):
        self.path = path

    def git(self, *arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output([*command, *arguments], cwd=self.path, text=True).strip()

    def commit(self, costs=None):
        """Commit a toy with these costs, or one that cannot be built."""
        (self.path / "toy.py").unlink(missing_ok=True)
        if costs is not None:
            (self.path / "toy.py").write_text(f"COSTS = {costs}")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=change")
        return self.git("rev-parse", "HEAD")

    def gate(self, *arguments):
        return gate.main([f"--config={self.path / 'asv.conf.json'}", "--rounds=1", *arguments])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def project(tmp_path, home, monkeypatch):
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("SPEED_GATE_UPSTREAM", raising=False)
    project = Project(tmp_path / "project")
    (project.path / "benchmarks").mkdir(parents=True)
    for name, text in {
        "benchmarks/__init__.py": "",
        "benchmarks/work.py": BENCHMARKS,
        "plugin.py": PLUGIN,
        "asv.conf.json": json.dumps(CONFIG),
    }.items():
        (project.path / name).write_text(text)
    project.git("init", "--quiet", "--initial-branch=main")
    return project


@pytest.mark.parametrize(
    ("base", "head", "status", "said"),
    [
        ({"old": 2, "new": 2}, {"old": 3, "new": 1}, 1, "('old') took 1.50x, then 1.50x"),
        ({"old": 4}, {"old": 5, "new": 9}, 0, "lacks or fails 1 of them"),
        (None, {"old": 1}, 0, "nothing compared: the base"),
        ({"old": 1}, None, 2, "cannot be built"),
        ({"old": 1}, {"old": "broken"}, 2, "time_it('old') fails"),
    ],
    ids=["regression", "new benchmark", "broken base", "broken head", "failing benchmark"],
)  # fmt: skip
def test_outcomes_are_told_apart(project, capfd, base, head, status, said):
    project.commit(base)
    project.commit(head)
    assert project.gate() == status
    assert said in capfd.readouterr().out
    assert not [*project.path.glob("results"), *project.path.glob(".gate-*")]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--bench=time_it", "--bench=typo"], "no benchmark matches typo"),
        (["nowhere"], "'nowhere' is not a commit"),
        (["HEAD"], "both commits are"),
        (["--config=missing.json"], "missing.json"),
    ],
)
def test_a_wrong_argument_is_no_verdict(project, capfd, arguments, said):
    project.commit({"old": 1})
    assert project.gate(*arguments) == 2
    assert said in capfd.readouterr().out


class Scripted:
    """A suite whose comparisons give these times for the head, against 1 for the base."""

    def __init__(self, *runs):
        self.runs, self.asked = list(runs), []

    def build(self, commit):
        return ["a", "b"]

    def compare(self, base, head, benchmarks):
        self.asked.append(benchmarks)
        after = {gate.Case(name, ""): time for name, time in self.runs.pop(0).items()}
        return dict.fromkeys(after, 1.0), after


@pytest.mark.parametrize(("again", "status"), [(1.29, 0), (1.31, 1)])
def test_only_slower_cases_are_measured_again_and_must_be_slow_again(again, status):
    suite = Scripted({"a": 1.29, "b": 9.0}, {"b": again})
    assert gate.judge(suite, "base", "head", [""], 1.3) == status
    assert suite.asked == [["a", "b"], ["b"]]


@pytest.mark.parametrize(
    ("times", "said"), [({"a": 1, "b": math.nan}, "skipped"), ({}, "no bench")]
)
def test_a_head_that_measures_less_does_not_pass(times, said):
    with pytest.raises(gate.NoVerdictError, match=said):
        gate.judge(Scripted(times), "base", "head", [""], 1.3)


def test_the_base_is_the_last_commit_on_the_upstream(project, tmp_path, monkeypatch):
    def base_of(project):
        return gate.find_base(project.path, project.git("rev-parse", "HEAD"))

    root = project.commit()
    assert base_of(project) is None
    published = project.commit()
    assert base_of(project) == root

    clone = Project(tmp_path / "clone")
    project.git("clone", "--quiet", ".", str(clone.path))
    assert base_of(clone) == root
    first, _, _ = (clone.commit({"old": cost}) for cost in range(3))
    assert base_of(clone) == published

    project.commit()  # The upstream moves on, and the clone is merged into it.
    clone.git("fetch", "--quiet")
    assert base_of(clone) == published
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert base_of(clone) == published

    for hint, expected in ((first, first), ("0" * 40, published)):
        monkeypatch.setenv("SPEED_GATE_UPSTREAM", hint)
        assert base_of(clone) == expected
