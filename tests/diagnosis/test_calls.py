"""Slips in the solution's own text, whose symptom shows somewhere else."""

import pytest

from support import part, solution

TRAIN = "trainLinearReg(linearRegCostFunction, X[:i]"


def slip(graded, name, old, new):
    assert old in solution(name)
    return graded(name, solution(name).replace(old, new, 1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "callee"),
    [
        (TRAIN, "trainLinearReg(X[:i], X[:i]", "trainLinearReg"),
        ("(Xval, yval, theta)[0]", "(Xval.T[1:], yval, theta)[0]", "linearRegCostFunction"),
    ],
)
def test_an_exception_in_sound_code_is_shown_at_the_call(graded, old, new, callee):
    result = part(slip(graded, "ex5", old, new), "learning-curve")
    assert result.mistake == "bad-call" and f"calls `{callee}`" in result.hint
    assert new in result.place.text


def test_a_supplied_function_that_was_broken_is_shown_at_its_own_line(graded):
    result = part(slip(graded, "ex5", "if len(y) == 0", "if len(0) == 0"), "learning-curve")
    assert result.mistake != "bad-call" and "len(0)" in result.place.text


def test_an_exception_in_a_templates_own_utils_is_shown_at_the_call(graded):
    utils = (
        "def trainLinearReg(cost, X, y, lambda_):\n    return (lambda: X.T @ (X @ X[0] - y))()\n"
    )
    code = (
        "import utils\ndef learningCurve(X, y, Xval, yval, lambda_=0):\n"
        "    theta = utils.trainLinearReg(None, X, X[0, :0], lambda_)\n"
    )
    result = part(graded("ex5", {"ex5.py": code, "utils.py": utils}), "learning-curve")
    assert result.mistake == "bad-call" and "utils.trainLinearReg" in result.place.text


def test_lines_without_markers(graded):
    code = "def plotData(X, y):\n    plt.plot(*X[y == 1].T)\n    plt.plot(*X[y == 0].T)"
    result = part(graded.over("ex2", f"import matplotlib.pyplot as plt\n{code}"), "plot")
    assert result.mistake == "only-lines" and result.example.got != result.example.expected


def test_an_import_that_supplied_code_lacks_is_not_blamed_on_the_call(graded):
    result = part(slip(graded, "ex6", "import re\n", ""), "email")
    assert result.mistake == "undefined-name" and "`re`" in result.hint


def test_recursion_is_shown_at_the_call_that_repeats(graded):
    again = "return costFunctionReg(theta, X, y, lambda_)"
    code = f"def costFunctionReg(theta, X, y, lambda_):\n    costFunction(theta, X, y)\n    {again}"
    result = part(graded.over("ex2", code), "reg-cost")
    assert (result.mistake, result.place.text) == ("recursion", again)
    assert "`costFunctionReg` keeps" in result.hint
