"""What the grader has found out, as data. It gets its words only when a report is written."""

from typing import Any, Literal

from msgspec import Struct

from grader.model.calls import Place


class Finding(Struct):
    """A cause, a piece of advice or a note. Its id picks a template, and its facts fill that in."""

    id: str
    facts: dict[str, Any] = {}
    place: Place | None = None
    source: Literal["general", "author"] = "general"  # whose id it is
