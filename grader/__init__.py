"""An autograder for numerical coursework that names the mistake.

The public names load on first use, so that `grade --help` and other projects' pytest runs import
nothing heavy.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.api import grade
    from grader.authoring.exercise import Case, Exercise
    from grader.compare import Between, Close, Exact, Figure, SameDistribution, UpToSign
    from grader.plain import Code
    from grader.report.model import Report
    from grader.walkthrough.walk import Walk

__version__ = "0.1.0"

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
]

_HOMES = {
    "grade": "api",
    "Case": "authoring.exercise",
    "Exercise": "authoring.exercise",
    "Code": "plain",
    "Report": "report.model",
    "Walk": "walkthrough.walk",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        return getattr(importlib.import_module(f"grader.{_HOMES.get(name, 'compare')}"), name)
