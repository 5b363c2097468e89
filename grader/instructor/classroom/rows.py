"""What the sheet, the overview, the gradebook and a student's page need to know of each student."""

from typing import Literal, NamedTuple

from grader.formats.labels import label
from grader.instructor.classroom.roster import Entry


class PartScore(NamedTuple):
    """One student's score on an automatic or a written part."""

    id: str
    title: str
    score: float | None  # None for a written part that is not marked yet
    max_score: float
    written: bool = False
    adjusted: bool = False  # the instructor gave the score
    comment: str = ""

    @property
    def label(self) -> str:
        """The title, ready to be followed by a score."""
        return self.title if self.title.endswith("?") else f"{self.title}:"


class Extra(NamedTuple):
    """Points added to the total, such as a late penalty. With no points, only a comment."""

    points: float
    comment: str


class Marking(NamedTuple):
    """The official mark: the automatic scores with the instructor's decisions applied."""

    course: str  # its name, not its path
    fingerprint: str
    parts: list[PartScore]  # the automatic ones, then the written ones
    extras: list[Extra]
    held: bool  # it needs attention

    @property
    def max_score(self) -> float:
        """The points of all the parts, written ones included."""
        return round(sum(part.max_score for part in self.parts), 2)

    @property
    def so_far(self) -> float:
        """The total, with 0 for each part that is not marked yet. It is never negative."""
        points = [part.score or 0 for part in self.parts] + [extra.points for extra in self.extras]
        return max(0, round(sum(points), 2))

    @property
    def unmarked(self) -> list[PartScore]:
        """The written parts that the total still waits for."""
        return [part for part in self.parts if part.score is None and part.max_score]

    @property
    def comments(self) -> list[str]:
        """One sentence for each of the instructor's decisions."""
        said = []
        for part in self.parts:
            if part.adjusted:
                score = f"{part.score:g} / {part.max_score:g}"
                said.append(f"{part.label} {score}. {part.comment}".strip())
            elif part.comment:
                said.append(f"{part.label} {part.comment}")
        for extra in self.extras:
            points = f"{label('total')}: {extra.points:+g}." if extra.points else ""
            said.append(f"{points} {extra.comment}".strip())
        return [sentence for sentence in said if sentence]

    def in_words(self) -> list[str]:
        """The score, where points were lost, and the instructor's comments."""
        sentences = [f"{label('score')}: {self.so_far:g} / {self.max_score:g}."]
        for part in self.parts:
            if part.score is not None and part.score < part.max_score and not part.adjusted:
                sentences.append(f"{part.label} {part.score:g} / {part.max_score:g}.")
        for comment in self.comments:
            sentences.append(comment if comment.endswith((".", "!", "?")) else f"{comment}.")
        sentences.append(f"{label('fingerprint').capitalize()}: {self.fingerprint}.")
        return sentences


class Row(NamedTuple):
    """One student's line in grades.csv."""

    entry: Entry
    marking: Marking
    note: str  # for the instructor: why there is no score, or why it is zero
    settled: bool = False  # it would need attention, but for an adjustment

    @property
    def status(self) -> Literal["graded", "attention", "unmarked"]:
        """Only "graded" is final."""
        if self.marking.held:
            return "attention"
        return "unmarked" if self.marking.unmarked else "graded"

    @property
    def score(self) -> float | None:
        """None until it is final, so that it cannot pass for a grade."""
        return self.marking.so_far if self.status == "graded" else None
