"""Runs an author's scenario on the functions and classes of a submission."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.languages.python.loading import names
from grader.model.definitions import Scenario, Wanted

FILENAME = "<scenario>"


def to_define(wanted: list[Wanted]) -> list[Wanted]:
    """What the submission itself must define: for a scenario, that is what the scenario uses."""
    found = {each.name: each for each in wanted if not each.scenario}
    for each in wanted:
        for name in each.scenario.uses if each.scenario else []:
            found.setdefault(name, Wanted(name, arity=0))
    return list(found.values())


def words(wanted: list[Wanted]) -> set[str]:
    """The identifiers in the scenarios, which tell what libraries they use."""
    found: set[str] = set()
    for each in wanted:
        if each.scenario:
            uses = names.scan([ast.parse(each.scenario.source)])
            found |= uses.words
            for node in uses.imports:
                found.update(ast.unparse(node).replace(".", " ").split())
    return found


def bound(name: str, scenario: Scenario, own: dict[str, Any]) -> Callable[..., Any]:
    """The scenario as a function that calls the student's `own` objects."""
    namespace = {used: own[used] for used in scenario.uses}
    try:
        exec(compile(scenario.source, FILENAME, "exec", dont_inherit=True), namespace)
    except ImportError as error:  # each call reports it, and the backend blames the machine
        return partial(_raise, error)
    function: Callable[..., Any] = namespace[name]
    return function


def _raise(error: Exception, *_: object, **__: object) -> None:
    raise error


def is_scenario(function: object) -> bool:
    """Whether a function was made by `bound`, and so is the author's."""
    code = getattr(function, "__code__", None)
    return code is not None and code.co_filename == FILENAME
