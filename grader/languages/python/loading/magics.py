"""IPython's own syntax as the plain Python that it stands for. Every line keeps its number.

A command that runs Python, such as `%time` or `%run`, becomes that Python. Any other, such as
`%matplotlib`, `!pip` or `np.sum?`, cannot change what a function returns, and becomes `pass`.
"""

import ast
import keyword
import re
import textwrap
import tokenize
from dataclasses import dataclass, field

# The body of these cell magics runs as an ordinary cell. `%%bash` or `%%timeit` defines nothing.
_RUNS_ITS_BODY = {"capture", "debug", "prun", "time"}
_WRITES_ITS_BODY = {"file", "writefile"}

# Most cells have no line like these, and need no closer look.
_MAY_BE_COMMAND = re.compile(r"(?m)^[ \t]*[%!?]|=[ \t]*[%!]|\?[ \t]*$")
# `%` with no name after it is an Octave comment. It stays a syntax error, and gets its hint.
_COMMAND = re.compile(r"%+[^\W\d]|[!?]")
_PROMPT = re.compile(r"(?:>>>|\.\.\.)(?: |$)|In \[\d+\]: |\s*\.{3,}: ?")
_WORD = re.compile(r"\"([^\"]*)\"|'([^']*)'|((?:\\ |\S)+)")
# How "Download as .py" writes a line magic, and how plain Python runs another file in place.
_EXPORTED = re.compile(r"(\s*)get_ipython\(\)\.run_line_magic(\(.*\))\s*")
_EXEC_FILE = re.compile(r"exec\(open\(['\"]([^'\"]+\.py)['\"][^()]*\)\.read\(\)\)\s*")

_PYLAB = "import numpy, matplotlib; from pylab import *; import numpy as np"


@dataclass
class Translation:
    """One cell or script as plain Python."""

    lines: list[str]
    # The lines that run another file among this one's names, each with that file's module name.
    inserts: dict[int, str] = field(default_factory=dict)
    writes: str | None = None  # the file that the cell is saved as, in place of being run
    appends: bool = False


def identifier(name: str) -> str:
    """The name under which a file or folder, such as `my helpers`, can stand in an import."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    return "_" + "".join(letter if f"_{letter}".isidentifier() else "_" for letter in name)


def translate_script(text: str) -> Translation:
    """A script has no magics, but one that was exported from a notebook has calls for them."""
    translation = Translation(text.split("\n"))
    if "get_ipython()" in text or "exec(open(" in text:
        _translate_calls(translation)
    return translation


def translate_cell(text: str) -> Translation:
    """A notebook's cell. One that is not Python, such as `%%bash`, has no lines."""
    lines = textwrap.dedent(text).split("\n")
    filled = [index for index, line in enumerate(lines) if line]
    if filled and _PROMPT.match(lines[filled[0]]):
        lines = [_without_prompt(line) for line in lines]
    if len(filled) == 1 and re.match(r"run +[\w'\".-]", lines[filled[0]]):
        lines[filled[0]] = "%" + lines[filled[0]]  # alone in a cell, a magic needs no `%`

    for index in filled:  # one cell magic may stand inside another
        if not lines[index].startswith("%%") or lines[index].endswith("?"):
            break
        name, _, rest = lines[index][2:].rstrip().partition(" ")
        lines[index] = ""
        if name in _WRITES_ITS_BODY:
            return _written_file(lines, _words(rest))
        if name not in _RUNS_ITS_BODY:
            return Translation([])

    text = textwrap.dedent("\n".join(lines))
    translation = translate_script(text)
    if _MAY_BE_COMMAND.search(text):
        _translate_commands(translation)
    return translation


def _without_prompt(line: str) -> str:
    prompt = _PROMPT.match(line)
    return line[prompt.end() :] if prompt else line


def _written_file(lines: list[str], words: list[str]) -> Translation:
    translation = translate_script("\n".join(lines))
    translation.writes = words[-1].replace("\\", "/") if words else ""
    translation.appends = "-a" in words or "--append" in words
    return translation


