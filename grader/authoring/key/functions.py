"""Describes each function or scenario that the parts call. Its cases are added later."""

import ast
from dataclasses import asdict

from grader.authoring import observations, reference, shipping
from grader.authoring.declarations import DeclaredPart
from grader.authoring.exercise import Exercise
from grader.authoring.solution import Solution
from grader.errors import ExerciseError
from grader.languages.python.loading import names
from grader.languages.python.loading.methods import definitions
from grader.model import values
from grader.model.definitions import Scenario
from grader.model.graph import closure
from grader.model.key import Function, Observation, Properties
from grader.model.kinds import Opaque

_OPERATOR_METHODS = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "MatMult": "matmul",
    "Div": "truediv",
    "Pow": "pow",
    "USub": "neg",
    "Eq": "eq",
    "Lt": "lt",
    "In": "contains",
    "Subscript": "getitem",
}


def described(exercise: Exercise, solution: Solution) -> dict[str, Function]:
    """By their names, in the order of the parts."""
    parts: dict[str, list[DeclaredPart]] = {}
    for part in exercise.parts:
        parts.setdefault(part.function.__name__, []).append(part)
    functions = {name: _function(exercise, own) for name, own in parts.items()}

    not_yet_graded = list(solution.left_to_students())
    for name, function in functions.items():
        part = parts[name][0]
        if part.scenario_source:
            about = _graded_by(part, solution, exercise)
            about = [each for each in about if each in not_yet_graded] or about
            function.scenario = Scenario(part.scenario_source, part.uses, about)
        not_yet_graded = [each for each in not_yet_graded if each not in function.about]
    if exercise.carry_forward:
        for name, function in functions.items():
            reached = _reached(parts[name][0].uses, solution) - {name}
            function.helpers = [n for n in functions if n in reached and functions[n].can_stand_in]
    return functions


def _function(exercise: Exercise, parts: list[DeclaredPart]) -> Function:
    function = parts[0].function
    defaults = values.to_plain(reference.defaults(function))
    keywords = []
    for name in reference.keyword_only(function):
        if not isinstance(defaults.get(name), Opaque):
            keywords.append(name)
    seen: dict[str, Observation] = {}
    may_change: set[str] = set()
    judged: set[str] = set()
    for part in parts:
        seen |= {each.name: each for each in part.observations}
        may_change.update(part.may_change)
        judged.update(part.comparisons)
    if any(each.source == "figure" for each in seen.values()):
        seen = {name: each for name, each in seen.items() if each.source == "figure"}
    properties = _properties(exercise, parts)
    judged.update(properties.parameters if properties else [])
    return Function(
        name=function.__name__,
        parameters=reference.positional(function) + keywords,
        defaults=defaults,
        observations=list(seen.values()),
        loops=bool(parts[0].scenario_source) or reference.has_loop(function),
        cases=[],
        keywords=keywords,
        may_change=sorted(may_change),
        unjudged=[name for name in seen if name not in judged],
        properties=properties,
        **asdict(exercise.meanings[function.__name__]),
    )


def _properties(exercise: Exercise, parts: list[DeclaredPart]) -> Properties | None:
    declared = {part.properties for part in parts if part.properties}
    if not declared:
        return None
    if len(declared) > 1:
        raise ExerciseError(
            f"{parts[-1].where}: give the parts of one function the same `properties`, and pick "
            "from them with `output`."
        )
    (function,) = declared
    source, _ = shipping.source_of(function, exercise.solution_file)
    gives = observations.property_names(function)
    return Properties(function.__name__, source, reference.parameters(function), gives)


def _graded_by(part: DeclaredPart, solution: Solution, exercise: Exercise) -> list[str]:
    """The functions and methods that a scenario calls. The last one names it in a report."""
    words = []
    tree = ast.parse(part.scenario_source)
    variables = names.scan(definitions(tree.body)[part.function.__name__].body).binds
    for node in ast.walk(tree):
        if isinstance(node, ast.expr):
            for word in _called_by(node, variables):
                words.append((node.end_lineno, node.end_col_offset, word))
    last_use = {word: position for position, (*_, word) in enumerate(sorted(words))}

    ranks = {}
    for name in solution.left_to_students():
        owner, _, method = name.partition(".")
        if owner not in part.uses:
            continue
        if not method or (method in last_use and method != "__init__"):
            ranks[name] = (1, last_use[method or owner])
        elif method == "__init__":
            ranks[name] = (0, 0)
    if not ranks:  # it may reach methods through a supplied one
        for name in solution.left_to_students():
            if name.partition(".")[0] in _reached(part.uses, solution):
                ranks[name] = (0, len(ranks))
    if not ranks:
        raise ExerciseError(
            f"{part.where}: {part.function.__name__} calls nothing that students write in "
            f"{exercise.solution_file.name}."
        )
    return sorted(ranks, key=lambda name: ranks[name])


def _called_by(node: ast.expr, variables: set[str]) -> list[str]:
    """The names of the functions and methods that this one node may lead to."""
    if isinstance(node, ast.Name):
        return [node.id, f"__{node.id}__"]  # as `len` calls `__len__`
    if isinstance(node, ast.Attribute):
        return [node.attr]
    if isinstance(node, ast.Call):
        is_object = isinstance(node.func, ast.Call) or getattr(node.func, "id", "") in variables
        return ["__call__", "forward"] if is_object else []
    operator = node.ops[0] if isinstance(node, ast.Compare) else getattr(node, "op", node)
    method = _OPERATOR_METHODS.get(type(operator).__name__)
    return [f"__{method}__"] if method else []


def _reached(start: list[str], solution: Solution) -> set[str]:
    """The top-level names of the solution that these ones use, directly or not."""
    reads: dict[str, set[str]] = {}
    for node in solution.body:
        uses = names.scan([node])
        for name in uses.binds:
            reads.setdefault(name, set()).update(uses.reads, uses.later_reads)
    return closure(start, reads.get)
