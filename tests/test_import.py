import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cauchit_ref


def run(code, cwd, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


def test_importing_loads_numpy_only(tmp_path):
    code = "import sys, numpy; old = {*sys.modules}\n"
    code += "import cauchit_ref; print(*sys.modules.keys() - old)"
    loaded = run(code, tmp_path).stdout.split()
    assert "cauchit_ref._kernels" in loaded
    foreign = {name.split(".")[0] for name in loaded} - sys.stdlib_module_names - {"cauchit_ref"}
    assert not {name for name in foreign if "cython" not in name.lower() and name != "_cyutility"}
    assert not {"cauchit_ref.oracle", "cauchit_ref.validation"} & {*loaded}


def test_only_bfloat16_pays_for_importing_its_library(tmp_path):
    code = "import sys; from cauchit_ref.validation import certify, cli\n"
    code += "for dtype in 'float16', 'bfloat16':\n"
    code += "    certify('textbook', functions='cauchit.inverse', dtype=dtype)\n"
    code += "    print('ml_dtypes' in sys.modules)"
    assert run(code, tmp_path).stdout.split() == ["False", "True"]


def test_every_exported_name_exists():
    assert all(getattr(cauchit_ref, name) for name in cauchit_ref.__all__)
    assert {*cauchit_ref.__all__} <= {*dir(cauchit_ref)}
    with pytest.raises(AttributeError, match="no attribute 'logit'"):
        _ = cauchit_ref.logit


def test_a_build_can_be_forced_and_a_wrong_one_is_named(tmp_path):
    code = "from cauchit_ref import _kernels; print(_kernels.ISA)"
    assert run(code, tmp_path, CAUCHIT_REF_ISA="baseline").stdout == "baseline\n"
    assert "is 'neon'; this CPU runs baseline" in run(code, tmp_path, CAUCHIT_REF_ISA="neon").stderr


def test_an_installation_with_only_the_baseline_uses_it(tmp_path):
    """As a universal2 wheel is, whatever the CPU could run."""
    source = Path(cauchit_ref.__file__).parent
    shutil.copytree(source, tmp_path / "cauchit_ref", ignore=shutil.ignore_patterns("avx*"))
    code = "from cauchit_ref import _kernels, cauchy; print(_kernels.ISA, cauchy.cdf(1.0))"
    assert run(code, tmp_path).stdout == "baseline 0.75\n"


def test_an_unbuilt_tree_says_how_to_build(tmp_path):
    source = Path(cauchit_ref.__file__).parent
    shutil.copytree(source, tmp_path / "cauchit_ref", ignore=shutil.ignore_patterns("*.so"))
    assert "run `pip install -e .`" in run("import cauchit_ref", tmp_path).stderr.splitlines()[-1]
