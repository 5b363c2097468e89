"""Says how an expression differs from the right value that was put in its place."""

from typing import Any

import numpy as np

from grader.diagnosis import factor, shapes
from grader.diagnosis.context import Context
from grader.diagnosis.locating.location import Location
from grader.diagnosis.locating.search import pairs_of, shape_difference
from grader.diagnosis.locating.traced import Traced
from grader.diagnosis.locating.versions import Version
from grader.model.comparisons import Close
from grader.model.finding import Finding


def by_place(location: Location, version: Version, context: Context) -> Finding:
    """Only which expression it is, and what it should be. It says nothing of its values."""
    traced = location.traced
    step, earlier = traced.expressions[version.own.position], location.earlier(version)
    others_fail = any(outcome.problem for outcome in traced.attempt.outcomes) and not traced.problem
    is_result = version.right is traced.answer or step.returned is not None
    helpers = {each.function for each in earlier} - {step.function, *context.key.support.names}
    facts = {
        "step": step,
        "meaning": "" if version.negated else version.right.name,
        "earlier": sorted({e.place.line for e in earlier if e.function == step.function}),
        "helpers": sorted(helpers),
        "inputs_right": location.has_right_inputs(version),
        "is_misshapen": not version.keeps_shape and version.own.example.shape is not None,
        "is_enough": location.fix.is_complete,
        "rest_works": len(location.fix.versions) == 1 and not is_result and not others_fail,
    }
    return Finding("step-value", facts, location.place(version))


def in_full(location: Location, version: Version, context: Context) -> Finding:
    """With the difference: a shape, a factor, a column of ones."""
    traced, plain = location.traced, by_place(location, version, context)
    facts = plain.facts | _shapes(traced, version)
    finding = shape_difference(version)
    if finding:
        return Finding(finding.id, finding.facts | facts, facts["step"].place)
    if version.keeps_shape:
        finding = _value_difference(traced, version) or Finding("step-value")
    else:
        finding = Finding("step-shape" if facts["shape"] else "step-value")
    return Finding(finding.id, finding.facts | facts, plain.place)


def _shapes(traced: Traced, version: Version) -> dict[str, Any]:
    needed = {case: version.on(case) for case in traced.traces}
    needed_shapes = {case: value.shape or () for case, value in needed.items() if value}
    own_shapes = {case: v.shape for case, v in version.own.series.items() if v.shape is not None}
    shape, needed_shape = shapes.both_by_name(traced.attempt, own_shapes, needed_shapes)
    return {"shape": shape if version.own.example.shape is not None else "", "needed": needed_shape}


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
