"""A gradebook gets the right grade in the right cell, and no other change."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.instructor.classroom import lms
from grader.instructor.classroom.cells import Table
from grader.instructor.classroom.gradebook import Gradebook
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.rows import Row

CANVAS = """\
Student,ID,SIS Login ID,Section,ex1 (70),Ex2: logistic (71),ex21 (72),ex2 Current Score
,,,,,Manual Posting,,
    Points Possible,,,,10.00,20.00,5.00,(read only)
"Lee, Ann",11,alee@example.edu,"A",12,{},,9
"Lee, Ann",12,ann2,A,007,{},,9
"Ñu, Zoë",13,znu,A,,{},,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Feedback comments"
"Participant 11","Ann Lee",alee@example.edu,Submitted,{},100.00,"two
lines, ""quoted"" "
"Participant 12","Zoë Ñu",znu@example.edu,Submitted,{},100.00,
"""
EMPTY = CANVAS.format("", "", "")


@pytest.fixture
def fill(tmp_path):
    def filled(text, scores, column=None):
        """`scores` is by the name of a file in a download, or of a student."""
        rows = []
        for name, score in scores.items():
            upload = lms.parse(name)
            entry = Entry(name, upload.student if upload else name, upload, [])
            rows.append(Row(entry, score, "", []))
        path = tmp_path / "book.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        data, left_out, remarks = Gradebook(path, "ex2", column).fill(rows, 100)
        return data.decode(), left_out + remarks

    return filled


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: f"\n{text},,,,,,,\n\n",
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ";").replace(".", ","),
    ],
)
def test_canvas_is_matched_by_id_and_scaled(fill, saved):
    scores = {"leeann_11_1_a.py": 100, "leeann_12_2_a.py": 62.5, "ñuzoë_13_3_a.py": None}
    assert fill(saved(EMPTY), scores) == (saved(CANVAS.format(20, 12.5, "")), [])


def test_canvas_with_first_and_last_names_apart(fill):
    book = "LastName,FirstName,ID,Section,ex2 (1)\nLee,Ann,11,A,{}\nLee,Bo,12,A,{}\n"
    scores = {"leeann_11_1_a.py": 85, "bo_lee": 0}
    unscaled = "The gradebook gives no points possible. Scores are out of 100."
    assert fill(book.format("", ""), scores) == (book.format(85, 0), [unscaled])


def test_moodle(fill):
    scores = {"Ann Lee_11_assignsubmission_file": 85, "Zoë Ñu_12_assignsubmission_file_": 0}
    assert fill(MOODLE.format("", '""'), scores) == (MOODLE.format(85, '"0"'), [])


def test_moodle_in_another_language(fill):
    book = 'ID,Name,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in7,Ann Lee,x,{},"10,00",Ja\n'
    scores = {"Ann Lee_7_assignsubmission_file": 85}
    assert fill(book.format('"3,00"'), scores)[0] == book.format('"8,5"')


def test_a_folder_is_matched_by_login_or_name(fill):
    assert fill(EMPTY, {"alee": 50, "zoë_ñu": 100}) == (CANVAS.format(10, "", 20), [])


@pytest.mark.parametrize(
    ("book", "names", "remark"),
    [
        (EMPTY, ["Ann Lee"], "Ann Lee matches 2 rows"),
        (EMPTY, ["007"], "007 matches no rows"),
        (EMPTY, ["znu", "13"], "same row as another"),
        (EMPTY, ["Ann Lee_11_assignsubmission_file"], "matches no rows"),
        (EMPTY.replace(",13,", ",13.0,"), ["bo_130_1_a.py"], "matches no rows"),
        (EMPTY.replace('"Ñu, Zoë",13,znu', "Ñu,13,z,nu"), ["nu_13_1_a.py"], "more or fewer cells"),
        (CANVAS.format("", "", "EX"), ["znu"], "marked EX"),
        (CANVAS.format("", "", "N/A"), ["znu"], "marked N/A"),
        (MOODLE.format("", ""), ["Team 11_11_assignsubmission_file"], "matches no rows"),
    ],
)
def test_a_doubtful_cell_is_left_alone_and_reported(fill, book, names, remark):
    text, remarks = fill(book, dict.fromkeys(names, 100))
    assert text == book
    assert [remark in said for said in remarks] == [True] * len(names)


def test_replaced_grades_are_counted(fill):
    text, remarks = fill(CANVAS.format("20.00", 3, 4), {"alee": 100, "ann2": 100})
    assert text == CANVAS.format("20.00", 20, 4)
    assert remarks == ["Earlier grades that gradebook.csv replaces: 1."]


@pytest.mark.parametrize("column", ["Homework", "Homework (71)"])
def test_the_column_can_be_named(fill, column):
    book = CANVAS.replace("Ex2: logistic", "Homework")
    assert fill(book.format("", "", ""), {"znu": 50}, column)[0] == book.format("", "", 10)


@pytest.mark.parametrize(
    ("book", "error"),
    [
        ("", "neither a Canvas"),
        ("name,mark\nann,1\n", "neither a Canvas"),
        (EMPTY.encode("utf-16"), "not UTF-8"),
        (EMPTY.encode("cp1252"), "not UTF-8"),
        (EMPTY.replace("Ex2:", "hw"), r"no column for ex2.*--column: .*'hw logistic \(71\)'"),
        (EMPTY.replace("ex21", "ex2 quiz"), "several columns for ex2"),
        (EMPTY.replace("20.00", '"1,000"'), "'1,000', not as one plain number"),
        (MOODLE.format("", "").replace("100.00", "Pass"), "'Pass', not as one plain number"),
    ],
)
def test_a_file_that_cannot_be_filled_in_is_refused(fill, book, error):
    with pytest.raises(UsageError, match=error):
        fill(book, {})


@given(st.text('a1 ,;"\r\n\t\ufeffé'))
def test_any_text_is_written_back_as_it_was(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    assert Table(path).encode() == text.encode()


@given(st.lists(st.lists(st.text('a ,;"\r\n'), min_size=2, max_size=2)))
def test_cells_are_read_as_the_csv_module_writes_them(tmp_path_factory, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["a", "b", "c"], *(["x", *row] for row in rows)])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode())
    read = [line.values()[1:] for line in Table(path).lines]
    assert read == [[cell.strip() for cell in row] for row in rows]
