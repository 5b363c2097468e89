"""adjustments.csv: the instructor's own marks and comments. It is read, and never changed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError
from grader.instructor.classroom import sheet
from grader.instructor.classroom.cells import CsvFile, Line
from grader.instructor.classroom.roster import Entry
from grader.model.key import Part, WrittenPart

FILE = "adjustments.csv"
COLUMNS = ("id", "part", "points", "comment")
MAX_PROBLEMS = 10

# Three digits after a comma could be thousands.
_NUMBER = re.compile(r"[+-]? ?(\d{1,6}(\.\d*|,(?!\d{3}$)\d+)?|[.,]\d+)")


class Adjustment(NamedTuple):
    """One row of the file."""

    line: int
    part: str  # empty for the total
    points: float | None  # None for a comment alone
    comment: str

    @property
    def content(self) -> str:
        """The same on every run, wherever the row is moved, until it is edited."""
        return f"{self.part},{self.points},{self.comment}"


class _BadRowError(Exception):
    pass


def create(out: Path, entries: list[Entry], written: Sequence[WrittenPart]) -> None:
    """Start the file, with an empty row for each written answer, unless it is there."""
    rows: list[Sequence[str]] = [COLUMNS]
    for part in written:
        rows += [(entry.id, part.id, "", "") for entry in entries]
    if not (out / FILE).exists():
        with (out / FILE).open("xb") as file:
            file.write(sheet.encode(rows))


def read(
    out: Path,
    entries: list[Entry],
    parts: Sequence[Part | WrittenPart],
    absent: Collection[str] = (),
) -> dict[str, list[Adjustment]]:
    """Each student's rows, by id. `absent` are ids from earlier runs, whose rows are ignored."""
    path = out / FILE
    _refuse_newer_workbook(path)
    if not path.exists():
        return {}
    table = CsvFile(path, header_pattern=r"(?i)\bpoints\b")
    reader = _Reader(path, table, Students(entries, absent), parts)

    problems = []
    # Above the header there are titles, or rows that sorting the sheet has moved there.
    for line in [*filter(reader.names_a_student, table.lines_above), *table.lines]:
        try:
            reader.add(line)
        except _BadRowError as error:
            problems.append(f"{path}, line {line.number}: {error}")
    if len(problems) > MAX_PROBLEMS:
        problems[MAX_PROBLEMS:] = [f"... and {len(problems) - MAX_PROBLEMS} more."]
    if problems:
        raise UsageError(
            "\n".join([*problems, "No score was changed. Fix it, and run this again."])
        )
    return dict(reader.found)


def _refuse_newer_workbook(path: Path) -> None:
    """A spreadsheet offers to save in its own format, and the marks would then be missed."""
    saved = path.stat().st_mtime if path.exists() else 0
    for suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        workbook = path.with_suffix(suffix)
        if workbook.exists() and workbook.stat().st_mtime > saved:
            raise UsageError(
                f"{workbook} is newer than {FILE}, and only {FILE} is read. "
                f"Save it as {FILE}, in the format 'CSV UTF-8', or move it away."
            )


class Students:
    """Finds a student by what a person would type: the id, the name, or the download's number."""

    def __init__(self, entries: list[Entry], absent: Collection[str] = ()) -> None:
        self._ids = {_typed(id): id for id in absent}
        self._other_names: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            self._ids[_typed(entry.id)] = entry.id
            self._other_names[_typed(entry.student)].add(entry.id)
            self._other_names[entry.id.lstrip("0")].add(entry.id)  # as a spreadsheet saves 007
            if entry.upload:
                self._other_names[_typed(entry.upload.id)].add(entry.id)
                self._other_names[_typed(entry.upload.student)].add(entry.id)

    def find(self, text: str) -> list[str]:
        """The ids that the text may mean."""
        if _typed(text) in self._ids:
            return [self._ids[_typed(text)]]
        return sorted(self._other_names.get(_typed(text), ()))

    def ids_of(self, texts: Sequence[str]) -> set[str]:
        """For students who are named on the command line."""
        ids = set()
        for text in texts:
            found = self.find(text)
            if len(found) != 1:
                raise UsageError(f"No submission has the id {text!r}. The ids are in grades.csv.")
            ids.add(found[0])
        return ids


