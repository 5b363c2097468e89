"""The record of a class: its seed, and each student's report. SQLite makes it safe from a kill."""

import hashlib
import itertools
import secrets
import sqlite3
import zlib
from pathlib import Path
from typing import Self

import msgspec

from grader.errors import GradeError, UsageError
from grader.model.report import Report
from grader.submission import is_code

FILE = "results.sqlite"
FORMAT_VERSION = 1
SEED_BITS = 36  # 11 digits, which a spreadsheet shows in full

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE results (id TEXT PRIMARY KEY, digest TEXT NOT NULL, report BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


def pack(report: Report) -> bytes:
    """Compressed, mainly for the checksum: SQLite does not notice damage inside a value."""
    return zlib.compress(msgspec.json.encode(report), 1)


class Store:
    """Only one is open on a folder at a time."""

    def __init__(self, out: Path) -> None:
        self.out, self._path = out, out / FILE
        self.set_aside: list[tuple[str, str]] = []  # each edited file, and its new name

    def __enter__(self) -> Self:
        self.out.mkdir(parents=True, exist_ok=True)
        in_use = any(path.is_dir() or is_code(path.name) for path in self.out.glob("[!.]*"))
        if in_use and not self._path.exists():
            raise UsageError(f"{self.out} holds other work and no {FILE}. Choose a new --out.")
        try:
            self._db = sqlite3.connect(self._path, timeout=1)
        except sqlite3.Error as error:
            raise GradeError(f"{self._path} cannot be opened: {error}.") from None
        try:
            self._open(in_use)
        except Exception as error:
            self.__exit__(None, error)
            raise
        return self

    def _open(self, in_use: bool) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise GradeError(
                f"{self._path} has format {version}, and this grade reads format "
                f"{FORMAT_VERSION}. Upgrade grade, or choose a new --out."
            )
        if (in_use and not version) or self._db.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise self._damaged()
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        self._db.executescript("BEGIN EXCLUSIVE; COMMIT" if version else _SCHEMA)

    def __exit__(self, _: object, error: BaseException | None, *__: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error):
            match getattr(error, "sqlite_errorname", "").split("_")[1:2]:
                case ["BUSY"]:
                    raise UsageError(f"Another program is using {self._path}.") from None
                case ["FULL" | "IOERR" | "READONLY" | "CANTOPEN"]:
                    raise GradeError(f"{self._path} cannot be written: {error}.") from None
            raise self._damaged() from None

    def _damaged(self) -> GradeError:
        return GradeError(
            f"{self._path} is damaged. Grade into a new --out; for the same scores, "
            "pass the seed in grades.csv as --seed."
        )

    def seed_for(self, exercise: str, seed: int | None) -> int:
        """The recorded seed. The first run draws it, unless one is given."""
        if not self.fact("seed"):
            fresh = secrets.randbits(SEED_BITS) if seed is None else seed
            self.record(exercise=exercise, seed=str(fresh))
        if not self.fact("seed").isdecimal():
            raise self._damaged()
        recorded = int(self.fact("seed"))
        if self.fact("exercise") != exercise or seed not in (None, recorded):
            raise UsageError(
                f"{self.out} holds results for {self.fact('exercise')} on seed {recorded}. "
                "Choose a new --out."
            )
        return recorded

    def fact(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def record(self, **facts: str) -> None:
        with self._db:
            self._db.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())

    def write(self, name: str, data: bytes) -> None:
        """A file appears whole or not at all, and no hand edit of an earlier one is lost."""
        path = self.out / name
        old = path.read_bytes() if path.exists() else data
        if old != data and hashlib.sha256(old).hexdigest() != self.fact(name):
            copies = (path.with_stem(f"{path.stem}-edited-{n}") for n in itertools.count(1))
            kept = path.rename(next(copy for copy in copies if not copy.exists()))
            self.set_aside.append((name, kept.name))
        draft = self.out / ".draft"
        draft.write_bytes(data)
        draft.replace(path)
        self.record(**{name: hashlib.sha256(data).hexdigest()})

    def digests(self) -> dict[str, str]:
        """For each student, a digest of what was graded and how."""
        return dict(self._db.execute("SELECT id, digest FROM results"))

    def save(self, results: list[tuple[str, str, bytes]]) -> None:
        """Each is an id, a digest and a packed report."""
        with self._db:
            self._db.executemany("REPLACE INTO results VALUES (?, ?, ?)", results)

    def report(self, id: str) -> Report:
        row = self._db.execute("SELECT report FROM results WHERE id = ?", (id,)).fetchone()
        try:
            return msgspec.json.decode(zlib.decompress(row[0]), type=Report)
        except (zlib.error, msgspec.DecodeError, TypeError):
            raise self._damaged() from None
