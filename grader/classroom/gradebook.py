"""Fills in one column of a CSV from Canvas or Moodle. Every other byte stays as it was."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from grader.classroom.rows import Row
from grader.errors import UsageError

MAX_BYTES = 50 * 2**20
_NUMBER = re.compile(r"\d+([.,]\d+)?")


class Gradebook:
    def __init__(self, path: Path, exercise: str, title: str | None) -> None:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB.")
        self._path = path
        text = path.read_bytes().decode(errors="surrogateescape")
        self._mark, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
        delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        # The csv module forgets how each cell was quoted, so it could not write the file back.
        cell = rf'("(?:[^"]|"")*+"|[^{delimiter}\r\n]*)({delimiter}|\r\n|\r|\n|\Z)'
        self._raw: list[list[list[str]]] = [[]]
        for content, end in re.findall(cell, text):
            self._raw[-1].append([content, end])
            if end != delimiter:
                self._raw.append([])
        rows = [(raw, [_value(content) for content, _ in raw]) for raw in self._raw]
        rows = [(raw, values) for raw, values in rows if any(values)]
        self._header = rows[0][1] if rows else []
        self._rows = [(raw, values) for raw, values in rows[1:] if len(values) > 2]
        self._comma = False

        if len(self._header) > 2 and "Student" in self._header[0] and "ID" in self._header[1]:
            self._system, self._id = "canvas", 1
            self._column = self._titled(title) if title else self._canvas_column(exercise)
            possible = [v for _, v in self._rows if "Points Possible" in v[0]]
            self._points = self._number(
                "".join(v[self._column] for v in possible if len(v) > self._column)
            )
        elif self._rows and all(re.fullmatch(r"\D+\d+", v[0]) for _, v in self._rows):
            self._system, self._id = "moodle", 0
            self._column = self._titled(title) if title else self._moodle_column()
            self._points = self._number("".join(self._rows[0][1][self._column + 1 :][:1]))
        else:
            raise UsageError(
                f"{path} is neither a Canvas gradebook (first row `Student,ID,...`) nor a Moodle "
                "grading worksheet (`Identifier,...`). Use the UTF-8 CSV as you downloaded it."
            )

    def _titled(self, title: str) -> int:
        found = [n for n, name in enumerate(self._header) if title in (name, _title(name))]
        if len(found) != 1:
            raise self._which(f"has no single column {title!r}")
        return found[0]

    def _canvas_column(self, exercise: str) -> int:
        name = re.compile(rf"(?i)(?<![a-z0-9]){re.escape(exercise)}(?![a-z0-9])")
        totals = re.compile(r"(Current|Final) (Score|Points|Grade)")
        found = [n for n, h in enumerate(self._header) if name.search(h) and not totals.search(h)]
        if len(found) != 1:
            raise self._which(f"has no single column for {exercise}")
        return found[0]

    def _moodle_column(self) -> int:
        """Headers are translated, but the grade stands just before the maximum grade."""
        if "Grade" in self._header:
            return self._header.index("Grade")
        columns = zip(*(values for _, values in self._rows), strict=False)
        for n, cells in enumerate(columns):
            if len(set(cells)) == 1 and re.fullmatch(r"\d+[.,]\d+", cells[0]):
                following = self._rows[0][1][n + 1 :][:1]
                if not _NUMBER.fullmatch("".join(following)):
                    return n - 1
        raise self._which("has no column that is clearly the grade")

    def _which(self, problem: str) -> UsageError:
        choices = ", ".join(map(_title, self._header[2:]))
        return UsageError(f"{self._path} {problem}. Name one with --column: {choices}.")

    def _number(self, cell: str) -> float | None:
        self._comma = "," in cell
        return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None

    def filled(self, rows: list[Row], full: float) -> tuple[bytes, list[str]]:
        """The file with the grades in it, and a remark for each graded student who is not."""
        by_id, by_name = defaultdict(list), defaultdict(list)
        for n, (_, values) in enumerate(self._rows):
            by_id[re.sub(r"\D", "", values[self._id])].append(n)
            for name in {name.casefold() for v in values[:5] for name in (v, v.partition("@")[0])}:
                by_name[name].append(n)

        def lines(row: Row) -> list[int]:
            if lms := row.entry.lms:
                return by_id[lms.id] if lms.system == self._system else []
            return by_name[row.entry.student.casefold()]

        claims, left_out = Counter(n for row in rows for n in lines(row)), []
        for row in rows:
            if row.score is None:
                continue
            if len(found := lines(row)) != 1 or claims[found[0]] > 1:
                left_out.append(f"{row.entry.student} matches no single row of the gradebook.")
                continue
            raw, values = self._rows[found[0]]
            if len(values) <= self._column:
                left_out.append(f"The gradebook's row for {row.entry.student} is too short.")
            elif values[self._column].upper() != "EX":  # excused
                score = row.score * (self._points / full if self._points and full else 1)
                cell = f"{round(score, 2):g}".replace(".", "," if self._comma else ".")
                quoted = "," in cell or raw[self._column][0].startswith('"')
                raw[self._column][0] = f'"{cell}"' if quoted else cell
        text = "".join(content + end for raw in self._raw for content, end in raw)
        return (self._mark + text).encode(errors="surrogateescape"), left_out


def _value(content: str) -> str:
    return (content[1:-1].replace('""', '"') if content.startswith('"') else content).strip()


def _title(header: str) -> str:
    """Without the assignment's number, which Canvas adds in brackets."""
    return re.sub(r" \(\d+\)$", "", header)
