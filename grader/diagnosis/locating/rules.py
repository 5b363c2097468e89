"""The findings that come from tracing a function and from substituting right values in it."""

from grader.diagnosis import errors, shapes
from grader.diagnosis.context import Context
from grader.diagnosis.locating import descriptions
from grader.diagnosis.locating.location import locate
from grader.diagnosis.locating.search import shape_difference
from grader.diagnosis.locating.traced import Traced, trace
from grader.diagnosis.locating.versions import OwnValue
from grader.model.finding import Finding

MAX_STEPS = 2  # in one hint
MAX_RIGHT_VARIABLES = 4
MAY_BE_SYMPTOMS = (*errors.SYMPTOMS, "array-condition", "scalar-function")


def column_meets_vector(context: Context) -> list[Finding]:
    """A column and a flat vector of one length, combined entry by entry into a square table."""
    traced = trace(context) if context.is_numeric else None
    if not traced:
        return []
    for position in traced.own if traced.problem else traced.leading_to(traced.ends):
        expression, own = traced.expressions[position], traced.own[position]
        if expression.role not in ("entrywise", "operation") or len(expression.inputs) != 2:
            continue
        operands = [traced.own[n] for n in expression.inputs if n in traced.own]
        if _is_column_times_row(own, operands) and not traced.match(position):
            facts = {"step": expression, "shape": _shape(traced, own)}
            return [Finding("column-meets-row", facts, expression.place)]
        if expression.role != "entrywise":
            continue
        for column, flat in (operands, operands[::-1]) if len(operands) == 2 else ():
            if _is_accidental_table(own, column, flat) and not traced.match(position):
                facts = {
                    "step": expression,
                    "column": traced.expressions[column.position].code,
                    "flat": traced.expressions[flat.position].code,
                    "column_shape": _shape(traced, column),
                    "flat_shape": _shape(traced, flat),
                    "shape": _shape(traced, own),
                }
                return [Finding("column-meets-vector", facts, expression.place)]
    return []


def _is_column_times_row(table: OwnValue, operands: list[OwnValue]) -> bool:
    """In a loop, such products are often added up on purpose."""
    if len(operands) != 2 or len(table.lengths) != 2 or table.repeats:
        return False
    for case, value in table.series.items():
        length = value.shape[0] if value.shape else 0
        seen = [each.series.get(case) for each in operands]
        if {each and each.shape for each in seen} != {(length, 1), (1, length)}:
            return False
    return True


def _is_accidental_table(table: OwnValue, column: OwnValue, flat: OwnValue) -> bool:
    if len(table.lengths) != 2:
        return False
    for case, value in table.series.items():
        length = value.shape[0] if value.shape else None
        operands = (column.series.get(case), flat.series.get(case))
        if length and [each and each.shape for each in operands] != [(length, 1), (length,)]:
            return False
    return True


def unused_value(context: Context) -> list[Finding]:
    """The result is still zeros, and any right values that were worked out go unused."""
    location = locate(context)
    if not location or location.traced.problem:
        return []
    traced = location.traced
    is_placeholder = all(map(traced.is_placeholder, traced.ends))
    if not is_placeholder or not location.fix.versions[0].keeps_shape or any(context.attempt.right):
        return []
    if _has_work_stored(traced):
        return []
    needed = set(traced.leading_to(_all_returned(traced)))
    unused = [(name, n) for name, n in traced.right_variables().items() if n not in needed]
    names = [name for name, _ in unused[-MAX_RIGHT_VARIABLES:]]
    place = traced.expressions[location.fix.versions[0].own.position].place
    return [Finding("unused-value", {"names": names, "term": traced.name}, place)]


def _has_work_stored(traced: Traced) -> bool:
    """Whether the code puts something into its result, which only happens to be zeros."""
    returned = {traced.expressions[position].code for position in traced.ends}
    for step in traced.expressions:
        if step.is_stored and step.variable in returned and (step.in_loop or not step.is_whole):
            return True
    for position in traced.leading_to(traced.ends):
        example = traced.own[position].example
        if example.size and example.kind == "float" and not traced.is_settled(position):
            return True
    return False


def _all_returned(traced: Traced) -> list[int]:
    return [n for n in traced.own if traced.expressions[n].returned is not None]


def misshapen_step(context: Context) -> list[Finding]:
    """A value that is right but for its shape."""
    location = locate(context)
    if not location:
        return []
    for version in location.fix.versions:
        difference = shape_difference(version)
        # Turning a value can make up for a slip where it is used, and then an edit says more.
        if not difference or difference.id == "step-transposed":
            return []
        if difference.id == "step-vector-form" and location.traced.is_step(version.own.position):
            return []
    return any_step(context)


