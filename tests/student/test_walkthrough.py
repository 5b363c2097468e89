import runpy
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring import table
from grader.errors import UsageError
from grader.student.walkthrough.script import perform
from grader.student.walkthrough.walk import Walk
from support import COURSE, ROOT, run, solution, write

FIGURES = ["admissions.png", "curved-boundaries.png", "straight-boundary.png", "surface.png"]
EX2 = ROOT / "solutions/ex2/ex2.py"


def test_the_solution_reaches_every_published_figure(tmp_path):
    result = run("run", "ex2", EX2, "--out", tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    for figure in ("0.203", "-25.161, 0.206, 0.201", "0.776", "89.0%", "28", "3.16", "83.1%"):
        assert f"expected {figure} ok" in result.stdout
    assert sorted(file.name for file in tmp_path.iterdir()) == FIGURES
    assert max(len(line) for line in result.stdout.splitlines() if "Saved" not in line) <= 80


@pytest.mark.slow
def test_a_step_that_cannot_run_says_so_and_the_others_go_on(tmp_path):
    code = solution("ex2").replace("def plotData", "def unused") + (
        "\ndef predict(theta, X):\n    while True: pass"
        "\ndef costFunctionReg(theta, X, y, lambda_):\n    return costFunction(theta, X, y)"
    )
    result = run("run", "ex2", write(tmp_path, {"ex2.py": code}), "--out", tmp_path / "out")
    assert (result.returncode, result.stderr) == (1, "")
    for words in ("plotData is missing", "predict does not finish", "expected 3.16 differs"):
        assert words in result.stdout
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == FIGURES[1:]


def test_the_drawn_boundaries_are_where_z_is_zero():
    """A transposed contour would run through points at which z is far from 0."""
    reference, steps = runpy.run_path(str(EX2)), {}
    thetas = []

    def predict(theta, X):
        thetas.append(theta)
        return reference["predict"](theta, X)

    walk = Walk(reference | {"predict": predict}, ROOT / "data", lambda s: steps.update(s.figures))
    perform(COURSE.folder("ex2"), walk)
    panels = [*steps["straight-boundary"].axes, *steps["curved-boundaries"].axes]
    for axes, theta, degree in list(zip(panels, thetas, [1, 6, 6, 6, 6], strict=True))[::2]:
        x1, x2 = axes.collections[0].get_paths()[0].vertices.T
        drawn, transposed = (
            np.abs(reference["mapFeature"](*pair, degree) @ theta).max()
            for pair in ((x1, x2), (x2, x1))
        )
        assert drawn < transposed / 50
        assert axes.get_xlabel() and axes.get_ylabel() and axes.get_legend()


@pytest.mark.slow
def test_other_data_gets_its_own_expected_values(tmp_path):
    shutil.copy(ROOT / "data/ex2data2.txt", tmp_path)
    rows = (ROOT / "data/ex2data1.txt").read_text().splitlines()[::2]
    saved = "\r\n".join(["Admissions", "a;b;in", "", *rows]).replace(",", ";").replace(".", ",")
    (tmp_path / "ex2data1.txt").write_bytes(saved.encode("utf-8-sig"))
    result = run("run", "ex2", EX2, "--data", tmp_path, "--out", tmp_path)
    assert result.returncode == 0 and "-12.0092" not in result.stdout


@pytest.mark.slow
def test_the_original_data_gives_the_published_figures(course_data, tmp_path):
    result = run("run", "ex2", EX2, "--data", course_data, "--out", tmp_path)
    assert result.returncode == 0 and "expected -25.161, 0.206, 0.201 ok" in result.stdout


@given(
    st.lists(st.lists(st.floats(-1e6, 1e6), min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from([",", ", ", ";", "\t", " "]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from([[], ["Exam results 2024"], ["x1,x2,y"]]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_a_table_reads_the_same_however_it_was_saved(
    tmp_path_factory, rows, comma, end, top, codec
):
    file = tmp_path_factory.getbasetemp() / "table.csv"
    file.write_bytes(end.join(top + [comma.join(map(repr, row)) for row in rows]).encode(codec))
    assert table.read(file, 3).tolist() == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1,2,3\n4,five,6", "line 2: 'five' is not a number"),
        (b"1,2,3\n4,,6", "line 2: expected 3 numbers, not 2"),
        ("1,2,3".encode("utf-16"), "not UTF-8"),
        (b"a,b,c", "no rows of numbers"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        table.read(write(tmp_path, {"table": content}) / "table", 3)
