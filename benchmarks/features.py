"""Time a class of every exercise, and the instructor's other tools. Prints Markdown tables."""

import argparse
import csv
import importlib.util
import random
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.learners import realistic_class
from benchmarks.processes import CORES, ENVIRON, GRADE, ROOT, run, timed
from benchmarks.submissions import submission, textbook_class, write_class, write_files
from benchmarks.width import print_table, seconds
from grader.authoring import load
from grader.course import Course
from grader.languages.python.editing.mutants import mutants

STUDENTS = 100
CHANGED = 43  # of them hand in the solution with one small change
QUESTION = "Why do we leave out the intercept?"


def class_seconds(course: Path, name: str, work: Path, *options: str | Path) -> str:
    """Of a run into `work/out`, on the submissions in `work/in`."""
    command = (GRADE, "class", name, work / "in", "--out", work / "out", *options)
    return f"{timed(lambda: run(*command, cwd=course))[0]:.1f}"


def exercises(scratch: Path) -> Iterator[list[str]]:
    yield ["Exercise", "One solution", f"{STUDENTS} students", "Of them, not right"]
    for root in (ROOT, ROOT / "examples"):
        for name in Course(root).names:
            solution = root / "solutions" / name / f"{name}.py"
            if b"import torch" in solution.read_bytes() and not importlib.util.find_spec("torch"):
                continue
            work = Path(mkdtemp(dir=scratch))
            write_changed_solutions(solution, work / "in")
            took = class_seconds(root, name, work)
            with (work / "out" / "grades.csv").open(encoding="utf-8-sig") as table:
                wrong = sum(row["score"] != row["max_score"] for row in csv.DictReader(table))
            yield [name, solution_seconds(root, solution), took, str(wrong)]


def solution_seconds(course: Path, solution: Path) -> str:
    return seconds(lambda: run(GRADE, solution.stem, solution, cwd=course, check=True, CI="1"))


def write_changed_solutions(solution: Path, folder: Path) -> None:
    supplied = load.exercise(solution.parent).supplied
    changed = [mutant.source for mutant in mutants(solution.read_bytes(), supplied)]
    sources = random.Random(0).choices(changed, k=CHANGED)
    sources += [solution.read_text("utf-8")] * (STUDENTS - CHANGED)
    for number, source in enumerate(sources):
        write_files(folder / f"student{number:04}", {solution.name: source})


def tools(scratch: Path) -> Iterator[list[str]]:
    yield ["Task", "Seconds"]
    for size in (300, 3000):
        first, again = written_answers(scratch, size)
        yield [f"{size:,} textbook students with a written answer and a gradebook", first]
        yield ["the same again, with every answer marked", again]
    yield ["300 realistic students on a Dask cluster on this machine", on_a_cluster(scratch)]
    yield ["`grade ci`, with one exercise changed", pull_request(scratch)]


def written_answers(scratch: Path, size: int) -> tuple[str, str]:
    work = Path(mkdtemp(dir=scratch))
    for folder in ("solutions/ex2", "exercises/ex2", "data"):
        shutil.copytree(ROOT / folder, work / "course" / folder)
    with (work / "course/solutions/ex2/exercise.py").open("a", encoding="utf-8") as file:
        file.write(f"exercise.written('why', {QUESTION!r}, 10)\n")
    students = textbook_class(size, seed=2)
    book = "Student,ID,Section,ex2 (5)\nPoints Possible,,,10\n"
    marks = "id,part,points,comment\n"
    for number, student in enumerate(students):
        student.files["answers.md"] = f"# {QUESTION}\n\n" + f"It only moves line {number}. " * 40
        book += f"{student.name},{number},A,\n"
        marks += f"{student.name},why,{number % 11},Read it\n"
    write_class(work / "in", students)
    options = ("--gradebook", write_files(work, {"book.csv": book}) / "book.csv")
    first = class_seconds(work / "course", "ex2", work, *options)
    write_files(work / "out", {"adjustments.csv": marks})
    return first, class_seconds(work / "course", "ex2", work, *options)


def on_a_cluster(scratch: Path) -> str:
    from distributed import LocalCluster

    work = Path(mkdtemp(dir=scratch))
    write_class(work / "in", realistic_class(300, seed=1))
    local = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=CORES, threads_per_worker=1, **local) as cluster:
        return class_seconds(ROOT, "ex2", work, "--scheduler", cluster.scheduler_address)


def pull_request(scratch: Path) -> str:
    release = Path(mkdtemp(dir=scratch)) / "release"
    run(GRADE, "release", release, "ex2", cwd=ROOT, check=True)

    def commit() -> None:
        git = ("git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost")
        for command in (["init"], ["add", "."], ["commit", "-m", "Work"]):
            run(*git, *command, cwd=release, check=True)

    commit()
    write_files(release / "exercises" / "ex2", {"ex2.py": submission()})
    commit()
    return seconds(lambda: run(GRADE, "ci", "--base", "HEAD~", cwd=release, check=True))


def main() -> None:
    tables = {table.__name__: table for table in (exercises, tools)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(tables), default=list(tables))
    with TemporaryDirectory(prefix="grade-features-") as temporary:
        ENVIRON["XDG_CONFIG_HOME"] = temporary
        for chosen in parser.parse_args().only:
            print_table(tables[chosen](Path(temporary)))


if __name__ == "__main__":
    main()