def inner_step(context: Context) -> list[Finding]:
    """A wrong value on the way to the result, or the line that gives the result a wrong shape."""
    location = locate(context)
    if not location:
        return []
    version = location.fix.versions[0]
    is_misshapen = not version.keeps_shape and not location.earlier(version)
    is_assigned = location.traced.expressions[version.own.position].is_whole
    if version.right is not location.traced.answer or (is_misshapen and is_assigned):
        return any_step(context)
    return []


def any_step(context: Context) -> list[Finding]:
    """A wrong value, even if it is only the result itself."""
    location = locate(context)
    if not location:
        return []
    versions = location.fix.versions[:MAX_STEPS]
    return [descriptions.in_full(location, version, context) for version in versions]


def _shape(traced: Traced, own: OwnValue) -> str:
    if own.example.shape is None:
        return ""
    known = {case: value.shape for case, value in own.series.items() if value.shape is not None}
    return shapes.by_name(traced.attempt, known)


def first_unknown(context: Context) -> list[Finding]:
    """Where substitution leaves several lines in doubt: the first that gives an unknown value."""
    traced = trace(context) if context.is_numeric else None
    if not traced or not any(right.name for right in traced.right_values):
        return []  # without a textbook version, too many right values are unknown
    if traced.problem and context.backend.name_problem(traced.problem).id not in MAY_BE_SYMPTOMS:
        return []
    location = locate(context)
    ends = [location.fix.versions[0].own.position] if location else traced.ends
    last = {traced.expressions[n].place for n in [*traced.ends, *ends]}
    for position in traced.leading_to(ends, stop_at_right=True):
        step, own = traced.expressions[position], traced.own[position]
        is_computed = step.is_whole and own.example.size and own.example.kind == "float"
        if is_computed and not traced.is_settled(position):
            # In a loop, any line may have spoiled a pass.
            if step.place in last or own.repeats or step.role == "looped":
                return []
            return [Finding("first-unknown", {"step": step}, step.place)]
    return []


def first_not_finite(context: Context) -> list[Finding]:
    """The expression that first gives NaN or infinity, if the result holds one."""
    traced = trace(context) if context.is_numeric else None
    if not traced or traced.problem or all(map(traced.is_finite, traced.ends)):
        return []
    for position in traced.leading_to(traced.ends):
        step = traced.expressions[position]
        if step.inputs and not traced.is_finite(position):
            is_source = step.role in ("operation", "entrywise")
            if is_source and all(map(traced.is_finite, step.inputs)):
                return [Finding("first-not-finite", {"step": step}, step.place)]
    return []


def right_so_far(context: Context) -> list[Finding]:
    """The student's last few variables that hold right values on every case.

    Parts that one exception stops get one hint, so it names what is right for all of them.
    """
    names, problem = _right_variables(context), context.attempt.problem
    for part in context.key.parts_of(context.attempt.function) if problem else []:
        other = Context(context.scorer.attempt(part), context.scorer, context.shared)
        if problem and other.attempt.problem and other.attempt.problem.place == problem.place:
            right_there = _right_variables(other)
            names = [name for name in names if name in right_there]
    if not problem:
        names = [name for name in names if name not in _read_on_wrong_line(context)]
    if not names:
        return []
    facts = {"names": names[-MAX_RIGHT_VARIABLES:], "stopped": bool(problem)}
    return [Finding("right-so-far", facts)]


def _read_on_wrong_line(context: Context) -> set[str]:
    """Where only the whole result helps, a step that goes into it may be an unfinished one."""
    location = locate(context)
    if not location or location.fix.versions[0].right is not location.traced.answer:
        return set()
    expressions = location.traced.expressions
    place = expressions[location.fix.versions[0].own.position].place
    read = {each.code for each in expressions if each.role == "variable" and each.place == place}
    return read - set(context.attempt.function.returns)


def _right_variables(context: Context) -> list[str]:
    traced = trace(context) if context.is_numeric else None
    if not traced or len(traced.traces) < shapes.MIN_CASES:
        return []
    # If the author has named some steps, those are the ones that a student will know.
    has_names = any(right.name for right in traced.right_values)
    names = []
    for name, position in traced.right_variables().items():
        match = traced.match(position)
        is_named = name in context.attempt.function.returns or (match and match.right.name)
        if is_named or not has_names:
            names.append(name)
    return names
