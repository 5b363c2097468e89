"""Work that a warm process does once, so that none of its many forks has to."""

import contextlib
import functools
import io
import sys

import numpy as np
from msgspec import Struct

from grader.languages.python.messages import ListEdits, ListExpressions, Load
from grader.languages.python.worker.serve import serve
from grader.model.calls import Calls, EditScope
from grader.model.definitions import Support, Wanted
from grader.sandbox import channel

ROUNDS = 10  # Python specializes a function's bytecode after a few calls

SAMPLE = b"""
import numpy as np
from matplotlib import pyplot as plt

def total(x):
    result = np.zeros(x.shape[1])
    for i in range(len(x)):
        result[1:] += np.where(x[i, 1:] > 0, np.log(x.T @ x).mean(), -1 / np.sum(x**2))
    return result

def draw(x):
    plt.subplots(figsize=(4, 4))
    plt.plot(x[:, 0], x[:, 1], "k+", x[:, 1], x[:, 0], "yo")
    plt.scatter(*x.T, marker="+", c=["k", "y"])
    plt.xlabel("x")

print "a syntax error"
"""


@functools.cache  # once is enough
def rehearse(draws: bool) -> None:
    """Fill the caches of Python and of the libraries, by grading a sample of our own."""
    wanted = [Wanted("total", 1)]
    calls = [Calls("total", [[np.eye(2)]]), Calls("total", [[np.eye(2)]], record=True)]
    if draws:
        wanted.append(Wanted("draw", 1))
        calls.append(Calls("draw", [[np.eye(2)]], record_figure=True))
    load = Load("", {"sample.py": SAMPLE}, Support(), wanted, {})
    requests: list[Struct] = [load, ListExpressions("total"), *calls]

    with contextlib.redirect_stderr(sys.stderr):  # puts back what a worker's console replaces
        _serve([*requests, ListEdits("total", EditScope())])
        for _ in range(ROUNDS):
            _serve(requests)
            if draws:
                from grader.languages.python.worker import figure_backend

                figure_backend.make_spare()


def _serve(requests: list[Struct]) -> None:
    serve(io.BytesIO(b"".join(map(channel.encode, requests))), io.BytesIO())
