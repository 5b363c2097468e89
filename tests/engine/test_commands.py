"""What a student types, on whichever system this is."""

import subprocess
import sys
import time

import psutil
import pytest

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
    command = [GRADE, "ex1", "--watch"]
    with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            next(line for line in watcher.stdout if line.startswith("Watching"))
            spares = wait_for_workers(watcher.pid, at_least=4)
            save(workspace, solution("ex1") + tell_pid)
            line = next(line for line in watcher.stdout if "pid " in line)
        finally:
            watcher.terminate()
    assert int(line.partition("pid ")[2].split()[0].strip("`.")) in spares


def wait_for_workers(pid, at_least):
    for _ in range(300):
        family = psutil.Process(pid).children(recursive=True)
        launchers = 2 if sys.platform == "win32" else 0  # below grade.exe
        if len(family) >= at_least + launchers:
            return [process.pid for process in family]
        time.sleep(0.1)
    pytest.fail("no spare workers were started")
