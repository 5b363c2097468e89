"""ex2 set up for each of the other graders, in the quickest ordinary way that each one has."""

import csv
import json
import os
import pickle
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchmarks.cases import PARTS, cases
from benchmarks.processes import CORES, on_all_cores, run, timed
from benchmarks.submissions import Student, write_files


def each_part(template: str) -> str:
    return "".join(template.format(part=part, name=part.replace("-", "_")) for part in PARTS)


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def not_among(passed: Sequence[str]) -> set[str]:
    """The failed parts. Only a reported pass counts, so a grader that says nothing fails all."""
    return set(PARTS) - {name.replace("_", "-") for name in passed}


class Peer(ABC):
    """A grader that starts one process per student. Only `command` is timed."""

    name: str
    sample = 8 * CORES  # how many students of the class it grades

    def __init__(self, env: Path, home: Path) -> None:
        self.bin, self.home = env / "bin", home
        home.mkdir()
        shutil.copy(Path(__file__).with_name("checks.py"), home / "shared_checks.py")
        (home / "cases.pickle").write_bytes(pickle.dumps(cases()))
        self.set_up()

    @abstractmethod
    def set_up(self) -> None:
        """Write the grader's tests."""

    @abstractmethod
    def command(self, folder: Path) -> str:
        """Grade the submission in the folder."""

    @abstractmethod
    def failed(self, output: str) -> set[str]:
        """Read the failed parts from what `command` printed."""

    def run(self, program: str, *arguments: str | Path, cwd: Path, check: bool = False) -> str:
        return run(
            self.bin / program,
            *arguments,
            cwd=cwd,
            check=check,
            PATH=f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            PYTHONPATH=str(self.home),
            IPYTHONDIR=str(self.home / "ipython"),
            JUPYTER_DATA_DIR=str(self.home / "jupyter"),
            PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",  # the plugins come with the other graders
        )

    def hand_in(self, script: str) -> Path:
        return write_files(Path(mkdtemp(dir=self.home)), {"ex2.py": script})

    def grade_one(self, script: str) -> tuple[float, set[str]]:
        """Return the seconds taken and the failed parts."""
        folder = self.hand_in(script)
        seconds, output = timed(lambda: self.command(folder))
        return seconds, self.failed(output)

    def grade_class(self, students: Sequence[Student]) -> tuple[float, list[bool]]:
        """Return the seconds taken and who got full marks."""
        folders = [self.hand_in(student.script) for student in students]
        seconds, outputs = on_all_cores(self.command, folders)
        return seconds, [not self.failed(output) for output in outputs]


class Unittest(Peer):
    name = "unittest"
    script = """\
import sys, unittest
from shared_checks import check, load
{imports}
names = load()
class Ex2(unittest.TestCase):
{tests}
unittest.main(testRunner={runner}, exit=False)
"""
    test = "    def test_{name}(self): check({part!r}, names)\n"

    def set_up(self) -> None:
        runner = "unittest.TextTestRunner(sys.stdout, verbosity=2)"
        script = self.script.format(imports="", tests=each_part(self.test), runner=runner)
        write(self.home / "run_tests.py", script)

    def command(self, folder: Path) -> str:
        return self.run("python", self.home / "run_tests.py", cwd=folder)

    def failed(self, output: str) -> set[str]:
        return not_among(re.findall(r"^test_(\w+) .* ok$", output, re.MULTILINE))


class Gradescope(Unittest):
    name = "gradescope-utils"

    def set_up(self) -> None:
        imports = (
            "from gradescope_utils.autograder_utils.decorators import weight\n"
            "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner"
        )
        tests = each_part("    @weight(1)\n" + self.test)
        script = self.script.format(imports=imports, tests=tests, runner="JSONTestRunner()")
        write(self.home / "run_tests.py", script)

    def failed(self, output: str) -> set[str]:
        passed = [test["name"] for test in json.loads(output)["tests"] if test["score"]]
        return not_among([name.split()[0].removeprefix("test_") for name in passed])


class Pytest(Peer):
    name = "pytest"

    def set_up(self) -> None:
        tests = each_part("def test_{name}(): check({part!r}, names)\n")
        header = "from shared_checks import check, load\nnames = load()\n"
        write(self.home / "tests" / "test_ex2.py", header + tests)
        write(self.home / "tests" / "pytest.ini", "[pytest]\naddopts = -p no:cacheprovider")

    def command(self, folder: Path) -> str:
        return self.run("pytest", "-v", "--tb=short", self.home / "tests/test_ex2.py", cwd=folder)

    def failed(self, output: str) -> set[str]:
        return not_among(re.findall(r"::test_(\w+) PASSED", output))


