"""What the Python backend and its worker say to each other, besides `Calls` and `Outcome`."""

from typing import Any

from msgspec import Struct

from grader.languages.backend import Stop
from grader.model.calls import Calls, EditScope, Place, Problem, Text
from grader.model.definitions import Support, Suspect, Wanted
from grader.model.expressions import Expression


class Load(Struct, tag=True):
    exercise: str
    files: dict[str, bytes]
    support: Support
    wanted: list[Wanted]
    skip: dict[str, Problem]  # top-level statements that killed an earlier worker


class ListEdits(Struct, tag=True):
    function: str
    scope: EditScope


class ListExpressions(Struct, tag=True):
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
    line: str


class Cold(Struct, tag=True):
    """The submission needs libraries that should be imported before confinement."""

    libraries: list[Text]


class Running(Struct, tag=True):
    """A top-level statement is about to run."""

    statement: Text
    place: Place
    importing: bool


class Question(Struct, tag=True):
    """A call of a function that the reference answers. The answer is an `Outcome`."""

    function: Text
    arguments: list[Any]


class Edits(Struct, tag=True):
    suspects: list[Suspect]


class Expressions(Struct, tag=True):
    expressions: list[Expression]


Request = Calls | ListEdits | ListExpressions
