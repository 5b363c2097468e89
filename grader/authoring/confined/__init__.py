"""Runs a course's own code, confined unless the user has named that course.

A folder that a student hands in can look exactly like a course. So all that imports an exercise or
a walkthrough is written as a task, and goes through `run`.
"""

from grader.authoring.confined.tasks import run

__all__ = ["run"]
