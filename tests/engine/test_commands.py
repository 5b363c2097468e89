"""What a student types, on whichever system this is."""

import itertools
import re
import subprocess
import time

import psutil
import pytest

from grader.api import SPARE_WORKERS
from support import GRADE, run, solution, write

pytestmark = pytest.mark.slow

WRONG_COST = "\ndef computeCost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)\n"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """With spaces and accents, as many home folders have."""
    folder = tmp_path_factory.mktemp("student") / "Zoë's course"
    assert run("init", folder).returncode == 0
    return folder


@pytest.fixture
def grade(workspace):
    return lambda *arguments: run(*arguments, cwd=workspace)


def save(workspace, code):
    """As an editor on Windows does."""
    write(workspace, {"exercises/ex1/ex1.py": code.replace("\n", "\r\n").encode()})


def test_a_student_goes_from_a_mistake_to_the_figures(workspace, grade):
    save(workspace, solution("ex1") + WRONG_COST)
    wrong = grade("ex1", "--part", "cost")
    assert wrong.returncode == 1 and "0 / 40" in wrong.stdout

    save(workspace, solution("ex1"))
    assert grade("ex1").returncode == 0
    assert grade("ex1", "--seed", "7").returncode == 0
    overview = grade().stdout
    assert "100 / 100" in overview and overview.count("not started") == 7
    assert grade("run", "ex1").returncode == 0
    assert list(workspace.glob("figures/ex1/*.png"))


def test_a_stub_that_git_gave_windows_line_ends_is_still_not_started(workspace, grade):
    stub = workspace / "exercises/ex2/ex2.py"
    stub.write_text(stub.read_text("utf-8"), "utf-8", newline="\r\n")
    (row,) = [line for line in grade().stdout.splitlines() if line.startswith("  ex2")]
    assert row.endswith("not started")


def test_a_plot_is_graded(workspace, grade):
    write(workspace, {"plot.py": solution("ex2")})
    result = grade("ex2", "plot.py", "--part", "plot")
    assert result.returncode == 0 and "Nice work!" in result.stdout


def test_without_fork_a_save_is_graded_by_a_worker_that_was_started_before(workspace, monkeypatch):
    monkeypatch.setenv("GRADE_START_METHOD", "spawn")
    tell_pid = "\ndef warmUpExercise():\n    import os\n    raise ValueError(f'pid {os.getpid()} ')"
    save(workspace, solution("ex1"))
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([GRADE, "ex1", "--watch"], cwd=workspace, **streams) as watcher:
        try:
            read_report(watcher)
            spares = wait_for_spares(watcher.pid)
            save(workspace, solution("ex1") + tell_pid)
            report = read_report(watcher)
            wait_for_spares(watcher.pid)  # on Windows, one that is half started would stay behind
        finally:
            watcher.terminate()
    assert int(re.search(r"pid\s+(\d+)", report)[1]) in spares


def read_report(watcher):
    return "".join(itertools.takewhile(lambda line: "Watching" not in line, watcher.stdout))


def wait_for_spares(pid):
    """The processes below the watcher, once they are enough and stay the same."""
    before = None
    for _ in range(60):
        family = {process.pid for process in psutil.Process(pid).children(recursive=True)}
        if family == before and len(family) >= SPARE_WORKERS:
            return family
        before = family
        time.sleep(1)
    pytest.fail("too few spare workers were started")
