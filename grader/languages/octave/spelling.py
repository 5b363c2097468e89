"""Rewrites the small pieces of Python in a hint, a docstring or a handout as Octave.

So a text is written once. Only a sentence that means something else in Octave needs a second
version, which the exercise's `octave` folder holds.
"""

import re
from typing import Any

from grader.languages.notation import Notation
from grader.languages.octave import values

_CODE = re.compile(r"`[^`]+`")
_TEMPLATE_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_INDEXED = re.compile(r"(?<=\w)\[([^\[\]]+)\]")
_SHAPE = r"\(([\w +{}\0-]+),(?: ([\w +{}\0-]+))?\)"

_IN_CODE = (
    (r"`\*`", "`.*`"),
    (r"(?:scipy\.)?\b(?:np|plt)\.(?:linalg\.)?(?=\w)", ""),
    (r"\*\*", ".^"),
    (r"@", "*"),
    (r"`\.T`", "`'`"),
    (r"\.T\b", "'"),
    (r"!=", "~="),
    (r"\binf\b", "Inf"),
)
_NAMES = (
    (r"\blambda_\b", "lambda"),
    (r"\bshape \((\w+(?: [-+] \w+)?), (\w+(?: [-+] \w+)?)\)", r"size (\1, \2)"),
    (r"\blen\((\w+)\)", r"size(\1, 1)"),
    (r"\b(\w+)\.shape\[1\]", r"size(\1, 2)"),
    (r"(?<=[\w)])\*\*2(?![^`]*` on line)", "^2"),
)
_IN_PROSE = (
    (r"\b(Python|NumPy)\b", "Octave"),
    (r"\bTrue\b", "true"),
    (r"\bFalse\b", "false"),
    (r"\bdocstring\b", "help text"),
    (r"\b(which|other|wrong) axis\b", r"\1 dimension"),
    (r"\ban `axis`", "a dimension"),
    (r"\b(loops and |loop or a )slice", r"\1range"),
    (r"\bslices and loops", "ranges and loops"),
)


class OctaveNotation(Notation):
    """Shows hints and values as an Octave student would write them."""

    def respell(self, template: str) -> str:
        return respell(template)

    def respell_names(self, hint: str) -> str:
        for pattern, replacement in _NAMES:
            hint = re.sub(pattern, replacement, hint)
        return hint

    def brief(self, value: Any, digits: int) -> str | None:
        return values.brief(value, digits)


def name(parameter: str) -> str:
    """Python writes `lambda_` only because it reserves the word."""
    return "lambda" if parameter == "lambda_" else parameter


def respell(text: str) -> str:
    """Tags of a template, such as `{{ theta[0] }}`, stay as they are."""
    tags = _TEMPLATE_TAG.findall(text)
    text = _TEMPLATE_TAG.sub("\0", text)

    text = re.sub(r"\blambda_\b", "lambda", text)
    text = re.sub(rf"`{_SHAPE}`", _size, text)
    text = re.sub(rf"\b(?:of |has |have )?shapes? {_SHAPE}(?: and {_SHAPE})?", _sizes, text)
    text = _CODE.sub(lambda code: _code(code[0]), text)
    text = re.sub(r"(?<=[a-z])\[(\d)\]", _indices, text)  # a docstring has no backticks
    for pattern, replacement in _IN_PROSE:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\b([Cc]olumn|[Ee]ntry|[Rr]ow) (\d)\b", _counted_from_one, text)

    remaining = iter(tags)
    return re.sub("\0", lambda _: next(remaining), text)


def _code(code: str) -> str:
    for pattern, replacement in _IN_CODE:
        code = re.sub(pattern, replacement, code)
    return _INDEXED.sub(_indices, code)


def _indices(match: re.Match[str]) -> str:
    return f"({', '.join(_index(each.strip()) for each in match[1].split(','))})"


def _index(index: str) -> str:
    first, colon, last = index.partition(":")
    if index == ":":
        return index
    if colon:
        stop = "end" + last if not last or last.startswith("-") else last
        return f"{_index(first or '0')}:{stop}"
    if index == "-1":
        return "end"
    return str(int(index) + 1) if index.isdigit() else index


def _counted_from_one(match: re.Match[str]) -> str:
    return f"{match[1]} {int(match[2]) + 1}"


def _size(match: re.Match[str]) -> str:
    return _rows_by_columns(match[1], match[2])


def _sizes(match: re.Match[str]) -> str:
    lead = match[0].partition("shape")[0]
    words = _rows_by_columns(match[1], match[2])
    if match[3]:
        words += f" and {_rows_by_columns(match[3], match[4])}"
    return f"{lead}size {words}" if lead else words


def _rows_by_columns(rows: str, columns: str | None) -> str:
    lengths = [f"({each})" if " " in each else each for each in (rows, columns or "1")]
    return " x ".join(lengths)