def _translate_calls(translation: Translation) -> None:
    for index, line in enumerate(translation.lines):
        executed = _EXEC_FILE.fullmatch(line)
        if executed:
            translation.lines[index] = _run(["-i", executed[1]], translation, index)
        exported = _EXPORTED.fullmatch(line)
        if exported:
            try:
                name, rest = ast.literal_eval(exported[2])
            except (ValueError, TypeError, SyntaxError):
                continue  # its arguments are computed, so it was not exported
            command = f"%{name} {rest}".replace("\n", " ")
            translation.lines[index] = exported[1] + (
                _python(command, translation, index) or "pass"
            )


def _translate_commands(translation: Translation) -> None:
    lines = translation.lines
    index = 0
    while index < len(lines):
        column, end = _find_command(lines, index)
        if column is not None:
            before, command = lines[index][:column], lines[index][column:]
            while command.endswith("\\") and end < len(lines):
                command = f"{command[:-1]} {lines[end]}"
                end += 1
            nothing = "None" if before.strip() else "pass"
            lines[index] = before + (_python(command, translation, index) or nothing)
            for continued in range(index + 1, end):
                lines[continued] = ""
        index = end


def _find_command(lines: list[str], start: int) -> tuple[int | None, int]:
    """Look at the statement that begins at an index of `lines`.

    Returns the column at which it has a command, or None, and the index of the line after it.
    Python's tokenizer is what tells a command from `%` inside brackets or a string.
    """
    first = lines[start]
    indent = len(first) - len(first.lstrip())
    if _COMMAND.match(first, indent):
        return indent, start + 1

    end = start

    def next_line() -> str:
        nonlocal end
        if end == len(lines):
            return ""
        end += 1
        return lines[end - 1] + "\n"

    depth = 0
    previous = ""
    try:
        for token in tokenize.generate_tokens(next_line):
            if token.type == tokenize.NEWLINE or (token.type == tokenize.NL and depth <= 0):
                return (indent if previous == "?" else None), end
            previous = token.string
            if token.type != tokenize.OP:
                continue
            if token.string in ("(", "[", "{"):
                depth += 1
            elif token.string in (")", "]", "}"):
                depth -= 1
            elif token.string == "=" and depth == 0 and end == start + 1:
                value = first[token.end[1] :].lstrip()
                if _COMMAND.match(value):  # as in `files = !ls`
                    return len(first) - len(value), end
    except (tokenize.TokenError, SyntaxError):
        pass  # the parser will report it
    return None, end


def _python(command: str, translation: Translation, index: int) -> str:
    """The Python that a command runs, on one line. Empty if there is none."""
    command = re.sub(r"^(?:%time +(?:--no-raise-error +)?)+(?=[%!])", "", command)
    name, _, rest = command.strip().partition(" ")
    if rest.endswith("?"):
        return ""
    if name in ("%time", "%prun", "%debug"):
        return re.sub(r"^(?:-[lsTDb] *\S+ +|-[rq] +|--no-raise-error +)*", "", rest.strip())
    if name == "%pylab":
        return _PYLAB
    if name == "%aimport" and not rest.startswith("-") and rest.strip():
        return f"import {rest}"
    if name == "%run":
        return _run(_words(rest), translation, index)
    if name == "%load":
        return _run(["-i", *_words(rest)], translation, index)
    return ""


def _run(words: list[str], translation: Translation, index: int) -> str:
    """`%run` leaves a file's names in the notebook, as a star import does."""
    paths = [word for word in words if not word.startswith("-") and not word.isdigit()]
    if not paths:
        return ""
    path = paths[0]
    parts = re.split(r"[\\/]", re.sub(r"\.(py|ipy|ipynb)$", "", path))
    if "-m" in words:
        parts = path.split(".")
    dotted = ".".join(identifier(part) for part in parts if part not in ("", ".", ".."))
    if not dotted:
        return ""
    if "-i" in words or path.endswith(".ipynb"):  # then the file sees the notebook's names too
        translation.inserts[index + 1] = dotted
    return f"from {dotted} import *"


def _words(text: str) -> list[str]:
    """A command's arguments. Unlike a shell, it keeps the backslashes of a Windows path."""
    return ["".join(groups).replace("\\ ", " ") for groups in _WORD.findall(text)]
