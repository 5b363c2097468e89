"""What the grader reads from .m files and from Octave's replies. None of this needs Octave."""

import base64
import contextlib
import io
import random
import re
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.authoring import load
from grader.formats import catalogue
from grader.languages.octave import (
    choice,
    edits,
    figure,
    handouts,
    program,
    replies,
    spelling,
    tracing,
)
from grader.languages.octave.instrument import Instrumented
from grader.languages.octave.reading.source import MFile
from grader.languages.octave.reading.tokens import tokenize
from grader.languages.octave.reading.untouched import is_untouched
from grader.model.calls import Outcome
from grader.model.definitions import Wanted
from support import ROOT

EXERCISES = [f"ex{n}" for n in range(1, 9)]


def m(text, path="f.m"):
    return MFile(path, text.encode())


@pytest.mark.parametrize(
    ("code", "strings"),
    [
        ("y = X' * w'; % it's", []),
        ("y = [a' b']; z = [a 'b'];", ["'b'"]),
        ("y = f(a ') + c.';", []),
        ("disp 'a % b'", ["'a % b'"]),
        ("s = \"a\\\"%\"; t = 'it''s';", ['"a\\"%"', "'it''s'"]),
        ("%{\nx = 'no'\n%}\ny = 1 + ... 'no'\n 2", []),
    ],
)
def test_a_quote_is_a_transpose_or_a_string(code, strings):
    assert [token.text for token in tokenize(code) if token.kind == "string"] == strings


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"% \xb4\xfa\xbc\xdb\n"])
def test_a_header_is_read_however_the_file_was_saved(start, end):
    text = "function [J grad] = ...\n  cost(theta, X, lambda = 0)\n  J = helper(X);\nend\n"
    file = MFile("cost.m", start + text.replace("\n", end).encode())
    assert file.headers[0][:3] == ("cost", ["theta", "X", "lambda"], ["J", "grad"])
    assert "helper" in file.mentioned


GAP = "% ====== YOUR CODE HERE ======\n{}\n% ======================\n"


@pytest.mark.parametrize(
    ("body", "untouched"),
    [
        ('error("f is not started");', True),
        ("m = length(y); J = 0; g = zeros(size(y));", True),
        ("J = y;\nfor k = 1:3\n" + GAP.format("") + "g(k) = cost(J);\nend", True),
        ("J = 0; g = 0;\n" + GAP.format("total = sum(y);"), False),
        ("J = 0; g = 0;\n" + GAP.format("") + "J = cost(y);", False),
        ("J = 0; g = [];\n" + GAP.format("") + "for k = 1:3, g = [g, k]; end", False),
        ("total = sum(y); J = 0; g = 0;", False),
        ("J = 1; g = 0;\n" + GAP.format("") + "e = sum(y);\nif e < 1\nJ = 3;\nend", False),
        ("J = 32.07; g = 0;", False),
    ],
)
def test_a_starting_file_is_told_from_an_attempt(body, untouched):
    assert is_untouched(m(f"function [J, g] = f(y)\n{body}\nend"), {"cost"}) == untouched


PIECES = ["function", "end", "for", "x", "sum", "length", "1", "=", "%{", "%}", "...", ".*", "\n"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, *"()[]{}'\",;:*/+-<% "]), max_size=30))
def test_any_text_can_be_read_and_edited(pieces):
    file = m("function y = f(x)\n" + " ".join(pieces))
    is_untouched(file, set())
    Instrumented(file)
    for edit in edits.edits_of(file):
        assert edit.kind in edits.KINDS
        assert file.place(edit.line).line == edit.line


def test_only_what_the_graded_functions_lead_to_is_loaded():
    files = program.m_files(
        {
            "ex2/predict.m": b"function p = predict(x)\np = helper(x); submit; ex2;\nend",
            "ex2/sigmoid (1).m": b"function g = sigmoid(z)\nend",
            "ex2/more/helper.m": b"function p = helper(x)\np = feval('inner', x);\nend",
            "ex2/inner.m": b"function p = inner(x)\nend",
            "ex2/unused.m": b"function unused()\nend",
            "ex2/submit.m": b"function submit()\nend",
            "ex2/ex2.m": b"clear",
            "another/predict.m": b"function p = predict(a, b)\nend",
        }
    )
    found = program.candidates(files, [Wanted("predict", 1), Wanted("sigmoid", 1)])
    chosen = {name: fitting[0] for name, fitting in found.items()}
    assert chosen["predict"].path == "ex2/predict.m"
    loaded = program.Program(files, chosen, {}, wins=False).contents()
    assert sorted(loaded) == ["helper.m", "inner.m", "predict.m", "sigmoid.m"]


