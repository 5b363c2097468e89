"""Answers the requests for one loaded submission."""

import ast
from collections.abc import Iterator

from grader.languages.python.editing.editor import Editor
from grader.languages.python.loading.program import Program
from grader.languages.python.messages import Edits, Expressions, ListEdits, ListExpressions, Request
from grader.languages.python.recorder import Recorder
from grader.languages.python.tracing.tracer import Source, Tracer
from grader.languages.python.worker import argument_changes
from grader.languages.python.worker.call import call
from grader.languages.python.worker.capture import Console
from grader.model import codec, traces
from grader.model.calls import Calls, EditScope, Outcome


class Session:
    """Keeps the editors, tracers and recorders from one request to the next."""

    def __init__(self, program: Program, console: Console) -> None:
        self._program, self._console = program, console
        self._editors: dict[tuple[object, ...], Editor] = {}
        self._tracers: dict[str, Tracer] = {}
        self._recorders: dict[str, Recorder] = {}

    def answer(self, request: Request) -> Iterator[Edits | Expressions | Outcome]:
        """The replies to a request: for `Calls`, one for each list of arguments."""
        if isinstance(request, ListEdits):
            yield Edits(self._editor(request.function, request.scope).suspects)
        elif isinstance(request, ListExpressions):
            yield Expressions(self._tracer(request.function).expressions)
        else:
            for index in range(len(request.arguments)):
                yield self._outcome(request, index)

    def _outcome(self, calls: Calls, index: int) -> Outcome:
        if calls.variables:
            self._program.namespace(calls.function).update(calls.variables[index])
        if calls.edits:
            with self._editor(calls.function, calls.edit_scope).edited(calls.edits[index]):
                return self._call(calls, index)
        values = traces.unpack(calls.substitutions[index]) if calls.substitutions else {}
        if calls.record:
            with self._tracer(calls.function).recording(values) as trace:
                outcome = self._call(calls, index)
            outcome.trace = traces.pack(trace)
            return outcome
        if calls.substitutions:
            with self._tracer(calls.function).substituting(values):
                return self._call(calls, index)
        if calls.history:
            with self._recorder(calls.function).recording() as history:
                outcome = self._call(calls, index)
            outcome.history = codec.pack(history)
            return outcome
        if calls.find_change:
            function = self._program.functions[calls.function]
            place = argument_changes.first_change(
                function, calls.arguments[index], calls, self._program.locator
            )
            return Outcome(changed_at=place)
        return self._call(calls, index)

    def _call(self, calls: Calls, index: int) -> Outcome:
        function, locator = self._program.functions[calls.function], self._program.locator
        return call(function, calls.arguments[index], calls, self._console, locator)

    def _editor(self, wanted: str, scope: EditScope) -> Editor:
        memo = (wanted, scope.arrays, *scope.near)
        if memo not in self._editors:
            self._editors[memo] = Editor(self._program.own_functions(wanted), scope)
        return self._editors[memo]

    def _recorder(self, wanted: str) -> Recorder:
        if wanted not in self._recorders:
            self._recorders[wanted] = Recorder(self._program.own_functions(wanted))
        return self._recorders[wanted]

    def _tracer(self, wanted: str) -> Tracer:
        if wanted not in self._tracers:
            sources = []
            for function, statement in self._program.own_functions(wanted):
                if isinstance(statement.node, ast.FunctionDef):
                    cell = statement.cell
                    sources.append(Source(function, statement.node, cell.lines, cell.place))
            self._tracers[wanted] = Tracer(sources)
        return self._tracers[wanted]
