"""The mistakes that learners make in ex4. Their hints are in hints.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .ex4 import sigmoid as g
from .ex4 import sigmoidGradient as dg
from .exercise import cost, gradient, guarded_cost, initialize, reg_cost, reg_gradient, slope

Step = Callable[[Any], Any]
Order = Literal["C", "F"]

slope.mistake("sigmoid-forgotten", lambda z: z * (1 - z))
slope.mistake("sigmoid-itself", lambda z: g(z))
slope.mistake("one-minus-inside", lambda z: g(z) * g(1 - z))
slope.mistake("one-sigmoid", lambda z: g(z) * (1 - z))
slope.mistake("missing-brackets", lambda z: g(z) * 1 - g(z))
slope.mistake("sigmoid-twice", lambda z: dg(g(z)))
slope.mistake("dot-product", lambda z: g(z) @ (1 - g(z)))
slope.mistake("dot-product", lambda z: np.dot(g(z), 1 - g(z)))
slope.mistake("dot-product", lambda z: g(z).T @ (1 - g(z)))


def drawn(weights: Callable[[Any, float], Any]) -> Callable[..., Any]:
    """A layer, made from numbers that are uniform between 0 and 1, and from epsilon_init."""
    return lambda L_in, L_out, epsilon_init: weights(np.random.rand(L_out, L_in + 1), epsilon_init)


def uniform(limit: float, *shape: int) -> np.ndarray:
    return np.random.uniform(-limit, limit, shape)


initialize.mistake("all-zeros", drawn(lambda u, e: 0 * u))
initialize.mistake("only-positive", drawn(lambda u, e: u * e))
initialize.mistake("only-positive", drawn(lambda u, e: u * 2 * e))
initialize.mistake("only-negative", drawn(lambda u, e: u * e - e))
initialize.mistake("half-the-range", drawn(lambda u, e: (u - 0.5) * e))
initialize.mistake("fixed-epsilon", drawn(lambda u, e: (2 * u - 1) * 0.12))
initialize.mistake("bell-curve", drawn(lambda u, e: np.random.randn(*u.shape) * e))
initialize.mistake("bell-curve", drawn(lambda u, e: np.random.randn(*u.shape) * 2 * e - e))
initialize.mistake("no-bias", lambda L_in, L_out, epsilon_init: uniform(epsilon_init, L_out, L_in))
initialize.mistake(
    "sizes-swapped", lambda L_in, L_out, epsilon_init: uniform(epsilon_init, L_in, L_out + 1)
)
initialize.mistake(
    "sizes-swapped", lambda L_in, L_out, epsilon_init: uniform(epsilon_init, L_in + 1, L_out)
)


def same(a: Any) -> Any:
    return a


def bias(a: np.ndarray, value: float = 1) -> np.ndarray:
    return np.insert(a, 0, value, axis=1)


def bias_last(a: np.ndarray) -> np.ndarray:
    return np.roll(bias(a), -1, axis=1)


@dataclass
class Pass:
    """A pass through the network. Each default is right, and a mistake replaces one of them."""

    Theta1: np.ndarray
    Theta2: np.ndarray
    X: np.ndarray
    Y: np.ndarray
    lambda_: float
    order: Order = "C"
    input: Step = bias
    hidden: Step = lambda z: bias(g(z))
    labels: Step = same

    def __post_init__(self) -> None:
        self.Theta1 = self.Theta1.ravel().reshape(self.Theta1.shape, order=self.order)
        self.Theta2 = self.Theta2.ravel().reshape(self.Theta2.shape, order=self.order)
        self.m, self.Y = len(self.X), self.labels(self.Y)
        self.a1 = self.input(self.X)
        self.z2 = self.a1 @ self.Theta1.T
        self.a2 = self.hidden(self.z2)
        self.z3 = self.a2 @ self.Theta2.T
        self.h = g(self.z3)
        self.delta3 = self.h - self.Y
        self.back = self.delta3 @ self.Theta2[:, 1:]

    def loss(self) -> Any:
        yes, no = np.log(self.h), np.log(1 - self.h)
        return np.sum(-self.Y * yes - (1 - self.Y) * no) / self.m

    def unroll(self, first: Any, second: Any) -> np.ndarray:
        first = np.broadcast_to(first, self.Theta1.shape)
        second = np.broadcast_to(second, self.Theta2.shape)
        return np.append(first.ravel(self.order), second.ravel(self.order))

    def grad1(self, delta2: np.ndarray | None = None) -> np.ndarray:
        delta2 = self.back * dg(self.z2) if delta2 is None else delta2
        return np.asarray(delta2.T @ self.a1 / self.m)

    def grad2(self) -> np.ndarray:
        return np.asarray(self.delta3.T @ self.a2 / self.m)

    def grad(self) -> np.ndarray:
        return self.unroll(self.grad1(), self.grad2())

    def grad_from(self, delta3: np.ndarray) -> np.ndarray:
        self.delta3, self.back = delta3, delta3 @ self.Theta2[:, 1:]
        return self.grad()


def of(result: Callable[[Pass], Any], **slips: Any) -> Callable[..., Any]:
    """A function of a case, which gives the `result` of a pass with these slips in it."""

    def run(
        nn_params: np.ndarray,
        hidden_layer_size: int,
        num_labels: int,
        X: np.ndarray,
        y: np.ndarray,
        lambda_: float,
    ) -> Any:
        first, second = np.split(nn_params, [hidden_layer_size * (X.shape[1] + 1)])
        Thetas = first.reshape(hidden_layer_size, -1), second.reshape(num_labels, -1)
        return result(Pass(*Thetas, X, np.eye(num_labels)[y], lambda_, **slips))

    return run


# A slip in the forward pass spoils the cost and the gradient alike.
FORWARD: list[tuple[str, dict[str, Any]]] = [
    ("column-order", {"order": "F"}),
    ("bias-last", {"input": bias_last, "hidden": lambda z: bias_last(g(z))}),
    ("bias-zero", {"input": lambda X: bias(X, 0), "hidden": lambda z: bias(g(z), 0)}),
    ("bias-before-sigmoid", {"hidden": lambda z: g(bias(z))}),
    ("hidden-sigmoid-forgotten", {"hidden": bias}),
    ("labels-from-one", {"labels": lambda Y: np.roll(Y, -1, axis=1)}),
    ("labels-from-one", {"labels": lambda Y: np.roll(bias(Y[:, 1:], 0), -1, axis=1)}),
    ("labels-not-encoded", {"labels": lambda Y: Y.argmax(axis=1, keepdims=True)}),
]

for part in (cost, reg_cost):
    part.mistake("still-zero", lambda: 0.0)
for J in (cost, reg_cost.term("data term", of(Pass.loss))):
    for id, slips in FORWARD:
        J.mistake(id, of(Pass.loss, **slips))
    J.mistake("cost-sign", of(lambda p: -p.loss()))
    J.mistake("not-averaged", of(lambda p: p.loss() * p.m))
    J.mistake("mean-over-labels", of(lambda p: p.loss() / len(p.Theta2)))
    J.mistake("true-label-only", of(lambda p: -np.sum(p.Y * np.log(p.h)) / p.m))
    J.mistake("squared-error", of(lambda p: np.sum(p.delta3**2) / (2 * p.m)))
    J.mistake(
        "all-pairs",
        of(lambda p: -np.sum(p.Y.T @ np.log(p.h) + (1 - p.Y).T @ np.log(1 - p.h)) / p.m),
    )
    J.mistake(
        "all-pairs",
        of(lambda p: -np.sum(p.Y @ np.log(p.h).T + (1 - p.Y) @ np.log(1 - p.h).T) / p.m),
    )
    J.mistake(
        "large-guard",
        lambda nn_params, hidden_layer_size, num_labels, X, y, eps, clip: guarded_cost(
            nn_params, hidden_layer_size, num_labels, X, y, eps, clip
        ),
        eps=[1e-2, 1e-3, 1e-4, 1e-5],
        clip=[False, True],
    )


def hidden_error(delta2: Callable[[Pass], Any], rest: Callable[[Pass], Any]) -> Callable[..., Any]:
    """The entries for Theta1 from another error of the hidden layer, and then the `rest`."""
    return of(lambda p: p.unroll(p.grad1(delta2(p)), rest(p)))


HIDDEN: dict[str, Callable[[Pass], Any]] = {
    "slope-forgotten": lambda p: p.back,
    "slope-of-activation": lambda p: p.back * dg(g(p.z2)),
    "sigmoid-for-slope": lambda p: p.back * g(p.z2),
    "slope-without-sigmoid": lambda p: p.back * p.z2 * (1 - p.z2),
    "wrong-column-dropped": lambda p: p.delta3 @ p.Theta2[:, :-1] * dg(p.z2),
}

first_layer = gradient.term("gradient of Theta1", of(lambda p: p.unroll(p.grad1(), 0)))
gradient.term("gradient of Theta2", of(lambda p: p.unroll(0, p.grad2())))
data_gradient = reg_gradient.term("data term", of(Pass.grad))
for id, delta2 in HIDDEN.items():
    first_layer.mistake(id, hidden_error(delta2, lambda p: 0))
    data_gradient.mistake(id, hidden_error(delta2, Pass.grad2))

for part in (gradient, reg_gradient):
    part.mistake("no-gradient", lambda nn_params: 0 * nn_params)
for grad in (gradient, data_gradient):
    for id, slips in FORWARD:
        grad.mistake(id, of(Pass.grad, **slips))
    grad.mistake("error-reversed", of(lambda p: -p.grad()))
    grad.mistake("not-averaged", of(lambda p: p.grad() * p.m))
    grad.mistake("extra-slope", of(lambda p: p.grad_from(p.delta3 * dg(p.z3))))
    grad.mistake("error-before-sigmoid", of(lambda p: p.grad_from(p.z3 - p.Y)))
    grad.mistake(
        "bias-gradient-zero",
        of(lambda p: p.unroll(bias(p.grad1()[:, 1:], 0), bias(p.grad2()[:, 1:], 0))),
    )


def penalty_of(result: Callable[[Pass], Any]) -> Callable[..., Any]:
    """The same as `of`, times lambda / m."""
    return of(lambda p: p.lambda_ / p.m * result(p))


def scaled(total: Step) -> Callable[..., Any]:
    """The cost's penalty, with another total for each matrix in place of its sum of squares."""
    return penalty_of(lambda p: (total(p.Theta1) + total(p.Theta2)) / 2)


