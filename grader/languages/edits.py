"""A small change to the text of a student's function, in any language."""

from typing import NamedTuple

MAX_EDITS = 3000  # that are listed for one function and its helpers


class Splice(NamedTuple):
    """New text for a range of the old."""

    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """The splices that would undo one slip. `kind` is the id of its hint."""

    kind: str
    line: int  # in the student's own text
    code: str  # what is changed
    splices: tuple[Splice, ...]
    is_repeated: bool = False  # the hint says that the slip is in other places too


def at_once(edits: list[Edit]) -> Edit:
    """One edit that makes all of these, and is blamed on the first."""
    splices: list[Splice] = []
    for edit in edits:
        splices += edit.splices
    return edits[0]._replace(splices=tuple(splices))
