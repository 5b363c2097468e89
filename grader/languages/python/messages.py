"""What the Python backend and its worker say to each other, besides `Calls` and `Outcome`."""

from msgspec import Struct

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


class Cold(Struct, tag=True):
    """The submission needs libraries that should be imported before confinement."""

    libraries: list[Text]


class Running(Struct, tag=True):
    """A top-level statement is about to run."""

    statement: Text
    place: Place
    importing: bool


class Edits(Struct, tag=True):
    suspects: list[Suspect]


class Expressions(Struct, tag=True):
    expressions: list[Expression]


Request = Calls | ListEdits | ListExpressions
