"""The backend for a student's own runs. It does not call a function that has not changed."""

import hashlib
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from grader.errors import SubmissionError
from grader.languages.earlier import EarlierReplies, EarlierReply
from grader.languages.python.author import AuthorsCode
from grader.languages.python.backend import IMPORT_SECONDS, PythonBackend
from grader.languages.python.messages import Digests, Load, Request
from grader.model import codec
from grader.model.calls import Calls, Outcome
from grader.model.definitions import Loaded
from grader.sandbox.launcher import Launcher
from grader.sandbox.worker import Worker, WorkerDied


class ReusingBackend(PythonBackend):
    """It gives the earlier reply to the same request about the same code.

    Only the worker's replies are reused. Every run compares, scores and explains them anew.
    """

    def __init__(
        self,
        launcher: Launcher,
        request: Load,
        time_limit: float,
        author: AuthorsCode | None,
        earlier: EarlierReplies,
    ) -> None:
        super().__init__(launcher, request, time_limit, author)
        self._earlier = earlier
        self._digests = Digests()

    def call(self, calls: Calls, seconds: float) -> list[Outcome]:
        call = super().call
        outcomes: list[Outcome] = self._reuse(
            calls, seconds, list[Outcome], lambda: call(calls, seconds)
        )
        return outcomes

    def _with_request(self, request: Load) -> PythonBackend:
        return ReusingBackend(
            self._launcher, request, self._time_limit, self._author, self._earlier
        )

    def _reply_to(self, request: Request, kind: type) -> Any:
        reply_to = super()._reply_to
        return self._reuse(request, self._time_limit, kind, lambda: reply_to(request, kind))

    def _wait_until_loaded(self, worker: Worker) -> Loaded | None:
        try:
            self._digests = worker.receive(Digests, IMPORT_SECONDS)  # before any student code runs
        except WorkerDied:
            raise SubmissionError("too-complex") from None
        loaded = super()._wait_until_loaded(worker)
        if loaded and loaded.skipped:  # an import that fails must not be left out next time
            self._digests.by_function.clear()
        for digest in self._digests.by_function.values():
            self._earlier.keep(digest.code)
        return loaded

    def _reuse(self, request: Request, seconds: float, kind: Any, ask: Callable[[], Any]) -> Any:
        """The earlier reply to a request, or else that of `ask`."""
        digest = self._digests.by_function.get(request.function)
        changes_worker = isinstance(request, Calls) and (request.variables or request.answered)
        if not digest or changes_worker:
            self._prepare_for(request.function)
            return ask()

        anywhere = hashlib.sha256(codec.pack([request, seconds])).hexdigest()
        on_same_lines = anywhere + digest.layout
        for name in (anywhere, on_same_lines):
            earlier = self._earlier.find(digest.code, name)
            if earlier:
                self.spent += earlier.seconds
                return codec.unpack(earlier.packed, kind)

        self._prepare_for(request.function)
        before = self.spent
        reply = ask()
        if _would_repeat(reply):
            name = on_same_lines if _names_lines(reply) else anywhere
            self._earlier.add(
                digest.code, name, EarlierReply(codec.pack(reply), self.spent - before)
            )
        return reply

    def _prepare_for(self, function: str) -> None:
        """If the worker left out an import of this function, let the next one leave out nothing."""
        if function in self._digests.incomplete:
            assert self._request.reuse
            self._request = replace(self._request, reuse=replace(self._request.reuse, known=[]))
            self.end_worker()


def _would_repeat(reply: Any) -> bool:
    """False for running out of time or memory, which depends on the machine, and for a crash."""
    if not isinstance(reply, list):
        return reply is not None
    for outcome in reply:
        problem = outcome.problem
        if problem and (problem.ends_worker or problem.type == "MemoryError"):
            return False
    return True


def _names_lines(reply: Any) -> bool:
    """Whether the reply would differ if the same code stood on other lines."""
    if not isinstance(reply, list):
        return True
    return any(outcome.problem or outcome.changed_at or outcome.history for outcome in reply)
