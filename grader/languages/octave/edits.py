"""Small edits of a student's function. The diagnosis tries them to find where a mistake is.

Each rule is named after the slip that it undoes. The first edit that cures a function gives its
hint, so the specific rules come before the vague ones.
"""

from collections.abc import Iterator
from itertools import pairwise

from grader.languages.edits import Edit, Splice, at_once
from grader.languages.octave.reading import tokens
from grader.languages.octave.reading.source import MFile
from grader.languages.octave.statement import EditableStatement

MAX_TOKENS = 1500  # in a file that is edited

# What stands between the values and the dimension, as in max(A, [], 2).
REDUCTIONS = {"sum": "", "mean": "", "sumsq": "", "prod": "", "median": "", "cumsum": ""}
REDUCTIONS |= {"any": "", "all": "", "max": ", []", "min": ", []", "std": ", 0", "var": ", 0"}
COMPARISONS = ("<", "<=", ">", ">=", "==", "~=", "!=")
ALIKE = ["sum mean", "max min", "std var", "zeros ones eye", "log exp log10 log2", "sqrt abs"]
ALIKE += ["floor ceil round", "all any", "rand randn", "rows columns", "inv pinv"]
OTHER_OPERATORS = {
    ".*": ["*", "./", "+"],
    "./": ["/", ".*"],
    ".^": ["^", ".*"],
    "*": ["/", "+", ".^"],
    "/": ["*"],
    "+": [".*"],
    "&": ["|"],
    "|": ["&"],
    "&&": ["&", "||"],
    "||": ["|", "&&"],
}
PRODUCTS = ("*", "/", ".*", "./")


def edits_of(file: MFile) -> list[Edit]:
    """Each edit at each place. Slips are often repeated, so also at all places at once."""
    if file.is_script or sum(map(len, file.statements)) > MAX_TOKENS:
        return []
    statements = []
    for own in file.statements:
        if own[0].text != "function":
            statements.append(EditableStatement(own, file))

    found = []
    for rule in RULES:
        alike: dict[tuple[str, str], list[Edit]] = {}
        for statement in statements:
            for position in range(len(statement.tokens)):
                for edit in rule(statement, position):
                    found.append(edit)
                    change = statement.tokens[position].text, edit.splices[-1].text
                    alike.setdefault(change, []).append(edit)
        for group in alike.values():
            if len(group) > 1 and rule is not _wrong_variable:
                found.append(at_once(group))
    return found + _moved_lines(statements)


def _moved_lines(statements: list[EditableStatement]) -> list[Edit]:
    """An assignment that stands beside an `end`, moved to its other side."""
    found = []
    for first, second in pairwise(statements):
        if first.is_end and second.is_assignment:
            moved = first.before(0, second.code(*second.whole) + "; "), second.dropped()
            found.append(second.edit("after-block", second.whole, *moved))
        elif first.is_assignment and second.is_end:
            moved = first.dropped(), second.after(0, "; " + first.code(*first.whole))
            found.append(first.edit("inside-block", first.whole, *moved))
    return found


def _dimension(statement: EditableStatement, at: int) -> Iterator[Edit]:
    arguments = statement.arguments(at)
    if statement.text(at) not in REDUCTIONS or not arguments:
        return
    closing = statement.partners[at + 1]
    last = statement.code(*arguments[-1])
    if len(arguments) == 1:
        for dimension in (1, 2):
            added = statement.before(closing, f"{REDUCTIONS[statement.text(at)]}, {dimension}")
            yield statement.edit("missing-dimension", (at, closing), added)
    elif last in ("1", "2"):
        other = statement.replace(closing - 1, "2" if last == "1" else "1")
        yield statement.edit("wrong-axis", (at, closing), other)


def _extra_call(statement: EditableStatement, at: int) -> Iterator[Edit]:
    is_function = statement.tokens[at].is_identifier and at >= statement.value_start
    if is_function and not statement.is_variable(at) and len(statement.arguments(at)) == 1:
        call = at, statement.partners[at + 1]
        yield statement.edit("extra-call", call, statement.replace(at, ""))


def _size(statement: EditableStatement, at: int) -> Iterator[Edit]:
    name, arguments = statement.text(at), statement.arguments(at)
    if name not in ("length", "numel", "size") or not arguments:
        return
    call = at, statement.partners[at + 1]
    if len(arguments) == 1:
        kind = "length-of-matrix" if name == "length" else "wrong-size"
        for other in ("rows", "columns"):
            yield statement.edit(kind, call, statement.replace(at, other))
    elif statement.code(*arguments[-1]) in ("1", "2"):
        other = "2" if statement.text(call[1] - 1) == "1" else "1"
        yield statement.edit("wrong-size", call, statement.replace(call[1] - 1, other))


