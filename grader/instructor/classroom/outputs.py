"""The files that cover the whole class, and what there is to say about them."""

from pathlib import Path

from grader.instructor.classroom import overview, rows, sheet
from grader.instructor.classroom.gradebook import Gradebook
from grader.instructor.classroom.roster import Entry
from grader.instructor.classroom.run import Run


class Outputs:
    def __init__(self, run: Run, entries: list[Entry], gradebook: Gradebook | None) -> None:
        self._store = store = run.store
        self.rows = [rows.row(entry, store.report(entry.id)) for entry in entries]
        self.remarks: list[str] = []
        self.left_out: list[str] = []
        self.files: list[Path] = []
        self._write("grades.csv", sheet.render(self.rows, run.key, run.fingerprint))
        page = overview.render(self.rows, run.key, run.fingerprint, store.report)
        self._write("overview.html", page.encode())
        if gradebook:
            filled = gradebook.fill(self.rows, sum(part.points for part in run.key.parts))
            self.left_out = filled.left_out
            self.remarks += filled.remarks
            self._write("gradebook.csv", filled.data)
        elif store.fact("gradebook.csv") and (store.out / "gradebook.csv").exists():
            self.remarks.append("gradebook.csv is from an earlier run. --gradebook renews it.")
        self.remarks += [
            f"{name} had been edited. That version is now {kept}." for name, kept in store.set_aside
        ]
        if gone := len(store.digests()) - len(entries):
            self.remarks.append(f"Graded earlier, but not in this source and not listed: {gone}.")

    def _write(self, name: str, data: bytes) -> None:
        self._store.write(name, data)
        self.files.append(self._store.out / name)
