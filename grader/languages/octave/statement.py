"""One statement as the rules of `edits.py` see it: its operands, and splices at its tokens."""

from grader.languages.edits import Edit, Splice
from grader.languages.octave.reading import tokens
from grader.languages.octave.reading.source import MFile, assignment, readable
from grader.languages.octave.reading.tokens import Token


class EditableStatement:
    """Positions are those of its tokens. A span is a first and a last position."""

    def __init__(self, own: list[Token], file: MFile) -> None:
        self.tokens, self.file = own, file
        self.partners = tokens.partners(own)
        assigned = assignment(own)
        self.value_start = len(own) - len(assigned.value) if assigned else 0

    def text(self, position: int) -> str:
        """The token at a position, or nothing past either end."""
        return self.tokens[position].text if 0 <= position < len(self.tokens) else ""

    def code(self, first: int, last: int) -> str:
        """The text of a span."""
        return self.file.text[self.tokens[first].start : self.tokens[last].end]

    def arguments(self, name: int) -> list[tuple[int, int]]:
        """The first and last position of each argument, if the name is called."""
        if self.text(name + 1) != "(" or self.partners.get(name + 1, 0) <= name + 2:
            return []
        spans, first, position = [], name + 2, name + 2
        while position < self.partners[name + 1]:
            if self.text(position) == ",":
                spans.append((first, position - 1))
                first = position + 1
            position = max(position, self.partners.get(position, 0)) + 1
        return [*spans, (first, position - 1)]

    def operand_start(self, last: int) -> int:
        """Where the value starts that ends here, with its indices and transposes."""
        position = max(last, 0)
        while position > 0:
            if self.text(position) in tokens.TRANSPOSES:
                position -= 1
            elif self.text(position) in tokens.CLOSING and position in self.partners:
                position = self.partners[position]
                if position == 0 or not self.tokens[position - 1].ends_a_value:
                    break
                position -= 1
            else:
                break
        return position

    def operand_end(self, first: int) -> int:
        """Where the value ends that starts here."""
        position = first + 1 if self.text(first) in ("-", "~", "!") else first
        position = max(position, self.partners.get(position, 0))
        while self.text(position + 1) in ("(", "{", *tokens.TRANSPOSES):
            position = max(position + 1, self.partners.get(position + 1, 0))
        return min(position, len(self.tokens) - 1)

    def around(self, operator: int) -> tuple[int, int]:
        """An operator with what stands on each side of it."""
        has_left = operator > 0 and self.tokens[operator - 1].ends_a_value
        first = self.operand_start(operator - 1) if has_left else operator
        return first, self.operand_end(operator + 1)

    def edit(self, kind: str, shown: tuple[int, int], *splices: Splice) -> Edit:
        """An edit that is blamed on the span `shown`."""
        code = readable(" ".join(self.code(*shown).split()))
        return Edit(kind, self.tokens[shown[0]].line, code, splices)

    def replace(self, position: int, new: str) -> Splice:
        """New text in place of a token."""
        return Splice(self.tokens[position].start, self.tokens[position].end, new)

    def before(self, position: int, new: str) -> Splice:
        """New text in front of a token."""
        return Splice(self.tokens[position].start, self.tokens[position].start, new)

    def after(self, position: int, new: str) -> Splice:
        """New text behind a token."""
        return Splice(self.tokens[position].end, self.tokens[position].end, new)

    @property
    def whole(self) -> tuple[int, int]:
        """The span of all its tokens."""
        return 0, len(self.tokens) - 1

    @property
    def is_end(self) -> bool:
        """Whether it ends a loop or an `if`."""
        return self.text(0) in ("end", "endfor", "endif", "endwhile")

    @property
    def is_assignment(self) -> bool:
        """Whether it gives a variable a value, with no condition in front."""
        return self.value_start > 0 and self.text(0) not in tokens.KEYWORDS

    def dropped(self) -> Splice:
        """A statement that does nothing in place of this one."""
        return Splice(self.tokens[0].start, self.tokens[-1].end, "1")

    def is_variable(self, position: int) -> bool:
        """Whether a variable is read at this position."""
        return position >= self.value_start and self.text(position) in self.file.variables