def squares(Theta: np.ndarray) -> Any:
    return np.sum(Theta[:, 1:] ** 2)


penalty = reg_cost.term("penalty", scaled(squares))
penalty.mistake("penalized-bias", scaled(lambda T: np.sum(T**2)))
penalty.mistake("row-spared", scaled(lambda T: np.sum(T[1:] ** 2)))
penalty.mistake("row-spared", scaled(lambda T: squares(T[1:])))
penalty.mistake("octave-numbering", scaled(lambda T: squares(T[:, 1:])))
penalty.mistake(
    "one-entry-spared", penalty_of(lambda p: sum(p.unroll(p.Theta1, p.Theta2)[1:] ** 2) / 2)
)
penalty.mistake("not-squared", scaled(lambda T: np.sum(T[:, 1:])))
penalty.mistake("square-of-sum", scaled(lambda T: np.sum(T[:, 1:]) ** 2))
penalty.mistake("half-missing", scaled(lambda T: 2 * squares(T)))
penalty.mistake(
    "times-m", penalty_of(lambda p: p.m**2 * (squares(p.Theta1) + squares(p.Theta2)) / 2)
)
penalty.mistake("one-layer", penalty_of(lambda p: squares(p.Theta1) / 2), missing=["Theta2"])
penalty.mistake("one-layer", penalty_of(lambda p: squares(p.Theta2) / 2), missing=["Theta1"])


