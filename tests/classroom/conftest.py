import csv
import io
import warnings
import zipfile

import pytest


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
