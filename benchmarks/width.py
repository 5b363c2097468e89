"""Time every command and the Python call, on small and large inputs. Prints Markdown tables."""

import argparse
import base64
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import grader
from benchmarks.ours import GRADE, ROOT
from benchmarks.processes import ENVIRON, BenchmarkError, run, timed
from benchmarks.submissions import submission, write_class
from grader.course import Course

RIGHT = submission()
UNLISTED = submission(reg_cost="$J += lambda_ / (2 * $m) * theta[-1] ** 2")
UNEXPLAINED = submission(cost="$J = np.median(np.cos($h) * y) + np.tan($h).var() / $m")
HANGS = "\ndef predict(theta, X):\n    while True:\n        pass\n"

_numbers = count()


def seconds(action: Callable[[], object], rounds: int = 3) -> str:
    return f"{median(timed(action)[0] for _ in range(rounds)):.2f}"


def grade(*arguments: str | Path, passes: bool = True, rounds: int = 3) -> str:
    return seconds(lambda: run(GRADE, *arguments, cwd=ROOT, check=passes), rounds)


def exercises(scratch: Path) -> Iterator[str]:
    yield "| Exercise | Stub | Solution | `grader.grade` | Empty cache | `run` | `check` |"
    yield "|---|" + "--:|" * 6
    for name in Course(ROOT).names:
        yield f"| {name} | {' | '.join(_exercise(name, scratch))} |"


def _exercise(name: str, scratch: Path) -> Iterator[str]:
    file = ROOT / "solutions" / name / f"{name}.py"
    cache = scratch / f"cache-{name}"
    yield grade(name, passes=False)
    yield grade(name, file)
    yield seconds(lambda: grader.grade(name, file))
    yield seconds(lambda: run(GRADE, name, file, check=True, XDG_CACHE_HOME=str(cache)), 1)
    yield grade("run", name, file, "--out", scratch / "figures", rounds=1)
    yield grade("check", name, rounds=1)


def large_notebook() -> str:
    picture = {"image/png": base64.b64encode(random.Random(0).randbytes(150_000)).decode()}
    plot = {"cell_type": "code", "source": "plt.plot(X)", "outputs": [{"data": picture}]}
    return json.dumps({"cells": [{"cell_type": "code", "source": RIGHT}, *[plot] * 100]})


def long_script(lines: int) -> str:
    step = "def step{0}(a):\n    return a + {0}\nv{0} = step{0}(np.ones(3))\nprint(v{0})\n"
    return RIGHT + "".join(map(step.format, range(lines // 4)))


def inputs(scratch: Path) -> Iterator[str]:
    def saved(files: dict[str, str]) -> Path:
        (folder := scratch / f"input-{next(_numbers)}").mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8")
        return folder

    def fresh(*command: str) -> str:
        return seconds(lambda: run(GRADE, *command, saved({}), cwd=ROOT, check=True))

    many = {f"note{n}.py": f"import numpy\ndef helper{n}(x):\n    return x\n" for n in range(499)}
    rows = {
        "`python -c 'import click'`": seconds(lambda: run(sys.executable, "-c", "import click"), 9),
        "`grade --help`": grade("--help", rounds=9),
        "`grade`": grade(),
        "`grade init`": fresh("init"),
        "`grade release`": fresh("release"),
        "`grade new`": seconds(lambda: run(GRADE, "new", "sample", cwd=saved({}), check=True)),
        "`grade gradescope ex2`": grade("gradescope", "ex2", "--out", scratch / "ex2.zip"),
        "`grade check`, whole course": grade("check", rounds=1),
        "ex2 as HTML": grade("ex2", saved({"a.py": RIGHT}), "--format", "html"),
        "ex2, 20 MB notebook": grade("ex2", saved({"a.ipynb": large_notebook()})),
        "ex2, 5,000-line script": grade("ex2", saved({"a.py": long_script(5000)})),
        "ex2, the same with a syntax error": grade(
            "ex2", saved({"a.py": f"{long_script(5000)}print 'done'"})
        ),
        "ex2, 500 files": grade("ex2", saved(many | {"ex2.py": RIGHT})),
        "ex2, a mistake found by editing": grade("ex2", saved({"a.py": UNLISTED}), passes=False),
        "ex2, a mistake not found": grade("ex2", saved({"a.py": UNEXPLAINED}), passes=False),
        "ex2, an endless loop": grade("ex2", saved({"a.py": RIGHT + HANGS}), passes=False),
    }
    yield "| Command or input | Seconds |\n|---|--:|"
    yield from (f"| {name} | {figure} |" for name, figure in rows.items())


def classes(scratch: Path) -> Iterator[str]:
    yield "| Class | Seconds | Peak memory, MB | Again, unchanged |\n|---|--:|--:|--:|"
    for size, hanging in ((30, 0), (300, 0), (300, 30), (1000, 0), (10_000, 0)):
        folder = scratch / f"class-{size}-{hanging}"
        for file in list(write_class(folder / "in", size, seed=1))[::10][:hanging]:
            file.write_text(file.read_text("utf-8") + HANGS, "utf-8")
        command = ("class", "ex2", folder / "in", "--out", folder / "out")
        took, peak = timed(lambda: peak_memory(*command))  # noqa: B023
        label = f"{size:,}" + f", of which {hanging} hang" * bool(hanging)
        yield f"| {label} | {took:.1f} | {peak >> 20} | {grade(*command, rounds=1)} |"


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


if __name__ == "__main__":
    tables = {table.__name__: table for table in (exercises, inputs, classes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(tables), default=list(tables))
    with TemporaryDirectory(prefix="grade-width-") as temporary:
        for chosen in parser.parse_args().only:
            for line in (*tables[chosen](Path(temporary)), ""):
                print(line, flush=True)
