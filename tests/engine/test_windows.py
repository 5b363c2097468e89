"""Windows Python, under Wine. `.ci/setup-wine FOLDER` sets it up; GRADE_TEST_WINE names FOLDER."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

WINE = os.environ.get("GRADE_TEST_WINE")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not WINE or sys.platform != "linux", reason="GRADE_TEST_WINE is not set"),
]


@pytest.mark.parametrize(
    "tests",
    [
        "test_commands.py",
        "test_runaways.py",
        "test_confinement.py::test_student_code_can_compute_and_do_nothing_else",
    ],
)
def test_these_tests_pass_on_windows_python(tests):
    folder = Path(WINE).resolve()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(Path.home()),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
    }
    python = folder / "venv/Scripts/python.exe"
    options = ["-q", "-m", "slow or not slow", "-p", "no:cacheprovider"]
    result = subprocess.run(
        ["wine", python, "-m", "pytest", *options, f"tests/engine/{tests}"],
        cwd=ROOT,
        env=environment,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=900,
    )
    assert result.returncode == 0 and " passed" in result.stdout, result.stdout + result.stderr
