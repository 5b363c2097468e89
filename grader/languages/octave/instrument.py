"""Rewrites a function so that the values of its expressions pass through a probe.

`h = sigmoid(X * w)` becomes `h = probe(2, sigmoid(probe(0, X) * probe(1, w)))`. The probed
expressions are variables, calls, whatever stands in brackets, and each whole right-hand side.
"""

from grader.languages.edits import Splice
from grader.languages.octave.reading import tokens
from grader.languages.octave.reading.source import MFile, assignment, readable
from grader.languages.octave.reading.tokens import Token
from grader.model.expressions import Expression, Role

PROBE = "grade_probe__"
MAX_TOKENS = 1500
MAX_TARGETS = 8  # of one assignment
MAX_DEPTH = 20  # of brackets

LOOPS = ("for", "parfor", "while", "do")
BLOCKS = (*LOOPS, "if", "switch", "try", "unwind_protect")
ENDS = ["until", *[word for word in tokens.KEYWORDS if word.startswith("end")]]


class Instrumented:
    """The first function of a file. `splices` put the probes in."""

    def __init__(self, file: MFile) -> None:
        self.expressions: list[Expression] = []
        self.splices: list[Splice] = []
        self.returned: list[int] = []  # for each result, the expression that stands for it
        self._file = file
        if file.is_script or sum(map(len, file.statements)) > MAX_TOKENS:
            return
        self._header = file.headers[0]
        # For each variable, the expressions that may have given it its present value.
        self._sources: dict[str, list[int]] = {name: [] for name in self._header.parameters}
        self._blocks: list[tuple[Token, int, dict[str, list[int]]]] = []

        for statement in file.statements[1:]:
            if statement[0].text == "function":
                break
            self._statement(statement)
        for number, name in enumerate(self._header.outputs):
            sources = self._sources.get(name, [])
            line = self.expressions[sources[-1]].place.line if sources else self._header.line
            self.returned.append(self._add("variable", name, line, sources))
            self.expressions[-1].returned = number

    @property
    def _in_loop(self) -> bool:
        return any(start.text in LOOPS for start, _, _ in self._blocks)

    def _statement(self, statement: list[Token]) -> None:
        first = statement[0]
        if first.text in BLOCKS or [token.text for token in statement[:2]] == ["else", "if"]:
            self._blocks.append((first, len(self.expressions), dict(self._sources)))
        elif first.text in ENDS and self._blocks:
            self._end_block(statement)
        each = assignment(statement)
        if not each or not each.value:
            return
        if first.text == "[":  # a probe around this call would pass on only one of its results
            inputs = self._read(each.value)
            for name in each.targets[:MAX_TARGETS]:
                self._sources[name] = self._sources.get(name, []) + inputs
                self._variable_after(statement[-1], name, "changed", first.line)
            return

        inputs = self._inside(each.value, 0)
        is_plain = len(each.targets) == 1 and (first.is_identifier or first.text == "else")
        if is_plain and not any(token.text == "@" for token in each.value):
            inputs = [self._whole_value(each.value, inputs)]
            self.expressions[inputs[0]].is_stored = True
            self.expressions[inputs[0]].variable = each.targets[0]
            self.expressions[inputs[0]].is_whole = each.operator == "=" and not each.indexed
        for name in each.targets:
            replaces = each.operator == "=" and not each.indexed
            self._sources[name] = inputs if replaces else self._sources.get(name, []) + inputs
            if not replaces and is_plain and not (self._in_loop and each.indexed):
                self._variable_after(statement[-1], name, "changed", first.line)

    def _end_block(self, statement: list[Token]) -> None:
        start, first_inside, before = self._blocks.pop()
        for name, sources in list(self._sources.items()):
            if name not in before or sources == before[name]:
                continue
            self._sources[name] = list(dict.fromkeys(before[name] + sources))
            if start.text not in LOOPS:
                continue
            for expression in self.expressions[first_inside:]:  # a later pass reads what it left
                if expression.role == "variable" and expression.code == name:
                    expression.inputs = self._sources[name]
            self._variable_after(statement[-1], name, "looped", start.line)

    def _variable_after(self, last: Token, name: str, role: Role, line: int) -> None:
        position = self._add(role, name, line, self._sources[name])
        self.expressions[position].variable, self.expressions[position].is_whole = name, True
        self._sources[name] = [position]
        self.splices.append(Splice(last.end, last.end, f"; {name} = {PROBE}({position}, {name})"))

    def _whole_value(self, value: list[Token], inputs: list[int]) -> int:
        code = self._code(value)
        if inputs and self.expressions[inputs[-1]].code == code:
            return inputs[-1]
        is_number = len(value) == 1 and value[0].kind == "number"
        return self._probe(value, "literal" if is_number else "operation", inputs)

    def _inside(self, some: list[Token], depth: int) -> list[int]:
        """Put probes on the outermost expressions among these tokens."""
        partners = tokens.partners(some)
        found = []
        position = 0
        while position < len(some) and some[position].text != "@" and depth < MAX_DEPTH:
            token = some[position]
            last = position
            if token.is_identifier and position + 1 in partners:
                last = max(position, partners[position + 1])
            elif token.text in tokens.OPENING:
                last = max(position, partners.get(position, position))
            piece = some[position : last + 1]
            beside = some[max(0, position - 1) : position] + some[last + 1 : last + 2]
            is_field = any(each.text == "." for each in beside)
            is_indexed_again = last + 1 < len(some) and some[last + 1].text in ("(", "{")

            if token.text in ("[", "{") or is_field or is_indexed_again:
                found += self._read(piece)
            elif token.text in self._sources and last == position:
                found.append(self._probe(piece, "variable", self._sources[token.text]))
            elif token.text in self._file.variables and last > position:  # `end` may be in there
                found.append(self._probe(piece, "operation", self._read(piece)))
            elif last > position:
                inputs = self._inside(piece[2 if token.is_identifier else 1 : -1], depth + 1)
                found.append(self._probe(piece, "operation", inputs))
            position = last + 1
        return found

    def _read(self, some: list[Token]) -> list[int]:
        """Where the variables among some tokens got their values."""
        sources = []
        for token in some:
            sources += self._sources.get(token.text, [])
        return list(dict.fromkeys(sources))

    def _probe(self, piece: list[Token], role: Role, inputs: list[int]) -> int:
        position = self._add(role, self._code(piece), piece[0].line, inputs)
        # Splices at one place keep their order, and an outer probe must open before an inner one.
        self.splices.insert(0, Splice(piece[0].start, piece[0].start, f"{PROBE}({position}, "))
        self.splices.append(Splice(piece[-1].end, piece[-1].end, ")"))
        return position

    def _add(self, role: Role, code: str, line: int, inputs: list[int]) -> int:
        expression = Expression(role, code, self._file.place(line), self._file.stem, list(inputs))
        expression.in_loop = self._in_loop
        self.expressions.append(expression)
        return len(self.expressions) - 1

    def _code(self, piece: list[Token]) -> str:
        return readable(" ".join(self._file.text[piece[0].start : piece[-1].end].split()))
