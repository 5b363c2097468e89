"""Work that a warm process does once, so that none of its many forks has to."""

import contextlib
import sys
from typing import Any

import numpy as np

from grader import plain
from grader.worker.call import call
from grader.worker.capture import Console
from grader.worker.editing.editor import Editor
from grader.worker.loading.program import Program
from grader.worker.messages import Load, Outcome, Support, Wanted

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


def rehearse() -> None:
    """Fill the caches of Python and of the libraries, by grading a sample of our own."""
    draws = "matplotlib.pyplot" in sys.modules
    wanted = [Wanted("total", 1), Wanted("draw", 1)][: 1 + draws]
    with contextlib.redirect_stderr(sys.stderr):  # puts back what Console replaces
        for _ in range(ROUNDS):
            program = Program(Load("", {"sample.py": SAMPLE}, Support(), wanted, {}))
            program.run(lambda _: None)
            for name, function in program.functions.items():
                outcome = call(function, [np.eye(2)], name == "draw", Console(), program.locator)
                plain.unpack(plain.pack(outcome), Outcome)
        Editor(program.own_functions("total"))
    if draws:
        _keep_spare_axes()


def _keep_spare_axes() -> None:
    """Building axes costs more than all else in a submission, so each fork inherits a set.

    They stand in for the first plain ones that are asked for. Size and place make no difference,
    because nothing is rendered.
    """
    from matplotlib import pyplot
    from matplotlib.figure import Figure
    from matplotlib.gridspec import SubplotSpec

    new_manager: Any = pyplot.new_figure_manager
    manager = new_manager(1)
    figure = manager.canvas.figure
    figure.delaxes(axes := figure.add_subplot())

    def first_manager(number: int, **options: Any) -> Any:
        pyplot.new_figure_manager = new_manager
        given = {name for name, value in options.items() if value is not None}
        if given - {"figsize", "dpi", "frameon", "FigureClass"} or options["FigureClass"] != Figure:
            return new_manager(number, **options)
        manager.num = number
        return manager

    def first_axes(*place: Any, **options: Any) -> Any:
        del figure.add_subplot
        if len(place) == 1 and isinstance(place[0], SubplotSpec) and not any(options.values()):
            axes.set_subplotspec(place[0])
        elif place not in ((), (111,), (1, 1, 1)) or options:
            return figure.add_subplot(*place, **options)
        return figure.add_subplot(axes)

    pyplot.new_figure_manager, figure.add_subplot = first_manager, first_axes
