"""The formats that other systems read."""

import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.formats import by_name
from grader.model.calls import Place
from grader.model.report import Example, PartReport, Report
from publish.actions import commands
from publish.courses import WRONG
from support import run, write

FLAWED = f"""{WRONG}
def plotData(X, y):
    plt.plot(y)

def predict(theta, X):
    raise OSError("\\x1b[31m<b>&\\0")
"""


@pytest.fixture(scope="module")
def written(course, tmp_path_factory):
    """Every format, from one run on work that is worth 80 points."""
    root = write(tmp_path_factory.mktemp("formats"), {"work/ex2.py": FLAWED})
    outputs = [f"--output={name}=out/{name}" for name in by_name.FORMATS]
    result = run("ex2", "work", *outputs, cwd=root, env={"GRADE_COURSE": str(course)})
    assert result.returncode == 1, result.stderr
    return {name: (root / "out" / name).read_text("utf-8") for name in by_name.FORMATS}


def test_all_formats_give_one_total(written):
    junit = ElementTree.fromstring(written["junit"])
    gradescope = json.loads(written["gradescope"])
    assert json.loads(written["json"])["score"] == 80
    assert gradescope["score"] == sum(test["score"] for test in gradescope["tests"]) == 80
    assert junit.find(".//property[@name='score']").get("value") == "80"
    assert commands(written["github"])[-1].message.startswith("ex2: 80 / 100")
    assert all("80 / 100" in written[name] for name in ("text", "markdown", "html"))


def test_junit_has_what_gitlab_reads(written):
    (suite,) = ElementTree.fromstring(written["junit"])
    cases = suite.findall("testcase")
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 7
    kinds = [[child.tag for child in case] for case in cases]
    assert kinds == [[], ["skipped"], [], [], ["error"], ["failure"], []]
    counts = [suite.get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["7", "1", "1", "1"]
    assert cases[5].get("file") == "work/ex2.py"
    assert all(words in cases[5][0].text for words in ("0 / 15", "intercept", "expected:"))


def test_gradescope_shows_students_text_as_text(written):
    results = json.loads(written["gradescope"])
    assert {results[f"{field}_format"] for field in ("output", "test_output", "test_name")} == {
        "text"
    }
    plot, predict = results["tests"][1], results["tests"][4]
    assert (plot["name"], plot["max_score"]) == ("Plot the Data (optional)", 0)
    assert (predict["status"], predict["score"], predict["max_score"]) == ("failed", 0, 5)
    assert "<b>&" in predict["output"] and "\x1b" not in predict["output"]


PIECES = st.sampled_from(["::warning::", "##[error]", "\n", "\r", "%0A", ",line=1", "]]>", "\0"])
TEXT = st.lists(PIECES | st.characters(), max_size=8).map("".join)


@given(TEXT)
def test_no_text_breaks_out_of_a_format(text):
    place, example = Place(f"a{text}.py", 3, None, text), Example(text, text, text, text)
    part = PartReport("id", "Title", 0, 5, "failed", None, text, place, example)
    report = Report(
        exercise="ex", title="", seed=0, score=0, max_score=5, parts=[part], notes=[text]
    )
    error, score = commands(by_name.render(report, "github"))
    assert (error.name, error.properties["line"], score.name) == ("error", "3", "notice")
    assert len(ElementTree.fromstring(by_name.render(report, "junit")).findall(".//failure")) == 1
