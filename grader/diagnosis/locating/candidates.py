"""Which right values are worth a trial in place of which of the student's expressions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.diagnosis.locating import differences
from grader.diagnosis.locating.traced import Traced
from grader.diagnosis.locating.versions import OwnValue, RightValue, Version, equal, versions
from grader.model.graph import closure
from grader.model.numeric import shaped


class Candidates:
    """Lists the trials for one traced function, on its first case."""

    def __init__(self, traced: Traced) -> None:
        self.traced, self.case = traced, traced.first
        self.positions = traced.leading_to(traced.ends)
        self.had = {match.right for match in map(traced.match, self.positions) if match}
        self.ends = np.full((len(traced.right_values), 2), np.nan)  # the first and last number
        for position, right in enumerate(traced.right_values):
            if right.arrays[self.case].size:
                self.ends[position] = right.arrays[self.case].flat[[0, -1]]

        observed = traced.attempt.observed[self.case] or {}
        answer = traced.answer.arrays.get(self.case)
        is_misshapen = answer is not None and shaped(observed.get(traced.name), answer) is None
        self.shapes_in_doubt = bool(traced.problem) or is_misshapen

    def answers(self) -> Iterator[list[Version]]:
        """The answer in place of what is returned. It says the least, so it is tried last."""
        traced = self.traced
        if not traced.problem and self.case in traced.answer.arrays:
            for position in traced.ends:
                yield [next(versions(traced.own[position], traced.answer, self.case))]

    def steps(self) -> Iterator[Version]:
        """In the order in which the expressions run, so the first that helps is the earliest."""
        traced, in_doubt = self.traced, self.in_doubt()
        for position in self.positions:
            own, expression = traced.own[position], traced.expressions[position]
            is_returned = position in traced.ends and not traced.problem
            is_empty = own.example.shape is not None and not own.example.size
            if is_returned or expression.role == "literal" or (is_empty and not expression.inputs):
                continue
            if own.example.size and own.lengths and not traced.is_placeholder(position):
                yield from self.nearly_the_same(own)
            if own.lengths and self.shapes_in_doubt:
                yield from self.turned(own)
            if position in in_doubt and not self.is_copy(own) and not traced.is_settled(position):
                yield from self.others(own)

    def in_doubt(self) -> set[int]:
        """An expression whose value only leads to steps of the reference is not among these."""
        traced = self.traced

        def doubtful_inputs(position: int) -> list[int]:
            is_step = position in traced.own and traced.is_step(position)
            if is_step and position not in traced.ends:
                return []
            return traced.expressions[position].inputs

        return closure(traced.ends, doubtful_inputs)

    def on_failing_line(self, version: Version) -> list[Version]:
        """A right value that must be turned is better turned where it is used."""
        traced = self.traced
        found = []
        for position in traced.ends if traced.problem else []:
            own = traced.own.get(position)
            if own and own is not version.own and own.example == version.own.example:
                found.append(replace(version, own=own))
        return found

    def unfinished(self, version: Version) -> Iterator[Version]:
        """Earlier variables hold steps, but one of them may have needed a further step or a sign.

        The latest assignments come first. Only the steps that the author has named are tried.
        """
        traced = self.traced
        missing = [right for right in traced.right_values if right.name and right not in self.had]
        positions = traced.leading_to([version.own.position])[::-1]
        for position in sorted(positions, key=lambda n: not traced.expressions[n].is_stored):
            own, match = traced.own[position], traced.match(position)
            if not match or not traced.expressions[position].is_whole:
                continue
            if match.negated:
                yield replace(match, negated=False)
            for right in missing if traced.is_step(position) else []:
                yield from (each for each in versions(own, right, self.case) if each.keeps_shape)

    def is_copy(self, own: OwnValue) -> bool:
        """Whether this only reads a variable, whose value was tried where it was made."""
        expression = self.traced.expressions[own.position]
        if expression.role != "variable":
            return False
        sources = [self.traced.own[n] for n in expression.inputs if n in self.traced.own]
        return own.repeats or any(source.example == own.example for source in sources)

    def nearly_the_same(self, own: OwnValue) -> Iterator[Version]:
        """Right values that are the student's with one row, column or entry more or less."""
        size = own.example.size // own.example.count
        sizes = set()
        for length in own.lengths:
            sizes |= {size + size // length, size - size // length}
        # Whichever end differs, the number at the other end is the same in every layout.
        numbers = own.example.stack().ravel()
        shares_an_end = np.isclose(self.ends, [numbers[0], numbers[-1]]).any(axis=1)
        is_cut_short = own.repeats and self.traced.problem is not None  # it has no last pass
        for position in np.flatnonzero(shares_an_end | is_cut_short):
            right = self.traced.right_values[position]
            right_size = right.arrays[self.case].size
            if right_size in sizes or (own.repeats and any(right_size % s == 0 for s in sizes)):
                yield from filter(self.is_nearly_the_same, versions(own, right, self.case))

    def is_nearly_the_same(self, version: Version) -> bool:
        """Whether only a first or last row, column or entry sets it apart."""
        needed = None if version.keeps_shape else version.on(self.case)
        if not needed:
            return False
        finding = differences.of_shape([(version.own.example.stack(), needed.stack())])
        return bool(finding and "end" in finding.facts)

    def turned(self, own: OwnValue) -> Iterator[Version]:
        """The student's own value transposed; or a vector as a column, or flat."""
        forms: list[dict[int, np.ndarray]] = [{}, {}]
        for case, value in own.series.items():
            if value.shape is not None and 1 <= len(value.shape) <= 2:
                stack = value.stack().astype(value.kind)
                forms[0][case] = stack.swapaxes(1, 2) if stack.ndim == 3 else stack[:, :, None]
                if stack.ndim == 3 and len(own.lengths) == 1:
                    forms[1][case] = stack.reshape(len(stack), -1)
        for stacks in forms[::-1]:
            if self.case in stacks:
                yield Version(own, RightValue("", stacks), (), keeps_shape=False, is_cut=True)

    def others(self, own: OwnValue) -> Iterator[Version]:
        """Right values that the student's code lacks."""
        is_count = own.example.kind == "int" and not own.lengths
        # A wrong shape is looked for in what a line gives, and not in every piece of it.
        expression = self.traced.expressions[own.position]
        is_whole_line = bool(expression.variable) or expression.returned is not None
        is_suspect = is_whole_line or own.position in self.traced.ends
        may_change_shape = is_suspect and (self.shapes_in_doubt or own.example.shape is None)
        for right in self.traced.right_values:
            array = right.arrays[self.case]
            # A line may spoil a right value by doing too much to it.
            may_be_spoiled = right.name and expression.is_whole
            if right in self.had and not may_be_spoiled and not (is_count and right.is_given):
                continue
            if right is self.traced.answer and self.starts_a_loop(own):
                continue
            if is_count != (array.dtype.kind == "i" and array.ndim == 0) and not own.repeats:
                continue
            for version in versions(own, right, self.case):
                if version.keeps_shape and own.example.shape is not None:
                    yield from self.with_either_sign(version)
                elif not right.is_given and (may_change_shape or self.is_other_slice(version)):
                    yield replace(version, keeps_shape=False)

    def starts_a_loop(self, own: OwnValue) -> bool:
        """The answer also passes as the first guess of a search, which says nothing."""
        following = [] if own.repeats else self.traced.following(own.position)
        return any(self.traced.expressions[position].in_loop for position in following)

    def is_other_slice(self, version: Version) -> bool:
        """Whether a variable's matrix has the right value's rows, and other columns."""
        own, array = version.own, version.right.arrays[self.case].transpose(version.axes)
        is_matrix = len(own.lengths) == array.ndim == 2 and not own.repeats
        is_variable = self.traced.expressions[own.position].is_whole
        return is_matrix and is_variable and own.lengths[0] == len(array)

    def with_either_sign(self, version: Version) -> Iterator[Version]:
        """The student may carry a minus that the reference applies elsewhere."""
        own, needed = version.own.example, version.on(self.case)
        if not needed or own.shape is None or equal(own, needed):
            return
        is_cut_short = self.traced.problem and needed.count > own.count
        is_constant = needed.count == 1 and (own.stack() == own.stack()[0]).all()
        if needed.count != own.count and not is_cut_short and not is_constant:
            return
        yield version
        if own.size == needed.size and np.vdot(own.stack(), needed.stack()) < 0:
            yield replace(version, negated=True)
