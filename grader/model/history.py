"""What a function did in one call, statement by statement. It holds none of the answers."""

from typing import Any, Literal

from msgspec import Struct

from grader.model.calls import Place, Text

MAX_EVENTS = 1000  # in one call: then it is stopped
MAX_VALUES = 200  # in one variable, at any depth: a larger one is `Opaque`

Role = Literal[
    "function",  # the start of one
    "for",
    "while",
    "if",
    "return",
    "break",
    "other",
]


class Statement(Struct):
    """One statement, or the first line of a block. It is known by its position."""

    role: Role
    place: Place
    code: Text  # a function's name, what a loop runs over, a condition, or the whole statement
    parent: int | None  # the block that it is in
    reads: list[Text]  # the variables that it uses
    assigns: list[Text]  # those that it gives a new value; for a function, its parameters
    may_change: list[Text] = []  # those that it assigns, or whose items or methods it may change
    indices: dict[Text, list[Text]] = {}  # for each variable that it indexes, those in the index


class Event(Struct):
    """A statement has run.

    `holds` is false if a condition was false, a `for` had no more items, or a function was left by
    an exception.
    """

    statement: int
    call: int  # 0 for the outermost. Each call of a helper, and each recursive call, has its own
    holds: bool
    changed: dict[Text, Any]  # the variables that have another value since the call's last event


class History(Struct):
    """The statements of a function and of its ungraded helpers, and the order in which they ran."""

    statements: list[Statement]
    events: list[Event]
