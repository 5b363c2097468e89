"""A gradebook gets the right grade in the right cell, and no other change."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.instructor.classroom import gradebook, lms
from grader.instructor.classroom.cells import CsvFile
from grader.instructor.classroom.gradebook.fill import fill as fill_in
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.rows import Marking, PartScore, Row

CANVAS = """\
Student,ID,SIS Login ID,Section,ex1 (70),Ex2: logistic (71),ex21 (72),ex2 Current Score
,,,,,Manual Posting,,
    Points Possible,,,,10.00,20.00,5.00,(read only)
"Lee, Ann",11,alee@example.edu,"A",12,{},,9
"Lee, Ann",12,ann2,A,007,{},,9
"Ñu, Zoë",13,znu,A,,{},,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Online text"
"Participant 11","Ann Lee",alee@example.edu,Submitted,{},100.00,"two
lines, ""quoted"" "
"Participant 12","Zoë Ñu",znu@example.edu,Submitted,{},100.00,
"""
EMPTY = CANVAS.format("", "", "")


def entries(names):
    """Each is the name of a file in a download, or of a student."""
    uploads = lms.uploads([n for n in names if lms.readings(n)])
    for name in names:
        if name in uploads:
            yield Entry(name, uploads[name].name.student, [], [uploads[name]])
        else:
            yield Entry(name, name, [])


@pytest.fixture
def opened(tmp_path):
    def book(text, column=None):
        path = tmp_path / "book.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        found = gradebook.read(path)
        found.choose_column("ex2", "Logistic Regression", column)
        return found

    return book


@pytest.fixture
def fill(opened):
    """Like a run of `grade class`, it remembers what earlier calls entered."""
    entered = {}

    def filled(text, scores, column=None, replace=False, comment=""):
        rows = []
        for entry in entries(scores):
            score = scores[entry.id]
            part = PartScore("all", "All", score, 100, comment=comment)
            rows.append(Row(entry, Marking("", "ex2-0a", [part], [], score is None), ""))
        book = opened(text, column)
        result = fill_in(book, rows, entered, replace)
        return book.table.encode().decode(), result.left_out + result.remarks

    return filled


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: text.replace("Points Possible", "Puntos posibles"),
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
    assert fill(book.format('"3,00"'), scores, replace=True)[0] == book.format('"8,5"')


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
        (MOODLE.format("", ""), ["Lee Team_11_assignsubmission_file"], "matches no rows"),
        (MOODLE.format("", ""), ["Team 11_11_assignsubmission_file"], "matches no rows"),
    ],
)
def test_a_doubtful_cell_is_left_alone_and_reported(fill, book, names, remark):
    text, remarks = fill(book, dict.fromkeys(names, 100))
    assert text == book
    assert [remark in said for said in remarks] == [True] * len(names)


def test_a_mark_that_someone_else_entered_is_replaced_only_on_request(fill):
    book, scores = CANVAS.format("20.00", 3, 4), {"alee": 100, "ann2": 100}
    text, (remark,) = fill(book, scores)
    assert text == book
    assert remark.startswith("ann2 keeps 3,")
    text, (remark,) = fill(book, scores, replace=True)
    assert text == CANVAS.format("20.00", 20, 4)
    assert remark == "ann2 had 3 in the gradebook, and now has 20."


def test_our_own_mark_is_replaced_until_someone_types_it_back(fill):
    fill(EMPTY, {"znu": 50})
    assert fill(CANVAS.format("", "", "10.00"), {"znu": 75}) == (CANVAS.format("", "", 15), [])
    assert fill(CANVAS.format("", "", "15.00"), {"znu": 75})[1] == []
    assert "keeps 10.00" in fill(CANVAS.format("", "", "10.00"), {"znu": 75})[1][0]


@pytest.mark.parametrize("others", [[], ["alpha_12_207790_a.py"]])
def test_a_groups_number_is_not_a_user(fill, others):
    scores = {"team_11_13_207801_ex2.py": 100} | dict.fromkeys(others)
    assert fill(EMPTY, scores) == (CANVAS.format("", "", 20), [])


def test_a_number_in_a_files_name_is_not_a_user(fill):
    assert fill(EMPTY, {"leeann_11_13_20240001_ex2.py": 100}) == (CANVAS.format(20, "", ""), [])


WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 11,Ann Lee,Submitted for grading,{},10.00,{},-,{}
"""
GERMAN = """\
ID,Status,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),Geändert (Bewertung),Kommentar
Teilnehmer/in11,Zur Bewertung abgegeben,{},"10,00",{},"Montag, 4. Januar 2027, 10:37",-,{}
"""
ANN = "Ann Lee_11_assignsubmission_file"


