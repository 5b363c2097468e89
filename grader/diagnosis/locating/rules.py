"""The findings that come from tracing a function and from substituting right values in it."""

from typing import Any

import numpy as np

from grader.diagnosis import errors, factor, shapes
from grader.diagnosis.context import Context
from grader.diagnosis.locating.location import Location, locate
from grader.diagnosis.locating.search import pairs_of, shape_difference
from grader.diagnosis.locating.traced import Traced, trace
from grader.diagnosis.locating.versions import OwnValue, Version
from grader.model.comparisons import Close
from grader.model.finding import Finding

MAX_STEPS = 2  # in one hint
MAX_RIGHT_VARIABLES = 4


def column_meets_vector(context: Context) -> list[Finding]:
    """A column and a flat vector of one length, combined entry by entry into a square table."""
    traced = trace(context) if context.is_numeric else None
    if not traced:
        return []
    for position in traced.own if traced.problem else traced.leading_to(traced.ends):
        expression, own = traced.expressions[position], traced.own[position]
        if expression.role != "entrywise" or len(expression.inputs) != 2:
            continue
        operands = [traced.own[n] for n in expression.inputs if n in traced.own]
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
    needed = set(traced.leading_to(_all_returned(traced)))
    unused = [(name, n) for name, n in traced.right_variables().items() if n not in needed]
    names = [name for name, _ in unused[-MAX_RIGHT_VARIABLES:]]
    place = traced.expressions[location.fix.versions[0].own.position].place
    return [Finding("unused-value", {"names": names, "term": traced.name}, place)]


def _all_returned(traced: Traced) -> list[int]:
    return [n for n in traced.own if traced.expressions[n].returned is not None]


def misshapen_step(context: Context) -> list[Finding]:
    """A value that is right but for its shape. Of a transpose, an edit often says more."""
    location = locate(context)
    differences = list(map(shape_difference, location.fix.versions)) if location else []
    if all(difference and difference.id != "step-transposed" for difference in differences):
        return any_step(context)
    return []


def inner_step(context: Context) -> list[Finding]:
    """A wrong value on the way to the result."""
    location = locate(context)
    if location and location.fix.versions[0].right is not location.traced.answer:
        return any_step(context)
    return []


def any_step(context: Context) -> list[Finding]:
    """A wrong value, even if it is only the result itself."""
    location = locate(context)
    if not location:
        return []
    supplied = context.key.support.names
    return [_describe(location, version, supplied) for version in location.fix.versions[:MAX_STEPS]]


def _describe(location: Location, version: Version, supplied: list[str]) -> Finding:
    traced = location.traced
    needed = {case: version.on(case) for case in traced.traces}
    needed_shapes = {case: value.shape or () for case, value in needed.items() if value}
    step, earlier = traced.expressions[version.own.position], location.earlier(version)
    own_shapes = {case: v.shape for case, v in version.own.series.items() if v.shape is not None}
    shape, needed_shape = shapes.both_by_name(traced.attempt, own_shapes, needed_shapes)
    others_fail = any(outcome.problem for outcome in traced.attempt.outcomes) and not traced.problem
    is_result = version.right is traced.answer or step.returned is not None
    facts: dict[str, Any] = {
        "step": step,
        "meaning": "" if version.negated else version.right.name,
        "shape": shape if version.own.example.shape is not None else "",
        "needed": needed_shape,
        "earlier": sorted({e.place.line for e in earlier if e.function == step.function}),
        "helpers": sorted({e.function for e in earlier} - {step.function, *supplied}),
        "inputs_right": location.has_right_inputs(version),
        "is_enough": location.fix.is_complete,
        "rest_works": len(location.fix.versions) == 1 and not is_result and not others_fail,
    }
    finding = shape_difference(version)
    if finding:
        return Finding(finding.id, finding.facts | facts, facts["step"].place)
    if version.keeps_shape:
        finding = _value_difference(traced, version) or Finding("step-value")
    else:
        finding = Finding("step-shape" if facts["shape"] else "step-value")
    return Finding(finding.id, finding.facts | facts, location.place(version))


def _value_difference(traced: Traced, version: Version) -> Finding | None:
    """A factor, or the part of the value that is right."""
    pairs = dict(zip(version.own.series, pairs_of(version), strict=False))
    if len(pairs) < len(version.own.series) or any(a.shape != b.shape for a, b in pairs.values()):
        return None
    scale = factor.between(traced.attempt, pairs)
    if scale:
        return Finding("step-factor", scale)
    if version.own.example.count > 1:
        if all(Close().agree(yours[0], needed[0]) for yours, needed in pairs.values()):
            return Finding("step-value", {"right_at_first": True})
        return None
    rank = len(version.own.lengths)
    for stacks in pairs.values():
        if rank == 2 and stacks[0].ndim != 3:
            return None
        yours, needed = (each.ravel()[1:] if rank == 1 else each[..., 1:] for each in stacks)
        if rank not in (1, 2) or not np.allclose(yours, needed, Close().rtol, Close().atol):
            return None
    return Finding("step-value", {"wrong_piece": "entry" if rank == 1 else "column"})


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
    location = locate(context)
    if location and location.fix.versions[0].right is not traced.answer:
        return []
    if traced.problem and context.backend.name_problem(traced.problem).id not in errors.SYMPTOMS:
        return []
    last = {traced.expressions[n].place for n in traced.ends}
    if location:
        last.add(traced.expressions[location.fix.versions[0].own.position].place)
    for position in traced.leading_to(traced.ends, stop_at_right=True):
        step, own = traced.expressions[position], traced.own[position]
        is_computed = step.is_whole and own.example.size and own.example.kind == "float"
        if is_computed and not traced.is_settled(position):
            if step.place in last or own.repeats:  # in a loop, any line may have spoiled a pass
                return []
            return [Finding("first-unknown", {"step": step}, step.place)]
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
    if not names:
        return []
    facts = {"names": names[-MAX_RIGHT_VARIABLES:], "stopped": bool(problem)}
    return [Finding("right-so-far", facts)]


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
