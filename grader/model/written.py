"""The top-level names that students write for a key's functions."""

from collections.abc import Iterable

from grader.model.key import Function


def written_names(functions: Iterable[Function]) -> set[str]:
    """The functions and classes that these grade. A method counts as its class."""
    names: set[str] = set()
    for function in functions:
        names.update(name.partition(".")[0] for name in function.about)
    return names
