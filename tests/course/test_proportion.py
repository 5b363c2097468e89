"""A harmless habit, or a failure on input that the course never has, costs no points."""

import pytest

from support import failures, part, slow, solution

# Each exercise's cost, with `log` for the student's own logarithm of a probability.
COSTS = {
    "ex2": """
        def costFunction(theta, X, y):
            h = sigmoid(X @ theta)
            return -np.mean(y * log(h) + (1 - y) * log(1 - h)), X.T @ (h - y) / len(y)
    """,
    "ex3": """
        def lrCostFunction(theta, X, y, lam):
            h, w, m = sigmoid(X @ theta), np.append(0, theta[1:]), len(y)
            J = -np.sum(y * log(h) + (1 - y) * log(1 - h)) + lam * w @ w / 2
            return J / m, (X.T @ (h - y) + lam * w) / m
    """,
    "ex4": """
        def nnCostFunction(p, n, s, K, X, y, lam):
            A, B = p[: s * (n + 1)].reshape(s, -1), p[s * (n + 1) :].reshape(K, -1)
            h = sigmoid(B[:, 0] + sigmoid(A[:, 0] + X @ A[:, 1:].T) @ B[:, 1:].T)
            Y, squares = np.eye(K)[y], np.sum(A[:, 1:] ** 2) + np.sum(B[:, 1:] ** 2)
            return (lam * squares / 2 - np.sum(Y * log(h) + (1 - Y) * log(1 - h))) / len(y)
    """,
}


@pytest.mark.parametrize("name", ["ex2", slow("ex3"), slow("ex4")])
@pytest.mark.parametrize("guard", ["p + {0}", "np.clip(p, {0}, 1 - {0})"])
@pytest.mark.parametrize("eps", [slow(1e-15), slow(1e-10), 1e-8, slow(1e-7), slow(1e-6), 1e-5])
def test_adding_and_clipping_are_judged_alike(graded, name, guard, eps):
    code = f"{COSTS[name]}\n        def log(p): return np.log({guard.format(eps)})"
    wrong = failures(graded.over(name, code))
    if eps <= 1e-6:
        assert not {"cost", "reg-cost"} & wrong.keys()
    else:
        assert wrong["cost"] == "large-guard"


@pytest.mark.parametrize(
    ("name", "id", "old", "new", "words"),
    [
        ("ex1", "cost", "X @ theta - y\n", "np.squeeze(X @ theta - y)\n", "only one row"),
        (
            "ex1",
            "descent",
            "computeCost(X, y, theta)\n    return theta",
            "computeCost(X, y, theta)\n"
            "        if step and J_history[step] >= J_history[step - 1]: break\n    return theta",
            "stops falling",
        ),
        ("ex2", "gradient", "X.T @ (h - y)", "X.squeeze().T @ (h - y)", "only one row"),
        ("ex3", "cost", "X.T @ (sigmoid", "X.squeeze().T @ (sigmoid", "only one row"),
        ("ex7", "closest", "distances.argmin", "distances.squeeze().argmin", "only one example"),
        ("ex8", "gradient", "errors @ Theta", "errors.squeeze() @ Theta", "only one movie"),
    ],
)
def test_an_edge_case_only_gets_advice(graded, name, id, old, new, words):
    assert old in solution(name)
    report = graded(name, solution(name).replace(old, new))
    assert report.score == 100
    assert words in str(part(report, id).advice)
