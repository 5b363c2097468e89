"""What the grader and a confined task say to each other. Each `body` is packed plain data."""

from typing import Any

from msgspec import Struct


class Task(Struct, tag=True):
    """The first message: which function to call, and on what."""

    module: str
    function: str
    root: bytes  # of the course
    current_folder: bytes  # so that a relative path means what it does for the user
    name: str  # of the exercise
    arguments: list[Any]
    asks: bool  # whether the function takes `ask`


class TaskQuestion(Struct, tag=True):
    """Something that a running task asks of the grader."""

    body: bytes


class TaskAnswer(Struct, tag=True):
    """The grader's reply to a question."""

    value: Any


class Finished(Struct, tag=True):
    """The task's result."""

    body: bytes
    printed: str


class Failed(Struct, tag=True):
    """The error that ended the task."""

    message: str
    is_usage: bool = False
    was_denied: bool = False  # the course's code tried something that confinement stops
