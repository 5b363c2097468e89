"""Hints for an exercise in plain Python that has few cases, and no hints of its own."""

import pytest

import support
from grader.authoring.key.find import key_for
from grader.course import Course

SOLUTION = """
def is_even(n):
    return n % 2 == 0


def evens(items):
    return [item for item in items if is_even(item)]


def longest(words, notes):
    return max(words, key=len)
"""

EXERCISE = """
from grader import Exercise

from . import tiny

exercise = Exercise("Tiny")
numbers = [(0,), (1,), (2,), (5,), (7,), (9,), (12,)]
lists = [([0, 1, 2],), ([3, 0],), ([4, 0, 5, 6],)]
words = [
    (["a", "bbb"], ["x"]),
    (["zz", "aaa", "b"], []),
    (["m", "nn"], ["y"]),
    (["yy", "b", "ccc"], []),
]
exercise.part("even", "Even", 1, tiny.is_even, lambda rng: numbers)
exercise.part("evens", "Evens", 1, tiny.evens, lambda rng: lists)
exercise.part("longest", "Longest", 1, tiny.longest, lambda rng: words)
"""


@pytest.fixture(scope="module")
def result_of(graded, tmp_path_factory):
    files = {"solutions/tiny/tiny.py": SOLUTION, "solutions/tiny/exercise.py": EXERCISE}
    course = Course(support.write(tmp_path_factory.mktemp("course"), files))
    grader = support.Grader(graded.backends)
    grader.keys["tiny", 0] = key_for(course, "tiny", seed=1)
    return lambda part, code: support.part(grader("tiny", code), part)


def test_no_condition_blames_an_argument_that_the_code_never_reads(result_of):
    """It fails on exactly the cases in which `notes` is empty."""
    result = result_of("longest", "def longest(words, notes):\n    return sorted(words)[-1]\n")
    assert result.status == "failed"
    assert "notes" not in result.hint


def test_a_helper_that_is_wrong_on_one_of_its_cases_is_the_cause(result_of):
    code = SOLUTION.replace("n % 2 == 0", "n % 2 == 0 and n > 0")
    assert result_of("even", code).mistake == "comparison"
    assert result_of("evens", code).mistake == "root-cause"


def test_a_history_is_recorded_through_every_kind_of_block(result_of):
    code = """
def evens(items):
    def each():
        yield from items

    class Box:
        size = 50

    found = []
    try:
        for item in each():
            match item % 2:
                case 0:
                    found.append(str(item + Box.size))
        else:
            while False:
                pass
    finally:
        del each
    return found
"""
    hint = result_of("evens", code).hint
    assert "on line 14 puts `'50'` into `found`" in hint
