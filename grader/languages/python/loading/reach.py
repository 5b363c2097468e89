"""What a function of the student's may call, judged by the names that stand in it."""

import types
from collections.abc import Callable, Iterable

# Methods that are called though no code names them.
_CALLED_UNNAMED = ("__init__", "__new__", "__post_init__", "forward")


def reached(
    start: object,
    is_own: Callable[[object], bool],
    modules: Iterable[types.ModuleType],
    methods: Iterable[str] = (),
) -> list[object]:
    """`start` and every callable that it names, directly or through functions that `is_own`.

    A method counts once both its class and its name have been met. `methods` are names that count
    from the start, such as `__add__` for a scenario that adds. `modules` are the student's.
    """
    found = {id(start): start}  # a callable object need not be hashable
    pending = [start]
    names = {*methods, *_CALLED_UNNAMED}
    classes: list[type] = []
    while pending:
        current = pending.pop(0)
        named = []
        if isinstance(current, type):
            classes.append(current)
        elif isinstance(current, types.FunctionType) and is_own(current):
            own_names = _names_in(current.__code__)
            names |= own_names
            named = _values(current, sorted(own_names), modules)
        elif type(current).__module__ == "functools" or isinstance(current, types.FunctionType):
            named = [getattr(current, "__wrapped__", None)]  # what a decorator was put on
        if not pending:
            named += filter(is_own, _methods(classes, names))
        for each in named:
            if callable(each) and id(each) not in found:
                found[id(each)] = each
                pending.append(each)
    return list(found.values())


def _values(
    function: types.FunctionType, names: list[str], modules: Iterable[types.ModuleType]
) -> list[object]:
    values = [function.__globals__.get(name) for name in names]
    for module in modules:
        if any(module is value for value in values):  # as in `helpers.sigmoid(z)`
            values += [vars(module).get(name) for name in names]
    return [*values, vars(function).get("__wrapped__")]


def _methods(classes: list[type], names: set[str]) -> list[object]:
    found = []
    for owner in classes:
        for base in owner.__mro__[:-1]:
            for name, member in vars(base).items():
                if name in names:
                    found.append(function_of(member))
    return found


def function_of(member: object) -> object:
    """The function behind an attribute of a class, or None."""
    if isinstance(member, staticmethod | classmethod):
        return member.__func__
    if isinstance(member, types.FunctionType):
        return vars(member).get("__wrapped__", member)
    return member.fget if isinstance(member, property) else None


def _names_in(code: types.CodeType) -> set[str]:
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names |= _names_in(constant)
    return names
