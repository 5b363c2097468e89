"""Moodle's offline grading worksheet. Its headers and cells are in the instructor's language."""

import re
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct

from grader.instructor.classroom import lms
from grader.instructor.classroom.cells import CsvFile, Line
from grader.instructor.classroom.gradebook.book import Book, letters, words

_NO = re.compile(r"(?i)no|non|não|nein|nee|nej|nei|ne|nie|nem|nu|ei|hay.r|không|нет|否|いいえ")
_DRAFT = re.compile(r"(?i)draft|entwurf|brouillon|borrador|rascunho|bozza|черновик|草稿|下書き")
_TIME_OF_DAY = re.compile(r"\d[:.]\d\d\b")


class Status(Struct):
    """What the worksheet says of a submission, and the download does not."""

    late_by: str = ""
    not_submitted: str = ""  # the status, if it is a draft or the like


class Moodle(Book):
    """It is for one assignment. Columns are found by their titles in English, else by content."""

    system = "Moodle"
    id_column = 0
    allows_bonus = False

    @staticmethod
    def recognizes(table: CsvFile) -> bool:
        """Whether every row starts with an identifier such as `Participant 52`."""
        identifiers = [line[0] for line in table.lines]
        return bool(identifiers) and all(re.fullmatch(r"\D+\d+", cell) for cell in identifiers)

    def _cells(self, column: int) -> list[str]:
        return [line[column] for line in self.table.lines]

    def _column_for(self, exercise: str, title: str) -> int:
        """The grade stands just before the maximum grade, which is the same in every row."""
        if "Grade" in self.header:
            return self._called("Grade")
        columns = []
        for column in range(1, len(self.header)):
            cells = self._cells(column)
            if len(set(cells)) == 1 and re.fullmatch(r"\d+[.,]\d+", cells[0]):
                columns = [column - 1]
        return self._only(columns, "for the grade")

    def _maximums(self) -> set[str]:
        return set(self._cells(self.column + 1))

    def _name_columns(self) -> range:
        return range(self.column)

    def _lines_of(self, uploads: list[lms.Upload], by_id: dict[str, list[Line]]) -> list[Line]:
        """The name must fit too: the number in a team's folder may be some participant's."""
        name = uploads[-1].name
        named = {word for word in words(name.student) if not word.isdigit()}
        lines = []
        for line in by_id[name.id]:
            # With anonymous marking, the row `Teilnehmer/in52` has the folder `Teilnehmerin_52`.
            anonymous = letters(line[0]) in (letters(name.student), letters(name.student) + name.id)
            same_name = letters(name.student) == letters(line[1])
            if anonymous or same_name or (named and named.issubset(words(line[1]))):
                lines.append(line)
        return lines

    def is_locked(self, line: Line) -> bool:
        """`Grade can be changed` follows the maximum, or the marking workflow's state."""
        return any(_NO.fullmatch(line[self.column + offset]) for offset in (2, 3))

    def comment_column(self) -> int | None:
        """If comments are switched on, they come last, after the date of the grade."""
        if "Feedback comments" in self.header:
            return self.header.index("Feedback comments")
        last = len(self.header) - 1
        if last > self.column + 3 and self._holds_dates(last - 1) and not self._holds_dates(last):
            return last
        return None

    def _holds_dates(self, column: int) -> bool:
        return all(cell == "-" or _TIME_OF_DAY.search(cell) for cell in self._cells(column))

    def statuses(self, lines: Mapping[str, Line]) -> dict[str, Status]:
        """The status of each student who has a line. Both are by id."""
        column = self._status_column()
        # For example: `Submitted for grading - 2 days 3 hours late - Graded`.
        phrases = {id: re.split(r"\s-(?:\s|$)", line[column]) for id, line in lines.items()}
        # In any language, a status that most have and that is not a draft means "submitted".
        counts = Counter(said[0] for said in phrases.values() if not _DRAFT.search(said[0]))
        usual = [phrase for phrase, count in counts.items() if 2 * count > counts.total()]

        statuses = {}
        for id, said in phrases.items():
            statuses[id] = Status()
            if _DRAFT.search(said[0]) or (usual and said[0] not in usual):
                statuses[id].not_submitted = said[0]
            for phrase in said[1:]:
                # The only other phrase with a number gives the date of an extension.
                if re.search(r"\d", phrase) and not _TIME_OF_DAY.search(phrase):
                    statuses[id].late_by = phrase.strip()
        return statuses

    def _status_column(self) -> int:
        """It stands before the grade, unless there are columns for teams or markers."""
        if "Status" in self.header:
            return self.header.index("Status")
        for column in reversed(range(1, self.column)):
            if any(" - " in cell or _DRAFT.search(cell) for cell in self._cells(column)):
                return column
        return self.column - 1
