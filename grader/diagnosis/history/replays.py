"""The histories of a function on a part's cases, in a form that is easy to ask."""

from collections import defaultdict
from typing import Any, NamedTuple

from grader.diagnosis.context import Context
from grader.model import codec
from grader.model.history import MAX_EVENTS, History, Statement
from grader.model.kinds import Opaque

MAX_CASES = 16
MAX_SHOWN = 3  # variables in one sentence
LOOPS = ("for", "while")


class Variable(NamedTuple):
    """A variable at one moment."""

    name: str
    value: Any
    line: int | None  # that gave it this value; None for an argument as it came


class Moment(NamedTuple):
    """An event, with the variables of its call before and after it."""

    position: int
    statement: Statement
    call: int
    holds: bool
    changed: list[str]
    before: dict[str, Variable]
    after: dict[str, Variable]

    def held(self, names: list[str]) -> list[Variable]:
        """The first few of these variables whose values are known after this moment."""
        variables = [self.after[name] for name in names if name in self.after]
        return [each for each in variables if not isinstance(each.value, Opaque)][:MAX_SHOWN]


class Replay:
    """One call from its start. A block is known by the position of its first line."""

    def __init__(self, history: History, has_same_outcome: bool) -> None:
        self.statements = history.statements
        self.is_complete = len(history.events) < MAX_EVENTS
        self.is_as_scored = has_same_outcome or not self.is_complete
        self.moments: list[Moment] = []
        variables: dict[int, dict[str, Variable]] = defaultdict(dict)
        for event in history.events:
            statement, before = self.statements[event.statement], variables[event.call]
            line = None if statement.role == "function" else statement.place.line
            after = dict(before)
            for name, value in event.changed.items():
                after[name] = Variable(name, value, line)
            variables[event.call] = after
            changed = list(event.changed)
            self.moments.append(
                Moment(event.statement, statement, event.call, event.holds, changed, before, after)
            )

    def of(self, position: int) -> list[Moment]:
        """Each time that a statement ran."""
        return [moment for moment in self.moments if moment.position == position]

    def around(self, position: int) -> list[int]:
        """The blocks that hold a statement, from the innermost to its function."""
        blocks = []
        parent = self.statements[position].parent
        while parent is not None and parent < position:
            blocks.append(parent)
            if self.statements[parent].role == "function":
                break
            position, parent = parent, self.statements[parent].parent
        return blocks

    def inside(self, block: int) -> list[int]:
        """The statements in a block at any depth, also in an inner function."""
        found = {block}
        for position, statement in enumerate(self.statements):
            if statement.parent in found:
                found.add(position)
        return sorted(found - {block})

    def loops(self) -> list[int]:
        """Every loop, in the order of the code."""
        return [n for n, statement in enumerate(self.statements) if statement.role in LOOPS]

    def can_leave(self, loop: int) -> bool:
        """Whether a loop holds a `break` or a `return`."""
        return any(self.statements[n].role in ("break", "return") for n in self.inside(loop))

    def drops_a_result(self, statement: Statement) -> bool:
        """Whether a statement is only a call of one of the functions, and that one has a result."""
        for position, function in enumerate(self.statements):
            if function.role == "function" and statement.code.startswith(f"{function.code}("):
                roles = [self.statements[n].role for n in self.inside(position)]
                return statement.role == "other" and "return" in roles
        return False

    def raised(self) -> Moment | None:
        """The innermost call at the moment of the exception that ended the replay."""
        innermost = None
        for moment in reversed(self.moments):
            if moment.statement.role != "function" or moment.holds:
                break
            innermost = moment
        return innermost


def shown(context: Context, may_differ: bool = False) -> Replay | None:
    """The replay of the case that the report shows, if it ended as it did when it was scored."""
    case = context.attempt.shown
    memo = ("shown-replay", context.attempt.part.id)
    replay = context.once(memo, lambda: _record(context, [case])).get(case)
    return replay if replay and (replay.is_as_scored or may_differ) else None


def every(context: Context) -> dict[int, Replay]:
    """The replays of all cases. Empty unless each of them is known to its end."""
    cases = list(context.attempt.cases)
    first = shown(context) if context.is_cheap and len(cases) <= MAX_CASES else None
    if not first or not first.is_complete:
        return {}
    replays = context.once(("replays", context.attempt.part.id), lambda: _record(context, cases))
    known = [replay for replay in replays.values() if replay.is_complete and replay.is_as_scored]
    return replays if len(known) == len(cases) else {}


def _record(context: Context, cases: list[int]) -> dict[int, Replay]:
    attempt = context.attempt
    if "history" not in context.backend.abilities:
        return {}
    if context.has_arrays or attempt.function.scenario:
        return {}
    if attempt.problem and attempt.problem.kind not in ("exception", "timeout"):
        return {}
    replays = {}
    results = context.call([attempt.arguments(case) for case in cases], history=True)
    for case, result in zip(cases, results, strict=True):
        now, earlier = result.outcome, attempt.outcomes[case]
        history = codec.unpack(now.history, History) if now.history else None
        if history and history.events:
            is_alike = bool(now.problem) == bool(earlier.problem)
            replays[case] = Replay(
                history, is_alike and codec.pack(now.value) == codec.pack(earlier.value)
            )
    return replays
