"""Runs a Python submission in workers that are forked from a warm process."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from grader.errors import SubmissionError
from grader.languages.backend import Backend, Stop, Terminal
from grader.languages.python import (
    brackets,
    libraries,
    literals,
    octave_habits,
    packages,
    problems,
    prompt,
)
from grader.languages.python.author import AuthorsCode
from grader.languages.python.messages import (
    Cold,
    Debug,
    Edits,
    Expressions,
    HelperCall,
    ListEdits,
    ListExpressions,
    Load,
    Printed,
    Request,
    Running,
    Typed,
)
from grader.model.calls import Calls, EditScope, Outcome, Problem
from grader.model.definitions import Loaded, Suspect, Wanted
from grader.model.expressions import Expression
from grader.model.finding import Finding
from grader.sandbox.launcher import Launcher
from grader.sandbox.worker import Worker, WorkerDied

IMPORT_SECONDS = 20  # to parse the submission, and for each import
LOAD_SECONDS = 60  # for the whole top level
MAX_FATAL_STATEMENTS = 8
MAX_QUESTIONS = 20_000  # to the reference, in one call
ANSWERED_TIME_LIMITS = 5  # for such a call, since each question takes a while


class PythonBackend(Backend):
    """The grader's side. `worker/` is the other, and `messages` is what they exchange."""

    language = "python"
    abilities = frozenset(
        {
            "answer-calls",
            "other-conventions",
            "set-variables",
            "edit",
            "debug",
            "trace",
            "history",
            "find-change",
        }
    )

    def __init__(
        self,
        launcher: Launcher,
        request: Load,
        time_limit: float,
        author: AuthorsCode | None = None,
    ) -> None:
        self._author = author
        self._launcher, self._request, self._time_limit = launcher, request, time_limit
        self._worker: Worker | None = None
        self._files: dict[str, str] = {}  # where each function that was found is defined
        self._is_stateless = False  # then its worker is as good as a new one
        self._inherited: Worker | None = None  # such a worker, which has parsed the files

    def load(self) -> Loaded:
        try:
            while len(self._request.skip) <= MAX_FATAL_STATEMENTS:
                self.end_worker()
                self._worker = self._inherited or Worker(self._launcher)
                self._inherited = None
                self._worker.send(self._request)
                loaded = self._wait_until_loaded(self._worker)
                if loaded:
                    self._is_stateless = loaded.is_stateless
                    self._files = {f.name: f.place.file for f in loaded.found.values()}
                    self._files |= {name: f.place.file for name, f in loaded.found.items()}
                    self._refuse_if_package_is_missing(loaded.broken.values())
                    return loaded
            raise SubmissionError("too-many-fatal-statements", limit=MAX_FATAL_STATEMENTS)
        except BaseException:
            self.end_worker()
            raise

    def call(self, calls: Calls, seconds: float) -> list[Outcome]:
        worker = self._ask(calls)
        before = worker.watchdog.spent

        def next_outcome() -> Outcome:
            if calls.answered:
                return self._answer_until_done(worker, calls.answered, seconds)
            outcome: Outcome = worker.receive(Outcome, seconds)
            return outcome

        outcomes = worker.outcomes(len(calls.arguments), next_outcome)
        if worker.is_closed:
            self._worker = None
        self.spent += worker.watchdog.spent - before
        if calls.answered:
            self.end_worker()  # it has met answers, so it scores nothing else
        self._refuse_if_package_is_missing(outcome.problem for outcome in outcomes)
        return outcomes

    def properties(self, function: str, arguments: list[list[Any]]) -> list[Outcome]:
        assert self._author
        before = self._author.spent
        outcomes = self._author.properties(function, arguments)
        self.spent += self._author.spent - before
        return outcomes

    def _answer_until_done(self, worker: Worker, answered: list[str], seconds: float) -> Outcome:
        """The outcome of one call, in which the reference answers these functions."""
        assert self._author
        left = ANSWERED_TIME_LIMITS * seconds
        for _ in range(MAX_QUESTIONS):
            before = worker.watchdog.spent + self._author.spent
            reply = worker.receive(HelperCall | Outcome, left)
            if isinstance(reply, Outcome):
                return reply
            waiting_since = worker.watchdog.spent
            if reply.function not in answered:
                break
            worker.send(self._author.reference(reply.function, reply.arguments))
            left -= waiting_since + self._author.spent - before
            if left <= 0:
                break
        worker.close()
        raise WorkerDied(Outcome(problem=Problem("timeout")))

    def end_worker(self) -> None:
        if self._author:
            self._author.end_worker()
        if self._worker:
            self._worker.close()
        self._worker = None

    def looking_for(self, wanted: list[Wanted]) -> Backend:
        request = replace(self._request, wanted=wanted, skip=dict(self._request.skip))
        successor = self._with_request(request)
        if self._is_stateless:
            successor._inherited, self._worker = self._worker, None
        self.end_worker()
        return successor

    def _with_request(self, request: Load) -> "PythonBackend":
        return PythonBackend(self._launcher, request, self._time_limit, self._author)

    def name_problem(self, problem: Problem) -> Finding:
        files = self._request.files
        finding = octave_habits.widened(problems.name_problem(problem), files)
        return brackets.unclosed(finding, files)

    def write_call(
        self, name: str, arguments: Mapping[str, Any], keywords: Mapping[str, Any]
    ) -> str:
        code = literals.call(name, arguments, keywords)
        for wanted in self._request.wanted:
            if wanted.name == name and wanted.scenario:
                used, file = ", ".join(wanted.scenario.uses), self._files.get(name, "")
                source = wanted.scenario.source
                lines = prompt.imports(code, used, file).splitlines(keepends=True)
                imports = "".join(line for line in lines if line not in source)
                return f"{imports}{source}\n\n{code}"
        return prompt.imports(code, name, self._files.get(name, "")) + code

    def suspects(self, function: str, scope: EditScope) -> list[Suspect]:
        reply = self._reply_to(ListEdits(function, scope), Edits)
        return list(reply.suspects) if reply else []

    def expressions(self, function: str) -> list[Expression]:
        reply = self._reply_to(ListExpressions(function), Expressions)
        return list(reply.expressions) if reply else []

    def _reply_to(self, request: Request, kind: type) -> Any:
        try:
            return self._ask(request).receive(kind, self._time_limit)
        except WorkerDied:
            self._worker = None
            return None

    def debug(self, calls: Calls, stop: Stop, seconds: float, terminal: Terminal) -> Problem | None:
        self._launcher.libraries.add(libraries.DEBUGGER)
        self.end_worker()
        worker = self._ask(Debug(calls.function, calls.arguments[0], stop, calls.keywords))
        deadline = worker.watchdog.spent + seconds
        try:
            while True:
                reply = worker.receive(Printed | Outcome, deadline - worker.watchdog.spent)
                if isinstance(reply, Outcome):
                    return None
                if reply.is_prompt:
                    worker.send(Typed(terminal.ask(reply.text)))
                    deadline = worker.watchdog.spent + seconds
                else:
                    terminal.show(reply.text)
        except WorkerDied as death:
            return death.outcome.problem
        finally:
            self.end_worker()  # commands may have changed anything in it

    def _refuse_if_package_is_missing(self, problems: Iterable[Problem | None]) -> None:
        packages.refuse_if_missing(problems, self._request.exercise, self._request.support.packages)

    def _ask(self, request: Request | Debug) -> Worker:
        if not self._worker:
            self.load()
        assert self._worker
        self._worker.send(request)
        return self._worker

    def _wait_until_loaded(self, worker: Worker) -> Loaded | None:
        """None means: try again in a new worker, with what was learned."""
        running = None
        deadline = worker.watchdog.spent + LOAD_SECONDS  # an inherited worker has spent some
        try:
            reply = worker.receive(Cold | Running | Loaded, IMPORT_SECONDS)
            if isinstance(reply, Cold):  # only names on our own list are taken from it
                self._launcher.libraries.update(set(reply.libraries).intersection(libraries.HEAVY))
                return None
            while isinstance(reply, Running):
                running = reply
                seconds = IMPORT_SECONDS if running.importing else self._time_limit
                left = deadline - worker.watchdog.spent
                reply = worker.receive(Running | Loaded, min(seconds, left))
            assert isinstance(reply, Loaded)
            return reply
        except WorkerDied as death:
            if running is None or running.statement in self._request.skip:
                raise SubmissionError("too-complex") from None
            problem = death.outcome.problem or Problem("crash")
            problem.place = running.place
            self._request.skip[running.statement] = problem
            return None