class Check50(Peer):
    name = "check50"

    def set_up(self) -> None:
        # Imported at the top, NumPy and pyplot load once and are inherited by check50's workers.
        header = "import check50\nfrom shared_checks import check, load\n"
        tests = each_part('@check50.check()\ndef {name}():\n "{part}"\n check({part!r}, load())\n')
        write(self.home / "tests" / "__init__.py", header + tests)
        write(self.home / "tests" / ".cs50.yml", "check50: true")

    def command(self, folder: Path) -> str:
        options = ("--dev", "--offline", "--log-level", "error", "--output", "json")
        return self.run("check50", self.home / "tests", *options, cwd=folder)

    def failed(self, output: str) -> set[str]:
        return not_among([test["name"] for test in json.loads(output)["results"] if test["passed"]])


class Otter(Peer):
    """`otter check`, the student's command. The batch mode, `otter grade`, needs Docker."""

    name = "otter-grader"
    sample = 2 * CORES
    test = """\
from otter.test_files import test_case
OK_FORMAT = False
name = {part!r}
@test_case(points=1)
def test(env):
    from shared_checks import check
    check({part!r}, env)
"""

    def set_up(self) -> None:
        for part in PARTS:
            write(self.home / "tests" / f"{part}.py", self.test.format(part=part))

    def command(self, folder: Path) -> str:
        return self.run("otter", "check", "ex2.py", "--tests-path", self.home / "tests", cwd=folder)

    def failed(self, output: str) -> set[str]:
        if "All tests passed!" in output:
            return set()
        return not_among(re.findall(r"(\S+) results: All test cases passed!", output))


class Nbgrader(Peer):
    """`nbgrader validate` for one student, and `nbgrader autograde` for a class."""

    name = "nbgrader"

    @staticmethod
    def notebook(source: str) -> str:
        def cell(name: str, code: str, **role: Any) -> dict[str, Any]:
            flags = {"grade": False, "solution": False, "locked": False}
            metadata = {"nbgrader": {"schema_version": 3, "grade_id": name} | flags | role}
            empty: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
            return empty | {"id": name, "source": code, "metadata": metadata}

        test = "from shared_checks import check\ncheck({!r}, globals())"
        cells = [cell("answer", source, solution=True)]
        cells += [cell(part, test.format(part), grade=True, points=1) for part in PARTS]
        kernel = {"name": "python3", "display_name": "Python", "language": "python"}
        header = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
        return json.dumps(header | {"cells": cells})

    def set_up(self) -> None:
        course = self.home / "course"
        write(course / "source/ex2/ex2.ipynb", self.notebook("pass"))
        self.run("nbgrader", "generate_assignment", "ex2", cwd=course, check=True)

    def hand_in(self, script: str) -> Path:
        return write_files(Path(mkdtemp(dir=self.home)), {"ex2.ipynb": self.notebook(script)})

    def command(self, folder: Path) -> str:
        return self.run("nbgrader", "validate", "ex2.ipynb", cwd=folder)

    def failed(self, output: str) -> set[str]:
        if "Success!" in output:
            return set()
        return set(re.findall(r"check\('([\w-]+)', globals", output) or PARTS)

    def grade_class(self, students: Sequence[Student]) -> tuple[float, list[bool]]:
        # `autograde` takes students one after another, so each core gets a copy of the course.
        courses = [Path(mkdtemp(dir=self.home)) for _ in students[:CORES]]
        for index, course in enumerate(courses):
            shutil.copytree(self.home / "course", course, dirs_exist_ok=True)
            for student in students[index::CORES]:
                submitted = course / "submitted" / student.name / "ex2"
                shutil.copytree(self.hand_in(student.script), submitted)
        seconds, _ = on_all_cores(
            lambda course: self.run("nbgrader", "autograde", "ex2", cwd=course, check=True), courses
        )
        scores: dict[str, float] = {}
        for course in courses:
            self.run("nbgrader", "export", cwd=course, check=True)
            with (course / "grades.csv").open(encoding="utf-8") as table:
                scores |= {row["student_id"]: float(row["score"]) for row in csv.DictReader(table)}
        return seconds, [scores.get(student.name) == len(PARTS) for student in students]


PEERS: list[type[Peer]] = [Unittest, Gradescope, Pytest, Check50, Nbgrader, Otter]
