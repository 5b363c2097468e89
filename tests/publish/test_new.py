import pytest

from publish.courses import copy, snapshot, succeed
from support import run, run_json, write


def test_a_new_exercise_in_an_empty_folder_is_valid_and_gives_its_hints(tmp_path):
    succeed("new", "first_steps", cwd=tmp_path)
    assert succeed("check", cwd=tmp_path).startswith("first_steps: valid")
    write(tmp_path, {"mine.py": "def variance(x):\n    return sum(x * x) / len(x)\n"})
    report = run_json("first_steps", "mine.py", cwd=tmp_path)
    assert [part["mistake"] for part in report["parts"]] == ["not-centred", None]


@pytest.mark.slow
def test_a_new_exercise_joins_the_course_around_it(course, tmp_path):
    root = copy(course, tmp_path / "course")
    succeed("new", "ex9", cwd=root / "exercises/ex2")
    assert succeed("check", "ex9", "--seeds", 2, cwd=root).startswith("ex9: valid")
    succeed("new", "ex10", cwd=tmp_path, env={"GRADE_COURSE": str(root)})
    assert (root / "solutions/ex10/exercise.py").is_file()


@pytest.mark.slow
def test_a_workspace_can_check_a_new_exercise_but_is_not_released_again(release, tmp_path):
    work = copy(release, tmp_path / "work")
    succeed("new", "ex9", cwd=work)
    assert succeed("check", "--seeds", 2, cwd=work).startswith("ex9: valid")
    for arguments in (("check", "ex2"), ("release", tmp_path / "again"), ("gradescope", "ex2")):
        result = run(*arguments, cwd=work)
        assert (result.returncode, "run this in the course" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ex2", "already exists"),
        ("check", "uses itself"),
        ("mistakes", "uses itself"),
        ("numpy", "Python library"),
        ("random", "Python library"),
        ("../up", "lower-case Python name"),
        ("root-finding", "lower-case Python name"),
        ("lambda", "lower-case Python name"),
    ],
)
def test_a_bad_name_changes_nothing(course, name, words):
    before = snapshot(course)
    result = run("new", name, cwd=course)
    assert (result.returncode, snapshot(course)) == (2, before)
    assert words in result.stderr
