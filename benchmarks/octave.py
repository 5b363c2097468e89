"""Time `grade` on ex2 in Octave, beside a script that makes the same calls through oct2py.

Needs GNU Octave and `pip install oct2py`. Every run's marks are checked.
"""

import argparse
import csv
import json
import pickle
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.processes import CORES, BenchmarkError, on_all_cores, run, timed
from grader.authoring.key.find import key_for
from grader.course import Course

ROOT = Path(__file__).resolve().parents[1]
GRADE = Path(sys.executable).with_name("grade")
SOLUTION = ROOT / "tests" / "octave" / "solutions" / "ex2"

# It has no sandbox and names no mistake. It leaves out plotData, which it has no way to judge.
OCT2PY_SCRIPT = """
import pickle, sys
import numpy as np
from oct2py import octave

octave.addpath(sys.argv[2])
right = True
for name, arguments, answers in pickle.load(open(sys.argv[1], "rb")):
    got = octave.feval(name, *arguments, nout=len(answers))
    for value, answer in zip(got if len(answers) > 1 else [got], answers):
        right &= np.allclose(np.ravel(value), np.ravel(answer))
print(right)
"""


def write_calls(file: Path) -> int:
    """Store the calls that `grade` scores, with their answers. Return how many there are."""
    key = key_for(Course(ROOT), "ex2")
    calls = []
    for function in key.functions.values():
        if function.observes("figure"):
            continue
        for position, case in enumerate(function.cases):
            answers: dict[str, object] = {}
            for part in key.parts_of(function):
                answers |= part.expected[part.cases.index(position)]
            arguments = []
            for value in case.arguments:
                is_vector = getattr(value, "ndim", 0) == 1
                arguments.append(1.0 * (value[:, None] if is_vector else value))
            calls.append((function.name, arguments, list(answers.values())))
    file.write_bytes(pickle.dumps(calls))
    return len(calls)


def write_class(folder: Path, students: int) -> dict[Path, bool]:
    """Every folder differs, and a third have a mistake. Return whether each is right."""
    right = {}
    for number in range(students):
        work = Path(shutil.copytree(SOLUTION, folder / f"student{number:04}"))
        code = (work / "costFunctionReg.m").read_text()
        right[work] = number % 3 != 2
        if not right[work]:
            code = code.replace("sum(theta(2:end) .^ 2)", "sum(theta .^ 2)")
        (work / "costFunctionReg.m").write_text(f"{code}% {work.name}\n")
    return right


def grade_one(work: Path) -> bool:
    report = json.loads(run(GRADE, "ex2", work, "--format", "json", cwd=ROOT))
    return bool(report["score"] == 100)


def grade_class(folder: Path) -> list[bool]:
    out = Path(mkdtemp(dir=folder.parent)) / "out"
    run(GRADE, "class", "ex2", folder, "--out", out, cwd=ROOT, check=True)
    with (out / "grades.csv").open(encoding="utf-8-sig") as table:
        return [float(row["score"]) == 100 for row in csv.DictReader(table)]


def checked(result: tuple[float, object], wanted: object) -> float:
    if result[1] != wanted:
        raise BenchmarkError(f"The marks are {result[1]}, not {wanted}")
    return result[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=120)
    parser.add_argument("--sample", type=int, default=6, help="of them, for oct2py")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    with TemporaryDirectory() as scratch:
        calls, folder = Path(scratch, "calls.pickle"), Path(scratch, "class")
        count = write_calls(calls)
        right = write_class(folder, options.students)
        works, marks = list(right), list(right.values())

        def through_oct2py(work: Path) -> bool:
            return run(sys.executable, "-c", OCT2PY_SCRIPT, calls, work).strip() == "True"

        ours, theirs = [], []
        for _ in range(options.rounds + 1):  # the first round warms up
            ours.append(checked(timed(lambda: grade_one(works[0])), True))
            theirs.append(checked(timed(lambda: through_oct2py(works[0])), True))
        one = median(ours[1:]), median(theirs[1:])

        sample = options.sample
        our_rate = len(works) / checked(timed(lambda: grade_class(folder)), marks)
        their_rate = sample / checked(on_all_cores(through_oct2py, works[:sample]), marks[:sample])

    print(f"{count} calls for each student, on {CORES} cores.\n")
    print("| Grader | One submission, s | Ratio | Class, submissions/s | Ratio |")
    print("|---|--:|--:|--:|--:|")
    print(f"| grade | {one[0]:.2f} | 1.0 | {our_rate:.2f} | 1.0 |")
    ratios = one[1] / one[0], our_rate / their_rate
    print(f"| oct2py | {one[1]:.2f} | {ratios[0]:.1f} | {their_rate:.2f} | {ratios[1]:.1f} |")


if __name__ == "__main__":
    main()
