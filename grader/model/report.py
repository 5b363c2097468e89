"""The one record behind every output. Its fields are the JSON format."""

from typing import Literal

from msgspec import Struct

from grader.model.calls import Place

Status = Literal["passed", "failed", "error", "timeout", "not-started"]


class Series(Struct):
    """Points in one style, as `grader.worker.figure` describes them."""

    points: list[list[float]]
    marker: list[list[float]]
    fill: list[float]
    edge: list[float]


class Example(Struct):
    """The smallest failing case."""

    call: str  # Python that can be pasted
    got: str
    expected: str
    printed: str = ""


class Checkpoint(Struct):
    label: str
    got: str
    expected: str
    passed: bool


class PartReport(Struct):
    id: str
    title: str
    score: int | float
    max_score: int | float
    status: Status
    mistake: str | None = None
    hint: str | None = None
    place: Place | None = None
    example: Example | None = None
    checkpoints: list[Checkpoint] = []
    advice: list[str] = []
    figures: dict[str, list[Series]] = {}  # "yours" and "expected"
    answers: str = ""  # a digest of the wrong answers, equal for students who gave the same

    @property
    def feedback(self) -> str:
        if self.mistake == "root-cause":
            return "waits on another part"
        return "Nice work!" if self.status == "passed" else self.status.replace("-", " ")


class Report(Struct, kw_only=True):
    """The result of grading one submission. In a notebook, it displays itself."""

    format_version: int = 1
    exercise: str
    title: str
    seed: int
    score: int | float
    max_score: int | float
    parts: list[PartReport]
    folder: str = ""  # where the files that `place` names are, from the current folder
    notes: list[str] = []
    attention: list[str] = []  # why the score may not be the student's own doing

    @property
    def passed(self) -> bool:
        """Every scored part passed; or every part, if none is scored."""
        scored = [part for part in self.parts if part.max_score] or self.parts
        return all(part.status == "passed" for part in scored)

    def reaches(self, pass_mark: float | None) -> bool:
        return self.passed if pass_mark is None else self.score >= pass_mark

    @property
    def checkpoints(self) -> list[Checkpoint]:
        return [point for part in self.parts for point in part.checkpoints]

    @property
    def advice(self) -> list[str]:
        return list(dict.fromkeys(advice for part in self.parts for advice in part.advice))

    @property
    def remarks(self) -> list[str]:
        """The notes, and the reasons for attention, that no hint repeats."""
        hints = " ".join(part.hint or "" for part in self.parts)
        return [remark for remark in self.notes + self.attention if remark not in hints]

    @property
    def next_part(self) -> PartReport | None:
        """The part to start on, unless an earlier one needs mending first."""
        unfinished = [part for part in self.parts if part.status != "passed"]
        first = min(unfinished, key=lambda part: not part.max_score, default=None)
        return first if first and first.status == "not-started" else None

    def explained(self) -> list[list[PartReport]]:
        """The parts that went wrong, with those that share one hint together."""
        groups: dict[str | None, list[PartReport]] = {}
        for part in self.parts:
            if part.status not in ("passed", "not-started"):
                groups.setdefault(part.hint if part.mistake else part.id, []).append(part)
        return list(groups.values())

    def __repr__(self) -> str:
        from grader.formats import text

        return text.render(self)

    def _repr_html_(self) -> str:
        from grader.formats import pages

        return pages.fragment(self)
