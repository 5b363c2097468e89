"""Runs an Octave submission in a confined `octave-cli`."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from grader.errors import GradeError
from grader.languages.backend import Backend
from grader.languages.octave import (
    figure,
    install,
    problems,
    program,
    replies,
    requests,
    spelling,
    stand_ins,
    tracing,
    values,
)
from grader.languages.octave.editor import Editor, redefined
from grader.languages.octave.instrument import Instrumented
from grader.languages.octave.program import Program
from grader.languages.octave.reading.source import Header, MFile
from grader.languages.octave.reading.untouched import is_untouched
from grader.model.calls import MAX_TEXT, Calls, EditScope, Outcome, Problem
from grader.model.conventions import Convention
from grader.model.definitions import Found, Loaded, Support, Suspect, Wanted
from grader.model.expressions import Expression
from grader.model.finding import Finding
from grader.model.key import Function
from grader.sandbox.launcher import Launcher
from grader.sandbox.worker import START_SECONDS, Worker, WorkerDied

MAX_OTHERS = 50  # files that are looked at for a function under another name


class OctaveBackend(Backend):
    """It reads the files itself, and starts Octave only to call a function."""

    language = "octave"
    abilities = frozenset({"edit", "trace"})

    def __init__(
        self, launcher: Launcher, files: list[MFile], support: Support, wanted: list[Wanted]
    ) -> None:
        self._launcher, self._files, self._support = launcher, files, support
        self._candidates = program.candidates(files, wanted)
        self._wanted = wanted
        chosen = {name: fitting[0] for name, fitting in self._candidates.items()}
        self._program = Program(files, chosen, stand_ins.supplied(support), support.wins)
        self._editors: dict[str, Editor] = {}
        self._instrumented: dict[str, Instrumented] = {}
        self._worker: Worker | None = None

    def load(self) -> Loaded:
        """This only reads the files. Octave reports a syntax error when the function is called."""
        own = self._program.own.values()
        loaded = Loaded(is_stateless=not any(file.may_keep_state for file in own))
        for wanted in self._wanted:
            if wanted.name in self._candidates:
                loaded.found[wanted.name] = self._found(wanted)
        if len(loaded.found) < len(self._wanted):
            loaded.others = self._others()
        return loaded

    def _found(self, wanted: Wanted) -> Found:
        file, *copies = self._candidates[wanted.name]
        header = self._header(wanted.name)
        found = Found(wanted.name, file.place(header.line if header else 1))
        found.parameters = header.parameters if header else []
        for name in self._program.reached_from(wanted.name):
            if name in self._candidates:
                found.calls.append(name)
        found.loops = file.has_loop
        found.untouched = found.idle = is_untouched(file, set(self._candidates))
        for copy in copies[:3]:
            if copy.text != file.text and not is_untouched(copy, set(self._candidates)):
                found.rivals.append(Wanted(wanted.name, wanted.arity, copy.path))
        return found

    def _others(self) -> list[Wanted]:
        others = []
        for file in self._files[:MAX_OTHERS]:
            is_new = file.stem not in self._candidates and file.stem.isidentifier()
            if is_new and file.size < 20_000 and not file.is_script:
                others.append(Wanted(file.stem, len(file.headers[0].parameters), file.path))
        return others

    def call(self, calls: Calls, seconds: float) -> list[Outcome]:
        if not calls.arguments:
            return []
        request = self._request(calls)
        worker = self._running_worker()
        before = worker.watchdog.spent
        worker.write(request)
        noted = []

        def next_outcome() -> Outcome:
            reply = worker.read(replies.read_reply, seconds)
            noted.append(reply.noted)
            return self._outcome(calls, reply)

        outcomes = worker.outcomes(len(calls.arguments), next_outcome)
        if worker.is_closed:
            self._worker = None
        self.spent += worker.watchdog.spent - before
        if calls.record:
            for outcome, trace in zip(outcomes, tracing.packed(noted), strict=False):
                outcome.trace = trace
        return outcomes

    def _request(self, calls: Calls) -> bytes:
        header = self._header(calls.function)
        outputs = header.outputs if header else []
        if not outputs or outputs[-1] == "varargout":
            outputs = ["varargout"] * calls.results
        edited: list[requests.Edited | None] = [None] * len(calls.arguments)
        for case, positions in enumerate(calls.edits):
            edited[case] = self._editor(calls.function).edited(positions)
        if calls.record or calls.substitutions:
            edited = self._with_probes(calls)
        name = self._program.callable_name(calls.function)
        outputs = outputs[: calls.results]
        return requests.encode(name, calls.arguments, outputs, calls.record_figure, edited)

    def _with_probes(self, calls: Calls) -> list[requests.Edited | None]:
        probes = self._probes(calls.function)
        probed = redefined(self._program, {calls.function: probes.splices})
        versions: list[requests.Edited | None] = []
        for given in calls.substitutions or [b""] * len(calls.arguments):
            settings = tracing.settings(calls.record, given, probes.returned)
            versions.append(probed._replace(trace=settings))
        return versions

    def _running_worker(self) -> Worker:
        if self._worker:
            return self._worker
        worker = Worker(self._launcher)
        try:
            worker.read(replies.read_value, START_SECONDS)  # the driver's greeting
        except WorkerDied:
            raise GradeError(
                f"{install.executable()} could not start, so nothing was graded. It must be GNU "
                f"Octave's own octave-cli, version 7 or later, and not a snap, a Flatpak or a "
                f"script. Install it with `{install.install_command()}`."
            ) from None
        self._worker = worker
        folder = worker.folder / "work"
        folder.mkdir()
        for name, data in self._program.contents().items():
            (folder / name).write_bytes(data)
        return worker

    def _outcome(self, calls: Calls, reply: replies.Reply) -> Outcome:
        printed = reply.printed[: MAX_TEXT + 1]
        warning = problems.numeric_warning(reply.warning)
        if reply.failure:
            own = {self._program.callable_name(n): file for n, file in self._program.own.items()}
            problem = problems.problem_of(reply.failure, own)
            header = self._header(calls.function)
            if header and header.outputs and not problem.inside:
                problems.name_unset_result(problem, header.outputs[0])
            return Outcome(problem=problem, printed=printed)
        drawn = figure.drawing(reply.drawn) if calls.record_figure else None
        value = tuple(reply.results) if len(reply.results) > 1 else next(iter(reply.results), None)
        return Outcome(value, figure=drawn, printed=printed, warning=warning)

    def end_worker(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def looking_for(self, wanted: list[Wanted]) -> Backend:
        self.end_worker()
        return OctaveBackend(self._launcher, self._files, self._support, wanted)

    def name_problem(self, problem: Problem) -> Finding:
        return problems.name_problem(problem)

    def write_call(
        self, name: str, arguments: Mapping[str, Any], keywords: Mapping[str, Any]
    ) -> str:
        lines, names = [], []
        for parameter, value in {**arguments, **keywords}.items():
            names.append(spelling.name(parameter))
            lines.append(f"{names[-1]} = {values.literal(value)};")
        header = self._header(name)
        results = f"[{', '.join(header.outputs)}] = " if header and len(header.outputs) > 1 else ""
        return "\n".join([*lines, f"{results}{name}({', '.join(names)})"])

    def convention(self, function: Function) -> Convention:
        """That of the original course. Parameters with a default are passed if they are taken."""
        convention = Convention(from_one=True, by_columns=True, masks=True, diagonals=True)
        header = self._header(function.name)
        if not header or not function.defaults or "varargin" in header.parameters:
            return convention
        count = len(header.parameters)
        most_passed = max(len(case.arguments) for case in function.cases)
        if function.parameters[count:] == [function.scale]:
            return replace(convention, order=tuple(range(count)), own_scale=True)
        if most_passed <= count <= len(function.parameters):
            return replace(convention, order=tuple(range(count)))
        return convention

    def _header(self, function: str) -> Header | None:
        file = self._program.own.get(function)
        return file.headers[0] if file and not file.is_script else None

    def suspects(self, function: str, scope: EditScope) -> list[Suspect]:
        return self._editor(function).suspects()

    def expressions(self, function: str) -> list[Expression]:
        return self._probes(function).expressions

    def _probes(self, function: str) -> Instrumented:
        if function not in self._instrumented:
            self._instrumented[function] = Instrumented(self._program.own[function])
        return self._instrumented[function]

    def _editor(self, function: str) -> Editor:
        if function not in self._editors:
            self._editors[function] = Editor(self._program, function)
        return self._editors[function]
