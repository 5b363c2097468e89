"""Writes the class's files. Each appears whole or not at all, and no hand edit is lost."""

import hashlib
import itertools
from pathlib import Path

from grader.classroom import overview, rows, sheet
from grader.classroom.gradebook import Gradebook
from grader.classroom.roster import Entry
from grader.classroom.run import Run


class Outputs:
    def __init__(self, run: Run, entries: list[Entry], gradebook: Gradebook | None) -> None:
        self._run, store, key = run, run.store, run.key
        self.rows = [rows.row(e, store.report(e.id), run.paths.get(e.id)) for e in entries]
        self.remarks: list[str] = []
        self.left_out: list[str] = []
        self.files: list[Path] = []
        self._write("grades.csv", sheet.render(self.rows, key))
        page = overview.render(self.rows, key, store.fact("fingerprint"), store.report)
        self._write("overview.html", page.encode())
        if gradebook:
            data, self.left_out = gradebook.filled(self.rows, sum(p.points for p in key.parts))
            self._write("gradebook.csv", data)
        if gone := len(store.digests()) - len(entries):
            self.remarks.append(
                f"{gone} graded earlier are not in this source, and are not listed."
            )

    def _write(self, name: str, data: bytes) -> None:
        path, store = self._run.out / name, self._run.store
        old = path.read_bytes() if path.exists() else data
        if old != data and _digest(old) != store.fact(name):
            copies = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
            kept = path.rename(next(copy for copy in copies if not copy.exists()))
            self.remarks.append(f"{name} had been edited. That version is now {kept.name}.")
        draft = path.with_name(f".{name}.part")
        draft.write_bytes(data)
        draft.replace(path)
        store.record(**{name: _digest(data)})
        self.files.append(path)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
