"""Kills, a busy machine and faults of the grader cost nobody a point."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from grader.formats import pages
from grader.instructor import pool
from grader.instructor.classroom import batch, overview, roster
from support import GRADE, ROOT, run, solution, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")

RIGHT = solution("ex2")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_it_resumes_after_kills_and_shows_progress(tmp_path, grades):
    wrong = RIGHT.replace(">= 0.5", "> 0.5")
    files = {f"s{n:02}.py": f"{wrong if n % 3 else RIGHT}# {n}" for n in range(24)}
    source, out, scratch = write(tmp_path / "class", files), tmp_path / "out", tmp_path / "tmp"
    command = [GRADE, "class", "ex2", source, "--out", out, "--jobs", "2"]
    scratch.mkdir()

    def copies():
        return list(out.glob("submissions/*"))

    for moment in ((out / "results.sqlite").exists, lambda: len(copies()) >= 6):
        with psutil.Popen(command, cwd=ROOT, env=os.environ | {"TMPDIR": str(scratch)}) as grade:
            until(moment)
            family = grade.children(recursive=True)
            grade.kill()
        until(lambda family=family: all(map(is_gone, family)))
    assert not (out / "grades.csv").exists()
    assert not list(scratch.iterdir())

    screen, terminal = os.openpty()
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal, text=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"24/24" in shown.read(4096)
    assert result.returncode == 0
    kept = re.search(r"24 of 24 on seed \d+ \((\d+) unchanged", result.stdout)[1]
    assert int(kept) >= 5  # the last may have had its copy written and no more
    assert [row["score"] for row in grades(out).values()] == ["100", "95", "95"] * 8


SLOW = """
import time
quick, calls = predict, []
def predict(theta, X):
    start = time.monotonic()
    while not calls and time.monotonic() - start < {}:
        pass
    calls.append(1)
    return quick(theta, X)
"""


@pytest.mark.slow
def test_waiting_for_a_core_is_not_a_timeout(tmp_path, grades):
    """The right call lasts for more than twice its limit, with a sixth of a core."""
    for folder in ("solutions/ex2", "data"):
        shutil.copytree(ROOT / folder, tmp_path / "course" / folder)
    with (tmp_path / "course/solutions/ex2/exercise.py").open("a") as exercise:
        exercise.write("exercise.time_limit = 0.4\n")
    files = {
        "a.py": RIGHT,
        "right.py": RIGHT + SLOW.format(0.9),
        "stuck.py": RIGHT + SLOW.format(999),
    }
    out, core = tmp_path / "out", [min(os.sched_getaffinity(0))]
    command = [GRADE, "class", "ex2", write(tmp_path / "class", files), "--out", out, "--jobs", "1"]
    with contextlib.ExitStack() as stack:
        grade = stack.enter_context(psutil.Popen(command, cwd=tmp_path / "course"))
        until((out / "submissions").exists)
        grade.suspend()
        for process in grade.children(recursive=True):
            process.cpu_affinity(core)
        for _ in range(5):  # in sessions of their own, as Linux may share a core out by session
            spin = [sys.executable, "-S", "-c", "while True: pass"]
            rival = stack.enter_context(psutil.Popen(spin, start_new_session=True))
            stack.callback(rival.kill)
            rival.cpu_affinity(core)
        grade.resume()
        until((out / "submissions/right").exists)
    assert [row["score"] for row in grades(out).values()] == ["100", "100", "95"]


def fail_for(name, function, position):
    """The function, except that it fails where `name` is in one of its arguments."""

    def failing(*arguments):
        if name in repr(arguments[position]):
            raise MemoryError("too large")
        return function(*arguments)

    return failing


def test_whatever_fails_for_one_student_the_class_gets_its_sheet(classroom, monkeypatch):
    classroom.hand_in({f"{name}.py": RIGHT for name in ("ann", "files", "grade", "page")})
    grade_files = batch.grade_files

    def grade_or_fail(key, read, backends):
        if "grade.py" in read():
            raise MemoryError("too large")
        return grade_files(key, read, backends)

    with monkeypatch.context() as patch:
        patch.setattr(roster.Entry, "read", fail_for("'files'", roster.Entry.read, 0))
        patch.setattr(batch, "grade_files", grade_or_fail)
        patch.setattr(pages, "html", fail_for("'page'", pages.html, 1))
        patch.setattr(overview, "render", fail_for("", overview.render, 2))
        rows = classroom.grade()
    assert [row["score"] for row in classroom.sheet("grades.csv")] == ["100", "", "", "100"]
    assert "fault of the grader" in rows["grade"].note
    assert "100 / 100" in classroom.page("page")
    assert classroom.summary.fault
    assert "page has a page without hints: MemoryError" in classroom.summary.remarks[0]
    assert "overview.html could not be made" in classroom.summary.remarks[1]

    assert set(classroom.scores().values()) == {100}
    assert not classroom.summary.fault and "<table" in classroom.page("page")


def square_or_die(numbers):
    if 7 in numbers:
        os._exit(1)
    return [number**2 for number in numbers]


def test_a_task_that_kills_its_process_costs_only_its_own_result():
    batches = [list(range(start, start + 3)) for start in range(0, 30, 3)]
    with pool.processes(2) as processes:
        results = sorted(processes.run(square_or_die, batches))
    assert results == [(n, None if n == 7 else n**2) for n in range(30)]


@pytest.mark.slow
def test_huge_figures_and_odd_values_do_not_stop_a_class(tmp_path, grades):
    plot = (
        "import matplotlib.pyplot as plt\ndef plotData(X, y):\n    for _ in range(450):\n        "
    )
    files = {
        "huge.py": f"{RIGHT}\n{plot}plt.plot(np.arange(500), 'o', marker=(499, 0, 0))",
        "nan.py": f"{RIGHT}\n{plot}plt.plot([np.nan, np.inf, 1e308], [-1e308, 0, 1], 'o')",
        "root.py": f"{RIGHT}\ndef predict(theta, X):\n    return (-1.0) ** 0.5",
    }
    out = tmp_path / "out"
    result = run("class", "ex2", write(tmp_path / "class", files), "--out", out, "--jobs", 1)
    assert result.returncode == 0, result.stdout + result.stderr
    assert [row["score"] for row in grades(out).values()] == ["100", "100", "95"]
    assert max(page.stat().st_size for page in out.glob("feedback/*")) < 5 * 2**20
