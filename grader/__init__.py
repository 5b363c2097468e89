"""An autograder for numerical coursework that names the mistake.

The public names load on first use, so that `grade --help` and other projects' pytest runs import
nothing heavy.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.authoring.declarations import Case
    from grader.authoring.exercise import Exercise
    from grader.model.comparisons import Between, Close, Exact, Figure, SameDistribution, UpToSign
    from grader.model.kinds import Code
    from grader.model.report import Report
    from grader.student.python_api import grade, run
    from grader.student.walkthrough.walk import Walk

__version__ = "0.2.0"
DISTRIBUTION = "numgrade"  # the name that pip knows it by

__all__ = [
    "Between",
    "Case",
    "Close",
    "Code",
    "Exact",
    "Exercise",
    "Figure",
    "Report",
    "SameDistribution",
    "UpToSign",
    "Walk",
    "grade",
    "run",
]

_MODULES = {  # any other name is a comparison
    "grade": "student.python_api",
    "run": "student.python_api",
    "Case": "authoring.declarations",
    "Exercise": "authoring.exercise",
    "Code": "model.kinds",
    "Report": "model.report",
    "Walk": "student.walkthrough.walk",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        module = _MODULES.get(name, "model.comparisons")
        return getattr(importlib.import_module(f"grader.{module}"), name)