@pytest.mark.parametrize(
    ("book", "name", "yes", "no"),
    [
        (WORKSHEET, ANN, "Yes", "No"),
        (GERMAN, "Teilnehmerin_11_assignsubmission_file", "Ja", "Nein"),
    ],
)
def test_moodles_comments_and_locked_rows(fill, book, name, yes, no):
    comment = "Score: 80 / 100. All: 80 / 100. All: a &lt; b. Fingerprint: ex2-0a."
    filled = fill(book.format("", yes, ""), {name: 80}, comment="a < b")
    assert filled == (book.format(8, yes, comment), [])

    text, remarks = fill(book.format(8, yes, f"<p>{comment}</p>"), {name: 100})
    assert (text, remarks) == (book.format(10, yes, "Score: 100 / 100. Fingerprint: ex2-0a."), [])
    text, remarks = fill(book.format("", yes, "See me"), {name: 100})
    assert text == book.format(10, yes, "See me") and "keeps a comment" in remarks[0]
    text, remarks = fill(book.format("", no, ""), {name: 100})
    assert text == book.format("", no, "") and "locked" in remarks[0]


def test_a_bonus_is_cut_to_the_maximum_only_in_moodle(fill):
    assert fill(EMPTY, {"znu": 110})[0] == CANVAS.format("", "", 22)
    text, (remark,) = fill(WORKSHEET.format("", "Yes", ""), {ANN: 110})
    assert ",10,10.00," in text and "no higher grade" in remark


@pytest.mark.parametrize(
    ("title", "submitted", "late", "draft", "extension"),
    [
        ("Status", "Submitted", "1 day 2 hours late", "Draft", "Until: 5 May 2027, 1:00 PM"),
        ("État", "Remis", "En retard de 26 min", "Brouillon", "Jusqu'au 5 mai 2027, 13:00"),
        ("Stav", "Odesláno", "2 dny po termínu", "Návrh", "Do 5. května 2027, 13.00"),
    ],
)
def test_moodles_statuses(opened, title, submitted, late, draft, extension):
    said = [submitted, f"{submitted} - {late} -  - ", draft, f"{submitted} - {extension}"]
    lines = [f'P {n},S{n},"{status}",,10.00' for n, status in enumerate(said)]
    book = opened("\n".join([f"ID,Name,{title},Note,Max", *lines]))
    matched, _ = book.match(list(entries(["S0", "S1", "S2", "S3"])))
    statuses = [(s.late_by, s.not_submitted) for s in book.statuses(matched).values()]
    assert statuses == [("", ""), (late, ""), ("", draft), ("", "")]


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
        (EMPTY.replace("Ex2:", "hw"), r"clearly for ex2.*--column: .*'hw logistic \(71\)'"),
        (EMPTY.replace("ex21", "ex2"), "several columns for ex2"),
        (EMPTY.replace("ex21", "ex2 quiz").replace("Ex2: logistic", "Exercise 2"), "no column"),
        (b"PK\x03\x04\x14\x00\xff", "a workbook.*CSV UTF-8"),
        (EMPTY.replace("20.00", '"1,000"'), "'1,000', not as one plain number"),
        (MOODLE.format("", "").replace("100.00", "Pass"), "'Pass', not as one plain number"),
    ],
)
def test_a_file_that_cannot_be_filled_in_is_refused(opened, book, error):
    with pytest.raises(UsageError, match=error):
        opened(book)


@given(st.text('a1 ,;"\r\n\t\ufeffé'))
def test_any_text_is_written_back_as_it_was(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    assert CsvFile(path).encode() == text.encode()


@given(st.lists(st.lists(st.text('a ,;"\r\n'), min_size=2, max_size=2)))
def test_cells_are_read_as_the_csv_module_writes_them(tmp_path_factory, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["a", "b", "c"], *(["x", *row] for row in rows)])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.getvalue().encode())
    read = [line.values()[1:] for line in CsvFile(path).lines]
    assert read == [[cell.strip() for cell in row] for row in rows]
