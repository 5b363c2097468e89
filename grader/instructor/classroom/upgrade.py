"""Upgrades results.sqlite. Each step spells out both formats, so later changes cannot affect it."""

import json
import sqlite3
import zlib

import msgspec


class _Part1(msgspec.Struct):
    id: str
    score: float
    max_score: float


class _Report1(msgspec.Struct):
    score: float
    parts: list[_Part1]
    attention: list[str] = []


def to_format_2(db: sqlite3.Connection) -> None:
    """Add the table of records, and fill it with the marks that the reports imply."""
    with db:
        db.execute("BEGIN")
        db.execute(
            "CREATE TABLE records (kind TEXT, id TEXT, value BLOB NOT NULL, PRIMARY KEY (kind, id))"
        )
        facts = dict(db.execute("SELECT name, value FROM facts"))
        for id, packed in db.execute("SELECT id, report FROM results").fetchall():
            report = msgspec.json.decode(zlib.decompress(packed), type=_Report1)
            mark = {
                "total": None if report.attention else report.score,
                "parts": {part.id: part.score for part in report.parts},
                "fingerprint": facts.get("fingerprint", ""),
            }
            _insert(db, "mark", id, mark)
            if "gradebook.csv" in facts and not report.attention:
                _insert(db, "entered", id, {"totals": [report.score]})

            # Format 1 does not say which course it used. The points are all that is known of it.
            points = [f"{part.id} {part.max_score:g}" for part in report.parts if part.max_score]
            db.execute("REPLACE INTO facts VALUES ('points', ?)", (", ".join(points),))
        db.execute("PRAGMA user_version = 2")


def _insert(db: sqlite3.Connection, kind: str, id: str, value: object) -> None:
    db.execute("INSERT INTO records VALUES (?, ?, ?)", (kind, id, json.dumps(value).encode()))
