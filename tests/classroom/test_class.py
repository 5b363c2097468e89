"""`grade class` on a download with a little of everything in it."""

import shutil
from types import SimpleNamespace

import pytest

from support import ROOT, run, run_json, solution, write

RIGHT = solution("ex2")
PENALIZED = RIGHT.replace("np.sum(theta[1:] ** 2)", "np.sum(theta**2)")
BOOK = 'Student,ID,Section,ex2 (5)\r\n  Points Possible,,,10.00\r\n"Lee, Ann",1,A,{}\r\n'
BOOK += '"Lee, Ann",2,A,{}\r\n"Text, Bo",5,A,\r\n'


def odd(power):
    """A mistake that no hint explains."""
    return RIGHT.replace("np.sum(theta[1:] ** 2)", f"np.sum(np.abs(np.sin(theta)) ** {power})")


@pytest.fixture(scope="module")
def done(tmp_path_factory, zipped, grades):
    files = {
        "leeann_1_10_ex2.py": PENALIZED,
        "leeann_1_11_ex2-1.py": RIGHT,
        "leeann_LATE_2_12_homework.py": PENALIZED,
        "李雷_3_13_work.zip": zipped({"work/ex2.py": odd(3)}),
        "twin_4_14_ex2.py": odd("(1 + 2)"),
        "textbo_5_text.html": "<p>Sorry</p>",
        "loner_6_15_ex2.py": odd(5),
        "idle_7_16_ex2.py": (ROOT / "exercises/ex2/ex2.py").read_text(),
        "broken_8_17_ex2.py": "def sigmoid(z):\n    return (",
        "unsure_9_18_a.py": RIGHT,
        "unsure_9_19_b.py": PENALIZED,
        "escape_10_20_a.zip": zipped({"../../../../escaped.py": RIGHT}),
        "=1+1;@a<img src=x>.py": RIGHT,
    }
    folder = tmp_path_factory.mktemp("class")
    write(folder, {"class.zip": zipped(files)})
    (folder / "book.csv").write_bytes(BOOK.format("", "").encode())
    result = run("class", "ex2", "class.zip", "--out", "out", "--gradebook", "book.csv", cwd=folder)
    out = folder / "out"
    return SimpleNamespace(result=result, out=out, rows=grades(out), folder=folder)


def test_everyone_has_a_score_or_a_reason(done):
    assert {name: (row["score"], row["status"]) for name, row in done.rows.items()} == {
        "leeann (1)": ("100", "graded"),
        "leeann (2)": ("85", "graded"),
        "李雷": ("85", "graded"),
        "twin": ("85", "graded"),
        "loner": ("85", "graded"),
        "idle": ("0", "graded"),
        "broken": ("0", "graded"),
        "'=1+1;'@a<img src=x>": ("100", "graded"),
        "textbo": ("", "attention"),
        "unsure": ("", "attention"),
        "escape": ("", "attention"),
    }
    notes = {name: row["note"] for name, row in done.rows.items() if row["note"]}
    assert set(notes) == {"idle", "broken", "textbo", "unsure", "escape"}
    assert notes["idle"] == "Not started."
    assert "score differently" in notes["unsure"]
    assert "leads outside" in notes["escape"]
    assert not list(done.folder.parent.rglob("escaped.py"))
    assert [name for name, row in done.rows.items() if row["late"]] == ["leeann (2)"]


def test_the_summary(done):
    assert done.result.returncode == 1
    assert done.result.stdout.startswith(f"Graded 8 of 11 on seed {done.rows['twin']['seed']}.")
    assert "Used ex2 of the bundled course." in done.result.stdout
    assert "column 'ex2 (5)': 2." in done.result.stdout
    assert "Needs attention: 3" in done.result.stdout
    assert "textbo: There is no code" in done.result.stdout
    assert "Not entered in the gradebook: 6" in done.result.stdout


