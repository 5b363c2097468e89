"""Splits Octave code into tokens and statements. Any text can be split, in linear time."""

import re
from typing import Literal, NamedTuple

Kind = Literal["name", "number", "string", "operator", "newline", "comment"]

KEYWORDS = frozenset(
    """break case catch continue do else elseif end end_try_catch end_unwind_protect endfor
    endfunction endif endparfor endswitch endwhile for function global if otherwise parfor
    persistent return switch try until unwind_protect unwind_protect_cleanup while""".split()  # noqa: SIM905
)
OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")
TRANSPOSES = ("'", ".'")

_TOKEN = re.compile(
    r"""
      (?P<space>    [ \t\f\ufeff]+ | \.\.\.[^\n]*\n? )
    | (?P<newline>  \n )
    | (?P<comment>  [%\#][^\n]* )
    | (?P<name>     [A-Za-z_][A-Za-z0-9_]* )
    | (?P<number>   (?: [0-9]+ (?: \.(?![*/\\^']|\.\.) [0-9]* )? | \.[0-9]+ )
                    (?: [eEdD][+-]?[0-9]+ )? [ij]? )
    | (?P<string>   " (?: [^"\\\n] | \\. | "" )*+ "? )
    | (?P<operator> \.?\*\* | \.[*/\\^'+-] | [-+*/^=~!<>]= | && | \|\| | \+\+ | -- | . )
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r"'(?:[^'\n]|'')*+'?")
_BLOCK_COMMENT_EDGE = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)


class Token(NamedTuple):
    """A piece of code, with where it stands."""

    kind: Kind
    text: str
    start: int  # position in the text
    line: int

    @property
    def end(self) -> int:
        """The position just after it."""
        return self.start + len(self.text)

    @property
    def is_identifier(self) -> bool:
        """A name that is not a keyword."""
        return self.kind == "name" and self.text not in KEYWORDS

    @property
    def ends_a_value(self) -> bool:
        """Whether an operator that follows has something on its left."""
        if self.kind in ("number", "string") or self.is_identifier:
            return True
        return self.text in CLOSING or self.text in TRANSPOSES


def tokenize(text: str) -> list[Token]:
    """The tokens of a text whose lines end in a plain newline."""
    tokens: list[Token] = []
    brackets: list[str] = []
    position, line = 0, 1
    while position < len(text):
        match = _TOKEN.match(text, position)
        assert match and match.lastgroup  # the last alternative takes any character
        kind, end = match.lastgroup, match.end()
        if match[0] == "'" and not _is_transpose(position, tokens, brackets):
            quoted = _QUOTED.match(text, position)
            assert quoted
            kind, end = "string", quoted.end()
        elif kind == "comment" and match[0][1:].strip() == "{" and _starts_a_line(tokens):
            end = _end_of_block_comment(text, end)
        elif match[0] in OPENING:
            brackets.append(match[0])
        elif match[0] in CLOSING and brackets:
            brackets.pop()
        if kind != "space":
            tokens.append(Token(kind, text[position:end], position, line))  # type: ignore[arg-type]
        line += text.count("\n", position, end)
        position = end
    return tokens


def _is_transpose(position: int, before: list[Token], brackets: list[str]) -> bool:
    """A quote after a value transposes it, unless a space between them starts a new item."""
    if not before or not before[-1].ends_a_value:
        return False
    if before[-1].end == position:
        return True
    if brackets:
        return brackets[-1] == "("
    is_command = before[-1].kind == "name" and _starts_a_line(before[-2:-1])  # as in: disp 'hi'
    return not is_command


def _starts_a_line(before: list[Token]) -> bool:
    return not before or before[-1].kind == "newline"


def _end_of_block_comment(text: str, position: int) -> int:
    depth = 1
    for edge in _BLOCK_COMMENT_EDGE.finditer(text, position):
        depth += 1 if edge[1] == "{" else -1
        if depth == 0:
            return edge.end()
    return len(text)


def statements(tokens: list[Token]) -> list[list[Token]]:
    """The tokens of each statement, without comments and without the mark that ends it."""
    found: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        if token.text in OPENING:
            depth += 1
        elif token.text in CLOSING:
            depth = max(0, depth - 1)
        if depth == 0 and token.text in ("\n", ";", ","):
            found.append([])
        elif token.kind not in ("comment", "newline"):
            found[-1].append(token)
    return [statement for statement in found if statement]


def partners(tokens: list[Token]) -> dict[int, int]:
    """For the position of each bracket, the position of the bracket that matches it."""
    pairs: dict[int, int] = {}
    still_open: list[int] = []
    for position, token in enumerate(tokens):
        if token.text in OPENING:
            still_open.append(position)
        elif token.text in CLOSING and still_open:
            opening = still_open.pop()
            pairs[opening], pairs[position] = position, opening
    return pairs
