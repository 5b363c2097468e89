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
    left_out: int = 0  # how many more points were drawn than a report can hold


class Listing(Struct):
    """The text of a code file, or of one cell of a notebook."""

    file: str
    cell: int | None
    text: str


class Example(Struct):
    """A small failing case."""

    call: str  # Python that can be pasted
    got: str
    expected: str
    printed: str = ""


class Checkpoint(Struct):
    """A value that the report always shows beside the expected one."""

    label: str
    got: str
    expected: str
    passed: bool


class PartReport(Struct):
    """One line of the score table, with its explanation."""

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
    def is_waiting(self) -> bool:
        """It calls a function that is wrong, so it may have no mistake of its own."""
        return self.mistake == "root-cause"


class Report(Struct, kw_only=True):
    """The result of grading one submission."""

    format_version: int = 1
    exercise: str
    title: str
    seed: int
    score: int | float
    max_score: int | float
    parts: list[PartReport]
    course: str = ""  # the folder of the course that was used, or "bundled"
    fingerprint: str = ""  # of the key
    folder: str = ""  # where the files that `place` names are, from the current folder
    notes: list[str] = []
    attention: list[str] = []  # why the score may not be the student's own doing
    instructor_attention: list[str] = []  # the same in words for the instructor, if they differ
    language: str = "python"  # of the submission; it picks the catalogue of words
    listings: list[Listing] = []  # the code that was graded, for a page to show

    @property
    def passed(self) -> bool:
        """Every scored part passed; or every part, if none is scored."""
        scored = [part for part in self.parts if part.max_score] or self.parts
        return all(part.status == "passed" for part in scored)

    def reaches(self, pass_mark: float | None) -> bool:
        """Whether the score is at least the pass mark. With none, every scored part must pass."""
        return self.passed if pass_mark is None else self.score >= pass_mark

    @property
    def checkpoints(self) -> list[Checkpoint]:
        """Those of all the parts, with the wrong ones first."""
        points = []
        for part in self.parts:
            points += part.checkpoints
        return sorted(points, key=lambda point: point.passed)

    @property
    def advice(self) -> list[str]:
        """That of all the parts, with no repeats."""
        advice = []
        for part in self.parts:
            advice += part.advice
        return list(dict.fromkeys(advice))

    @property
    def remarks(self) -> list[str]:
        """The reasons for attention, and the notes, that no hint repeats."""
        hints = " ".join(part.hint or "" for part in self.parts)
        return [remark for remark in self.attention + self.notes if remark not in hints]

    @property
    def next_part(self) -> PartReport | None:
        """The part to start on, unless an earlier one must be fixed first."""
        unfinished = [part for part in self.parts if part.status != "passed"]
        candidates = [part for part in unfinished if part.max_score] or unfinished
        if candidates and candidates[0].status == "not-started":
            return candidates[0]
        return None

    def explained(self) -> list[list[PartReport]]:
        """The parts that went wrong, most urgent first. Those with one hint stand together."""
        groups: dict[str | None, list[PartReport]] = {}
        for part in self.parts:
            if part.status not in ("passed", "not-started"):
                groups.setdefault(part.hint if part.mistake else part.id, []).append(part)
        return sorted(groups.values(), key=_urgency)


def _urgency(parts: list[PartReport]) -> tuple[bool, bool]:
    """A cause comes before the parts that wait on it, and a scored part before an optional one."""
    return parts[0].is_waiting, not any(part.max_score for part in parts)
