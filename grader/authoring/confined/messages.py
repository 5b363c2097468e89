"""What the grader and a confined task say to each other. Each `body` is packed plain data."""

from typing import Any

from msgspec import Struct


class Task(Struct, tag=True):
    module: str
    function: str
    root: bytes  # of the course
    current_folder: bytes  # so that a relative path means what it does for the user
    name: str  # of the exercise
    arguments: list[Any]
    asks: bool  # whether the function takes `ask`


class Question(Struct, tag=True):
    body: bytes


class Answer(Struct, tag=True):
    value: Any


class Finished(Struct, tag=True):
    body: bytes
    printed: str


class Failed(Struct, tag=True):
    message: str
    is_usage: bool = False
    was_denied: bool = False  # the course's code tried something that confinement stops
