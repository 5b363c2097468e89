import contextlib
import csv
import io
import warnings
import zipfile
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest

from grader.instructor import pool
from grader.instructor.classroom import batch, run
from support import COURSE, write


@pytest.fixture(scope="session")
def zipped():
    """Makes a zip's bytes from a dict of files, or from pairs if a name is repeated."""

    def make(files, method=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with (
            zipfile.ZipFile(data, "w", method) as archive,
            warnings.catch_warnings(action="ignore"),
        ):
            for name, content in files.items() if isinstance(files, dict) else files:
                archive.writestr(name, content)
        return data.getvalue()

    return make


@pytest.fixture(scope="session")
def grades():
    """Reads a results folder's grades.csv, by student."""

    def read(out):
        with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        assert len({row["student"] for row in rows}) == len(rows)
        return {row["student"]: row for row in rows}

    return read


class OneThread(pool.Pool):
    width = 1
    death = BrokenExecutor

    def __init__(self):
        self.executor = ThreadPoolExecutor(1)

    def _recover(self):
        pass


class Classroom:
    """Runs `grade class` in this process, so that all runs of a test share one warm process."""

    def __init__(self, folder):
        self.folder = folder
        self.source = folder / "class"
        self.out = folder / "out"

    def hand_in(self, files):
        write(self.source, files)

    def adjust(self, *rows):
        write(self.out, {"adjustments.csv": "\n".join(["id,part,points,comment", *rows])})

    def grade(self, course=COURSE, exercise="ex2", **options):
        """The rows, by id."""
        request = run.Request(
            exercise=exercise, source=self.source, out=self.out, no_sandbox=True, **options
        )
        self.summary = run.grade_class(course, request, lambda _: contextlib.nullcontext(int))
        return {row.entry.id: row for row in self.summary.rows}

    def scores(self, **options):
        return {id: row.score for id, row in self.grade(**options).items()}

    def sheet(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def page(self, id):
        return (self.out / "feedback" / f"{id}.html").read_text("utf-8")


@pytest.fixture
def classroom(tmp_path, monkeypatch):
    thread = OneThread()
    monkeypatch.setattr(pool, "processes", lambda _: contextlib.nullcontext(thread))
    with thread.executor:
        yield Classroom(tmp_path)
        thread.executor.submit(batch._thread.stop).result()