def shrunk(weights: Step) -> Callable[..., Any]:
    """The gradient's penalty, with other weights in place of each matrix without its biases."""
    return penalty_of(lambda p: p.unroll(weights(p.Theta1), weights(p.Theta2)))


def spare(Theta: np.ndarray) -> np.ndarray:
    return bias(Theta[:, 1:], 0)


penalty = reg_gradient.term("penalty", shrunk(spare))
penalty.mistake("penalized-bias", shrunk(same))
penalty.mistake("row-spared", shrunk(lambda T: spare(T.T).T))
penalty.mistake("row-spared", shrunk(lambda T: spare(spare(T).T).T))
penalty.mistake("octave-numbering", shrunk(lambda T: bias(spare(T[:, 1:]), 0)))
penalty.mistake("ones-for-zeros", shrunk(lambda T: bias(T[:, 1:])))
penalty.mistake("penalty-halved", shrunk(lambda T: spare(T) / 2))
penalty.mistake("penalty-squared", shrunk(lambda T: spare(T) ** 2))
penalty.mistake("penalty-summed", shrunk(lambda T: spare(np.full(T.shape, T[:, 1:].sum()))))
penalty.mistake(
    "penalty-on-gradient", penalty_of(lambda p: p.unroll(spare(p.grad1()), spare(p.grad2())))
)
penalty.mistake("one-layer", penalty_of(lambda p: p.unroll(spare(p.Theta1), 0)), missing=["Theta2"])
penalty.mistake("one-layer", penalty_of(lambda p: p.unroll(0, spare(p.Theta2))), missing=["Theta1"])


def unrolled(layout: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    """The right gradients of both matrices, laid out in another way."""

    return of(
        lambda p: layout(
            p.grad1() + p.lambda_ / p.m * spare(p.Theta1),
            p.grad2() + p.lambda_ / p.m * spare(p.Theta2),
        )
    )


for part in (gradient, reg_gradient):
    part.mistake("unrolled-by-column", unrolled(lambda one, two: np.append(one.T, two.T)))
    part.mistake("layers-swapped", unrolled(lambda one, two: np.append(two, one)))
    part.mistake("not-unrolled", unrolled(lambda one, two: [one, two]))
    part.mistake(
        "bias-columns-dropped", unrolled(lambda one, two: np.append(one[:, 1:], two[:, 1:]))
    )
