"""An exercise's starting files and handout for Octave, made from those for Python.

`solutions/NAME/octave/texts.toml` may hold two tables. Each key is a piece of the Python text:

- `phrases` replaces just that piece, in the handout and in docstrings.
- `blocks` replaces the whole paragraph, table or example of the handout that holds the piece.

An example in Python that no block replaces is left out. All other text is only respelled.
"""

import re
import textwrap
import tomllib
from pathlib import Path

from grader.languages.octave import spelling, stand_ins
from grader.languages.octave.reading.source import MFile
from grader.model.key import Function, Key

TEXTS = "texts.toml"
WIDTH = 100

_STUB = """function {outputs}{name}({parameters})
{help}  error("{name} is not started");  % Replace this line with your code.
end
"""


class Texts:
    """The Octave versions of one exercise's texts."""

    def __init__(self, exercise: str, own: str) -> None:
        """`own` is the content of the exercise's `texts.toml`."""
        common = Path(__file__).with_name(TEXTS).read_text("utf-8").replace("NAME", exercise)
        tables = tomllib.loads(own)
        self.blocks: dict[str, str] = tables.get("blocks", {})
        self.phrases: dict[str, str] = tables.get("phrases", {})
        self.unused = {*self.blocks, *self.phrases}  # keys that no text has held so far
        self._common: dict[str, str] = tomllib.loads(common)["phrases"]

    def handout(self, text: str) -> str:
        """A Python handout, rewritten block by block."""
        blocks = []
        for block in _blocks(text):
            blocks.append(self._block(block).strip("\n"))
        return "\n\n".join(block for block in blocks if block.strip()) + "\n"

    def prose(self, text: str) -> str:
        """Replacements are in Octave already, so they are kept from being respelled."""
        kept: list[str] = []
        for piece, replacement in (self.phrases | self._common).items():
            text, count = re.subn(_pattern(piece), f"\1{len(kept)}\1", text)
            kept.append(replacement)
            if count:
                self.unused.discard(piece)
        return re.sub("\1(\\d+)\1", lambda mark: kept[int(mark[1])], spelling.respell(text))

    def _block(self, block: str) -> str:
        for piece, replacement in self.blocks.items():
            if re.search(_pattern(piece), block):
                self.unused.discard(piece)
                return replacement
        if block.startswith("```"):
            return "" if block.startswith("```py") else block
        return self.prose(block)


def _blocks(text: str) -> list[str]:
    """Paragraphs and fenced code, which may hold empty lines."""
    blocks: list[str] = []
    for piece in re.split(r"(?ms)^(```.*?^```)$", text):
        blocks += [piece] if piece.startswith("```") else piece.split("\n\n")
    return blocks


def _pattern(piece: str) -> str:
    """A piece is found wherever the lines of the text happen to break."""
    return r"\s+".join(map(re.escape, piece.split()))


def starting_files(key: Key, docstrings: dict[str, str], handout: str) -> dict[str, str]:
    """The text of each file for the exercise's folder: stubs, supplied code and the handout."""
    texts = Texts(key.exercise, key.support.files.get(f"octave/{TEXTS}", ""))
    files = {}
    if handout:
        files["README.md"] = texts.handout(handout)
    for function in key.functions.values():
        files[f"{function.name}.m"] = stub(function, texts.prose(docstrings[function.name]))

    supplied: dict[str, MFile] = stand_ins.supplied(key.support)
    for name, file in stand_ins.library().items():
        if re.search(rf"\b{name}\b", files.get("README.md", "")):
            supplied.setdefault(name, file)
    for name, file in supplied.items():
        files[f"{name}.m"] = file.text
    return files


def stub(function: Function, description: str) -> str:
    """The starting file for one function, with the description as its help text."""
    passed = max(len(case.arguments) for case in function.cases)
    outputs = ", ".join(function.returns)
    named = re.search(r"Returns (\w+),", description)
    if len(function.returns) > 1:
        outputs = f"[{outputs}]"
    elif function.returns and named:
        outputs = named[1]
    comments = ""
    for line in description.splitlines():
        for piece in textwrap.wrap(line, WIDTH - 2, subsequent_indent="    ") or [""]:
            comments += f"% {piece}".rstrip() + "\n"
    return _STUB.format(
        outputs=f"{outputs} = " if outputs else "",
        name=function.name,
        parameters=", ".join(map(spelling.name, function.parameters[:passed])),
        help=comments,
    )