def _pow2(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.text(at) == "pow2" and len(statement.arguments(at)) == 1:
        closing = statement.partners[at + 1]
        squared = statement.replace(at, "power"), statement.before(closing, ", 2")
        yield statement.edit("pow2", (at, closing), *squared)


def _missing_dot(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.text(at) in ("*", "/", "^"):
        dotted = statement.replace(at, " ." + statement.text(at) + " ")
        yield statement.edit("missing-dot", statement.around(at), dotted)


def _comparison(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.text(at) in COMPARISONS:
        for other in COMPARISONS[:-1]:
            if other != statement.text(at):
                new = statement.replace(at, other)
                yield statement.edit("comparison", statement.around(at), new)


def _sign(statement: EditableStatement, at: int) -> Iterator[Edit]:
    opposites = {"+": "-", "-": "+", "+=": "-=", "-=": "+="}
    if statement.text(at) in opposites:
        new = statement.replace(at, opposites[statement.text(at)])
        yield statement.edit("sign", statement.around(at), new)


def _transpose(statement: EditableStatement, at: int) -> Iterator[Edit]:
    token = statement.tokens[at]
    if token.text in tokens.TRANSPOSES:
        shown = statement.operand_start(at), at
        yield statement.edit("transpose", shown, statement.replace(at, ""))
    elif at < statement.value_start or statement.text(at + 1) in ("(", "{", "=", "'", ".'"):
        return
    elif token.text in (")", "]") or statement.is_variable(at):
        shown = statement.operand_start(at), at
        yield statement.edit("transpose", shown, statement.after(at, "'"))


def _brackets(statement: EditableStatement, at: int) -> Iterator[Edit]:
    """Brackets that start after a product sign, or that hold all that stands before one."""
    if statement.text(at) not in PRODUCTS or at <= statement.value_start:
        return
    first, last = statement.around(at)
    while statement.text(last + 1) in (*PRODUCTS, "+", "-", "^", ".^"):
        further = statement.operand_end(last + 2)
        if further <= last:
            break
        last = further
        added = statement.after(at, " ("), statement.after(last, ")")
        yield statement.edit("brackets", (first, last), *added)
    start = first
    while start > statement.value_start + 1 and statement.text(start - 1) in ("+", "-", *PRODUCTS):
        start = statement.around(start - 1)[0]
        added = statement.before(start, "("), statement.after(at - 1, ")")
        yield statement.edit("brackets", (start, statement.around(at)[1]), *added)


def _fixed_number(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.text(at).isdigit() and statement.text(at) != "0":
        for parameter in statement.file.headers[0].parameters:
            for size in ("rows", "columns"):
                new = statement.replace(at, f"{size}({parameter})")
                yield statement.edit("fixed-number", statement.whole, new)


def _fixed_index(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.text(at).isdigit() and statement.text(at + 1) in (",", ")"):
        for counter in statement.file.counters[:6]:
            yield statement.edit("fixed-index", statement.whole, statement.replace(at, counter))


def _operator(statement: EditableStatement, at: int) -> Iterator[Edit]:
    for other in OTHER_OPERATORS.get(statement.text(at), []):
        yield statement.edit("operator", statement.around(at), statement.replace(at, f" {other} "))


def _operand_order(statement: EditableStatement, at: int) -> Iterator[Edit]:
    first, last = statement.around(at)
    if statement.text(at) in ("*", "/", "./") and first < at < last:
        swapped = f"{statement.code(at + 1, last)} {statement.text(at)} "
        swapped += statement.code(first, at - 1)
        splice = Splice(statement.tokens[first].start, statement.tokens[last].end, swapped)
        yield statement.edit("operand-order", (first, last), splice)


def _wrong_function(statement: EditableStatement, at: int) -> Iterator[Edit]:
    for names in ALIKE:
        if statement.text(at) in names.split() and statement.arguments(at):
            call = at, statement.partners[at + 1]
            for other in names.split():
                if other != statement.text(at):
                    yield statement.edit("wrong-function", call, statement.replace(at, other))


def _wrong_number(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.tokens[at].kind != "number":
        return
    number = statement.text(at)
    in_range = ":" in (statement.text(at - 1), statement.text(at + 1))
    kind = "wrong-number"
    if in_range:
        kind = "loop-range" if statement.text(0) == "for" else "wrong-entries"
    for other in (f"({number}+1)", f"({number}-1)", f"(1/{number})", "0", "0.5"):
        yield statement.edit(kind, statement.whole, statement.replace(at, other))


def _statement(statement: EditableStatement, at: int) -> Iterator[Edit]:
    """An assignment that should add to its variable, or should not be there."""
    if at != statement.value_start - 1:
        return
    if statement.text(at) == "=":
        yield statement.edit("overwritten", statement.whole, statement.replace(at, "+="))
    if statement.is_assignment:
        yield statement.edit("extra-step", statement.whole, statement.dropped())


def _wrong_variable(statement: EditableStatement, at: int) -> Iterator[Edit]:
    if statement.is_variable(at):
        for other in statement.file.variables[:30]:
            if other != statement.text(at):
                yield statement.edit("wrong-variable", (at, at), statement.replace(at, other))


# The order in which edits are tried.
KINDS = (
    "extra-call",
    "missing-dimension",
    "wrong-axis",
    "length-of-matrix",
    "wrong-size",
    "pow2",
    "missing-dot",
    "after-block",
    "inside-block",
    "comparison",
    "sign",
    "transpose",
    "extra-step",
    "brackets",
    "loop-range",
    "fixed-number",
    "fixed-index",
    "wrong-entries",
    "overwritten",
    "operator",
    "operand-order",
    "wrong-function",
    "wrong-number",
    "wrong-variable",
)
RULES = (
    _extra_call,
    _dimension,
    _size,
    _pow2,
    _missing_dot,
    _comparison,
    _sign,
    _transpose,
    _brackets,
    _fixed_number,
    _fixed_index,
    _operator,
    _operand_order,
    _wrong_function,
    _wrong_number,
    _statement,
    _wrong_variable,
)
