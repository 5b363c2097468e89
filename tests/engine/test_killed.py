"""A worker that the system kills, as for lack of memory, is never the student's low score."""

import sys
import threading

import psutil
import pytest

from grader.errors import GradeError
from grader.languages.backends import Backends
from support import COURSE, Grader, solution

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not show a kill")

PAUSE = "import os, time; open(f'pid {os.getpid()}', 'w').close(); time.sleep(0.3)"
IN_A_CALL = f"def warmUpExercise():\n    {PAUSE}\n    return np.eye(5)"
WHILE_LOADING = f"def one():\n    {PAUSE}\n    return np.eye(5)\nEYE = one()\n"
WHILE_LOADING += "def warmUpExercise():\n    return EYE.copy()"


@pytest.fixture
def grade_while_killing(tmp_path, monkeypatch):
    """Grades right code, and kills up to `times` workers (or their parents) when they pause."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def grade(code, times, parent=False):
        killed, finished = set(), threading.Event()

        def kill():
            while len(killed) < times and not finished.wait(0.01):
                for marker in set(tmp_path.rglob("pid *")) - killed:
                    worker = psutil.Process(int(marker.name.split()[1]))
                    (worker.parent() if parent else worker).kill()
                    killed.add(marker)

        killer = threading.Thread(target=kill)
        killer.start()
        try:
            with Backends(COURSE.secrets()) as backends:
                return Grader(backends)("ex1", f"{solution('ex1')}\n{code}"), len(killed)
        finally:
            finished.set()
            killer.join()

    return grade


@pytest.mark.parametrize("code", [IN_A_CALL, WHILE_LOADING], ids=["call", "loading"])
def test_it_is_tried_again(grade_while_killing, code):
    report, kills = grade_while_killing(code, times=2)
    assert (report.score, report.attention, kills) == (100, [], 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a warm process")
def test_a_killed_warm_process_is_replaced(grade_while_killing):
    report, kills = grade_while_killing(IN_A_CALL, times=1, parent=True)
    assert (report.score, kills) == (100, 1)


def test_if_it_is_always_killed_there_is_no_score(grade_while_killing):
    with pytest.raises(GradeError, match="lack of memory") as error:
        grade_while_killing(IN_A_CALL, times=99)
    assert error.value.exit_code == 3
