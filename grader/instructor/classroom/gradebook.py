"""Fills in one column of a CSV from Canvas or Moodle."""

import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from grader.errors import UsageError
from grader.instructor.classroom.cells import Line, Table
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.rows import Row

_NUMBER = re.compile(r"\d+(\.\d+|,(?!\d{3}$)\d+)?")  # 1,000 could be either
_TOTAL = re.compile(r"(Current|Final)\s(Score|Points|Grade)")
_EXEMPT = ("EX", "N/A")  # in Canvas: excused, and not assigned


class Filled(NamedTuple):
    data: bytes
    left_out: list[str]  # why, for each graded student who is not in it
    remarks: list[str]


class Gradebook:
    def __init__(self, path: Path, exercise: str, title: str | None = None) -> None:
        self._path, self._table = path, Table(path)
        self._header, self._lines = self._table.header, self._table.lines
        if self._header[:2] == ["Student", "ID"] or self._header[1:3] == ["FirstName", "ID"]:
            self._system, self._id = "Canvas", self._header.index("ID")
            self._column = self._titled(title) if title else self._canvas_column(exercise)
            possible = [line for line in self._lines if _words(line[0]) == ("points", "possible")]
            points = {line[self._column] for line in possible}
            self._names = self._header.index("Section") if "Section" in self._header else 2
        elif self._lines and all(re.fullmatch(r"\D+\d+", line[0]) for line in self._lines):
            self._system, self._id = "Moodle", 0
            self._column = self._names = self._titled(title) if title else self._moodle_column()
            points = {line[self._column + 1] for line in self._lines}
        else:
            raise UsageError(
                f"{path} is neither a Canvas gradebook (first row `Student,ID,...`) nor a Moodle "
                "grading worksheet (`Identifier,...`, then a row for each participant). "
                f"It starts with {','.join(self._header)[:40]!r}. Use the CSV as you downloaded it."
            )
        if len(points) > 1 or not all(map(_NUMBER.fullmatch, points)):
            raise UsageError(
                f"{path} gives the maximum for {self._header[self._column]!r} as "
                f"{' and '.join(map(repr, sorted(points)[:2]))}, not as one plain number."
            )
        self._points = "".join(points)

    def _titled(self, title: str) -> int:
        found = [n for n, name in enumerate(self._header) if title in (name, _title(name))]
        return self._only(found, f"called {title!r}")

    def _canvas_column(self, exercise: str) -> int:
        name = re.compile(rf"(?i)(?<![a-z0-9]){re.escape(exercise)}(?![a-z0-9]|\.\d)")
        found = [n for n, h in enumerate(self._header) if name.search(h) and not _TOTAL.search(h)]
        return self._only(found, f"for {exercise}")

    def _moodle_column(self) -> int:
        """Headers are translated, but the grade stands just before the maximum grade."""
        if "Grade" in self._header:
            return self._titled("Grade")
        columns = [{line[n] for line in self._lines} for n in range(len(self._header))]
        fixed = [len(c) == 1 and re.fullmatch(r"\d+[.,]\d+", min(c)) for c in columns]
        return self._only([n - 1 for n in range(len(fixed)) if fixed[n]][-1:], "for the grade")

    def _only(self, columns: list[int], wanted: str) -> int:
        if len(columns) == 1:
            return columns[0]
        titles = [self._header[n] for n in columns] or self._header[2:]
        raise UsageError(
            f"{self._path} has {'several columns' if columns else 'no column'} {wanted}. Name one "
            f"with --column: {', '.join(repr(t) for t in titles if not _TOTAL.search(t))}."
        )

    def fill(self, rows: list[Row], full: float) -> Filled:
        matches = self._matches([row.entry for row in rows])
        claims = Counter(line for lines in matches for line in lines)
        scale = float(self._points.replace(",", ".") or 0) / full if full else 0
        left_out, remarks, replaced = [], [], 0
        for row, lines in zip(rows, matches, strict=True):
            student = row.entry.student
            if row.score is None:
                continue
            if len(lines) != 1:
                left_out.append(f"{student} matches {len(lines) or 'no'} rows.")
            elif claims[line := lines[0]] > 1:
                left_out.append(f"{student} matches the same row as another submission.")
            elif len(line.cells) != len(self._header):
                left_out.append(f"The row of {student} has more or fewer cells than the header.")
            elif (old := line[self._column]).upper() in _EXEMPT:
                remarks.append(f"{student} is marked {old} in the gradebook, and stays so.")
            else:
                new = round(row.score * (scale or 1), 2)
                if not (_NUMBER.fullmatch(old) and float(old.replace(",", ".")) == new):
                    replaced += bool(old)
                    line[self._column] = f"{new:g}".replace(".", self._decimal_mark())
        if not scale:
            remarks.append(f"The gradebook gives no points possible. Scores are out of {full:g}.")
        if replaced:
            remarks.append(f"Earlier grades that gradebook.csv replaces: {replaced}.")
        return Filled(self._table.encode(), left_out, remarks)

    def _decimal_mark(self) -> str:
        continental = self._table.delimiter == ";" and "." not in self._points
        return "," if continental or "," in self._points else "."

    def _matches(self, entries: list[Entry]) -> list[list[Line]]:
        """For each entry, the lines that may be its student's."""
        by_id, by_name = defaultdict(list), defaultdict(list)
        for line in self._lines:
            by_id[re.sub(r"^\D+", "", line[self._id])].append(line)
            names = [line[n] for n in range(self._names)]
            names += [name.partition("@")[0] for name in names] + [" ".join(names[: self._id])]
            for words in set(map(_words, names)) - {()}:
                by_name[words].append(line)

        def lines(entry: Entry) -> list[Line]:
            if not (upload := entry.upload):
                return by_name[_words(entry.student)]
            found = by_id[upload.id] if upload.system == self._system else []
            if self._system == "Canvas":
                return found
            # The number in a Moodle team's folder may be some other participant's.
            name = {word for word in _words(upload.student) if not word.isdigit()}
            return [line for line in found if name.intersection(_words(f"{line[0]} {line[1]}"))]

        return [lines(entry) for entry in entries]


def _words(name: str) -> tuple[str, ...]:
    """The same for `Lee, Ann` and `ann_lee`."""
    return tuple(sorted(re.findall(r"[^\s,._'-]+", unicodedata.normalize("NFC", name).casefold())))


def _title(header: str) -> str:
    """Without the assignment's number, which Canvas adds in brackets."""
    return re.sub(r" \(\d+\)$", "", header)
