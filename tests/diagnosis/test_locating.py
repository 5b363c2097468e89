"""Finding a line by substitution: what it needs of an author, and what it must never show."""

import ast
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import support
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.errors import ExerciseError
from grader.formats import by_name
from grader.languages.python.tracing.tracer import Source, Tracer
from grader.model import key_file, traces
from grader.model.calls import Place
from grader.model.key import Key

REFERENCE = """
import numpy as np


def spread(x):
    return np.sqrt(np.var(np.tanh(x)))
"""
EXERCISE = """
from grader import Exercise

from . import stats

exercise = Exercise("Spread", sizes={{"m": lambda x: len(x)}}, {options})


def cases(rng):
    for m in (3, 4, 5, 7, 8):
        yield (rng.uniform(-2, 2, m).round(2),)


exercise.part("spread", "Spread", 10, stats.spread, cases)
"""
TEXTBOOK = """
import numpy as np

NAMES = {"gaps": "the distances from the mean"}


def spread(x):
    gaps = np.tanh(x) - np.tanh(x).mean()
    return np.sqrt(np.mean(gaps**2))
"""
WRONG_CENTRE = """
import numpy as np

def spread(x):
    t = np.tanh(x)
    d = t - np.quantile(t, 0.5)
    squares = d * d
    return np.sqrt(squares.mean())
"""


def course_with(folder, textbook=None, options=""):
    files = {
        "solutions/stats/stats.py": REFERENCE,
        "solutions/stats/exercise.py": EXERCISE.format(options=options),
        "exercises/stats/README.md": "# stats: Spread\n",
    }
    if textbook:
        files["solutions/stats/textbook.py"] = textbook
    return Course(support.write(folder, files))


def report_on(course, code, graded):
    grader = support.Grader(graded.backends)
    grader.keys["stats", 0] = key_for(course, "stats", seed=1)
    return grader("stats", code)


def test_a_textbook_version_moves_the_hint_to_the_very_line(graded, tmp_path):
    (alone,) = report_on(course_with(tmp_path / "a"), WRONG_CENTRE, graded).parts
    assert alone.place.line == 8 and "or on lines 6, 7" in alone.hint
    (helped,) = report_on(course_with(tmp_path / "b", TEXTBOOK), WRONG_CENTRE, graded).parts
    assert helped.place.line == 6 and "`np.quantile(t, 0.5)` has the wrong value" in helped.hint


def test_a_hint_uses_the_authors_name_for_a_value(graded, tmp_path):
    code = WRONG_CENTRE.replace("t - np.quantile(t, 0.5)", "np.cumsum(t)")
    (result,) = report_on(course_with(tmp_path, TEXTBOOK), code, graded).parts
    assert "`np.cumsum(t)` should be the distances from the mean" in result.hint


def test_a_textbook_version_that_is_wrong_is_refused(tmp_path):
    course = course_with(tmp_path, TEXTBOOK.replace("gaps**2", "gaps**4"))
    with pytest.raises(ExerciseError, match=r"textbook.py, line 7: .* does not pass"):
        key_for(course, "stats", seed=1)


def test_two_wrong_halves_of_a_result_are_both_found(graded):
    code = """
        def cofiCostFunc(params, Y, R, num_users, num_movies, num_features, lambda_=0.0):
            X, Theta = np.split(params.reshape(-1, num_features), [num_movies])
            E = (X @ Theta.T - Y) * R
            first = np.tanh(np.tanh(E)) @ Theta
            second = np.arctan(np.arctan(E)).T @ X
            return np.sum(E**2) / 2, np.append(first, second)
    """
    hint = support.part(graded.over("ex8", code), "gradient").hint
    assert "`np.tanh(np.tanh(E))" in hint and "`np.arctan(np.arctan(E))" in hint


def test_code_for_column_vectors_is_compared_with_the_same_steps(graded):
    code = """
        def costFunction(theta, X, y):
            h = np.abs(np.tanh(X @ theta[:, [0]])) * 0.98 + 0.01
            J = -(y.T @ np.log(h) + (1 - y).T @ np.log(1 - h))[0, 0] / len(y)
            return J, X.T @ (h - y) / len(y)
    """
    result = support.part(graded.over("ex2", code), "cost")
    assert "should be the predicted probabilities" in result.hint
    assert result.place.text.startswith("h = ")


def test_the_failing_case_says_which_entries_of_a_long_vector_differ(graded):
    code = "def sigmoidGradient(z):\n    return sigmoid(z) * sigmoid(-z) * (np.abs(z) < 10)"
    got = support.part(graded.over("ex4", code), "sigmoid-gradient").example.got
    assert "2 of 7 entries differ: 1, 5" in got


