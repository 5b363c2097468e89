"""grades.csv, and how any sheet is written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from grader.formats.display import harmless
from grader.instructor.classroom.rows import Row


def render(rows: list[Row], seed: int) -> bytes:
    """grades.csv, with one line for each student."""
    header = ["student", "score", "max_score", "status", "late"]
    header += [f"part:{part.id}" for part in rows[0].marking.parts]
    header += ["note", "id", "seed", "fingerprint", "course", "late_by", "adjustment", "comment"]

    lines = [header]
    for row in rows:
        marking = row.marking
        line = [text(row.entry.student), number(row.score), number(marking.max_score), row.status]
        line.append("yes" if row.entry.late else "")
        for part in marking.parts:
            line.append("" if marking.held else number(part.score))
        line += [text(row.note), text(row.entry.id), str(seed), marking.fingerprint]
        line += [text(marking.course), text(row.entry.late_by)]
        added = sum(extra.points for extra in marking.extras)
        line.append(number(added) if marking.extras else "")
        line.append(text(" | ".join(marking.comments)))
        lines.append(line)
    return encode(lines)


def encode(lines: Iterable[Sequence[str]]) -> bytes:
    """Lines of cells as a CSV file."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(lines)
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def number(points: float | None) -> str:
    """A cell for a score. It is empty if there is none."""
    return "" if points is None else f"{points:g}"


def text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula.

    Where semicolons or tabs separate cells, a formula could also start after one of those.
    """
    one_line = harmless(re.sub(r"\r\n|[\t\n]", " ", cell))
    return re.sub(r"(^|;)(?=[\s\"]*[=+@-])", r"\1'", one_line)
