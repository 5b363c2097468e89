"""A student's official mark: the automatic scores with the instructor's decisions applied."""

from msgspec import Struct


class PartMark(Struct):
    id: str
    title: str
    score: float | None  # None for a written part that is not marked yet
    max_score: float
    automatic: float | None  # the score before any adjustment; None for a written part
    comment: str = ""  # the instructor's

    @property
    def written(self) -> bool:
        return self.automatic is None

    @property
    def adjusted(self) -> bool:
        return not self.written and self.score != self.automatic


class Extra(Struct):
    """Points added to the total, such as a late penalty. With no points, only a comment."""

    points: float
    comment: str


class Marking(Struct, kw_only=True):
    """What a page that is handed back says about the mark. It never holds the seed."""

    id: str
    student: str
    course: str  # its name, not its path
    fingerprint: str
    late: bool
    total: float | None  # None until it is final
    max_score: float
    parts: list[PartMark]  # the report's parts in their order, then the written ones
    extras: list[Extra]
    held: bool  # the instructor must look first. The reasons may name other students' files.

    @property
    def unmarked(self) -> list[PartMark]:
        """The written parts that the total still waits for."""
        return [part for part in self.parts if part.score is None]
