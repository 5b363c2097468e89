"""What the Python backend and its worker say to each other, besides `Calls` and `Outcome`."""

from typing import Any

from msgspec import Struct

from grader.languages.backend import Stop
from grader.model.calls import Calls, EditScope, Place, Problem, Text
from grader.model.definitions import Support, Suspect, Wanted
from grader.model.expressions import Expression


class Reuse(Struct):
    """Asks the worker to begin with `Digests`, and to import only what will be called."""

    known: list[str]  # the `Digest.code` of each function whose earlier replies are at hand
    drawing: list[str]  # the wanted functions whose figures are judged


class Digest(Struct):
    """Tells whether a function has changed since an earlier run."""

    code: Text  # of all the code that a function depends on
    layout: Text  # of the lines on which that code stands


class Digests(Struct, tag=True):
    """The reply to `Reuse`."""

    by_function: dict[Text, Digest] = {}  # only those that give the same results in every run
    incomplete: list[Text] = []  # the functions that this worker cannot call, for lack of imports


class Load(Struct, tag=True):
    """The first request, which a later one for the same files may replace.

    The worker ends its replies with `Loaded`, or with `Cold`.
    """

    exercise: str
    files: dict[str, bytes]
    support: Support
    wanted: list[Wanted]
    skip: dict[str, Problem]  # top-level statements that killed an earlier worker
    reuse: Reuse | None = None


class ListEdits(Struct, tag=True):
    """Asks for `Edits`."""

    function: str
    scope: EditScope


class ListExpressions(Struct, tag=True):
    """Asks for `Expressions`."""

    function: str


class Debug(Struct, tag=True):
    """Make one call under pdb. The worker sends `Printed` until it ends with an `Outcome`."""

    function: str
    arguments: list[Any]
    stop: Stop
    keywords: dict[str, int]  # as in `Calls`


class Printed(Struct, tag=True):
    """Text from the debugger or the student's code. A prompt is answered with `Typed`."""

    text: Text
    is_prompt: bool = False


class Typed(Struct, tag=True):
    """A line that the student typed into the debugger."""

    line: str


class Cold(Struct, tag=True):
    """The submission needs libraries that should be imported before confinement."""

    libraries: list[Text]


class Running(Struct, tag=True):
    """A top-level statement is about to run."""

    statement: Text
    place: Place
    importing: bool


class HelperCall(Struct, tag=True):
    """A call of a function that the reference answers. The answer is an `Outcome`."""

    function: Text
    arguments: list[Any]


class Edits(Struct, tag=True):
    """What each edit that can be made to a function would change."""

    suspects: list[Suspect]


class Expressions(Struct, tag=True):
    """The expressions of a function whose values can be recorded or replaced."""

    expressions: list[Expression]


Request = Calls | ListEdits | ListExpressions
