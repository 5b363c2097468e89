"""A folder of results stays with its course, and a broken exercise grades nobody."""

import contextlib
import shutil
import sqlite3

import pytest

from grader.course import Course
from grader.errors import ExerciseError, UsageError
from support import ROOT, solution, write

STORED = ROOT / "tests/stored/version-0.1.0"


def replace(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def course(tmp_path):
    for folder in ("solutions/ex2", "data"):
        shutil.copytree(ROOT / folder, tmp_path / "mine" / folder)
    replace(tmp_path / "mine/solutions/ex2/exercise.py", 'the Data", 0,', 'the Data", 10,')
    return Course(tmp_path / "mine")


@pytest.mark.slow
def test_another_course_is_refused_unless_it_is_the_same_one_moved(classroom, course):
    classroom.hand_in({"ann.py": solution("ex2")})
    assert classroom.scores(course=course) == {"ann": 110}
    assert classroom.sheet("grades.csv")[0]["course"] == "mine"
    with pytest.raises(UsageError, match=r"the course in .*mine, but ex2 .* the bundled course"):
        classroom.grade()
    assert classroom.sheet("grades.csv")[0]["score"] == "110"

    moved = Course(course.root.rename(course.root.with_name("moved")))
    assert classroom.scores(course=moved) == {"ann": 110}
    assert classroom.scores(change_course=True) == {"ann": 100}
    assert classroom.sheet("changes.csv")[0]["cause"] == "new fingerprint"


@pytest.mark.slow
def test_an_exercise_whose_solution_loses_points_grades_nobody(classroom, course):
    """This solution reads a file of the course, which no submission can do."""
    threshold = course.root / "threshold.txt"
    threshold.write_text("0.5")
    read = f"float(np.loadtxt({str(threshold)!r}))"
    replace(course.root / "solutions/ex2/ex2.py", ">= 0.5", f">= {read}")
    classroom.hand_in({"ann.py": solution("ex2")})
    with pytest.raises(ExerciseError, match="right work would lose points"):
        classroom.grade(course=course)
    assert not (classroom.out / "grades.csv").exists()


def test_results_in_format_1_keep_their_marks_and_their_course(classroom, tmp_path):
    shutil.copytree(STORED / "results", classroom.out)
    shutil.copytree(STORED / "submissions/quad", classroom.source)
    with contextlib.closing(sqlite3.connect(classroom.out / "results.sqlite")) as db, db:
        db.execute("INSERT INTO facts VALUES ('gradebook.csv', 'as after --gradebook')")
    course = Course(shutil.copytree(STORED / "course", tmp_path / "course"))
    other = Course(shutil.copytree(STORED / "course", tmp_path / "other"))
    replace(other.root / "solutions/quad/exercise.py", " 40,", " 20,")
    with pytest.raises(UsageError, match="other parts or points"):
        classroom.grade(other, "quad")

    shutil.copy(classroom.source / "ann.py", classroom.source / "cy.py")
    book = "Student,ID,Section,quad\nbo,1,A,{}\ncy,2,A,{}\n"
    write(tmp_path, {"book.csv": book.format(45, 50)})  # only the 50 came from the old run
    scores = classroom.scores(course=course, exercise="quad", gradebook=tmp_path / "book.csv")
    assert (classroom.out / "gradebook.csv").read_text() == book.format(45, 100)
    assert scores == {"ann": 100, "bo": 40, "cy": 100, "di": None}
    totals = [change for change in classroom.sheet("changes.csv") if change["part"] == "total"]
    assert [(c["id"], c["before"], c["after"]) for c in totals] == [("cy", "50", "100")]
