"""A score depends on nothing but the function: not on other functions, nor on the diagnosis."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.diagnosis import diagnose
from grader.formats import by_name
from grader.grading import grade_files
from grader.languages.python import backend
from support import ROOT, failures, part, write


@pytest.mark.parametrize(
    "body",
    [
        "np.sum = np.log = None",
        "library = np; library.log = None",
        "vars(np).update(log=None)",
        "np.__dict__.update(log=None)",
        "spoil(np)\ndef spoil(library): library.log = None",
        "global sigmoid; sigmoid = None",
        "sigmoid.__code__ = plotData.__code__",
        "import sys; sys.modules['numpy'].log = None",
    ],
)
def test_one_function_cannot_make_another_fail(graded, body):
    report = graded.over("ex2", f"def plotData(X, y): {body}")
    assert report.score == 100 and list(failures(report)) == ["plot"]


def test_a_rule_that_fails_loses_only_its_hint(graded, monkeypatch):
    def faulty(context):
        raise RuntimeError

    monkeypatch.setattr(diagnose, "RULES", [diagnose.Rule(faulty), *diagnose.RULES])
    monkeypatch.setattr(diagnose.log, "disabled", True)
    report = graded.over("ex2", "def predict(theta, X): return X @ theta > 0")
    assert (report.score, failures(report)) == (95, {"predict": "strict-threshold"})


def grade_tiny(graded, folder, reference, declarations, work, hints=""):
    exercise = "from grader import Exercise\nfrom . import tiny\nexercise = Exercise('Tiny')\n"
    files = {"tiny.py": reference, "exercise.py": exercise + declarations, "hints.toml": hints}
    write(folder / "solutions/tiny", files)
    key = key_for(Course(folder), "tiny", seed=1)
    return grade_files(key, lambda: {"tiny.py": work.encode()}, graded.backends)


def test_an_argument_of_several_kinds_is_graded(graded, tmp_path):
    reference = "import numpy as np\ndef f(x): return np.sum(x) * 2"
    declarations = "exercise.part('f', 'F', 10, tiny.f, lambda rng: [(1,), (2.5,), ([1, 2],)])"
    report = grade_tiny(graded, tmp_path, reference, declarations, "def f(x): return x * 2")
    assert part(report, "f").status == "failed"


def test_an_authors_id_does_not_collide_with_a_general_one(graded, tmp_path):
    reference = "def f(x): return x + 0.5"
    declarations = (
        "part = exercise.part('f', 'F', 10, tiny.f, lambda rng: [(1.0,), (2.0,), (7.0,)])\n"
        "part.mistake('returns-none', lambda x: x * x)"
    )
    hints = 'returns-none = "You square it."'
    for body, words in (("return x * x", "You square it."), ("x + 0.5", "returned None")):
        report = grade_tiny(graded, tmp_path, reference, declarations, f"def f(x): {body}", hints)
        assert words in part(report, "f").hint


def test_grading_leaves_the_callers_generators_alone():
    def draws(between):
        random.seed(5)
        np.random.seed(5)
        between()
        return random.random(), np.random.random()

    grading = draws(lambda: grader.grade("ex7", ROOT / "solutions/ex7/ex7.py", seed=3))
    assert grading == draws(lambda: None)


LEAVES = st.sampled_from(
    [
        *("None", "True", "0", "-1.5", "10**400", "10**5000", "(-1.0) ** 0.5", "np.nan", "-np.inf"),
        *("'text'", "b'bytes'", "range(3)", "{1, 'a'}", "object()", "len", "X", "X.T", "X[:0]"),
        *("np.float32(2)", "np.matrix(X)", "X * 1j", "X > 0", "X.astype(str)", "X.astype(object)"),
        *("np.array(3.0)", "np.zeros((1,) * 20)", "np.datetime64('2020')", "X * 1e308 * 10"),
        *("X[:, 0] * np.nan", "np.ma.masked_all(2)", "np.zeros(2, 'i,f')", "iter([1])"),
    ]
)


def containers(items):
    joined = st.lists(items, max_size=3).map(lambda each: "".join(f"{item}, " for item in each))
    return st.one_of(
        joined.map("[{}]".format), joined.map("({})".format), items.map("{{(1, 2): {}}}".format)
    )


@pytest.mark.slow
@settings(max_examples=80)
@given(st.recursive(LEAVES, containers, max_leaves=4))
def test_any_returned_value_gives_a_report(graded, value):
    check_that_it_gives_a_report(graded, value)


@pytest.mark.parametrize("value", ["(-1.0) ** 0.5", "10**5000, {(1, 2): X[:0]}"])
def test_an_odd_returned_value_gives_a_report(graded, value):
    check_that_it_gives_a_report(graded, value)


def check_that_it_gives_a_report(graded, value):
    """The value is in a string, which leaves the diagnosis few edits to try."""
    signatures = ("costFunction(theta, X, y)", "predict(theta, X)")
    functions = [f"def {signature}: return eval({value!r})" for signature in signatures]
    report = graded("ex2", "\n".join(["import numpy as np", *functions]))
    assert report.score == 0 and not report.attention
    assert all(by_name.render(report, format) for format in by_name.FORMATS)


@pytest.mark.parametrize("top_level", ["", "import os; os.mkdir('out'); scale = len('out') / 3"])
def test_a_function_under_another_name_meets_a_top_level_that_ran_once(graded, top_level):
    code = f"import numpy as np\nscale = 1\n{top_level}\n"
    code += "def sigmoid(z): return scale / (1 + np.exp(-z))\n"
    code += "def classify(theta, X): return sigmoid(X @ theta) >= 0.5"
    report = graded("ex2", code)
    assert part(report, "predict").status == "passed" and not report.notes


@pytest.mark.slow
def test_earlier_calls_do_not_use_up_the_time_for_a_later_load(graded, monkeypatch):
    monkeypatch.setattr(backend, "LOAD_SECONDS", 2)
    code = """
        import numpy as np
        def sigmoid(z):
            sum(range(3 * 10**7))
            return 1 / (1 + np.exp(-z))
        zero = 0 * sum(range(2 * 10**7))
        def classify(theta, X): return X @ theta >= zero
    """
    assert part(graded("ex2", code), "predict").status == "passed"
