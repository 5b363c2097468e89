"""Tells code that is wrong from code that only needs a newer Python than the one that grades it."""

import ast
import re
import sys

_FORMATTED_STRING = re.compile(r"(?i)\b(?:fr?|rf)['\"]")
_INNERMOST_FIELD = re.compile(r"\{([^{}]{1,500})\}")
_MAX_NESTING = 5

# What each version added besides f-strings, with older code that may stand in its place.
_ADDED = {
    (3, 12): [
        (r"(?m)^([ \t]*(?:def|class) +\w+)\[[^\n(]*\](?=[(:])", r"\1"),  # def f[T](x)
        (r"(?m)^([ \t]*)type +(\w+)(?:\[[^\n=]*\])? *=", r"\1\2 ="),  # type Vector = ...
    ],
    (3, 14): [
        (r"(?i)(?<![\w'\"\\%])(?:tr?|rt)(['\"])", r"f\1"),  # t"{x}"
        # `except ValueError, error:` is Python 2, so the last name must look like a class.
        (r"(?m)^([ \t]*except\*?) +((?:[\w.]+, *)+(?:\w+\.)*[A-Z]\w+) *:", r"\1 (\2):"),
    ],
}


class NewerSyntaxError(SyntaxError):
    """Code that is valid from a later version of Python on. Its message is that version."""


def version_needed(text: str, error_line: str) -> str | None:
    """The later version of Python that accepts `text`, which this one refuses at that line."""
    for version, changes in _ADDED.items():
        if sys.version_info >= version:
            continue
        if version == (3, 12) and _FORMATTED_STRING.search(error_line):
            text = _without_fields(text)
        for pattern, older in changes:
            text = re.sub(pattern, older, text)
        if _parses(text):
            return f"{version[0]}.{version[1]}"
    return None


def _without_fields(text: str) -> str:
    """Since 3.12 an f-string's field may hold any expression, so take out those that hold one."""
    for _ in range(_MAX_NESTING):
        text = _INNERMOST_FIELD.sub(lambda field: "_" if _is_field(field[1]) else field[0], text)
    return text


def _is_field(inside: str) -> bool:
    """Whether it is an expression, perhaps followed by `=`, `!r` or a format."""
    for end in re.finditer(r"[=!:]|\Z", inside):
        expression = inside[: end.start()]
        if expression.strip() and _parses(f"({expression}\n)"):
            return True
    return False


def _parses(text: str) -> bool:
    try:
        ast.parse(text)
    except (SyntaxError, RecursionError, MemoryError):
        return False
    return True
