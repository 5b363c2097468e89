"""grades.csv."""

import csv
import io

from grader.classroom.rows import Row
from grader.display import harmless
from grader.key.model import Key


def render(rows: list[Row], key: Key) -> bytes:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    columns = ["id", "student", "score", "max_score", "status", "late"]
    writer.writerow([*columns, *(f"part:{part.id}" for part in key.parts), "note", "seed", "path"])
    for row in rows:
        graded = row.score is not None
        writer.writerow(
            [
                _text(row.entry.id),
                _text(row.entry.student),
                f"{row.score:g}" if graded else "",
                f"{sum(part.points for part in key.parts):g}",
                "graded" if graded else "attention",
                "yes" if row.entry.late else "",
                *(f"{mark.score:g}" if graded else "" for mark in row.marks),
                _text(row.note),
                key.seed,
                _text(str(row.path or "")),
            ]
        )
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    cell = harmless(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
