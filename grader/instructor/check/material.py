"""All that the checks need from an exercise's own code, as plain data."""

import ast

from msgspec import Struct

from grader.authoring import confined, load, stub
from grader.authoring.exercise import Exercise
from grader.authoring.key.build import KeyBuilder
from grader.authoring.solution import Solution
from grader.course import Course
from grader.languages.python.loading import names
from grader.languages.python.loading.methods import definitions
from grader.model import codec
from grader.model.graph import closure
from grader.model.key import Key

SEEDS_WITH_HINTS = 3  # on the others, a known mistake only has to lose points


class Material(Struct):
    """Building it runs the exercise's code. The checks themselves then need none."""

    first_key: Key  # for seed 0
    keys: list[Key]  # for the seeds that were asked for, other than 0
    repeats: bool  # whether seed 0 gives the same key twice
    supplied: list[str]
    stub_files: dict[str, str]
    filled_stub: str
    lacking: list[str]  # public names that the solution needs, and that the stub does not have


def of(course: Course, name: str, seeds: list[int]) -> Material:
    """Build the material for these seeds, confined if need be."""
    return confined.run(course, name, _build, Material, seeds)


def _build(course: Course, name: str, seeds: list[int]) -> Material:
    exercise = load.exercise(course.folder(name))
    builder = KeyBuilder(exercise)
    first_key = builder.build(0, "scores")
    repeats = 0 not in seeds or codec.pack(builder.build(0, "scores")) == codec.pack(first_key)
    keys = []
    for seed in seeds:
        if seed:
            keys.append(builder.build(seed, "mistakes" if seed < SEEDS_WITH_HINTS else "scores"))
    filled, lacking = _filled_in(exercise)
    files = stub.files(exercise)
    return Material(first_key, keys, repeats, exercise.supplied, files, filled, lacking)


def _filled_in(exercise: Exercise) -> tuple[str, list[str]]:
    """The stub with the solution's bodies and private helpers, and the public names it lacks."""
    solution = Solution(exercise)
    written = solution.left_to_students()
    tree = ast.parse(stub.generate(exercise))
    listed = definitions(tree.body)
    for name in listed.keys() & written.keys():
        listed[name].body = written[name].body
    classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    for name, method in definitions(solution.body).items():
        owner, _, own_name = name.partition(".")
        if owner in classes and name not in listed and own_name.startswith("_"):
            classes[owner].body.append(method)

    uses = {node: names.scan([node]) for node in solution.body}
    present = names.scan(tree.body).binds
    absent = set().union(*(use.binds for use in uses.values())) - present

    def read_by(name: str) -> set[str]:
        read: set[str] = set()
        for use in uses.values():
            if name in use.binds:
                read |= use.reads | use.later_reads
        return read

    needed = closure(present, read_by) & absent
    for node, use in uses.items():
        if needed & (use.binds | use.stores | use.touches) and not use.binds & present:
            tree.body.append(node)
        if isinstance(node, ast.Import | ast.ImportFrom):  # students can import it themselves
            needed -= use.binds
    return ast.unparse(tree), sorted(name for name in needed if not name.startswith("_"))
