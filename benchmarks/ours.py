"""`grade`, driven through its command line as the other graders are."""

import csv
import json
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.cases import PARTS
from benchmarks.processes import ENVIRON, BenchmarkError, run, timed

ROOT = Path(__file__).resolve().parents[1]
GRADE = Path(sys.executable).with_name("grade")
PATIENCE = 60  # seconds to wait for a report in watch mode


class Grade:
    name = "grade"
    sample = None  # the whole class

    def __init__(self, home: Path) -> None:
        if not GRADE.exists():
            raise BenchmarkError(f"{GRADE} is missing: pip install -e '.[test]'")
        self.home = home
        home.mkdir()

    def grade_one(self, file: Path) -> tuple[float, set[str]]:
        """Return the seconds taken and the failed parts."""
        seconds, output = timed(lambda: run(GRADE, "ex2", file, "--format", "json", cwd=ROOT))
        passed = {part["id"] for part in json.loads(output)["parts"] if part["status"] == "passed"}
        return seconds, set(PARTS) - passed

    def grade_class(self, files: Sequence[Path]) -> tuple[float, list[bool]]:
        """Grade the folder that holds the files; return the seconds and who got full marks."""
        out = Path(mkdtemp(dir=self.home)) / "out"
        command = (GRADE, "class", "ex2", files[0].parent, "--out", out)
        seconds, _ = timed(lambda: run(*command, cwd=ROOT, check=True))
        with (out / "grades.csv").open(encoding="utf-8-sig") as table:
            scores = {row["student"]: float(row["score"]) for row in csv.DictReader(table)}
        if ungraded := [file.stem for file in files if file.stem not in scores]:
            raise BenchmarkError(f"grade left out {ungraded}")
        return seconds, [scores[file.stem] == 100 for file in files]

    @contextmanager
    def watching(self, source: str) -> Iterator[Callable[[str], tuple[float, bool]]]:
        """Start watch mode. Yield a function that saves a source: seconds, and full marks?"""
        file, draft = Path(mkdtemp(dir=self.home)) / "ex2.py", self.home / "draft"
        file.write_text(source, encoding="utf-8")
        process = subprocess.Popen(
            [GRADE, "ex2", file, "--watch"],
            cwd=ROOT,
            env=ENVIRON,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

        def report() -> str:
            text = ""
            watchdog = threading.Timer(PATIENCE, process.kill)
            watchdog.start()
            try:
                for line in process.stdout or ():
                    if line.startswith("Watching"):
                        return text
                    text += line
            finally:
                watchdog.cancel()
            raise BenchmarkError(f"grade --watch gave no report:\n{text}")

        def save(source: str) -> tuple[float, bool]:
            def replace() -> str:
                draft.write_text(source, encoding="utf-8")
                draft.replace(file)  # atomic, so one save is one report
                return report()

            seconds, text = timed(replace)
            return seconds, bool(re.search(r"\b100\s*/\s*100\b", text))

        with process:
            try:
                report()
                yield save
            finally:
                process.terminate()
