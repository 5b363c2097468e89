from grader import Exercise

from . import layers

exercise = Exercise("Layers", sizes={"m": lambda x: len(x)}, carry_forward=True)
SIZES = ((2, 3, 4), (1, 2, 3), (3, 3, 3), (4, 2, 1), (5, 4, 2), (6, 3, 5), (7, 5, 3))


def inputs(rng):
    for m, n, k in SIZES:
        yield tuple(rng.normal(size=shape).round(1) for shape in ((m, n), (n, k), k))


def with_gradient(rng):
    for x, W, b in inputs(rng):
        yield x, W, b, rng.normal(size=(len(x), len(b))).round(1)


def forward_then_backward(x, W, b, dout):
    _, cache = layers.dense_forward(x, W, b)
    dx, dW, db = layers.dense_backward(dout, cache)
    return dx, dW, db


exercise.part("sigmoid", "Sigmoid", 10, layers.sigmoid, lambda rng: [c[:1] for c in inputs(rng)])
exercise.part("forward", "Forward Pass", 40, layers.dense_forward, inputs, output="out")
backward = exercise.part("backward", "Backward Pass", 50, forward_then_backward, with_gradient)
