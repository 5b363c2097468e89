"""An exercise whose functions have defaults, helpers, several returns and a library's name."""

import pytest

from support import run, run_json, write

SOLUTION = """
import numpy as np

def _step(f, df, x):
    return x - f(x) / df(x)

def newton(f, df, x, limit=50, *, size=np.abs):
    for steps in range(1, limit + 1):
        x, old = _step(f, df, x), x
        if size(x - old) < 1e-6:
            return x, steps
    return x, limit

def demo():
    return _step(np.sin, np.cos, 3.0)
"""
EXERCISE = """
from grader import Between
from grader import Code
from grader import Exercise
from . import roots
exercise = Exercise("Roots")

def cases(rng):
    for more in ((), (2,), (30,), ()):
        yield Code(f"lambda x: x * x - {rng.integers(2, 4)}"), Code("lambda x: 2 * x"), 9.0, *more

exercise.part("newton", "Newton", 10, roots.newton, cases)
"""


@pytest.fixture
def course(tmp_path):
    files = {"solutions/roots/roots.py": SOLUTION, "solutions/roots/exercise.py": EXERCISE}
    return write(tmp_path, files | {"exercises/roots/README.md": "# Roots"})


def graded(course, code):
    return run_json("roots", write(course, {"work/mine.py": code}) / "work", cwd=course)


def test_it_is_valid(course):
    assert run("stubs", cwd=course).returncode == 0
    assert run("check", "--seeds", 2, "--no-mutants", cwd=course).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("limit=50", "limit", "default-value"),
        ("limit=50", "limit=3", "default-value"),
        ("return x, steps", "return x, steps - 1", "extra-one"),
        ("return x, steps", "return steps, x", "call-order"),
    ],
)
def test_slips_are_named(course, old, new, mistake):
    (part,) = graded(course, SOLUTION.replace(old, new))["parts"]
    assert part["mistake"] == mistake
    assert "steps = " in part["example"]["expected"]


@pytest.mark.parametrize("names", ["newton", "*"])
def test_an_import_that_replaces_the_students_function_needs_attention(course, names):
    report = graded(course, f"{SOLUTION}\nfrom scipy.optimize import {names}\n")
    (part,) = report["parts"]
    assert (part["mistake"], report["attention"]) == ("replaced-by-import", [part["hint"]])
    assert part["place"]["text"].startswith("from scipy")


def test_a_range_of_right_answers_is_shown(course):
    loose = EXERCISE.replace("cases)", "cases, compare={'x': Between(lambda: (1, 5))})")
    write(course, {"solutions/roots/exercise.py": loose})
    (part,) = graded(course, "def newton(*_):\n    return 7, 1")["parts"]
    assert "anything from 1 to 5" in part["example"]["expected"]


@pytest.mark.slow
def test_a_helper_is_released_only_if_it_is_supplied(course):
    def release(supplied):
        text = EXERCISE.replace('"Roots"', f'"Roots", supplied=[{supplied}]')
        write(course, {"solutions/roots/exercise.py": text})
        return run("release", course / "out", cwd=course)

    refused = release("roots.demo")
    assert refused.returncode == 3 and "the stub needs _step" in refused.stderr
    assert not (course / "out").exists()
    assert release("roots.demo, roots._step").returncode == 0
    assert "f(x) / df(x)" in (course / "out/exercises/roots/roots.py").read_text()
