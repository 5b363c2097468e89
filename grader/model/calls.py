"""Calls of a student's function, and how each one ended. They are the same in every language."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from grader.model import values

MAX_TEXT = 2000
Text = Annotated[str, Meta(max_length=2 * MAX_TEXT)]

# The file name for the cells that a kernel has run. Each has the number that stands beside it.
LIVE_NOTEBOOK = "this notebook"

# What can be observed of a call. An argument is looked at after it.
Source = Literal["returned", "figure", "argument", "property"]


class Place(Struct, frozen=True):
    """A line of a submission. In a notebook, `line` counts from the top of its cell."""

    file: Text
    line: int
    cell: int | None = None
    text: Text = ""

    def __str__(self) -> str:
        if self.file == LIVE_NOTEBOOK:
            return f"{self.file}, cell [{self.cell}], line {self.line}"
        if self.cell:
            return f"{self.file}, cell {self.cell}, line {self.line}"
        return f"{self.file}, line {self.line}"


class Problem(Struct):
    """Why a statement or a call did not finish."""

    kind: Literal["exception", "syntax", "timeout", "crash", "exit", "input", "too-large"]
    message: Text = ""
    type: Text = ""  # the exception's class; for "too-large", which limit
    place: Place | None = None
    inside: dict[Text, Place] = {}  # where each running function was, outermost first
    shapes: dict[Text, Text] = {}  # the arrays named on the line
    column: int = 0  # of a syntax error, from 1
    name: Text = ""  # the name that could not be found, or that hides a built-in
    classes: list[Text] = []  # the exception's class and its bases
    in_recursion: bool = False  # whether one of the running functions had called itself

    @property
    def ends_worker(self) -> bool:
        """Whether the worker is gone after it."""
        return self.kind in ("timeout", "crash", "exit")


class EditScope(Struct):
    """Which edits are worth listing. A backend may list more."""

    near: list[Place] = []  # only those on these lines, if any are given
    arrays: bool = True  # also those that only make sense for arrays


class Calls(Struct, tag=True):
    """A request to call one function, once for each list of arguments."""

    function: str
    arguments: list[list[Any]]
    results: int = 1  # how many values to ask for, in a language where the caller says that
    record_figure: bool = False
    variables: list[dict[str, Any]] = []  # top-level variables to set before each call
    edits: list[list[int]] = []  # for each call, positions among the function's suspects
    edit_scope: EditScope = field(default_factory=EditScope)  # with which those were listed
    record: bool = False  # the values of the function's expressions
    history: bool = False  # which of its statements ran, and what they changed
    substitutions: list[bytes] = []  # for each call, a packed Trace of values to use instead
    find_change: bool = False  # only look for the line that changes an argument
    keywords: dict[str, int] = {}  # the positions of the arguments that are passed by name
    may_change: list[int] = []  # the positions of the arguments that it is free to change
    read_back: list[int] = []  # those whose values are wanted after the call
    unjudged: list[int] = []  # the positions of the returned values that need not be data
    answered: list[str] = []  # wanted functions whose calls the reference answers


class Outcome(Struct, tag=True):
    """How one call ended. Several returned values are a tuple."""

    value: Any = None
    problem: Problem | None = None
    figure: Any = None  # a Drawing, if one was asked for
    changed: list[int] = []  # positions of the arguments that the call modified
    printed: Text = ""  # longer than MAX_TEXT if the rest was cut
    warning: Text = ""
    trace: bytes = b""  # a packed Trace, if one was asked for
    history: bytes = b""  # a packed History, if one was asked for
    changed_at: Place | None = None  # if that was asked for
    arguments: list[Any] = []  # those that were to be read back

    def __post_init__(self) -> None:
        """Make the values plain: in the worker, and again on arrival in case they were forged."""
        try:
            self.value = values.to_plain(self.value)
            self.figure = None if self.figure is None else values.to_plain(self.figure)
            self.arguments = values.to_plain(self.arguments) if self.arguments else []
        except values.TooLargeError as error:
            self.value = self.figure = None
            self.arguments = []
            self.problem = Problem("too-large", type=str(error))
