"""`grade`, driven through its command line as the other graders are."""

import csv
import json
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.cases import PARTS
from benchmarks.processes import ENVIRON, GRADE, ROOT, BenchmarkError, run, timed
from benchmarks.submissions import Student, write_class, write_files

REPORT_SECONDS = 60  # to wait for a report in watch mode


class Grade:
    """A student's commands run in a workspace from `grade init`, and a class in the course."""

    name = "grade"
    sample = None  # the whole class

    def __init__(self, home: Path) -> None:
        if not GRADE.exists():
            raise BenchmarkError(f"{GRADE} is missing: pip install -e '.[test]'")
        self.home, self.workspace = home, home / "work"
        home.mkdir()
        ENVIRON["XDG_CONFIG_HOME"] = str(home)  # `grade init` must not add to the user's own list
        run(GRADE, "init", self.workspace, cwd=ROOT, check=True)

    def grade_one(self, script: str) -> tuple[float, set[str]]:
        """The seconds taken and the failed parts, for work that has never been graded."""
        self._last = Path(mkdtemp(dir=self.workspace))
        return self.grade_again(script)

    def grade_again(self, script: str) -> tuple[float, set[str]]:
        """The same, after the student has edited the work that was graded last."""
        write_files(self._last, {"ex2.py": script})
        command = (GRADE, "ex2", self._last, "--format", "json")
        seconds, output = timed(lambda: run(*command, cwd=self.workspace))
        passed = {part["id"] for part in json.loads(output)["parts"] if part["status"] == "passed"}
        return seconds, set(PARTS) - passed

    def grade_class(self, students: Sequence[Student]) -> tuple[float, list[bool]]:
        """The seconds taken, and who got full marks."""
        folder = Path(mkdtemp(dir=self.home))
        command = (GRADE, "class", "ex2", write_class(folder / "in", students))
        seconds, _ = timed(lambda: run(*command, "--out", folder / "out", cwd=ROOT, check=True))
        with (folder / "out" / "grades.csv").open(encoding="utf-8-sig") as table:
            scores = {row["student"]: row["score"] for row in csv.DictReader(table)}
        shutil.rmtree(folder)
        ungraded = [student.name for student in students if not scores.get(student.name)]
        if ungraded:
            raise BenchmarkError(f"grade left out {ungraded}")
        return seconds, [float(scores[student.name]) == 100 for student in students]

    @contextmanager
    def watching(self, script: str) -> Iterator["Watch"]:
        """Watch mode, once it has given its first report."""
        folder = write_files(Path(mkdtemp(dir=self.workspace)), {"ex2.py": script})
        with subprocess.Popen(
            [GRADE, "ex2", folder, "--watch"],
            cwd=self.workspace,
            env=ENVIRON,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as process:
            try:
                watch = Watch(process, folder / "ex2.py")
                watch.next_report()
                yield watch
            finally:
                process.terminate()


class Watch:
    def __init__(self, process: "subprocess.Popen[str]", file: Path) -> None:
        self._process, self._file = process, file

    def save(self, script: str) -> tuple[float, bool]:
        """The seconds from the save to its report, and whether that has full marks."""
        draft = self._file.parent.with_suffix(".draft")
        draft.write_text(script, encoding="utf-8")

        def replace() -> str:
            draft.replace(self._file)  # atomic, so one save is one report
            return self.next_report()

        seconds, report = timed(replace)
        return seconds, bool(re.search(r"\b100\s*/\s*100\b", report))

    def next_report(self) -> str:
        report = ""
        timer = threading.Timer(REPORT_SECONDS, self._process.kill)
        timer.start()
        try:
            for line in self._process.stdout or ():
                if line.startswith("Watching"):
                    return report
                report += line
        finally:
            timer.cancel()
        raise BenchmarkError(f"grade --watch gave no report:\n{report}")
