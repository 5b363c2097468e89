"""The one record behind every output. Its fields are the JSON format."""

from typing import Literal

from msgspec import Struct

from grader.model.calls import Place

Status = Literal["passed", "failed", "error", "timeout", "not-started"]


class Series(Struct):
    """Points that a plot shows in one style. Colours are RGBA, from 0 to 1."""

    points: list[list[float]]
    marker: list[list[float]]  # x, y and matplotlib's path code for each vertex; empty for a line
    fill: list[float]
    edge: list[float]
    label: str = ""  # in the legend
    joined: list[float] = []  # the colour of a line through the markers, if there is one
    bars: bool = False  # each two points are the opposite corners of a bar
    axis_labels: list[str] = []  # of x and y


class Listing(Struct):
    """The text of a code file, or of one cell of a notebook."""

    file: str
    cell: int | None
    text: str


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
    cause: str = ""  # equal for students who made the same mistake, with the same facts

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
    language: str = "python"  # of the submission; it picks the catalogue of words
    listings: list[Listing] = []  # the code that was graded, for a page to show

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
