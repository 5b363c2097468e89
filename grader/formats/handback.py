"""What an instructor adds to a report on the page that goes back to a student."""

from msgspec import Struct


class ScoreByHand(Struct):
    """A part's new score; or, with no part, points that are added to the total."""

    part: str
    points: float
    comment: str = ""


class Written(Struct):
    """A part that a person marks. Its score is None until then."""

    title: str
    score: float | None
    max_score: float
    comment: str = ""


class Handback(Struct, kw_only=True):
    """A page that has one never shows the seed, because late work is still graded on it."""

    student: str = ""
    course: str = ""
    fingerprint: str = ""
    held: str = ""  # why the score is not final
    score: float | None = None  # the total, where it is not the report's
    max_score: float | None = None
    adjustments: list[ScoreByHand] = []
    written: list[Written] = []
