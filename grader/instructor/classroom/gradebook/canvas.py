"""Canvas's gradebook export."""

import re
from pathlib import Path

from grader.errors import UsageError
from grader.instructor.classroom import lms
from grader.instructor.classroom.cells import CsvFile, Line
from grader.instructor.classroom.gradebook.book import Book, letters, title_of, words

_TOTAL = re.compile(r"(Current|Final)\s(Score|Points|Grade)")


class Canvas(Book):
    """It has a column for each assignment, and rows above the students for the maximums."""

    system = "Canvas"
    allows_bonus = True

    @staticmethod
    def recognizes(table: CsvFile) -> bool:
        """Whether the header starts as Canvas writes it."""
        return table.header[:2] == ["Student", "ID"] or table.header[1:3] == ["FirstName", "ID"]

    def __init__(self, path: Path, table: CsvFile) -> None:
        super().__init__(path, table)
        self.id_column = self.header.index("ID")

    def _column_for(self, exercise: str, title: str) -> int:
        """`ex2` and `Ex2: logistic regression` are unmistakable. `ex2 quiz` is something else."""
        name = re.compile(rf"(?i)(?<![a-z0-9]){re.escape(exercise)}(?![a-z0-9]|\.\d)")
        title_words = set(re.findall(r"\w+", title.casefold()))
        columns = []
        for column, header in enumerate(self.header):
            rest, mentions = name.subn(" ", title_of(header))
            if mentions and title_words.issuperset(re.findall(r"\w+", rest.casefold())):
                columns.append(column)
        if not columns:
            raise UsageError(
                f"{self.path} has no column that is clearly for {exercise}. "
                f"Name one with --column: {', '.join(map(repr, self._choices()))}."
            )
        return self._only(columns, f"for {exercise}")

    def _choices(self) -> list[str]:
        titles = self.header[self._name_columns().stop :]
        return [title for title in titles if title != "Section" and not _TOTAL.search(title)]

    def _maximums(self) -> set[str]:
        """`Points Possible` may be translated. It is the row above the students with a number."""
        maximums = set()
        for line in self.table.lines:
            if line[self.id_column]:
                break
            if re.search(r"\d", line[self.column]):
                maximums.add(line[self.column])
        for line in self.table.lines:  # also after the sheet was sorted
            if words(line[0]) == ("points", "possible"):
                maximums.add(line[self.column])
        return maximums

    def _name_columns(self) -> range:
        if "Section" in self.header:
            return range(self.header.index("Section"))
        return range(self.id_column + 1)

    def _lines_of(self, uploads: list[lms.Upload], by_id: dict[str, list[Line]]) -> list[Line]:
        possible = uploads[-1].possible
        for reading in possible:
            for line in by_id[reading.id]:
                if letters("".join(line.values()[: self.id_column])) == letters(reading.student):
                    return by_id[reading.id]
        # No name confirms a reading, so this is a group's file. The earlier numbers may be part
        # of the group's name, and small ones are often real users' ids.
        return by_id[possible[-1].id]
