"""The record of a class: its seed, each report, and what earlier runs decided.

SQLite makes it safe from a kill.
"""

import hashlib
import secrets
import sqlite3
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from grader.errors import GradeError, UsageError
from grader.instructor.classroom import upgrade
from grader.model.report import Report
from grader.submission import is_code

FILE = "results.sqlite"
FORMAT_VERSION = 2
SEED_BITS = 36  # 11 digits, which a spreadsheet shows in full

T = TypeVar("T")

# A new file starts in format 1, and is upgraded like any other.
_FORMAT_1 = """
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE results (id TEXT PRIMARY KEY, digest TEXT NOT NULL, report BLOB NOT NULL);
PRAGMA user_version = 1;
COMMIT;
"""


def pack(report: Report) -> bytes:
    """Compressed, mainly for the checksum: SQLite does not notice damage inside a value."""
    return zlib.compress(msgspec.json.encode(report), 1)


def unpack(packed: bytes) -> Report:
    """The report that `pack` was given."""
    return msgspec.json.decode(zlib.decompress(packed), type=Report)


def digest(*values: object) -> str:
    """A digest that is equal for equal plain data."""
    return hashlib.sha256(msgspec.msgpack.encode(values, order="sorted")).hexdigest()


class Store:
    """A folder of results. Only one Store is open on it at a time."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self._path = out / FILE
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
        self._db.executescript("BEGIN EXCLUSIVE; COMMIT" if version else _FORMAT_1)
        if version < 2:
            try:
                upgrade.to_format_2(self._db)
            except (zlib.error, msgspec.DecodeError):
                raise self._damaged() from None

    def __exit__(self, _: object, error: BaseException | None, *__: object) -> None:
        self._db.close()
        if not isinstance(error, sqlite3.Error):
            return
        name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if name.startswith("BUSY"):
            raise UsageError(f"Another program is using {self._path}.") from None
        if name.startswith(("FULL", "IOERR", "READONLY", "CANTOPEN")):
            raise GradeError(f"{self._path} cannot be written: {error}.") from None
        raise self._damaged() from None

    def _damaged(self) -> GradeError:
        return GradeError(
            f"{self._path} is damaged. Grade into a new --out; for the same scores, "
            "pass the seed in grades.csv as --seed, and copy adjustments.csv there."
        )

    def seed_for(self, exercise: str, seed: int | None) -> int:
        """The recorded seed. The first run draws it, unless one is given."""
        if not self.fact("seed"):
            fresh = secrets.randbits(SEED_BITS) if seed is None else seed
            self.set_fact("exercise", exercise)
            self.set_fact("seed", str(fresh))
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
        """Something that was recorded about the whole class. Empty if it never was."""
        row = self._db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_fact(self, name: str, value: str) -> None:
        """Record something about the whole class, in place of its earlier value."""
        with self._db:
            self._db.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def records(self, kind: str, shape: type[T]) -> dict[str, T]:
        """What is remembered of one kind, by the student's id."""
        rows = self._db.execute("SELECT id, value FROM records WHERE kind = ?", (kind,))
        try:
            return {id: msgspec.json.decode(value, type=shape) for id, value in rows}
        except msgspec.DecodeError:
            raise self._damaged() from None

    def remember(self, kind: str, records: Mapping[str, object]) -> None:
        """Replace these students' records of one kind, all or none."""
        rows = [(kind, id, msgspec.json.encode(value)) for id, value in records.items()]
        with self._db:
            self._db.executemany("REPLACE INTO records VALUES (?, ?, ?)", rows)

    def digests(self) -> dict[str, str]:
        """For each student, a digest of what was graded and how."""
        return dict(self._db.execute("SELECT id, digest FROM results"))

    def save(self, id: str, digest: str, packed_report: bytes) -> None:
        """Record a student's report, with the digest of what was graded."""
        with self._db:
            self._db.execute("REPLACE INTO results VALUES (?, ?, ?)", (id, digest, packed_report))

    def packed_report(self, id: str) -> bytes:
        """A student's report as it is stored, to pass on to another process."""
        row = self._db.execute("SELECT report FROM results WHERE id = ?", (id,)).fetchone()
        if row is None:
            raise self._damaged()
        return bytes(row[0])

    def report(self, id: str) -> Report:
        """A student's report. There must be one."""
        try:
            return unpack(self.packed_report(id))
        except (zlib.error, msgspec.DecodeError, TypeError):
            raise self._damaged() from None

    def write(self, name: str, data: bytes) -> None:
        """A file appears whole or not at all, and no hand edit of an earlier one is lost."""
        path = self.out / name
        try:
            old = path.read_bytes() if path.exists() else None
            if old != data:
                if old is not None and hashlib.sha256(old).hexdigest() != self.fact(name):
                    self.set_aside.append((name, _set_aside(path).name))
                draft = self.out / ".draft"
                draft.write_bytes(data)
                draft.replace(path)
        except PermissionError:  # Windows locks a file that is open in Excel
            raise UsageError(
                f"{path} cannot be replaced. If it is open in Excel or another program, close it. "
                "Then run this again: the results are saved."
            ) from None
        self.set_fact(name, hashlib.sha256(data).hexdigest())


def _set_aside(path: Path) -> Path:
    number = 1
    while path.with_stem(f"{path.stem}-edited-{number}").exists():
        number += 1
    return path.rename(path.with_stem(f"{path.stem}-edited-{number}"))
