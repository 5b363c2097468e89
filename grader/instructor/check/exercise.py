"""The checks of one exercise."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring.key.find import key_for
from grader.course import Course
from grader.errors import ExerciseError
from grader.instructor import pool as pools
from grader.instructor.check import material, mistakes, stubs, submitting
from grader.languages.backends import Backends
from grader.languages.python.editing.mutants import mutants
from grader.model import codec
from grader.model.key import Key, Part


@dataclass
class CheckResult:
    """What the checks found in one exercise."""

    name: str
    problems: list[str] = field(default_factory=list)
    seed_problems: dict[str, int] = field(default_factory=dict)  # with the first seed for each
    fixed_parts: list[str] = field(default_factory=list)  # whose cases ignore the seed
    mistakes: int = 0
    mutants: int = 0
    survivors: dict[int, str] = field(default_factory=dict)  # by position among the mutants

    def add(self, other: "CheckResult") -> None:
        """Take in what another share of the same exercise found."""
        self.problems += [problem for problem in other.problems if problem not in self.problems]
        for problem, seed in other.seed_problems.items():
            self.seed_problems[problem] = min(seed, self.seed_problems.get(problem, seed))
        self.fixed_parts += other.fixed_parts
        self.survivors |= other.survivors

    @property
    def all_problems(self) -> list[str]:
        """Each as a sentence. With none, the exercise is valid."""
        by_seed = sorted(self.seed_problems.items(), key=lambda pair: pair[1])
        return self.problems + [f"On seed {seed}, {problem}" for problem, seed in by_seed]


class Share(NamedTuple):
    """One of `total` equal shares of an exercise's seeds and mutants."""

    name: str
    number: int
    total: int


def check(course: Course, names: list[str], seeds: int, mutate: bool) -> Iterator[CheckResult]:
    """The findings for each exercise, in order. All cores are used, however few exercises."""
    with pools.processes() as pool:
        # Two shares at least, so that one slow exercise does not leave a core idle.
        count = min(max(2, math.ceil(pool.width / len(names))), pool.width, seeds)
        shares = []
        for name in names:
            shares += [Share(name, number, count) for number in range(count)]
        results = pool.executor.map(partial(_check_share, course, seeds, mutate), shares)
        for _ in names:
            findings = next(results)
            for _ in range(1, count):
                findings.add(next(results))
            yield findings


@cache
def _backends(course: Course) -> Backends:
    """One warm process for all the shares that this process gets. It ends when this one does."""
    return Backends(course.secrets())


def _check_share(course: Course, seeds: int, mutate: bool, share: Share) -> CheckResult:
    findings = CheckResult(share.name)
    own_seeds = list(range(share.number, seeds, share.total))
    try:
        backends = _backends(course)
        built = material.of(course, share.name, own_seeds)
        solution = (course.folder(share.name) / f"{share.name}.py").read_bytes()
        # Seed 0 is checked on the very key that students get.
        released = [key_for(course, share.name)] if share.number == 0 else []
        for key in released + built.keys:
            for problem in _on_seed(solution, key, backends):
                findings.seed_problems.setdefault(problem, key.seed)
        if 1 in own_seeds:  # so that only one share reports them
            findings.fixed_parts = _fixed_parts([built.first_key, *built.keys])
        for key in released:
            findings.mistakes = mistakes.count(key)
            findings.problems += _once(course, key, built)
            if not findings.seed_problems:  # or this would say the same again
                findings.problems += stubs.problems(built, backends)

        is_worth_it = mutate and not findings.seed_problems
        every = list(mutants(solution, built.supplied)) if is_worth_it else []
        findings.mutants = len(every)
        for position in range(share.number, len(every), share.total):
            if submitting.survives(every[position], built.first_key, backends):
                findings.survivors[position] = f"{share.name}.py, {every[position].change}"
    except ExerciseError as error:
        findings.problems.append(str(error))
    return findings


def _on_seed(solution: bytes, key: Key, backends: Backends) -> Iterator[str]:
    for failure in submitting.failures(key, solution, backends):
        yield f"the solution {failure}"
    yield from mistakes.problems(key)


def _fixed_parts(keys: list[Key]) -> list[str]:
    """The parts that have arguments, and the same ones in every key."""
    fixed = []
    for position, part in enumerate(keys[0].parts):
        draws = [_arguments(key, key.parts[position]) for key in keys]
        if any(draws[0]) and len(set(map(codec.pack, draws))) == 1:
            fixed.append(part.id)
    return fixed


def _arguments(key: Key, part: Part) -> list[list[Any]]:
    cases = key.functions[part.function].cases
    return [cases[position].arguments for position in part.cases]


def _once(course: Course, key: Key, built: material.Material) -> Iterator[str]:
    """The checks that do not depend on the seed."""
    name = key.exercise
    work = Path("exercises", name)
    for file, text in built.stub_files.items():
        current = course.root / work / file
        if not current.is_file():
            yield f"There is no {work / file} yet. Run `grade stubs {name}`."
        elif current.read_text("utf-8", "replace") != text:
            yield f"{work / file} does not match the solution. Run `grade stubs {name}`."
    if not (course.root / work / "README.md").is_file():
        yield f"There is no handout, {work / 'README.md'}."
    yield from mistakes.stray_hints(key)
    if not built.repeats:
        yield (
            "The same seed gives different cases or results. Draw only from the generator that "
            "the cases are given, and keep no state between calls."
        )
    if (course.folder(name) / "walkthrough.py").is_file():
        from grader.student.walkthrough.expected import forbidden_imports, record

        yield from forbidden_imports(course, name)
        record(course, name)
