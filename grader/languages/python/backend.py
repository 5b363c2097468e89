"""Calls into one submission. When a worker dies, the next call gets a new one."""

from grader.errors import SubmissionError
from grader.languages.python import libraries
from grader.languages.python.messages import Cold, Edits, ListEdits, Load, Request, Running
from grader.model.calls import Calls, Outcome, Problem
from grader.model.definitions import Loaded, Suspect
from grader.sandbox.launcher import Launcher
from grader.sandbox.worker import Worker, WorkerDied

IMPORT_SECONDS = 20  # to parse the submission, and for each import
LOAD_SECONDS = 60  # for the whole top level
MAX_FATAL_STATEMENTS = 8


class Session:
    def __init__(self, launcher: Launcher, load: Load, time_limit: float) -> None:
        self.launcher, self.load, self.time_limit = launcher, load, time_limit
        self.spent = 0.0  # seconds that calls have taken, by the watchdog's clock
        self._worker: Worker | None = None

    def open(self) -> Loaded:
        """Load the submission, and say what was found in it."""
        try:
            while len(self.load.skip) <= MAX_FATAL_STATEMENTS:
                self._worker = Worker(self.launcher)
                self._worker.send(self.load)
                if loaded := self._follow(self._worker):
                    return loaded
                self.close()
        except BaseException:
            self.close()
            raise
        raise SubmissionError(
            f"More than {MAX_FATAL_STATEMENTS} top-level statements that the graded functions "
            "depend on hang or crash."
        )

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def call(self, calls: Calls, seconds: float) -> list[Outcome]:
        """An outcome for each list of arguments. A fatal one stands for all after it."""
        outcomes: list[Outcome] = []
        worker = self._ask(calls)
        before = worker.watchdog.spent
        try:
            for _ in calls.arguments:
                outcomes.append(worker.receive(Outcome, seconds))
        except WorkerDied as death:
            self._worker = None
            outcomes += [death.outcome] * (len(calls.arguments) - len(outcomes))
        self.spent += worker.watchdog.spent - before
        return outcomes

    def suspects(self, function: str) -> list[Suspect]:
        """What each of the edits that can be made to a function would change."""
        try:
            return list(self._ask(ListEdits(function)).receive(Edits, self.time_limit).suspects)
        except WorkerDied:
            self._worker = None
            return []

    def _ask(self, request: Request) -> Worker:
        if not self._worker:
            self.open()
        assert self._worker
        self._worker.send(request)
        return self._worker

    def _follow(self, worker: Worker) -> Loaded | None:
        """Wait for the submission to load. None means: try again, with what was learned."""
        running = None
        try:
            reply = worker.receive(Cold | Running | Loaded, IMPORT_SECONDS)
            if isinstance(reply, Cold):  # sent before any student code runs, so it can be believed
                self.launcher.libraries.update(set(reply.libraries).intersection(libraries.HEAVY))
                return None
            while isinstance(reply, Running):
                running = reply
                seconds = IMPORT_SECONDS if running.importing else self.time_limit
                left = LOAD_SECONDS - worker.watchdog.spent
                reply = worker.receive(Running | Loaded, min(seconds, left))
            assert isinstance(reply, Loaded)
            return reply
        except WorkerDied as death:
            if running is None or running.statement in self.load.skip:
                raise SubmissionError("The submission is too complex to be read.") from None
            problem = death.outcome.problem or Problem("crash")
            problem.place = running.place
            self.load.skip[running.statement] = problem
            return None