@pytest.mark.slow
def test_a_row_can_be_reproduced(done):
    row = done.rows["李雷"]
    report = run_json("ex2", done.out / "submissions" / row["id"], "--seed", row["seed"])
    assert {f"part:{p['id']}": str(p["score"]) for p in report["parts"]}.items() <= row.items()
    assert report["fingerprint"] == row["fingerprint"]
    (wrong,) = (part for part in report["parts"] if part["status"] != "passed")
    assert wrong["example"]["got"] in (done.out / f"feedback/{row['id']}.html").read_text("utf-8")


def test_each_student_has_their_own_feedback(done):
    pages = {page.stem: page.read_text("utf-8") for page in (done.out / "feedback").iterdir()}
    assert set(pages) == {row["id"] for row in done.rows.values()}
    assert "85 / 100" in pages["leeann_2"]
    assert "leeann (2)" in pages["leeann_2"]
    row = done.rows["twin"]
    assert all(row["fingerprint"] in page and row["seed"] not in page for page in pages.values())
    assert not any("<img" in page for page in pages.values())


def test_the_gradebook(done):
    assert (done.out / "gradebook.csv").read_bytes() == BOOK.format(10, 8.5).encode()
    assert (done.folder / "book.csv").read_bytes() == BOOK.format("", "").encode()


@pytest.mark.slow
def test_a_second_run_grades_only_what_changed_and_keeps_edits(tmp_path, grades):
    course = tmp_path / "course"
    for folder in ("solutions/ex2", "data"):
        shutil.copytree(ROOT / folder, course / folder)
    source = write(tmp_path / "class", {"ann.py": RIGHT, "bo/ex2.py": PENALIZED, "cy.py": RIGHT})
    out = source / "results"

    def again():
        result = run("class", "ex2", source, "--out", out, "--jobs", 1, cwd=course)
        assert result.returncode == 0, result.stderr
        return result.stdout, grades(out)

    _, first = again()
    assert first["bo"]["score"] == "85"

    write(source, {"bo/ex2.py": RIGHT, "di.py": PENALIZED})
    (source / "cy.py").unlink()
    (out / "grades.csv").write_text("my own marks")
    (out / "feedback/bo.html").write_text("my own comment")
    untouched = (out / "feedback/ann.html").stat().st_mtime_ns
    said, second = again()
    assert "(1 unchanged)" in said
    assert "are not in SOURCE now: 1" in said
    assert {s: row["score"] for s, row in second.items()} == {"ann": "100", "bo": "100", "di": "85"}
    assert second["ann"] == first["ann"]
    assert (out / "feedback/ann.html").stat().st_mtime_ns == untouched
    assert (out / "grades-edited-1.csv").read_text() == "my own marks"
    assert (out / "feedback/bo-edited-1.html").read_text() == "my own comment"

    exercise = course / "solutions/ex2/exercise.py"
    exercise.write_text(exercise.read_text().replace('the Data", 0,', 'the Data", 10,'))
    said, third = again()
    assert "unchanged" not in said
    assert "edited" not in said
    assert third["ann"]["score"] == "110"
    assert third["ann"]["seed"] == first["ann"]["seed"]
    assert third["ann"]["fingerprint"] != first["ann"]["fingerprint"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("ex22 class --out new", 2, "Did you mean ex2"),
        ("ex2 class --out .", 2, "must not contain"),
        ("ex2 class --out class/ann/new", 2, "must not contain"),
        ("ex2 class --out class/ann", 2, "holds other work"),
        ("ex2 class --out new --column ex2", 2, "needs --gradebook"),
        ("ex2 class --out new --gradebook class/ann/ex2.py", 2, "neither a Canvas"),
        ("ex2 class --out damaged", 3, "is damaged"),
    ],
)
def test_errors(tmp_path, arguments, code, message):
    write(
        tmp_path, {"class/ann/ex2.py": "", "class/bo.py": "", "damaged/results.sqlite": "x" * 200}
    )
    result = run("class", *arguments.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (code, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "new").exists()
