"""A folder that a student handed in never acts as the course, wherever the instructor stands."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

from grader import Code
from grader import course as courses
from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.formats.catalogue import entries, fill
from grader.model import key_file
from grader.model.definitions import Support
from support import COURSE, ROOT, WITHOUT_LANDLOCK, run, run_json, solution, write

slow = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Landlock")


@pytest.fixture
def trap(tmp_path):
    """An expression that leaves a mark if it runs unconfined. The test then fails."""
    mark = tmp_path / "it ran"
    yield f"open({str(mark)!r}, 'w').close()"
    assert not mark.exists()


@pytest.fixture
def course(tmp_path):
    for folder in ("solutions/ex1", "exercises/ex1", "data"):
        shutil.copytree(ROOT / folder, tmp_path / "course" / folder)
    return tmp_path / "course"


def release(folder, key=None, **files):
    files["keys/ex1/key.bin"] = key_file.encode(key or key_for(COURSE, "ex1"))
    files.setdefault("exercises/ex1/ex1.py", solution("ex1"))
    return write(folder, files)


def python(*arguments, cwd):
    command = [sys.executable, "-P", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "command",
    [
        "ex1",
        pytest.param("", marks=slow),
        pytest.param("check", marks=slow),
        pytest.param("class ex1 exercises --out ../results", marks=slow),
        pytest.param("ex1 --watch", marks=slow),
        pytest.param("stubs", marks=slow),
        pytest.param("release ../release", marks=slow),
        pytest.param("gradescope ex1", marks=slow),
    ],
)
def test_no_command_runs_a_students_solutions_unconfined(course, trap, command):
    """The student's folder is inside the instructor's own course, as a class's copies are."""
    files = {"solutions/ex1/exercise.py": trap, "exercises/ex1/ex1.py": solution("ex1")}
    handed_in = write(course / "results/submissions/ann", files)
    result = run(*command.split(), cwd=handed_in)
    assert result.returncode == 3
    assert "PermissionError" in result.stdout + result.stderr


@pytest.mark.parametrize("above", ["results/submissions", "../downloads"])
def test_solutions_in_the_work_do_not_decide_its_score(course, trap, above):
    files = {"solutions/ex1/exercise.py": trap, "ex1.py": "def warmUpExercise(): return 1"}
    report = run_json("ex1", ".", "--no-sandbox", cwd=write(course / above / "ann", files))
    expected = "bundled" if above.startswith("..") else str(course.resolve())
    assert (report["score"], report["course"]) == (0, expected)


@slow
def test_nor_does_python_or_pytest(tmp_path, trap):
    files = {"solutions/ex1/exercise.py": trap, "exercises/ex1/ex1.py": trap}
    handed_in = write(tmp_path / "ann", files)
    called = python("-c", "import grader; grader.grade('ex1')", cwd=handed_in)
    assert called.returncode == 1 and "set GRADE_COURSE" in called.stderr
    tested = python("-m", "pytest", "exercises/ex1/ex1.py", cwd=handed_in)
    assert tested.returncode == 2 and "set GRADE_COURSE" in tested.stdout


@slow
@linux_only
def test_the_guard_stops_it_where_the_kernel_cannot(tmp_path, trap):
    files = {"solutions/ex1/exercise.py": trap, "exercises/ex1/ex1.py": solution("ex1")}
    result = run("ex1", cwd=write(tmp_path / "ann", files), prefix=WITHOUT_LANDLOCK)
    assert result.returncode == 3 and "PermissionError" in result.stderr


def test_from_the_instructors_course_it_is_only_work(course, tmp_path, trap):
    files = {"solutions/ex1/exercise.py": trap, "ex1.py": solution("ex1")}
    handed_in = write(tmp_path / "ann", files)
    environment = {"GRADE_COURSE": str(course)}
    report = run_json("ex1", ".", "--no-sandbox", cwd=handed_in, env=environment)
    assert (report["score"], report["course"]) == (100, str(course.resolve()))


def test_a_students_walkthrough_is_confined(tmp_path, trap):
    handed_in = release(tmp_path / "ann", **{"keys/ex1/walkthrough.py": trap})
    shutil.copytree(ROOT / "data", handed_in / "data")
    result = run("run", "ex1", cwd=handed_in)
    assert result.returncode == 3 and "PermissionError" in result.stderr


@linux_only
def test_a_students_keys_give_a_score_that_says_whose_keys_they_are(tmp_path):
    handed_in = release(tmp_path / "ann")
    result = run("ex1", ".", cwd=handed_in)
    assert result.returncode == 0
    assert "keys in the folder that was graded" in " ".join(result.stdout.split())


@linux_only
def test_the_code_in_a_students_key_is_confined_and_its_hints_write_nothing(tmp_path, trap):
    key = key_for(COURSE, "ex1")
    key.support = Support("utils", trap)
    key.functions["normalEqn"].cases[0].arguments[0] = Code(trap)
    hints = ["{{ X.tofile(MARK) }}", "{{ (X | attr('dump'))(MARK) }}", "{{ X.sum().tofile(MARK) }}"]
    code = solution("ex1") + "\ndef computeCost(X, y, theta):\n    import utils; return X.missing"
    for hint in hints:
        key.hints = dict.fromkeys(entries(), hint.replace("MARK", repr(str(tmp_path / "it ran"))))
        handed_in = release(tmp_path / "ann", key, **{"exercises/ex1/ex1.py": code})
        with ExerciseGrader(courses.at(handed_in), "ex1", None) as grader:
            report = grader.grade(parts=["cost", "normal-eqn"])
        assert [part.status for part in report.parts] == ["error", "error"]


def test_a_hint_can_still_describe_an_array():
    hint = "{{ X.shape[0] }} rows, mean {{ X.mean() }}, {{ name.upper() }}"
    assert fill(hint, "python", {"X": np.ones((2, 3)), "name": "x"}) == "2 rows, mean 1, X"


@slow
def test_a_course_that_reads_elsewhere_works_once_it_is_named(course, tmp_path):
    (tmp_path / "outside.txt").write_text("1")
    with (course / "solutions/ex1/exercise.py").open("a") as file:
        file.write(f"open({str(tmp_path / 'outside.txt')!r}).close()\n")
    refused = run("ex1", "solutions/ex1", cwd=course)
    assert refused.returncode == 3 and "set GRADE_COURSE" in refused.stderr
    named = run("ex1", "solutions/ex1", cwd=course, env={"GRADE_COURSE": str(course)})
    assert named.returncode == 0


@slow
def test_a_course_may_read_its_own_files_by_a_relative_path(course):
    with (course / "solutions/ex1/exercise.py").open("a") as file:
        file.write("open('data/ex1data1.txt').close()\n")
    assert run_json("ex1", "solutions/ex1", cwd=course)["score"] == 100
