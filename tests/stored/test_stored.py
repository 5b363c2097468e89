"""What users wrote and stored with version 0.1.0 opens whole, with the same scores.

Never write the files in `version-0.1.0/` again with newer code. They are:

course/       An author's sources: the `quad` example of that version's guide, and `stats`.
release/      `grade release` of that course, without its wheel and its git files.
workspace/    `grade init`, cut down in the same way, and to ex2.
results/      `grade class quad submissions/quad`.
submissions/  Students' files, by exercise.
reports/      `grade --format json` for each of those files.
"""

import csv
import json
import shutil
from pathlib import Path

import msgspec
import pytest

import support
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.instructor.classroom.store import Store
from grader.model.report import Report
from support import run, run_json

STORED = Path(__file__).with_name("version-0.1.0")
SUBMISSIONS = ("quad/ann", "quad/bo", "quad/cy", "quad/di", "stats/right", "stats/wrong")
CLASS_SCORES = {"ann": 100, "bo": 40, "cy": 50, "di": 0}


@pytest.fixture
def stored(tmp_path):
    """A copy, which a command may write to."""
    return shutil.copytree(STORED, tmp_path / "stored")


def stored_report(submission):
    return json.loads((STORED / "reports" / f"{submission}.json").read_text("utf-8"))


def assert_same_grades(report, before):
    """Both are JSON reports. A mistake that had no name may have gained one."""
    assert (report["score"], report["max_score"]) == (before["score"], before["max_score"])
    for part, old in zip(report["parts"], before["parts"], strict=True):
        for field in ("id", "title", "score", "max_score", "status"):
            assert part[field] == old[field], part
        if old["mistake"]:
            assert part["mistake"] == old["mistake"], part
        assert len(part["advice"]) == len(old["advice"]), part
        assert part["checkpoints"] == old["checkpoints"], part


def grade_in(folder, submission, graded):
    """Grade a stored submission with the keys or the sources in a stored folder."""
    exercise = submission.split("/")[0]
    grader = support.Grader(graded.backends)
    grader.keys[exercise, 0] = key_for(Course(STORED / folder), exercise)
    code = (STORED / "submissions" / f"{submission}.py").read_text("utf-8")
    return json.loads(msgspec.json.encode(grader(exercise, code)))


def sheet(results):
    """The rows of grades.csv, without the cells that may change with the version."""
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        del row["fingerprint"], row["note"]
    return rows


@pytest.mark.parametrize("submission", SUBMISSIONS)
@pytest.mark.parametrize("folder", ["release", "course"])
def test_a_release_and_its_sources_give_the_same_grades(graded, folder, submission):
    assert_same_grades(grade_in(folder, submission, graded), stored_report(submission))


@pytest.mark.parametrize("folder", ["release", "course"])
def test_the_authors_own_hints_are_kept(graded, folder):
    assert "All 3 points" in grade_in(folder, "quad/bo", graded)["parts"][0]["hint"]
    hint = grade_in(folder, "stats/wrong", graded)["parts"][0]["hint"]
    assert "The error is right" in hint and "entries without squaring them" in hint


def test_a_workspace_gives_the_same_grades(stored):
    workspace = stored / "workspace"
    shutil.copy(stored / "submissions/ex2/partly.py", workspace / "exercises/ex2/ex2.py")
    assert_same_grades(run_json("ex2", cwd=workspace), stored_report("ex2/partly"))


def test_a_released_walkthrough_keeps_its_expected_values(stored):
    result = run("run", "quad", "../submissions/quad/cy.py", cwd=stored / "release")
    assert result.returncode == 1, result.stderr
    assert "area: 6.0008" in result.stdout and "expected 2.0003" in result.stdout


@pytest.mark.slow
def test_a_workspaces_walkthrough_runs_with_its_figures(stored):
    solution = support.ROOT / "solutions/ex2/ex2.py"
    result = run("run", "ex2", solution, cwd=stored / "workspace")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "expected 83.1%" in result.stdout
    assert len(list(stored.glob("workspace/figures/ex2/*.png"))) == 4


@pytest.mark.slow
def test_the_stored_course_passes_its_check(stored):
    result = run("check", "--seeds", 3, cwd=stored / "course")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
def test_a_release_can_be_updated(stored):
    result = run("release", "../release", cwd=stored / "course")
    assert result.returncode == 0, result.stderr
    report = run_json("stats", "../submissions/stats/wrong.py", cwd=stored / "release")
    assert_same_grades(report, stored_report("stats/wrong"))


@pytest.mark.parametrize("submission", [*SUBMISSIONS, "ex2/partly"])
def test_a_json_report_opens(submission):
    before = stored_report(submission)
    report = msgspec.convert(before, Report)
    assert_same_grades(json.loads(msgspec.json.encode(report)), before)
    assert [part.hint for part in report.parts] == [part["hint"] for part in before["parts"]]


def test_the_reports_of_a_class_open(stored):
    with Store(stored / "results") as store:
        reports = {student: store.report(student) for student in store.digests()}
    assert {student: report.score for student, report in reports.items()} == CLASS_SCORES
    assert reports["bo"].parts[0].mistake == "full-ends" and reports["di"].attention


def test_a_class_resumes_on_its_seed_with_the_same_scores(stored):
    arguments = ("quad", "../submissions/quad", "--out", "../results", "--jobs", 1)
    result = run("class", *arguments, cwd=stored / "course")
    assert result.returncode == 1, result.stderr  # di handed in none of the functions
    for row, old in zip(sheet(stored / "results"), sheet(STORED / "results"), strict=True):
        assert old.items() <= row.items()
    assert not list(stored.glob("results/**/*-edited-*"))
