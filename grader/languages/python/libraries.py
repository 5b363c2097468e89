"""The slow imports that a warm process makes once, before any student code or time limit."""

import contextlib
import importlib
import re
from collections.abc import Iterable, Set
from pathlib import Path

DEBUGGER = "grader.languages.python.worker.debugger"  # a confined worker cannot read it
PYPLOT = "matplotlib.pyplot"

# A fixed list, because these are imported unconfined.
HEAVY = (
    DEBUGGER,
    PYPLOT,
    "numpy.random",
    "pandas",
    "pylab",
    "scipy.integrate",
    "scipy.io",
    "scipy.linalg",
    "scipy.optimize",
    "scipy.sparse",
    "scipy.spatial",
    "scipy.special",
    "scipy.stats",
    "seaborn",
    "sklearn.cluster",
    "sklearn.linear_model",
    "sklearn.metrics",
    "sklearn.preprocessing",
    "sklearn.svm",
    "torch",
    "torch._dynamo",
)

tried: set[str] = set()


def mentioned(words: Set[str]) -> list[str]:
    """The heavy libraries that code with these identifiers is likely to use."""
    found = [name for name in HEAVY if words >= set(name.split("."))]
    if "torch" in words and "optim" in words:  # the first optimizer imports it, which takes seconds
        found.append("torch._dynamo")
    return found


def imported_words(file: Path) -> set[str]:
    """The identifiers in the imports of an author's file. It is read as text, and never run."""
    words: set[str] = set()
    if file.is_file():
        for line in re.findall(r"(?m)^\s*(?:import|from) .*", file.read_text("latin-1")):
            words.update(re.findall(r"\w+", line))
    return words


def warm(names: Iterable[str]) -> None:
    """Import those of these libraries that are in HEAVY, each at most once."""
    for name in set(names).intersection(HEAVY) - tried:
        tried.add(name)
        with contextlib.suppress(ImportError):  # the student's own import will report it
            importlib.import_module(name)
