"""Refuses a wrong argument to the author's API at once, so that the error has the author's line."""

import builtins
import inspect
import pkgutil
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from grader.authoring import reference
from grader.model.definitions import LOOPS


def check_id(id: str) -> None:
    """An id of a part or a mistake is typed in commands, and is a key in hints.toml."""
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id):
        raise ValueError(f"the id {id!r} must be lower-case words joined by hyphens")


def check_values(function: Callable[..., Any], names: Sequence[str]) -> None:
    """Each name must be one of the function's parameters or returned values."""
    known = reference.parameters(function) + reference.returned(function)
    for name in names:
        if name not in known:
            raise ValueError(f"{function.__name__} has no {name!r}; it has {', '.join(known)}")


def check_parameters(function: Callable[..., Any], allowed: list[str]) -> None:
    """The function is called by name, so it may require only these arguments."""
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in allowed and parameter.default is parameter.empty:
            raise ValueError(f"there is no argument {name!r}; there are {', '.join(allowed)}")


def requirement(text: str) -> str:
    """The text, if it is one requirement for pip and no option."""
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*(\[[\w,-]+\])?[ \w.,*+<>=!~]*", text):
        raise ValueError(f'{text!r} must be the name of a package, as in "pandas" or "torch>=2"')
    return text


def data_path(name: str) -> str:
    """The path in its plain form, if it stays inside the data folder."""
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or re.search(r"[\\:]", name):
        raise ValueError(f"{name!r} must be a path inside the course's data folder")
    return path.as_posix()


def forbidden_name(name: str) -> str:
    """A name that nothing has would forbid nothing, so it is looked up."""
    if name == LOOPS:
        return name
    if not isinstance(name, str):
        raise ValueError('forbid takes names as text, such as "numpy.linalg.solve"')
    name = re.sub(r"^np\b", "numpy", name)
    name = f"builtins.{name}" if hasattr(builtins, name) else name
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError):
        raise ValueError(
            f'there is no {name!r} to forbid. Give "loops", or a full name such as "numpy.sort"'
        ) from None
    return name
