"""Where a mistake is, as far as substitution has shown."""

from dataclasses import dataclass
from functools import cached_property

from grader.diagnosis.context import Context
from grader.diagnosis.locating.search import Fix, find_fix
from grader.diagnosis.locating.traced import Traced, trace
from grader.diagnosis.locating.versions import Version
from grader.model.calls import Place
from grader.model.expressions import Expression


@dataclass
class Location:
    """A fix, with the trace that turns its expressions into lines."""

    traced: Traced
    fix: Fix

    def doubtful(self, version: Version) -> list[int]:
        """The expression that was replaced, and those before it that are not known to be right."""
        return self.traced.leading_to([version.own.position], stop_at_right=True)

    def earlier(self, version: Version) -> list[Expression]:
        """Those of them on other lines. Only reading a variable is no mistake."""
        expressions = self.traced.expressions
        own = expressions[version.own.position]
        found = []
        for position in self.doubtful(version):
            expression = expressions[position]
            if expression.role not in ("variable", "looped") and expression.place != own.place:
                found.append(expression)
        return found

    def has_right_inputs(self, version: Version) -> bool:
        """Whether the line reads variables, and each of them holds a step of the reference."""
        traced = self.traced
        own = traced.expressions[version.own.position]
        read = []
        for position in traced.leading_to([version.own.position]):
            expression = traced.expressions[position]
            if expression.role == "variable" and expression.place == own.place:
                read.append(position)
        is_calculation = own.role in ("entrywise", "operation")
        matches = [traced.match(position) for position in read]
        return is_calculation and bool(read) and all(m and not m.negated for m in matches)

    @cached_property
    def lines(self) -> list[Place]:
        """The lines on which the mistake may be, and those that give them their values."""
        lines = []
        for version in self.fix.versions:
            for position in self.doubtful(version):
                expression = self.traced.expressions[position]
                lines.append(expression.place)
                lines += [self.traced.expressions[n].place for n in expression.inputs]
        return list(dict.fromkeys(lines))

    @property
    def is_exact(self) -> bool:
        """Whether the fix is complete, and leaves no other line in doubt."""
        versions = self.fix.versions
        if not self.fix.is_complete or versions[0].right is self.traced.answer:
            return False
        return not any(map(self.earlier, versions))

    def place(self, version: Version) -> Place:
        """The line to cite. A loop's own line, a bare `return J` or `best = score` says little."""
        expression = self.traced.expressions[version.own.position]
        earlier = [e for e in self.earlier(version) if e.function == expression.function]
        if expression.role not in ("variable", "looped"):
            return expression.place
        if not earlier and expression.role == "looped":
            earlier = [self.traced.expressions[position] for position in expression.inputs]
        assigned = [each for each in earlier if each.is_stored]
        return max(assigned or earlier or [expression], key=lambda each: each.place.line).place

    def likeliest_place(self) -> Place:
        """For a hint that names no line. Unless a helper is surely at fault, its call is cited."""
        version, traced = self.fix.versions[0], self.traced
        position, found = version.own.position, traced.attempt.found
        if found and traced.expressions[position].function != found.name and self.earlier(version):
            for expression in traced.expressions:
                if expression.function == found.name and position in expression.inputs:
                    return expression.place
        return self.place(version)


def locate(context: Context) -> Location | None:
    """Search for the line of a mistake, once for each part. None if nothing helps."""
    memo = ("location", context.attempt.part.id)
    if memo not in context.shared:
        context.shared[memo] = None  # also if it fails, it is tried once
        traced = trace(context) if context.is_numeric else None
        fix = find_fix(traced, context) if traced else None
        if traced and fix:
            context.shared[memo] = Location(traced, fix)
    location: Location | None = context.shared[memo]
    return location
