"""A named cause. Its id picks the hint, and its facts fill that in."""

from typing import Any

from grader.model.calls import Place


class Finding:
    def __init__(self, id: str, place: Place | None = None, **facts: Any) -> None:
        self.id, self.place, self.facts = id, place, facts
