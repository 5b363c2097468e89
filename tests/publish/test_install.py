"""Real installs into new environments, used outside the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from publish.courses import UV, WRONG, call, commit, copy, snapshot
from support import ROOT, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="these are a POSIX shell's commands"),
]


def install(source, folder):
    """Returns a shell that has the new `grade` on its PATH."""
    venv = folder / "venv"
    call(UV, "venv", "--python", sys.executable, venv, cwd=folder)
    call(UV, "pip", "install", "--python", venv, source, cwd=folder)
    env = os.environ | {"PATH": f"{venv}/bin:{os.defpath}"}
    return lambda line: subprocess.run(
        line, shell=True, cwd=folder, env=env, capture_output=True, text=True
    )


def start_work(shell, folder):
    result = shell("grade init work && cd work && grade ex2")
    assert result.returncode == 1, result.stderr
    assert "0 / 100" in result.stdout and "not started" in result.stdout
    assert (folder / "work/.github/workflows/grade.yml").is_file()
    (vendored,) = folder.glob("work/vendor/*.whl")
    assert not [name for name in zipfile.ZipFile(vendored).namelist() if "bundled" in name]

    write(folder, {"work/exercises/ex2/ex2.py": WRONG})
    result = shell("cd work/exercises && grade ex2 --seed 7")  # by the bundled solution
    assert "85 / 100" in result.stdout and "(seed 7)" in result.stdout, result.stderr


def test_from_a_built_wheel(tmp_path):
    call(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"grader"}
    shell = install(wheel, tmp_path)
    start_work(shell, tmp_path)

    assert shell("grade --version").stderr == ""
    (site_packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (site_packages / "grade-0.1.0.dist-info").mkdir()
    assert "pip uninstall grade numgrade" in shell("grade --version").stderr


def test_from_a_git_url(project, tmp_path):
    commit(repository := copy(project, tmp_path / "repository"))
    shell = install(f"git+{repository.as_uri()}", tmp_path)
    start_work(shell, tmp_path)

    before = snapshot(tmp_path / "work")
    again = shell("grade init work")
    assert (again.returncode, snapshot(tmp_path / "work")) == (0, before)
    assert "exercises/ex2/ex2.py" in again.stdout
    assert "first: valid" in shell("grade new first && grade check --seeds 1").stdout
