"""Time every command and the Python call, on small and large inputs. Prints Markdown tables."""

import argparse
import base64
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import grader
from benchmarks.learners import realistic_class
from benchmarks.processes import ENVIRON, GRADE, ROOT, BenchmarkError, run, timed
from benchmarks.submissions import Student, submission, textbook_class, write_class, write_files
from grader.course import Course

RIGHT = submission()
UNLISTED = submission(reg_cost="$J += lambda_ / (2 * $m) * theta[-1] ** 2")
UNEXPLAINED = submission(cost="$J = np.median(np.cos($h) * y) + np.tan($h).var() / $m")
HANGS = "\ndef predict(theta, X):\n    while True:\n        pass\n"


def seconds(action: Callable[[], object], rounds: int = 3) -> str:
    return f"{median(timed(action)[0] for _ in range(rounds)):.2f}"


def grade(*arguments: str | Path, passes: bool = True, rounds: int = 3, **env: str) -> str:
    """The seconds that a command takes in the course. With CI set, it reuses no earlier run."""
    return seconds(lambda: run(GRADE, *arguments, cwd=ROOT, check=passes, CI="1", **env), rounds)


def exercises(scratch: Path) -> Iterator[list[str]]:
    yield ["Exercise", "Stub", "Solution", "`grader.grade`", "Empty cache", "`run`"]
    for name in Course(ROOT).names:
        solution = ROOT / "solutions" / name / f"{name}.py"
        copy = write_files(scratch / name, {solution.name: solution.read_text("utf-8")})
        yield [
            name,
            grade(name, passes=False),
            grade(name, solution),
            seconds(partial(grader.grade, name, copy)),
            grade(name, solution, rounds=1, XDG_CACHE_HOME=mkdtemp(dir=scratch)),
            grade("run", name, solution, "--out", scratch / "figures", rounds=1),
        ]


def commands(scratch: Path) -> Iterator[list[str]]:
    def in_new_folder(*command: str) -> str:
        return seconds(lambda: run(GRADE, *command, cwd=Path(mkdtemp(dir=scratch)), check=True))

    yield ["Command", "Seconds"]
    yield ["`python -c 'import click'`", seconds(lambda: run(sys.executable, "-c", "import click"))]
    yield ["`grade --help`", grade("--help")]
    yield ["`grade`", grade()]
    yield ["`grade init`", in_new_folder("init", "work")]
    yield ["`grade new`", in_new_folder("new", "sample")]
    yield ["`grade release`", grade("release", scratch / "release", rounds=1)]
    yield ["`grade gradescope ex2`", grade("gradescope", "ex2", "--out", scratch / "ex2.zip")]
    yield ["`grade check ex2`", grade("check", "ex2", rounds=1)]
    yield ["`grade check`, whole course", grade("check")]


def inputs(scratch: Path) -> Iterator[list[str]]:
    def graded(files: dict[str, str], *options: str, passes: bool = True) -> str:
        folder = write_files(Path(mkdtemp(dir=scratch)), files)
        return grade("ex2", folder, *options, passes=passes)

    many = {f"note{n}.py": f"import numpy\ndef helper{n}(x):\n    return x\n" for n in range(499)}
    yield ["Input to `grade ex2`", "Seconds"]
    yield ["a right script", graded({"a.py": RIGHT})]
    yield ["the same, as HTML", graded({"a.py": RIGHT}, "--format", "html")]
    yield ["a notebook of 20 MB", graded({"a.ipynb": large_notebook()})]
    yield ["a script of 5,000 lines", graded({"a.py": long_script(5000)})]
    yield ["the same with a syntax error", graded({"a.py": f"{long_script(5000)}print 'done'"})]
    yield ["500 files", graded(many | {"ex2.py": RIGHT})]
    yield ["a mistake that a search finds", graded({"a.py": UNLISTED}, passes=False)]
    yield ["a mistake that no search finds", graded({"a.py": UNEXPLAINED}, passes=False)]
    yield ["an endless loop", graded({"a.py": RIGHT + HANGS}, passes=False)]


def large_notebook() -> str:
    picture = {"image/png": base64.b64encode(random.Random(0).randbytes(150_000)).decode()}
    plot = {"cell_type": "code", "source": "plt.plot(X)", "outputs": [{"data": picture}]}
    return json.dumps({"cells": [{"cell_type": "code", "source": RIGHT}] + [plot] * 100})


def long_script(lines: int) -> str:
    step = "def step{0}(a):\n    return a + {0}\nv{0} = step{0}(np.ones(3))\nprint(v{0})\n"
    return RIGHT + "".join(map(step.format, range(lines // 4)))


def classes(scratch: Path) -> Iterator[list[str]]:
    def row(label: str, students: list[Student]) -> list[str]:
        folder = Path(mkdtemp(dir=scratch))
        command = ("class", "ex2", write_class(folder / "in", students), "--out", folder / "out")
        took, peak = timed(lambda: peak_memory(*command))
        return [label, f"{took:.1f}", str(peak >> 20), grade(*command, rounds=1)]

    yield ["Class", "Seconds", "Peak memory, MB", "Again, unchanged"]
    for size in (30, 300, 3000):
        yield row(f"{size:,} realistic", realistic_class(size, seed=1))
    students = textbook_class(300, seed=1)
    for student in students[::10]:
        student.files["ex2.py"] += HANGS
    yield row("300 textbook, of which 30 hang", students)


def peak_memory(*arguments: str | Path) -> int:
    """Of the command and all its children, with shared pages counted once."""
    quiet = subprocess.DEVNULL
    process = psutil.Popen([GRADE, *arguments], cwd=ROOT, env=ENVIRON, stdout=quiet, stderr=quiet)
    peak = 0
    while process.poll() is None:
        peak = max(peak, sum(map(_memory, [process, *process.children(recursive=True)])))
        time.sleep(0.2)
    if process.returncode:
        raise BenchmarkError(f"grade {arguments} exited with {process.returncode}")
    return peak


def _memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_full_info().pss)
    except psutil.Error:  # it has just ended
        return 0


def print_table(rows: Iterator[list[str]]) -> None:
    """The first row is the heading."""
    heading = next(rows)
    print(f"| {' | '.join(heading)} |\n|---|{'--:|' * (len(heading) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def main() -> None:
    tables = {table.__name__: table for table in (exercises, commands, inputs, classes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(tables), default=list(tables))
    with TemporaryDirectory(prefix="grade-width-") as temporary:
        ENVIRON["XDG_CONFIG_HOME"] = temporary  # `grade init` must not add to the user's own list
        for chosen in parser.parse_args().only:
            print_table(tables[chosen](Path(temporary)))


if __name__ == "__main__":
    main()
