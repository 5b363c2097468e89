"""Kills, a busy machine and faults of the grader cost nobody a point."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grader.authoring.key.find import key_for
from grader.instructor.classroom import batch, roster
from grader.instructor.classroom.outputs import Outputs
from grader.instructor.classroom.run import Run
from grader.instructor.classroom.store import Store
from support import COURSE, GRADE, ROOT, solution, write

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

    def pages():
        return sorted(out.glob("feedback/*.html"))

    for moment in ((out / "results.sqlite").exists, lambda: len(pages()) >= 6):
        with psutil.Popen(command, cwd=ROOT, env=os.environ | {"TMPDIR": str(scratch)}) as grade:
            until(moment)
            family = grade.children(recursive=True)
            grade.kill()
        until(lambda family=family: all(map(is_gone, family)))
    assert not (out / "grades.csv").exists()
    assert not list(scratch.iterdir())
    early = pages()[0].read_text("utf-8")

    screen, terminal = os.openpty()
    result = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=terminal, text=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"24/24" in shown.read(4096)
    assert result.returncode == 0
    seed, kept = re.search(r"24 of 24 on seed (\d+) \((\d+) unchanged", result.stdout).groups()
    assert int(kept) >= 4  # the last batch may have had its pages written and no more
    assert seed in early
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
        until((out / "feedback").exists)
        grade.suspend()
        for process in grade.children(recursive=True):
            process.cpu_affinity(core)
        for _ in range(5):  # in sessions of their own, as Linux may share a core out by session
            spin = [sys.executable, "-S", "-c", "while True: pass"]
            rival = stack.enter_context(psutil.Popen(spin, start_new_session=True))
            stack.callback(rival.kill)
            rival.cpu_affinity(core)
        grade.resume()
        until((out / "feedback/right.html").exists)
    assert [row["score"] for row in grades(out).values()] == ["100", "100", "95"]


def test_a_fault_of_the_grader_is_no_zero_and_is_tried_again(tmp_path, monkeypatch):
    entries = roster.read(write(tmp_path / "class", {"ann.py": RIGHT}))
    site, key = batch.Site((), (), must_confine=False), key_for(COURSE, "ex2")

    def grade():
        with Store(tmp_path / "out") as store:
            attempt = Run(key, store, lambda _: None)
            attempt.grade(entries, site, pool, 1)
            return attempt.faults, Outputs(attempt, entries, None).rows[0]

    with ThreadPoolExecutor(1) as pool:
        with monkeypatch.context() as patch:
            patch.setattr(batch, "grade_files", lambda *_: 1 / 0)
            faults, row = grade()
        assert (faults, row.score) == (1, None)
        assert "fault of the grader" in row.note
        faults, row = grade()
        assert (faults, row.score) == (0, 100)
        pool.submit(lambda: batch._local.backends.close()).result()
