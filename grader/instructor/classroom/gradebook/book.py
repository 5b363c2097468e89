"""A gradebook: which column is the exercise's, and which line is each student's."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from pathlib import Path

from grader.errors import UsageError
from grader.instructor.classroom import lms
from grader.instructor.classroom.cells import CsvFile, Line
from grader.instructor.classroom.roster import Entry

_NUMBER = re.compile(r"\d+(\.\d+|,(?!\d{3}$)\d+)?")  # 1,000 could be either


class Book(ABC):
    """What Canvas's and Moodle's files share. Each subclass knows its own layout."""

    system: str  # as in `lms.Name`
    id_column: int
    allows_bonus: bool  # it takes a grade above the maximum

    def __init__(self, path: Path, table: CsvFile) -> None:
        self.path = path
        self.table = table
        self.header = table.header
        self.column = 0  # of the grades, once it is chosen
        self.maximum = 0.0  # 0 if the file gives none
        self.decimal_mark = "."

    @abstractmethod
    def _column_for(self, exercise: str, title: str) -> int:
        """The column of the grades, if it is unmistakable."""

    @abstractmethod
    def _maximums(self) -> set[str]:
        """Every cell that gives the maximum of the chosen column."""

    @abstractmethod
    def _name_columns(self) -> range:
        """The columns that say who a student is."""

    @abstractmethod
    def _lines_of(self, uploads: list[lms.Upload], by_id: dict[str, list[Line]]) -> list[Line]:
        """The lines that may belong to the student who made these uploads."""

    def is_locked(self, line: Line) -> bool:
        """Whether the system would refuse a new grade on this line."""
        return False

    def comment_column(self) -> int | None:
        """The column for feedback comments, if the file has one."""
        return None

    def choose_column(self, exercise: str, title: str, named: str | None = None) -> None:
        """`named` is the column that the instructor asked for."""
        self.column = self._called(named) if named else self._column_for(exercise, title)
        maximums = sorted(self._maximums())
        if len(maximums) > 1 or any(number(cell) is None for cell in maximums):
            raise UsageError(
                f"{self.path} gives the maximum for {self.header[self.column]!r} as "
                f"{' and '.join(map(repr, maximums[:2]))}, not as one plain number."
            )
        maximum = "".join(maximums)
        self.maximum = number(maximum) or 0
        if "," in maximum or (self.table.delimiter == ";" and "." not in maximum):
            self.decimal_mark = ","

    def _called(self, title: str) -> int:
        columns = [n for n, name in enumerate(self.header) if title in (name, title_of(name))]
        return self._only(columns, f"called {title!r}")

    def _only(self, columns: list[int], wanted: str) -> int:
        if len(columns) == 1:
            return columns[0]
        titles = [self.header[column] for column in columns] or self._choices()
        raise UsageError(
            f"{self.path} has {'several columns' if columns else 'no column'} {wanted}. "
            f"Name one with --column: {', '.join(map(repr, titles))}."
        )

    def _choices(self) -> list[str]:
        return self.header[2:]

    def match(self, entries: list[Entry]) -> tuple[dict[str, Line], dict[str, str]]:
        """By id: each student's line, and for the others why they have none."""
        by_id: dict[str, list[Line]] = defaultdict(list)
        by_name: dict[tuple[str, ...], list[Line]] = defaultdict(list)
        for line in self.table.lines:
            by_id[re.sub(r"^\D+", "", line[self.id_column])].append(line)
            for name in self._names(line):
                by_name[name].append(line)

        candidates = {}
        claims: Counter[Line] = Counter()
        for entry in entries:
            if not entry.upload:
                candidates[entry.id] = by_name[words(entry.student)]
            elif entry.upload.system == self.system:
                candidates[entry.id] = self._lines_of(entry.uploads, by_id)
            else:
                candidates[entry.id] = []
            claims.update(candidates[entry.id])

        matched = {}
        unmatched = {}
        for entry in entries:
            lines = candidates[entry.id]
            if len(lines) != 1:
                unmatched[entry.id] = f"matches {len(lines) or 'no'} rows."
            elif claims[lines[0]] > 1:
                unmatched[entry.id] = "matches the same row as another submission."
            elif len(lines[0].cells) != len(self.header):
                unmatched[entry.id] = "has a row with more or fewer cells than the header."
            else:
                matched[entry.id] = lines[0]
        return matched, unmatched

    def _names(self, line: Line) -> set[tuple[str, ...]]:
        """What a student's file may be called: a name, an id, a login or an email address."""
        names = [line[column] for column in self._name_columns()]
        logins = [name.partition("@")[0] for name in names]
        full_name = " ".join(names[: self.id_column])  # Canvas can give it in two columns
        return {words(name) for name in [*names, *logins, full_name]} - {()}


def number(cell: str) -> float | None:
    """The value of a cell that holds a plain number, with either decimal mark."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def words(name: str) -> tuple[str, ...]:
    """The same for `Lee, Ann` and `ann_lee`."""
    return tuple(sorted(re.findall(r"[^\s,._'-]+", unicodedata.normalize("NFC", name).casefold())))


def letters(text: str) -> str:
    """Only the letters and digits, as Canvas and Moodle leave a name in a file's name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", text).casefold())


def title_of(header: str) -> str:
    """Without the assignment's number, which Canvas adds in brackets."""
    return re.sub(r"\s\(\d+\)$", "", header)
