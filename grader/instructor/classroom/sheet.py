"""grades.csv."""

import csv
import io
import re

from grader.formats.display import harmless
from grader.instructor.classroom.rows import Row
from grader.model.key import Key


def render(rows: list[Row], key: Key, fingerprint: str) -> bytes:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    parts = [f"part:{part.id}" for part in key.parts]
    first = ["student", "score", "max_score", "status", "late"]
    writer.writerow([*first, *parts, "note", "id", "seed", "fingerprint"])
    for row in rows:
        graded = row.score is not None
        writer.writerow(
            [
                _text(row.entry.student),
                f"{row.score:g}" if graded else "",
                f"{sum(part.points for part in key.parts):g}",
                "graded" if graded else "attention",
                "yes" if row.entry.late else "",
                *(f"{mark.score:g}" if graded else "" for mark in row.marks),
                _text(row.note),
                _text(row.entry.id),
                key.seed,
                fingerprint,
            ]
        )
    return sheet.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula.

    Where semicolons or tabs separate cells, a formula could also start after one of those.
    """
    return re.sub(r"(^|;)(?=[\s\"]*[=+@-])", r"\1'", re.sub(r"[\t\n]", " ", harmless(cell)))
