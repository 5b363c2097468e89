"""Mistakes that no author listed. The exercise here has no mistakes and no hints."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import support
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.formats import by_name
from support import ROOT, failures, part

SETUP = "m = len(y); h = sigmoid(X @ theta); J, grad = costFunction(theta, X, y)"
PENALTY = "lambda_ / (2 * m) * theta[1:] @ theta[1:]"
SHRINK = "lambda_ / m * np.r_[0, theta[1:]]"
RIGHT = f"J += {PENALTY}; grad += {SHRINK}"


@pytest.fixture(scope="module")
def bare(graded, tmp_path_factory):
    root = tmp_path_factory.mktemp("bare")
    unwritten = shutil.ignore_patterns("mistakes.py", "hints.toml")
    shutil.copytree(ROOT / "solutions/ex2", root / "solutions/ex2", ignore=unwritten)
    shutil.copytree(ROOT / "data", root / "data")
    grader = support.Grader(graded.backends)
    grader.keys["ex2", 0] = key_for(Course(root), "ex2")
    grader.keys["ex2", 0].conventions = False
    grader.keys["ex2", 0].changed_argument_cost = 1
    return grader


def regularized(body, parameters="theta, X, y, lambda_"):
    lines = "".join(f"\n    {line}" for line in body.split("\n"))
    return f"def costFunctionReg({parameters}):\n    {SETUP}{lines}"


@pytest.mark.parametrize(
    ("body", "mistake", "words"),
    [
        (f"{RIGHT}; return J, 2 * grad", "wrong-factor", "2 times too large"),
        (f"{RIGHT}; return J, grad / m", "wrong-factor", "m times too small"),
        (f"{RIGHT}; return J, grad * m / (m + 1)", "wrong-factor", "(m + 1)"),
        (f"{RIGHT}; return J, grad / np.log(10)", "wrong-factor", "`log10`"),
        (f"{RIGHT}; return J, grad * np.log(2)", "wrong-factor", "`log2`"),
        (f"{RIGHT}; return J, grad * 0.873", "wrong-factor", "0.873 times what it should be"),
        (f"{RIGHT}; return J, -grad", "wrong-sign", "sign"),
        (f"{RIGHT}; return J, grad + 1", "offset", "exactly 1"),
        (f"{RIGHT}; return J, grad[1:]", "entry-dropped", "first"),
        (f"{RIGHT}; return J, grad.round(3)", "rounded", "3 decimals"),
        (f"{RIGHT}; return J, np.r_[grad[:-1], np.pi]", "one-entry", "last entry"),
        (f"{RIGHT}; return grad, J", "swapped-values", "J, grad"),
        (f"{RIGHT}; return J", "missing-values", "J, grad"),
        (f"{RIGHT}; return J, grad, h", "extra-values", "3 values"),
        (f"{RIGHT}; print(J, grad)", "returns-none", "printing"),
        (f"{RIGHT}; return J, np.log(-abs(grad)) * np.nan", "not-finite", "NaN"),
        (f"{RIGHT}; return J, grad.copy", "missing-call", "brackets"),
        (f"lambda_ = 1; {RIGHT}; return J, grad", "extra-step", "lambda_ = 1"),
        (f"return J, grad + {SHRINK.replace('lambda_', 'np.pi')}", "ignored-argument", "lambda_"),
        ("return J, grad + lambda_ / m * theta[1:]", "step-too-short", "first entry"),
        (f"return J, grad + {SHRINK.replace('lambda_', 'lamda')}", "undefined-variable", "lambda_"),
        (f"return J, grad + {SHRINK.replace('/', '//')}", "floor-division", "lambda_ // m"),
        ("grad[1:] = lambda_ / m * theta[1:]; return J, grad", "overwritten", "grad[1:] ="),
        ("return J, grad + lambda_ / m * np.append(theta[1:], 0)", "call-order", "np.append"),
        ("return J, grad + lambda_ / m * np.r_[0, grad[1:]]", "wrong-variable", "`grad`"),
        (f"grad + {SHRINK}\nreturn J, grad", "result-dropped", "never stored"),
        (
            f"return J, X.T @ h - y.sum() / m + {SHRINK} ** 3",
            "step-value",
            "`y.sum()` has",
        ),
        (
            "for j in range(1, len(theta)):\n"
            "    grad[j] += lambda_ / m * theta[j]\n    return J, grad",
            "indented-too-far",
            "`return (J, grad)` on line 83",
        ),
        (
            "for j in range(2, len(theta)):\n    grad[j] -= lambda_ / m * theta[j]\nreturn J, grad",
            "loop-range",
            "A sign is wrong",
        ),
    ],
)
def test_the_cause_is_named_with_no_authoring(bare, body, mistake, words):
    result = part(bare.over("ex2", regularized(body)), "reg-gradient")
    assert (result.status != "passed", result.mistake) == (True, mistake), result.hint
    assert words in result.hint


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        (regularized(f"{RIGHT}; return J, grad", "X, y, theta, lambda_"), "argument-order"),
        (regularized(f"{RIGHT}; return J, grad", "theta, X, y"), "argument-count"),
        (
            "m = 118\n" + regularized(f"{RIGHT}; return J, grad").replace("m = len(y); ", ""),
            "global-variable",
        ),
        (
            "def costFunctionReg(t, X, y, lambda_):\n    w = np.vstack([[0], t[1:]])\n"
            "    return 0, (X.T @ (sigmoid(X @ t) - y) + lambda_ * w) / len(y)",
            "column-vectors",
        ),
    ],
)
def test_hunches_are_confirmed_by_calling_again(bare, code, mistake):
    assert failures(bare.over("ex2", code))["reg-gradient"] == mistake


def test_an_undefined_name_is_given_no_meaning_that_the_part_cannot_confirm(bare):
    report = bare.over("ex2", regularized(f"return cost, grad + {SHRINK}"))
    assert failures(report) == {"reg-cost": "undefined-name", "reg-gradient": "undefined-name"}


def test_a_result_that_takes_the_type_of_whole_number_input(bare):
    code = "def sigmoid(z):\n    g = np.zeros_like(z); g[...] = 1 / (1 + np.exp(-z)); return g"
    assert failures(bare.over("ex2", code)) == {"sigmoid": "integer-input"}


def test_a_near_miss_name_is_pointed_out(bare):
    code = support.solution("ex2").replace("def costFunctionReg", "def costFunctionRegularized")
    result = part(bare("ex2", code), "reg-cost")
    assert result.mistake == "other-name" and "right values" in result.hint


def test_a_gradient_in_its_own_function_earns_the_cost_and_is_pointed_out(bare):
    code = """
        def gradient(theta, X, y):
            return X.T @ (sigmoid(X @ theta) - y) / len(y)
        def costFunction(theta, X, y):
            return np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))
    """
    report = bare.over("ex2", code)
    assert part(report, "cost").status == "passed"
    assert "Your `gradient` already computes" in part(report, "gradient").hint


def test_a_mistake_in_an_ungraded_helper_is_found_there(bare):
    code = """
        def score(theta, X):
            return X @ theta + theta[0]
        def predict(theta, X):
            return score(theta, X) >= 0
    """
    result = part(bare.over("ex2", code), "predict")
    assert (result.mistake, result.place.text) == ("extra-term", "return X @ theta + theta[0]")


@pytest.mark.parametrize(
    ("penalty", "words"),
    [
        (f"{PENALTY} * m", "m times too large"),
        (f"-{PENALTY}", "wrong sign"),
        ("0", "missing"),
        (PENALTY.replace("lambda_", "1"), "ignores `lambda_`"),
    ],
)
def test_a_named_term_is_reasoned_about_alone(graded, penalty, words):
    report = graded.over("ex2", regularized(f"return J + {penalty}, grad + {SHRINK}"))
    hint = part(report, "reg-cost").hint
    assert hint.startswith("The data term is right. The penalty") and words in hint


ATOMS = st.sampled_from(
    [
        *("None", "True", "0", "1e308", "-np.inf", "np.nan", "1j", "10**30", "'text'", "b'x'"),
        *("theta", "X", "X.T", "X[:0]", "X[None, None]", "X > 0", "X * 1j", "X.astype(str)"),
        *(
            "np.array(1.0)",
            "np.zeros((0, 0))",
            "X * np.nan",
            "print",
            "{1}",
            "iter(X)",
            "'\\ud800'",
        ),
    ]
)
VALUES = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | inner.map("{{'points': {}}}".format)
    ),
    max_leaves=4,
)


@pytest.mark.slow
@settings(max_examples=60)
@given(VALUES)
def test_any_odd_result_gets_a_hint_in_every_format(graded, value):
    code = (
        f"def predict(theta, X): return {value}\ndef costFunctionReg(theta, X, *_): return {value}"
    )
    report = graded.over("ex2", code)
    assert report.score == 65 and all(part(report, id).hint for id in failures(report))
    assert all(by_name.render(report, format).encode() for format in by_name.FORMATS)
