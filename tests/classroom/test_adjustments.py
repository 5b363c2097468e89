"""The instructor's own marks are read as they were typed, last, and never hit the wrong work."""

import csv
import io
import os
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.instructor.classroom import adjustments, lms
from grader.instructor.classroom.adjustments import Adjustment
from grader.instructor.classroom.marking import Marker
from grader.instructor.classroom.roster import Entry
from grader.model.report import PartReport, Report
from support import solution, write

RIGHT = solution("ex2")
PENALIZED = RIGHT.replace("np.sum(theta[1:] ** 2)", "np.sum(theta**2)")
HEADER = "id,part,points,comment\n"
COST = SimpleNamespace(id="cost", title="The Cost", points=30)
WHY = SimpleNamespace(id="why", title="Why?", points=10)
UPLOADS = lms.uploads(["lee_11_901_a.py", "lee_12_902_a.py"])
ENTRIES = [Entry("ann", "ann", []), Entry("007", "007", []), Entry("Zoë_Ñu", "Zoë Ñu", [])]
ENTRIES += [Entry(name[:6], "lee", [], [upload]) for name, upload in UPLOADS.items()]


def read(folder, content):
    (folder / "adjustments.csv").write_bytes(content.encode())
    found = adjustments.read(folder, ENTRIES, [COST], absent=["gone"])
    return {id: [row[1:] for row in rows] for id, rows in found.items()}


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "ann,cost,7.5,fair\nann,,-10,",
        "\ufeffid;part;points;comment\r\nann;cost;7,5;fair\r\n;;;\r\nann;;-10;\r\n",
        "sep=;\nID ;Part;Points;Comment;;\n Ann ;part:cost;7,50;fair;;\nann;;\N{MINUS SIGN}10;;;",
        "Week 2, final\n\nid\tpart\tpoints\tcomment\nann\tThe Cost\t+7.5\tfair\nann\t\t- 10",
        'comment,points,by,part,id\nfair,"7,5",me,cost,ann\n,-10.00,me,,ann\n,,,cost,007',
        "ann,cost,7.5,fair\n" + HEADER + "ann,,-10,",
        HEADER + "ann,cost,7.5,fair\n" + HEADER + "ann,,-10,",
    ],
)
def test_it_is_read_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == {"ann": [("cost", 7.5, "fair"), ("", -10, "")]}


@pytest.mark.parametrize(
    ("typed", "id"), [("7", "007"), ("zoë ñu", "Zoë_Ñu"), ("12", "lee_12"), ("gone", "gone")]
)
def test_other_ways_to_name_a_student(tmp_path, typed, id):
    assert list(read(tmp_path, f"{HEADER}{typed},,1,")) == [id]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bob,,1,", "no submission has the id 'bob'"),
        (",,1,", "no submission has the id ''"),
        ("lee,,1,", "could be lee_11 or lee_12"),
        ("ann,costs,1,", "no part 'costs'.*choose from: cost"),
        ("007,cost,31,", "0 to 30 points"),
        ("007,cost,-5,", "For a bonus or a penalty"),
        ("ann,,-10%,", "not a plain number"),
        ("ann,,nan,", "not a plain number"),
        ('ann,,"1,000",', "not a plain number"),
        ("ann,,7,5", "Write 7.5"),
        ("ann,,7,5,fair", "more cells than the header"),
        ('ann,,7,"fair', "not closed"),
        ("ann,cost,6,", "line 2 also sets"),
        ('ann,cost,5,"a\nb"', "repeats line 2"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(UsageError, match=f"adjustments.csv, line 4: .*{cause}"):
        read(tmp_path, f'{HEADER}ann,cost,5,"a\nb"\n{row}')


def test_a_file_that_would_be_missed_is_refused(tmp_path):
    with pytest.raises(UsageError, match="needs the columns"):
        read(tmp_path, "ann,cost,5,fair")
    write(tmp_path, {"adjustments.xlsx": "PK"})
    os.utime(tmp_path / "adjustments.csv", (1, 1))
    with pytest.raises(UsageError, match=r"adjustments\.xlsx is newer"):
        adjustments.read(tmp_path, ENTRIES, [COST])


@settings(max_examples=40)
@given(st.text('a ,;\t"\né='), st.sampled_from(",;\t"), st.integers(-999, 999))
def test_any_comment_survives_a_spreadsheet(tmp_path_factory, comment, delimiter, tenths):
    text = io.StringIO()
    rows = [adjustments.COLUMNS, ("ann", "", tenths / 10, comment)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    found = read(tmp_path_factory.getbasetemp(), text.getvalue())
    assert found == {"ann": [("", tenths / 10, comment.strip())]}


class Student:
    """One student over several runs, with a part of 30 points and no real grading."""

    def __init__(self, written=()):
        self.marker, self.recorded = Marker("course", "ex2-0a", written), None

    def run(self, *rows, score=0, held=False, work="first", answer="first"):
        report = Report(
            exercise="ex2",
            title="",
            seed=1,
            score=score,
            max_score=30,
            parts=[PartReport("cost", "The Cost", score, 30, "failed")],
            attention=["A package is missing."] if held else [],
        )
        rows = [Adjustment(2, part, points, "") for part, points in rows]
        self.row, self.recorded = self.marker.mark(
            ENTRIES[0], report, work, {"why": answer}, rows, self.recorded
        )
        return self.row.score


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ([], None),
        ([("", None)], None),
        ([("", -10)], None),
        ([("", 0)], 0),
        ([("", 0), ("", -10)], 0),
        ([("", 25), ("", -10)], 15),
        ([("cost", 20), ("", 15)], 35),
    ],
)
def test_what_settles_a_row_that_needs_attention(rows, total):
    assert Student().run(*rows, held=True) == total


