"""One `.m` file: the function that it defines, and the names that it uses."""

import re
from functools import cached_property
from typing import NamedTuple

from grader.languages.octave.reading import tokens
from grader.languages.octave.reading.tokens import Token
from grader.model.calls import Place

ASSIGNING = ("=", "+=", "-=", "*=", "/=", "^=")
MAX_SHOWN = 300  # characters of a line

# Names of what outlasts a call: shared variables, settings, the path, files, and code in text.
_LASTING = re.compile(
    r"\b(global|persistent|assignin|eval\w*|feval|str2func|builtin|source|run|autoload|clear\w*"
    r"|warning|pkg|\w*path|cd|chdir|fopen|fclose|save|\w*write|delete|unlink|rename|mlock)\b"
)


class Header(NamedTuple):
    """The line that starts a function."""

    name: str
    parameters: list[str]
    outputs: list[str]
    line: int


class Assignment(NamedTuple):
    """A statement that gives one or more variables a value."""

    targets: list[str]
    indexed: bool  # it sets some entries only
    operator: str
    value: list[Token]


class MFile:
    """`path` is where the file is in the submission."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.folder, _, file_name = path.rpartition("/")
        self.stem = file_name[: -len(".m")]
        self.size = len(data)
        self._data = data

    @cached_property
    def text(self) -> str:
        """Comments come in any encoding, so bytes that are not UTF-8 are kept as they are."""
        text = self._data.decode("utf-8-sig", "surrogateescape")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def tokens(self) -> list[Token]:
        """Every token, comments included."""
        return tokens.tokenize(self.text)

    @cached_property
    def statements(self) -> list[list[Token]]:
        """The tokens of each statement."""
        return tokens.statements(self.tokens)

    @cached_property
    def headers(self) -> list[Header]:
        """One for each function in the file. The first is the one that others can call."""
        return [_header(each) for each in self.statements if each[0].text == "function"]

    @property
    def is_script(self) -> bool:
        """Whether it starts with anything but a function."""
        return not self.statements or self.statements[0][0].text != "function"

    @cached_property
    def assignments(self) -> list[Assignment]:
        """Those of all its functions, in order."""
        found = []
        for statement in self.statements:
            each = assignment(statement)
            if each:
                found.append(each)
        return found

    @cached_property
    def variables(self) -> list[str]:
        """Parameters first, then every name that is given a value."""
        names = []
        for header in self.headers:
            names += header.parameters
        names += self.counters
        for each in self.assignments:
            names += each.targets
        return list(dict.fromkeys(names))

    @cached_property
    def counters(self) -> list[str]:
        """The variables of `for` loops."""
        names = []
        for statement in self.statements:
            if statement[0].text in ("for", "parfor"):
                names += _identifiers(statement)[:1]
        return list(dict.fromkeys(names))

    @cached_property
    def mentioned(self) -> list[str]:
        """Every name that may stand for a function in another file, also as a string."""
        names = _identifiers(self.tokens)
        for token in self.tokens:
            if token.kind == "string":
                names += re.findall(r"^.@?(\w+)(?:.$|\()", token.text)
        local = {header.name for header in self.headers}
        return [name for name in dict.fromkeys(names) if name not in local]

    @property
    def has_loop(self) -> bool:
        """Whether any of its functions has a loop."""
        return any(each[0].text in ("for", "while", "do") for each in self.statements)

    @cached_property
    def may_keep_state(self) -> bool:
        """Whether calling it might affect a later call. Octave passes everything by value."""
        texts = (token.text for statement in self.statements for token in statement)
        return self.is_script or any(_LASTING.search(text) for text in texts)

    def place(self, line: int) -> Place:
        """A line of the file. One that is past the end stands for the last line of code."""
        last = self.statements[-1][-1].line if self.statements else 1
        line = max(1, min(line, last))
        return Place(self.path, line, text=readable(self._lines[line - 1].strip()))

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")


def readable(code: str) -> str:
    """Code as it can be shown: valid Unicode, and not too long."""
    return as_bytes(code[:MAX_SHOWN]).decode(errors="replace")


def as_bytes(text: str) -> bytes:
    """The text of an `MFile`, back in the encoding that it came in."""
    return text.encode(errors="surrogateescape")


def assignment(statement: list[Token]) -> Assignment | None:
    """What a statement assigns. A condition may stand before it, as in `if x > 0 y = 1`."""
    if statement[0].text in ("function", "for", "parfor"):
        return None
    partners = tokens.partners(statement)
    targets: list[str] = []
    position = 0
    while position < len(statement):
        token = statement[position]
        if token.text in ASSIGNING:
            indexed = statement[position - 1].text in (")", "}")
            return Assignment(targets, indexed, token.text, statement[position + 1 :])
        if token.text == "[":
            targets = _identifiers(statement[position : partners.get(position, position)])
        elif token.is_identifier and (position == 0 or statement[position - 1].text != "."):
            targets = [token.text]
        position = max(position, partners.get(position, position)) + 1
    return None


def _header(statement: list[Token]) -> Header:
    texts = [token.text for token in statement]
    bracket = texts.index("(") if "(" in texts else len(texts)
    before = _identifiers(statement[:bracket])
    outputs = _identifiers(statement[: texts.index("=")]) if "=" in texts[:bracket] else []
    name = before[len(outputs)] if len(before) > len(outputs) else ""

    parameters = []
    for position in range(bracket + 1, tokens.partners(statement).get(bracket, len(texts))):
        if texts[position - 1] in ("(", ","):  # and so not a default value
            parameters.append(texts[position][:MAX_SHOWN])
    return Header(name[:MAX_SHOWN], parameters, outputs, statement[0].line)


def _identifiers(some: list[Token]) -> list[str]:
    return [token.text for token in some if token.is_identifier]
