"""What the rest of the grader may ask of a language. Nothing else knows which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Protocol

from grader.model.calls import Calls, EditScope, Outcome, Place, Problem
from grader.model.conventions import HANDOUT, Convention
from grader.model.definitions import Loaded, Suspect, Wanted
from grader.model.expressions import Expression
from grader.model.finding import Finding
from grader.model.key import Function

# What a backend can do besides calling. A rule of the diagnosis says which of these it needs.
Ability = Literal[
    "other-conventions",  # work in this language may differ from `convention`
    "set-variables",  # it obeys `Calls.variables`
    "answer-calls",  # it obeys `Calls.answered`
    "edit",  # it lists `suspects`, and obeys `Calls.edits`
    "trace",  # it lists `expressions`, and obeys `Calls.record` and `Calls.substitutions`
    "history",  # it obeys `Calls.history`
    "find-change",  # it obeys `Calls.find_change`
    "debug",  # it has `debug`
]

# Where a debugger first stops: before a line, in the function's first line, or after an exception.
Stop = Place | Literal["start", "exception"]


class Terminal(Protocol):
    """Where a student talks to a debugger."""

    def show(self, text: str) -> None: ...

    def ask(self, prompt: str) -> str:
        """A line with its newline, or nothing at the end of the input."""


class Backend(ABC):
    """Runs one submission in confined workers. When a worker dies, the next call gets a new one."""

    language: ClassVar[str]  # also the name of its catalogue
    abilities: ClassVar[frozenset[Ability]] = frozenset()
    spent: float = 0  # seconds that calls have taken, by the watchdog's clock

    @abstractmethod
    def load(self) -> Loaded:
        """Say which of the wanted functions the submission has. May raise SubmissionError."""

    @abstractmethod
    def call(self, calls: Calls, seconds: float) -> list[Outcome]:
        """An outcome for each list of arguments, within `seconds` each.

        An outcome that ends the worker stands for all after it.
        """

    @abstractmethod
    def end_worker(self) -> None:
        """Forget all that earlier calls did. The backend can still be used."""

    @abstractmethod
    def looking_for(self, wanted: list[Wanted]) -> "Backend":
        """A backend for other functions of the same files, on which earlier calls have no effect.

        This one gives up its worker. Only one of the two may have a worker at a time.
        """

    @abstractmethod
    def name_problem(self, problem: Problem) -> Finding:
        """The cause of an exception or a syntax error, from this language's own patterns."""

    @abstractmethod
    def write_call(
        self, name: str, arguments: Mapping[str, Any], keywords: Mapping[str, Any]
    ) -> str:
        """Code that a student can paste to make this call."""

    def convention(self, function: Function) -> Convention:
        """How this language writes a function of the handout."""
        return HANDOUT

    def suspects(self, function: str, scope: EditScope) -> list[Suspect]:
        """What each edit that can be made to a function would change. Needs "edit"."""
        raise NotImplementedError

    def expressions(self, function: str) -> list[Expression]:
        """Those of a function and of its ungraded helpers. Needs "trace"."""
        raise NotImplementedError

    def debug(self, calls: Calls, stop: Stop, seconds: float, terminal: Terminal) -> Problem | None:
        """Make one call under a debugger, in a worker. Needs "debug".

        The code may run for `seconds` after each command. Returns what ended the worker, if
        anything did.
        """
        raise NotImplementedError

    def properties(self, function: str, arguments: list[list[Any]]) -> list[Outcome]:
        """Call the author's `Function.properties`, where no student's code can disturb it."""
        raise NotImplementedError