@pytest.mark.parametrize(
    ("row", "before", "after"),
    [
        (("cost", 10), {}, {"work": "second"}),
        (("", -10), {}, {"work": "second"}),
        (("cost", 10), {}, {"score": 30}),
        (("", 25), {"held": True}, {"score": 30}),  # or it would be 55 out of 30
        (("", 2), {"score": 30}, {"held": True}),  # or a fault would leave a score of 2
    ],
)
@pytest.mark.parametrize("applied_in_between", [True, False])
def test_an_adjustment_of_other_work_asks_for_a_look(row, before, after, applied_in_between):
    student = Student()
    student.run(**before)
    if applied_in_between:
        assert student.run(row, **before) is not None
    assert student.run(row, **after) is None
    assert student.run(row, **after) is None
    assert "changed after it was adjusted (adjustments.csv, line 2)" in student.row.note
    assert student.run((row[0], 12), **after) is not None


def test_a_late_penalty_lasts_through_a_regrade():
    student = Student()
    assert student.run(("", -10), score=15) == 5
    assert student.run(("", -10), score=30) == 20


def test_a_written_mark_depends_on_the_answer_alone():
    student = Student([WHY])
    assert (student.run(score=30), student.row.status) == (None, "unmarked")
    assert student.run(("why", 8), score=30) == 38
    assert student.run(("why", 8), score=20, work="second") == 28
    assert student.run(("why", 8), held=True) is None
    assert (student.run(("why", 8), answer="second"), student.row.status) == (None, "attention")


def test_decisions_last_from_run_to_run(classroom):
    book = "Student,ID,Section,ex2 (5)\nPoints Possible,,,10\nann,1,A,{}\nbo,2,A,{}\ncy,3,A,{}\n"
    path = write(classroom.folder, {"book.csv": book.format("", "", "")}) / "book.csv"
    classroom.hand_in({"ann.py": RIGHT, "bo.py": PENALIZED, "cy.pdf": "%PDF"})
    assert classroom.scores(gradebook=path) == {"ann": 100, "bo": 85, "cy": None}
    assert not (classroom.out / "changes.csv").exists()

    path.write_text(book.format("10.00", "8.50", ""))
    classroom.adjust("ann,,-10,A day late", "bo,reg-cost,10,<b>Nearly</b>", "cy,,60,On paper")
    typed = (classroom.out / "adjustments.csv").read_bytes()
    assert classroom.scores(gradebook=path) == {"ann": 90, "bo": 95, "cy": 60}
    assert (classroom.out / "gradebook.csv").read_text() == book.format(9, 9.5, 6)
    ann, bo, _ = classroom.sheet("grades.csv")
    assert (ann["adjustment"], ann["comment"]) == ("-10", "Total: -10. A day late")
    assert bo["part:reg-cost"] == "10"
    assert "A day late" in classroom.page("ann") and "90 / 100" in classroom.page("ann")
    assert "&lt;b&gt;Nearly" in classroom.page("bo")
    moved = [list(change.values())[2:] for change in classroom.sheet("changes.csv")]
    assert moved == [
        ["ann", "total", "100", "90", "adjustment"],
        ["bo", "total", "85", "95", "adjustment"],
        ["bo", "reg-cost", "0", "10", "adjustment"],
        ["cy", "total", "", "60", "adjustment"],
    ]

    classroom.hand_in({"bo.py": RIGHT, "cy.pdf": "%PDF, longer"})
    assert classroom.scores() == {"ann": 90, "bo": None, "cy": None}
    assert classroom.scores(confirm=("bo", "cy")) == {"ann": 90, "bo": 95, "cy": 60}
    assert classroom.scores() == {"ann": 90, "bo": 95, "cy": 60}
    assert (classroom.out / "adjustments.csv").read_bytes() == typed

    sheet = (classroom.out / "grades.csv").read_bytes()
    classroom.adjust("ann,,ten,")
    with pytest.raises(UsageError, match="line 2"):
        classroom.grade()
    assert (classroom.out / "grades.csv").read_bytes() == sheet
