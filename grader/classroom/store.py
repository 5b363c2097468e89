"""The record of a class: its seed, and each student's report. SQLite makes it safe from a kill."""

import secrets
import sqlite3
from pathlib import Path
from typing import Self

import msgspec

from grader.errors import GradeError, UsageError
from grader.report.model import Report

FILE = "results.sqlite"
FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
CREATE TABLE results (id TEXT PRIMARY KEY, digest TEXT NOT NULL, report BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    def __init__(self, out: Path) -> None:
        out.mkdir(parents=True, exist_ok=True)
        self._path = out / FILE
        self._db = sqlite3.connect(self._path, timeout=1)
        try:
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise GradeError(f"{self._path} was written by a newer version of grade.")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            self._db.executescript("BEGIN EXCLUSIVE; COMMIT" if version else _SCHEMA)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(f"Another `grade class` is writing to {out}.") from None
            raise GradeError(f"{self._path} cannot be opened: {error}.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def seed_for(self, exercise: str, seed: int | None) -> int:
        """The recorded seed. The first run draws it, unless one is given."""
        if self.fact("seed") is None:
            self.record(exercise=exercise, seed=secrets.randbits(36) if seed is None else seed)
        recorded = int(self.fact("seed") or 0)
        if self.fact("exercise") != exercise or seed not in (None, recorded):
            raise UsageError(
                f"{self._path.parent} holds results for {self.fact('exercise')} on seed "
                f"{recorded}. Choose another --out."
            )
        return recorded

    def fact(self, name: str) -> str | int | None:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def record(self, **facts: str | int) -> None:
        with self._db:
            self._db.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())

    def digests(self) -> dict[str, str]:
        """For each student, a digest of what was graded and how."""
        return dict(self._db.execute("SELECT id, digest FROM results"))

    def save(self, results: list[tuple[str, str, bytes]]) -> None:
        with self._db:
            self._db.executemany("REPLACE INTO results VALUES (?, ?, ?)", results)

    def report(self, id: str) -> Report:
        (data,) = self._db.execute("SELECT report FROM results WHERE id = ?", (id,)).fetchone()
        return msgspec.json.decode(data, type=Report)
