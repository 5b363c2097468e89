"""A cached key is used again, and is never stale."""

import compileall
import json
import shutil

import pytest

from grader.authoring.key.build import source_digest
from support import ROOT, run, write

EXERCISE = """
    import os, pathlib, sys
    from grader import Exercise
    from . import one

    root = pathlib.Path(__file__).parents[2]
    print("building", file=sys.stderr)
    exercise = Exercise("One")
    exercise.part("one", "One", {points}, one.one, lambda rng: [()])
"""
FILES = {
    "course/solutions/one/one.py": "def one():\n    result = 1\n    return result",
    "course/solutions/shared.py": "POINTS = 1",
    "course/data/first.txt": "1",
    "library/helper.py": "POINTS = 1",
    "elsewhere/first.txt": "1",
}
# How an exercise can come by its points, and a change that makes them 2.
CHANGES = {
    "a shared module": (
        "__import__('shared', globals(), level=2).POINTS",
        {"course/solutions/shared.py": "POINTS = 2"},
    ),
    "a module on the path": ("__import__('helper').POINTS", {"library/helper.py": "POINTS = 1+1"}),
    "a file outside": (
        "int((root / '../elsewhere/first.txt').read_text())",
        {"elsewhere/first.txt": "2"},
    ),
    "a listing": ("len(os.listdir(root / '../elsewhere'))", {"elsewhere/second.txt": ""}),
    "data that was missing": (
        "1 + os.path.exists(root / 'data/more/second.txt')",
        {"course/data/more/second.txt": ""},
    ),
    "data that is not opened": (
        "os.path.getsize(root / 'data/first.txt')",
        {"course/data/first.txt": "12"},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
def test_a_key_follows_all_that_went_into_it(tmp_path, change):
    points, changed_files = CHANGES[change]
    write(tmp_path, FILES | {"course/solutions/one/exercise.py": EXERCISE.format(points=points)})
    compileall.compile_dir(tmp_path / "library", quiet=1)  # so that its source is never opened

    def grade():
        environment = {"PYTHONPATH": str(tmp_path / "library")}
        if "elsewhere" in points:  # only a course that is named may read outside its folder
            environment["GRADE_COURSE"] = str(tmp_path / "course")
        arguments = ("one", "solutions/one", "--format=json")
        result = run(*arguments, cwd=tmp_path / "course", env=environment)
        return json.loads(result.stdout)["max_score"], "building" in result.stderr

    assert grade() == (1, True)
    assert grade() == (1, False)
    write(tmp_path, changed_files)
    assert grade() == (2, True)


def test_a_clone_with_windows_line_ends_is_the_same_exercise(tmp_path):
    original = ROOT / "solutions" / "ex1"
    clone = shutil.copytree(original, tmp_path / "ex1")
    for file in [*clone.glob("*.py"), *clone.glob("*.toml")]:
        file.write_text(file.read_text("utf-8"), "utf-8", newline="\r\n")
    assert source_digest(clone) == source_digest(original)
    (clone / "ex1.py").write_text("changed")
    assert source_digest(clone) != source_digest(original)