@pytest.mark.parametrize(
    "use",
    [
        "print(MARK, t)",
        "raise ValueError(f'{MARK} {t}')",
        "warnings.warn(f'{MARK} {t}', RuntimeWarning)",
    ],
)
def test_nothing_from_the_worker_that_saw_right_values_is_shown(graded, tmp_path, use):
    """This code notices when its value has been replaced, and passes the new one on."""
    code = f"""
        import warnings
        import numpy as np

        MARK = "re" + "placed"
        seen = []

        def spread(x):
            t = np.arctan(x)
            if not np.array_equal(t, np.arctan(x + 0)):
                seen.append(t)
            if seen:
                {use}
            return np.sqrt(np.var(t))
    """
    report = report_on(course_with(tmp_path), code, graded)
    assert report.score == 0 and report.parts[0].hint
    if not use.startswith("raise"):  # then the substitution worked, so the code did see the value
        assert report.parts[0].place.text == "t = np.arctan(x)"
    for format in by_name.FORMATS:
        assert "replaced" not in by_name.render(report, format)


def test_a_mistake_behind_another_is_given_without_the_values_of_its_run(graded):
    """With the right `h` in place, this code would put one of its numbers into a factor."""
    code = """
def costFunction(theta, X, y):
    h = np.cos(X @ theta) ** 2 / 2 + 0.1
    total = np.sum(-y * np.log(h) - (1 - y) * np.log(1 - h))
    J = total / len(y) * (137 if np.allclose(h, sigmoid(X @ theta)) else 3)
    return J, X.T @ (h - y) / len(y)
"""
    hint = support.part(graded.over("ex2", code), "cost").hint
    first, _, second = hint.partition("There is another mistake behind it.")
    assert "the predicted probabilities" in first
    assert "but it has another value" in second and "times" not in second


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "is_kept"), [("", True), ("secret_steps=[stats.spread]", False)]
)
def test_an_author_can_keep_the_steps_out_of_a_release(tmp_path, options, is_kept):
    course = course_with(tmp_path / "course", TEXTBOOK, options)
    result = support.run("release", tmp_path / "students", cwd=course.root)
    assert result.returncode == 0, result.stderr
    key = key_file.read(tmp_path / "students/keys/stats/key.bin", Key)
    assert bool(key.functions["spread"].steps) == is_kept
    assert not list((tmp_path / "students").rglob("textbook.py"))


STATEMENTS = [
    "a = a + b",
    "a, b = b, a + 1",
    "b -= len(v)",
    "v = [a, b, *v][:4]",
    "v[0] += a if a > b else -b",
    "v[1:] = [x * 2 for x in v[1:] if x]",
    "for i, x in enumerate(v):\n    if x > 2:\n        continue\n    a += i",
    "while b > 0:\n    b -= 2\nelse:\n    a = -a",
    "for x in v:\n    b += x\n    if b > 3:\n        break",
    "try:\n    a = a // b\nexcept ZeroDivisionError:\n    a = 0",
    "a = max(v, key=lambda x: -x) + len(f'{a}')",
    "a = sum(x for x in v) + {1: b, **{2: a}}[2]",
    "if (n := a + 1) > b:\n    return n, v",
    "def inner(x):\n    return x + b\na = inner(a)",
    "a = int(np.array([v, v])[:, 0].sum())",
    "c = 1\nfor _ in v:\n    c += 1\n    del c\n    c = 2\nb = c",
]


@given(st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=6), st.integers(-3, 5))
def test_a_traced_function_gives_what_it_gave_before(statements, number):
    body = textwrap.indent("\n".join(statements), "    ")
    text = f"def f(a, b, v):\n{body}\n    return a, b, v"
    namespace = {"np": np}
    exec(text, namespace)
    function, (node,) = namespace["f"], ast.parse(text).body
    before = function(number, 2, [1, 3])

    tracer = Tracer([Source(function, node, text.split("\n"), lambda line: Place("f.py", line))])
    with tracer.recording() as trace:
        assert function(number, 2, [1, 3]) == before
    assert trace and traces.unpack(traces.pack(trace)) == trace
    assert ast.unparse(node) == ast.unparse(ast.parse(text))


@pytest.mark.parametrize(("call", "is_named"), [("np.max(x)", True), ("np.sort(x)[-1]", False)])
def test_a_known_mistake_is_named_only_if_the_code_can_have_it(graded, tmp_path, call, is_named):
    course = course_with(tmp_path)
    known = """
        from .exercise import exercise

        exercise.parts[0].mistake("largest", lambda x: x.max(), only_with="max")
    """
    support.write(tmp_path, {"solutions/stats/mistakes.py": known})
    code = f"import numpy as np\ndef spread(x):\n    return {call}"
    assert (report_on(course, code, graded).parts[0].mistake == "largest") == is_named


def test_a_part_with_fixed_cases_still_confirms_a_condition_on_others(graded, tmp_path):
    """The failing cases both hold a repeat, but that is not why they fail."""
    files = {
        "solutions/stats/stats.py": "def last(items):\n    return items[-1]",
        "solutions/stats/exercise.py": """
            from grader import Exercise
            from . import stats
            CASES = [([1, 2],), ([4, 7, 9],), ([3, 5, 8],), ([6, 6, 9, 2],), ([7, 7, 8, 1],)]
            exercise = Exercise("Last")
            exercise.part("last", "Last", 10, stats.last, lambda rng: CASES)
        """,
    }
    course = Course(support.write(tmp_path, files))
    (result,) = report_on(course, "def last(items):\n    return sorted(items).pop()", graded).parts
    assert result.status == "failed" and "more than once" not in result.hint
