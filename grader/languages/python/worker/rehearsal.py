"""Work that a warm process does once, so that none of its many forks has to."""

import contextlib
import functools
import sys

import numpy as np

from grader.languages.python.loading.program import Program
from grader.languages.python.messages import ListEdits, Load
from grader.languages.python.worker.call import call
from grader.languages.python.worker.capture import Console
from grader.languages.python.worker.session import Session
from grader.model import codec
from grader.model.calls import Calls, EditScope, Outcome
from grader.model.definitions import Support, Wanted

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
    wanted = [Wanted("total", 1), Wanted("draw", 1)][: 1 + draws]
    with contextlib.redirect_stderr(sys.stderr):  # puts back what Console replaces
        for _ in range(ROUNDS):
            _make_spare_figure(draws)
            load = Load("", {"sample.py": SAMPLE}, Support(), wanted, {})
            program = Program(codec.unpack(codec.pack(load), Load))
            program.run(lambda _: None)
            for name, function in program.functions.items():
                calls = Calls(name, [[np.eye(2)]], record_figure=name == "draw")
                outcome = call(function, calls.arguments[0], calls, Console(), program.locator)
                codec.unpack(codec.pack(outcome), Outcome)
            session = Session(program, Console())
            list(session.answer(Calls("total", [[np.eye(2)]], record=True)))
        list(session.answer(ListEdits("total", EditScope())))
    _make_spare_figure(draws)


def _make_spare_figure(draws: bool) -> None:
    if draws:
        from grader.languages.python.worker import figure_backend

        figure_backend.make_spare()
