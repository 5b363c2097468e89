"""Written answers are found where students put them, and a total waits for their marks."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import Exercise
from grader.course import Course
from grader.instructor.classroom import answers
from grader.model.key import WrittenPart
from grader.submission.files import Member
from support import ROOT, solution, write

PARTS = [WrittenPart("why-scale", "Why do we scale?", 6), WrittenPart("q2", "Overfitting", 4)]


def members(files):
    for name, content in files.items():
        data = content if isinstance(content, bytes) else content.encode()
        yield Member(name, len(data), lambda data=data: data)


def texts(files, handout=None):
    found = answers.find(members(files), PARTS, handout and answers.find(members(handout), PARTS))
    return [[passage.text for passage in found.passages[part.id]] for part in PARTS]


def notebook(*cells):
    """Each cell is its kind, its text and any tags."""
    listed = [{"cell_type": k, "source": [s], "metadata": {"tags": tags}} for k, s, *tags in cells]
    return json.dumps({"cells": listed})


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "# A\n## Why do we scale?\nFor speed.\n## Q2\nIt bends.\n## Notes\nBye"},
        {"a.md": "\ufeff# 1. why do we scale (6 pts)\r\nFor speed.\r\n**Q2**\r\nIt bends.\r\n"},
        {"a.txt": "Question 1: Why do we scale?\nFor speed.\n\n2) Overfitting\nIt bends."},
        {"why-scale.md": "For speed.", "work/Q2.txt": "It bends.", "data.txt": "1,2"},
        {"a.ipynb": notebook(("markdown", "For speed.", "why-scale"), ("raw", "It bends.", "q2"))},
        {
            "a.ipynb": notebook(
                ("markdown", "## Why do we scale?"),
                ("code", "# Overfitting"),
                ("markdown", "For speed."),
                ("markdown", "## Overfitting\nIt bends."),
            )
        },
        {
            "onlinetext.html": "<style>p {}</style><h3>Why do we scale?</h3><p>For <b>speed</b>."
            "</p><p><strong>Overfitting</strong><br>It&#32;bends.<script>x</script></p>"
        },
    ],
)
def test_answers_are_found(files):
    assert texts(files) == [["For speed."], ["It bends."]]


def test_an_answer_keeps_its_own_headings_and_code():
    answer = "One.\n### Details\n```\n# Overfitting\n```\nTwo."
    assert texts({"a.md": f"## Why do we scale?\n{answer}"}) == [[answer], []]


def test_text_that_names_no_question_is_shown_for_each():
    assert texts({"onlinetext.html": "<p>1) speed</p>", "data.txt": "1,2"}) == [["1) speed"]] * 2


def test_the_handout_is_not_an_answer():
    handout = {"README.md": "## Why do we scale?\nExplain.", "notes.md": "Read the slides."}
    assert texts(handout | {"mine.md": "## Overfitting\nIt bends."}, handout) == [[], ["It bends."]]


def test_files_that_cannot_be_shown_are_named():
    files = {"a.pdf": "%PDF", "b.md": "é".encode("cp1252"), "c.ipynb": "[]", "ex2.py": ""}
    assert [name for name, _ in answers.find(members(files), PARTS).unread] == list(files)[:3]


@settings(max_examples=50)
@given(st.sampled_from(["a.md", "a.ipynb", "text.html"]), st.text('<>![-{}]":#`q2 \ncells&'))
def test_no_text_crashes_the_search(name, text):
    assert len(texts({name: text})) == len(PARTS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("q1", "Again", 1), "already a part"),
        (("Q 2", "", 1), "lower-case"),
        (("q", "", -1), "neg"),
    ],
)
def test_an_authors_slip_is_refused(arguments, message):
    exercise = Exercise("Title")
    exercise.written("q1", "Why?", 5)
    with pytest.raises(ValueError, match=message):
        exercise.written(*arguments)


def test_a_total_waits_for_its_written_parts(classroom, tmp_path):
    for folder in ("solutions/ex2", "data"):
        shutil.copytree(ROOT / folder, tmp_path / "course" / folder)
    with (tmp_path / "course/solutions/ex2/exercise.py").open("a") as file:
        file.write('exercise.written("why", "Why not the intercept?", 10)\n')
    book = "Student,ID,Section,ex2 (5)\nPoints Possible,,,11\nann,1,A,{}\nbo,2,A,\n"
    path = write(tmp_path, {"book.csv": book.format("")}) / "book.csv"
    options = {"course": Course(tmp_path / "course"), "gradebook": path}
    classroom.hand_in({"ann/ex2.py": solution("ex2"), "bo.py": solution("ex2")})
    classroom.hand_in({"ann/answers.md": "# Why not the intercept?\nIt is <b>no</b> weight."})

    assert classroom.scores(**options) == {"ann": None, "bo": None}
    assert [row["status"] for row in classroom.sheet("grades.csv")] == ["unmarked"] * 2
    assert [(row["id"], row["part"]) for row in classroom.sheet("adjustments.csv")] == [
        ("ann", "why"),
        ("bo", "why"),
    ]
    page = (classroom.out / "written.html").read_text("utf-8")
    assert "It is &lt;b&gt;no&lt;/b&gt; weight." in page and "No answer was found." in page
    assert "not final" in classroom.page("ann")
    assert "below a heading with its title" in classroom.page("bo")

    classroom.adjust("ann,why,8,Say why", "bo,why,,")
    assert classroom.scores(**options) == {"ann": 108, "bo": None}
    assert (classroom.out / "gradebook.csv").read_text() == book.format(10.8)
    assert "108 / 110" in classroom.page("ann") and "Say why" in classroom.page("ann")

    classroom.hand_in({"ann/answers.md": "# Why not the intercept?\nA better answer."})
    assert classroom.grade(**options)["ann"].status == "attention"