def _typed(text: str) -> str:
    """The same however it was typed."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removeprefix("'")


class _Reader:
    def __init__(
        self, path: Path, table: CsvFile, students: Students, parts: Sequence[Part | WrittenPart]
    ) -> None:
        titles = [_typed(title) for title in table.header]
        while titles and not titles[-1]:
            titles.pop()
        if titles and any(titles.count(column) != 1 for column in COLUMNS):
            raise UsageError(
                f"{path} needs the columns {', '.join(COLUMNS)}, once each. "
                f"Its header is {table.delimiter.join(table.header)[:80]!r}."
            )
        self._titles = titles
        self._students = students
        self._parts = parts
        self.found: dict[str, list[Adjustment]] = defaultdict(list)

    def names_a_student(self, line: Line) -> bool:
        id = line[self._titles.index("id")]
        return bool(id and self._students.find(id))

    def add(self, line: Line) -> None:
        id, part, points, comment = (line[self._titles.index(column)] for column in COLUMNS)
        if [_typed(cell) for cell in (id, part, points, comment)] == list(COLUMNS):
            return  # the header again, as when two markers' files are joined
        if any(line.values()[len(self._titles) :]):
            raise _BadRowError(
                f"it has more cells than the header. Put quotes around a cell that holds "
                f"{line.delimiter!r}, and write decimals with a point."
            )
        if line.delimiter == "," and re.fullmatch(r"[+-]?\d+,\d+", f"{points},{comment}"):
            raise _BadRowError(f"is {points},{comment} one number? Write {points}.{comment}.")
        if any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in line.cells):
            raise _BadRowError("a quotation mark is not closed.")
        if not points and not comment:
            return

        student = self._student(id)
        adjustment = Adjustment(line.number, "", _points(points), comment)
        if part:
            adjustment = self._for_part(adjustment, part)
        for earlier in self.found[student]:
            _refuse_repeat(earlier, adjustment)
        self.found[student].append(adjustment)

    def _student(self, text: str) -> str:
        ids = self._students.find(text) if text else []
        if len(ids) > 1:
            raise _BadRowError(f"{text!r} could be {' or '.join(ids)}. Write the id.")
        if not ids:
            raise _BadRowError(f"no submission has the id {text!r}. The ids are in grades.csv.")
        return ids[0]

    def _for_part(self, adjustment: Adjustment, text: str) -> Adjustment:
        typed = _typed(text).removeprefix("part:")  # as in the header of grades.csv
        matches = [part for part in self._parts if part.id == typed]
        matches = matches or [part for part in self._parts if _typed(part.title) == typed]
        if len(matches) != 1:
            raise _BadRowError(
                f"there is no part {text!r}. Leave the cell empty to add to the total, "
                f"or choose from: {', '.join(part.id for part in self._parts)}."
            )
        part = matches[0]
        if adjustment.points is not None and not 0 <= adjustment.points <= part.points:
            raise _BadRowError(
                f"{adjustment.points:g} is not a score for {part.id}, which has 0 to "
                f"{part.points:g} points. For a bonus or a penalty, leave the part empty."
            )
        return adjustment._replace(part=part.id)


def _points(text: str) -> float | None:
    if not text:
        return None
    number = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", _typed(text))
    if not _NUMBER.fullmatch(number):
        raise _BadRowError(f"{text!r} is not a plain number of points, such as 7.5 or -10.")
    return float(number.replace(" ", "").replace(",", "."))


def _refuse_repeat(earlier: Adjustment, later: Adjustment) -> None:
    if earlier.content == later.content:
        raise _BadRowError(f"it repeats line {earlier.line}. Keep one.")
    if later.part and later.part == earlier.part and None not in (earlier.points, later.points):
        raise _BadRowError(f"line {earlier.line} also sets this student's {later.part}. Keep one.")
