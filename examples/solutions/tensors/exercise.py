import torch

from grader import Exercise

from . import tensors

exercise = Exercise("Tensors", supplied=[tensors.Residual.__init__], packages=["torch>=2"])
SIZES = ((2, 3), (1, 2), (3, 3), (4, 2), (5, 4), (6, 5), (7, 3))


def labelled(rng):
    for m, k in SIZES:
        scores = torch.tensor(rng.normal(size=(m, k)).round(1), requires_grad=True)
        yield scores, torch.tensor(rng.integers(k, size=m))


def weights(rng):
    for m, n in SIZES:
        yield tuple(torch.tensor(rng.normal(size=shape).round(1)) for shape in ((m, n), (n, n), n))


def loss_and_gradient(scores, labels):
    loss = tensors.cross_entropy(scores, labels)
    (gradient,) = torch.autograd.grad(loss, scores)
    return loss, gradient


def with_weights(x, weight, bias):
    block = tensors.Residual(len(bias)).double()
    block.load_state_dict({"linear.weight": weight, "linear.bias": bias})
    return block(x)


BUILT_IN = ["torch.nn.functional.cross_entropy", "torch.nn.CrossEntropyLoss"]
exercise.part("loss", "Cross-Entropy", 50, loss_and_gradient, labelled, forbid=BUILT_IN)
block = exercise.part("block", "Residual Block", 50, with_weights, weights)
