"""Calls of a student's function, and how each one ended. They are the same in every language."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.model import plain

MAX_TEXT = 2000
Text = Annotated[str, Meta(max_length=2 * MAX_TEXT)]


class Place(Struct, frozen=True):
    """A line of a submission. In a notebook, `line` counts from the top of its cell."""

    file: Text
    line: int
    cell: int | None = None
    text: Text = ""

    def __str__(self) -> str:
        return f"{self.file}, {f'cell {self.cell}, ' if self.cell else ''}line {self.line}"


class Problem(Struct):
    """Why a statement or a call did not finish."""

    kind: Literal["exception", "syntax", "timeout", "crash", "exit", "input", "too-large"]
    message: Text = ""
    type: Text = ""
    place: Place | None = None
    inside: dict[Text, Place] = {}  # where each running function was, outermost first
    shapes: dict[Text, Text] = {}  # the arrays named on the line
    name: Text = ""  # the name that could not be found, or that hides a built-in


class Calls(Struct, tag=True):
    function: str
    arguments: list[list[Any]]
    figure: bool = False  # return what was drawn
    variables: list[dict[str, Any]] = []  # top-level variables to set before each call
    edits: list[list[int]] = []  # for each call, positions in the function's `Edits`


class Outcome(Struct, tag=True):
    value: Any = None
    problem: Problem | None = None
    changed: list[int] = []  # positions of the arguments that the call modified
    printed: Text = ""
    warning: Text = ""

    def __post_init__(self) -> None:
        """Make the value plain: in the worker, and again on arrival in case it was forged."""
        try:
            self.value = plain.flatten(self.value)
        except plain.TooLargeError as error:
            self.value, self.problem = None, Problem("too-large", str(error))
