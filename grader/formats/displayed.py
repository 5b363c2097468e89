"""The report that `grader.grade` returns."""

import msgspec

from grader.formats import text
from grader.model.report import Report


class DisplayedReport(Report):
    """A report that shows itself: as text at Python's prompt, and as a page in a notebook."""

    @classmethod
    def of(cls, report: Report) -> "DisplayedReport":
        """The same report, able to show itself."""
        return cls(**msgspec.structs.asdict(report))

    def __repr__(self) -> str:
        return text.render(self)

    def _repr_html_(self) -> str:
        from grader.formats import pages  # it imports Jinja, which text may not need

        return pages.fragment(self)
