"""A folder that a student handed in never acts as the course, wherever the instructor stands."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from grader import Code, trust
from grader import course as courses
from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.errors import UsageError
from grader.formats.catalogue import entries, fill
from grader.model import key_file
from grader.model.definitions import Support
from support import COURSE, ROOT, run, run_json, solution, write

slow = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it is refused")


@pytest.fixture(autouse=True)
def nothing_is_trusted(monkeypatch):
    for name in ("GRADE_TRUST", "GITHUB_WORKSPACE", "CI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)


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
        "ex1 .",
        "",
        "run ex1",
        "check",
        pytest.param("class ex1 exercises --out ../results", marks=slow),
        pytest.param("ex1 --watch", marks=slow),
        pytest.param("stubs", marks=slow),
        pytest.param("new ex9", marks=slow),
        pytest.param("release ../release", marks=slow),
        pytest.param("gradescope ex1", marks=slow),
    ],
)
def test_no_command_runs_a_students_solutions(course, trap, command):
    """The student's folder is inside the instructor's own course, as a class's copies are."""
    assert run("trust", cwd=course).returncode == 0
    files = {"solutions/ex1/exercise.py": trap, "exercises/ex1/ex1.py": solution("ex1")}
    handed_in = write(course / "results/submissions/ann", files)
    result = run(*command.split(), cwd=handed_in)
    assert (result.returncode, result.stdout) == (2, "")
    assert "`grade trust`" in result.stderr


@slow
def test_nor_does_python_or_pytest(tmp_path, trap):
    files = {"solutions/ex1/exercise.py": trap, "exercises/ex1/ex1.py": trap}
    handed_in = write(tmp_path / "ann", files)
    called = python("-c", "import grader; grader.grade('ex1')", cwd=handed_in)
    assert called.returncode == 1 and "`grade trust`" in called.stderr
    tested = python("-m", "pytest", "exercises/ex1/ex1.py", cwd=handed_in)
    assert tested.returncode == 2 and "`grade trust`" in tested.stdout


def test_from_the_instructors_course_it_is_only_work(course, tmp_path, trap):
    files = {"solutions/ex1/exercise.py": trap, "ex1.py": solution("ex1")}
    handed_in = write(tmp_path / "ann", files)
    environment = {"GRADE_COURSE": str(course)}
    report = run_json("ex1", ".", "--no-sandbox", cwd=handed_in, env=environment)
    assert (report["score"], report["course"]) == (100, str(course.resolve()))


def test_a_students_walkthrough_is_not_run(tmp_path, trap):
    handed_in = release(tmp_path / "ann", **{"keys/ex1/walkthrough.py": trap})
    result = run("run", "ex1", cwd=handed_in)
    assert result.returncode == 2 and "`grade trust`" in result.stderr


@linux_only
def test_a_students_keys_give_a_score_that_says_whose_keys_they_are(tmp_path):
    handed_in = release(tmp_path / "ann")
    result = run("ex1", cwd=handed_in)
    assert result.returncode == 0
    assert "keys in this folder, which you have not trusted" in " ".join(result.stdout.split())
    assert run("class", "ex1", "exercises", "--out", "../out", cwd=handed_in).returncode == 2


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
        with ExerciseGrader(courses.at(handed_in, keys_are_enough=True), "ex1", None) as grader:
            report = grader.grade(parts=["cost", "normal-eqn"])
        assert [part.status for part in report.parts] == ["error", "error"]


def test_a_hint_can_still_describe_an_array():
    hint = "{{ X.shape[0] }} rows, mean {{ X.mean() }}, {{ name.upper() }}"
    assert fill(hint, "python", {"X": np.ones((2, 3)), "name": "x"}) == "2 rows, mean 1, X"


@slow
def test_one_command_trusts_a_course_and_one_forgets_it(course):
    assert run("ex1", "solutions/ex1", cwd=course).returncode == 2
    assert run("trust", cwd=course / "exercises").returncode == 0
    report = run_json("ex1", "solutions/ex1", cwd=course)
    assert (report["score"], report["notes"]) == (100, [])
    assert run("trust", "--remove", course).returncode == 0
    assert run("ex1", "solutions/ex1", cwd=course).returncode == 2


@slow
def test_a_course_that_the_user_makes_needs_no_question(tmp_path):
    assert run("new", "roots", cwd=tmp_path).returncode == 0
    assert run_json("roots", "solutions/roots", cwd=tmp_path)["score"] == 100
    assert run("trust", "--remove", cwd=tmp_path).returncode == 0


@slow
@pytest.mark.parametrize("variable", ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"])
def test_ci_may_check_its_own_course_but_not_grade_with_a_pull_requests(course, variable):
    environment = {variable: str(course)}
    assert run("stubs", cwd=course, env=environment).returncode == 0
    assert run("ex1", cwd=course, env=environment).returncode == 2


def test_a_release_is_trusted_by_whoever_installed_its_wheel(tmp_path, monkeypatch):
    mine, other = release(tmp_path / "my cöurse #1"), release(tmp_path / "other")
    record = json.dumps({"url": (mine / "vendor/any.whl").as_uri(), "archive_info": {}})
    write(tmp_path, {"packages/any-1.dist-info/direct_url.json": record})
    monkeypatch.setattr(trust, "SITE_PACKAGES", tmp_path / "packages")
    assert courses.at(mine).trusted
    with pytest.raises(UsageError):
        courses.at(other)


def test_the_list_is_read_as_an_editor_may_save_it(tmp_path, monkeypatch):
    file = tmp_path / "list.txt"
    monkeypatch.setattr(trust, "list_file", lambda: file)
    first, second = tmp_path.resolve() / "é 1", tmp_path.resolve() / "2"
    file.write_bytes(f"\ufeff\r\n{first}".encode())
    trust.add(second)
    assert trust.is_trusted(first) and trust.is_trusted(second)
    assert not trust.is_trusted(first / "below") and not trust.is_trusted(tmp_path)
    with pytest.raises(UsageError, match="line break"):
        trust.add(tmp_path / "x\ny")