def test_of_two_languages_the_one_with_the_work_is_graded():
    wanted = [Wanted("f", 1)]
    stub, work = b"function y = f(x)\ny = 0;\nend", b"function y = f(x)\ny = x + 1;\nend"
    python_stub, python_work = b"def f(x):\n raise NotImplementedError", b"def f(x):\n return x"
    assert choice.is_octave({"f.m": work, "a.py": python_stub}, wanted)
    assert not choice.is_octave({"f.m": stub, "a.py": python_stub}, wanted)
    assert not choice.is_octave({"f.m": work, "a.py": python_work}, wanted)


def text(string):
    return [replies.TEXT, 2, 1, len(string), *string.encode()]


def cell(*items):
    return [replies.CELL, 2, 1, len(items), *[number for item in items for number in item]]


def line(numbers):
    return io.BytesIO(base64.b64encode(np.array(numbers, float).tobytes()) + b"\n")


MATRIX = [replies.REAL, 2, 2, 2, 1, 2, 3, np.nan]
STRUCT = [replies.STRUCT, 2, 1, 1, *cell(text("a")), *cell([replies.COMPLEX, 2, 1, 1, 1, 2])]
FAILURE = cell(text("id"), text("message"), cell(text("f.m")), [replies.REAL, 2, 1, 1, 7])
DRAWN = cell(
    cell(text("plot"), MATRIX, MATRIX, text("k+"), text("Color"), [replies.REAL, 2, 1, 3, 0, 0, 1]),
    cell(text("scatter"), MATRIX, MATRIX, MATRIX, MATRIX, text("filled")),
)
NOTED = cell(cell([replies.REAL, 2, 1, 1, 4]), cell(MATRIX))
REPLY = cell(text("out"), text(""), FAILURE, cell(MATRIX, STRUCT), DRAWN, NOTED)


def test_a_reply_is_read_exactly():
    reply = replies.read_reply(line(REPLY))
    assert reply.failure == ("id", "message", [("f.m", 7)])
    np.testing.assert_array_equal(reply.results[0], [[1, 3], [2, np.nan]])
    assert reply.results[1] == {"a": 1 + 2j}


def test_a_forged_reply_is_plain_data_or_is_refused():
    rng = random.Random(0)
    odd = [*range(-1, 9), 0.5, 255, 256, 2**21, 2**40, 1e308, np.nan, np.inf]
    accepted = 0
    for _ in range(3000):
        numbers = list(REPLY)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(numbers))
            numbers[at : at + rng.choice([0, 1, 1, 1, 5])] = rng.choices(
                odd, k=rng.choice([0, 1, 1])
            )
        with contextlib.suppress(ValueError):
            reply = replies.read_reply(line(numbers))
            accepted += 1
        if accepted:
            Outcome(tuple(reply.results), figure=figure.drawing(reply.drawn))
            tracing.packed([reply.noted])
    assert 100 < accepted < 2900


@pytest.mark.parametrize(
    "stream",
    [
        io.BytesIO(b"ans = 1\n"),
        io.BytesIO(b"AAAA\n"),
        line([replies.CELL, 2, 1, 1] * 5000),
        line([replies.CELL, 2, 2**21, 2**21]),
        line([replies.REAL, 4, 0, 2**21, 2**21, 2**21]),
        line([*MATRIX, 1]),
    ],
)
def test_nonsense_is_refused(stream):
    with pytest.raises(ValueError):
        replies.read_value(stream)


def test_a_second_plot_erases_the_first_unless_hold_is_on():
    plots = [["plot", np.ones((2, 1)), np.ones((2, 1)), style] for style in ("k+", "ro")]
    assert len(figure.drawing([["figure"], *plots]).series) == 1
    assert len(figure.drawing([["figure"], ["hold", "on"], *plots]).series) == 2


def test_small_pieces_of_python_are_respelled():
    hint = "Python reads `lambda_ * X.T @ v[1:]` in column 0: `theta[0]` = {{ theta[0] }}."
    assert spelling.respell(hint) == (
        "Octave reads `lambda * X' * v(2:end)` in column 1: `theta(1)` = {{ theta[0] }}."
    )


@pytest.mark.parametrize("name", EXERCISES)
def test_every_octave_version_of_a_text_has_its_python_original(name):
    folder = ROOT / "solutions" / name
    texts = handouts.Texts(name, (folder / "octave" / "texts.toml").read_text("utf-8"))
    handout = texts.handout((ROOT / "exercises" / name / "README.md").read_text("utf-8"))
    texts.prose((folder / f"{name}.py").read_text("utf-8"))
    assert not texts.unused, f"update solutions/{name}/octave/texts.toml"
    assert not re.findall(r"np\.|```python|\.py\b|axis=|SciPy", handout)

    originals = load.hints(folder)
    for table, entry in tomllib.loads((folder / "octave/hints.toml").read_text("utf-8")).items():
        for id in [table] if isinstance(entry, str) else [f"{table}/{id}" for id in entry]:
            assert id in originals or id.rpartition("/")[2] in catalogue.entries("octave")
