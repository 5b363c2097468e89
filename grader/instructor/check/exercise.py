"""The checks of one exercise."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.authoring import load, stub
from grader.authoring.exercise import Exercise
from grader.authoring.key.build import build
from grader.course import Course
from grader.errors import ExerciseError
from grader.instructor.check import mistakes, mutants
from grader.languages.backends import Backends
from grader.model import codec
from grader.model.key import Key
from grader.scoring.scorer import Scorer


@dataclass
class Findings:
    name: str
    problems: list[str] = field(default_factory=list)
    mistakes: int = 0
    mutants: int = 0
    survivors: list[str] = field(default_factory=list)


def check(course: Course, name: str, seeds: int, mutate: bool) -> Findings:
    findings, folder = Findings(name), course.folder(name)
    problems: dict[str, int] = {}  # with the first seed that shows each
    try:
        with Backends(course.secrets()) as backends:
            exercise = load.exercise(folder)
            key = build(exercise, 0)
            findings.problems += [*_files(course, exercise), *mistakes.stray_hints(key)]
            if codec.pack(build(exercise, 0)) != codec.pack(key):
                findings.problems.append(
                    "The same seed gives different cases or results. Draw only from the generator "
                    "that the cases are given, and keep no state between calls."
                )
            for seed in range(seeds):
                for problem in _on_seed(exercise, build(exercise, seed), backends):
                    problems.setdefault(problem, seed)
            findings.mistakes = mistakes.count(key)
            if mutate and not problems:
                findings.mutants, findings.survivors = mutants.survivors(exercise, key, backends)
        if (folder / "walkthrough.py").is_file():
            from grader.student.walkthrough.expected import record

            record(course, name)
    except ExerciseError as error:
        findings.problems.append(str(error))
    findings.problems += [f"On seed {seed}, {problem}" for problem, seed in problems.items()]
    return findings


def _on_seed(exercise: Exercise, key: Key, backends: Backends) -> Iterator[str]:
    file = f"{key.exercise}.py"
    with Scorer(key, {file: (exercise.folder / file).read_bytes()}, backends) as scorer:
        for attempt in map(scorer.attempt, key.parts):
            if not attempt.passed:
                problem = attempt.problem or scorer.loaded.broken.get(attempt.function.name)
                why = "it changes its arguments" if attempt.changed else "its results do not pass"
                why = f"{problem.type or problem.kind} {problem.message}" if problem else why
                yield f"the solution fails part {attempt.part.id} as a submission: {why}."
    with Scorer(key, {file: stub.generate(exercise).encode()}, backends) as scorer:
        for attempt in map(scorer.attempt, key.parts):
            if attempt.passed or attempt.score:
                yield f"the stub earns points in part {attempt.part.id}."
    yield from mistakes.problems(key)


def _files(course: Course, exercise: Exercise) -> Iterator[str]:
    name = exercise.folder.name
    work = Path("exercises", name)
    current = course.root / work / f"{name}.py"
    if not current.is_file() or current.read_text("utf-8", "replace") != stub.generate(exercise):
        yield f"{work / current.name} does not match the solution. Run `grade stubs {name}`."
    if not (course.root / work / "README.md").is_file():
        yield f"There is no handout, {work / 'README.md'}."
    yield from walkthrough_imports(exercise)


def walkthrough_imports(exercise: Exercise) -> Iterator[str]:
    """A walkthrough is released to students, so it cannot lean on the solution."""
    script, supplied = exercise.folder / "walkthrough.py", {f.__name__ for f in exercise.supplied}
    with load.blame(exercise.folder):
        tree = ast.parse(script.read_bytes() if script.is_file() else "", script)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            own = node.module == exercise.folder.name and node.level == 1
            if not own or not supplied.issuperset(alias.name for alias in node.names):
                yield f"{script}, line {node.lineno}: import only supplied functions here."
