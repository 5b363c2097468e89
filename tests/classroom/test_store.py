"""results.sqlite keeps one seed, and says so when it cannot be trusted."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

from grader.errors import GradeError, UsageError
from grader.instructor.classroom.store import FILE, Store, pack
from grader.model.report import Report
from support import write

REPORT = Report(exercise="ex2", title="", seed=7, score=85, max_score=100, parts=[])


@pytest.fixture
def out(tmp_path):
    with Store(tmp_path) as store:
        store.seed_for("ex2", 7)
        store.save("ann", "digest", pack(REPORT))
    (tmp_path / "feedback").mkdir()
    return tmp_path


def test_each_folder_draws_a_seed_and_keeps_it(tmp_path):
    def seed(name):
        with Store(tmp_path / name) as store:
            return store.seed_for("ex2", None)

    assert seed("a") == seed("a") != seed("b")


@pytest.mark.parametrize("asked", [("ex2", 8), ("ex3", None)])
def test_another_seed_or_exercise_is_refused(out, asked):
    with pytest.raises(UsageError, match="results for ex2 on seed 7"), Store(out) as store:
        store.seed_for(*asked)


def test_two_runs_cannot_share_a_folder(out):
    with Store(out), pytest.raises(UsageError, match="Another program"), Store(out):
        pass


def test_a_folder_of_other_work_is_refused(tmp_path):
    write(tmp_path, {"submissions/ann/ex2.py": "1"})
    with pytest.raises(UsageError, match="holds other work"), Store(tmp_path):
        pass


def test_a_newer_format_is_refused_and_left_alone(out):
    with contextlib.closing(sqlite3.connect(out / FILE)) as database:
        database.execute("PRAGMA user_version = 3")
    before = (out / FILE).read_bytes()
    with pytest.raises(GradeError, match=r"has format 3.*Upgrade grade"), Store(out):
        pass
    assert (out / FILE).read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"student,score\n" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
        lambda data: data.replace(pack(REPORT)[20:24], b"1234"),
        lambda data: data.replace(b"seed7", b"seedx"),
    ],
)
def test_damage_is_named(out, damage):
    (out / FILE).write_bytes(damage((out / FILE).read_bytes()))
    with pytest.raises(GradeError, match=r"results\.sqlite is damaged"), Store(out) as store:
        store.seed_for("ex2", None)
        store.report("ann")


def test_a_sheet_that_is_open_in_excel_is_named_and_kept(out, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    with Store(out) as store:
        store.write("grades.csv", b"old")
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", locked)
            store.write("grades.csv", b"old")
            with pytest.raises(UsageError, match=r"grades\.csv cannot be replaced.*Excel"):
                store.write("grades.csv", b"new")
        store.write("grades.csv", b"new")
        assert not store.set_aside
