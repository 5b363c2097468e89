"""Decides which runs of a submission count for each function.

A search looks at one function alone. What depends on the submission's other functions is here.
"""

from msgspec.structs import replace

from grader.model import codec
from grader.model.conventions import Form
from grader.model.key import Function
from grader.scoring import candidates
from grader.scoring.best_runs import best_runs
from grader.scoring.caller import Caller, Run
from grader.scoring.candidates import Choices, Meaning, open_choices
from grader.scoring.search import Search


class Chooser:
    """Each function is run when it is first needed, and the choice is then final."""

    def __init__(self, caller: Caller) -> None:
        self.caller, self.key, self.loaded = caller, caller.key, caller.loaded
        self._plain: dict[str, list[Run]] = {}  # by function: its run as the handout says, if any
        self._free: dict[str, list[Run]] = {}  # its best runs, if no other function had a say
        self._runs: dict[str, list[Run]] = {}  # the runs that count
        self._meanings: dict[Meaning, bool] = {}

    def runs(self, function: Function) -> list[Run]:
        """The runs that count for a function: none if it is missing, two if its work is split."""
        if function.name not in self._runs:
            self._runs[function.name] = self._choose_runs(function)
        return self._runs[function.name]

    def _choose_runs(self, function: Function) -> list[Run]:
        runs = self.free_runs(function)
        if runs is self._plain[function.name] and self._is_right(function, runs):
            return runs
        if not self._has_choices:
            return runs
        meanings = {each: [self._follows(each)] for each in candidates.meanings_of(function)}
        choices = Choices(meanings, self._may_use_other_forms(function, runs))
        if not all(choices.allow(run.route.convention) for run in runs):
            runs = best_runs(self.caller, function, self._plain[function.name], choices)
        return self._in_the_usual_forms(function, runs)

    def _in_the_usual_forms(self, function: Function, runs: list[Run]) -> list[Run]:
        """Wrong code fits several forms alike. Its hint is best in those of the right functions.

        This changes no score, so only the functions that have been run are looked at.
        """
        if len(runs) != 1 or not runs[0].results or function.special:
            return runs
        before = self.caller.attempts(function, runs)
        has_ended = any(attempt.problem and attempt.problem.ends_worker for attempt in before)
        if has_ended or self._is_right(function, runs):
            return runs
        usual: dict[str, Form] = {}
        for name, other_runs in self._runs.items():
            if self._right_parts(self.key.functions[name], other_runs):
                usual.update(other_runs[0].route.convention.forms)
        route = runs[0].route
        forms = tuple((name, usual[name]) for name in function.parameters if name in usual)
        if not forms or forms == route.convention.forms:
            return runs
        run = self.caller.run(function, route.under(replace(route.convention, forms=forms)))
        after = self.caller.attempts(function, [run])
        same_scores = [each.score for each in after] == [each.score for each in before]
        fit = Search(self.caller, function).fit
        return [run] if same_scores and fit(run) >= fit(runs[0]) else runs

    @property
    def _has_choices(self) -> bool:
        return self.key.conventions and "other-conventions" in self.caller.backend.abilities

    def free_runs(self, function: Function) -> list[Run]:
        """The best runs of a function on its own. No other function can make it fail."""
        if function.name in self._free:
            return self._free[function.name]
        after_others = bool(self.caller.called)
        plain = self._run_plainly(function)
        runs = self._improved(function, plain)
        if after_others and self._may_be_disturbed(function, runs):
            self.caller.start_afresh()
            alone = self._run_plainly(function)
            if not plain or _values(alone) != _values(plain):
                plain, runs = alone, self._improved(function, alone)
        self._plain[function.name], self._free[function.name] = plain, runs
        return runs

    def _run_plainly(self, function: Function) -> list[Run]:
        route = self.caller.route_to(function.name, function)
        return [self.caller.run(function, route)] if route else []

    def _improved(self, function: Function, plain: list[Run]) -> list[Run]:
        if not self._has_choices or self._is_right(function, plain):
            return plain
        return best_runs(self.caller, function, plain, open_choices(function))

    def _may_be_disturbed(self, function: Function, runs: list[Run]) -> bool:
        """Whether it failed in a way that an earlier function in the same worker could cause."""
        if self.caller.loaded.is_stateless:
            return False
        for attempt in self.caller.attempts(function, runs):
            ended = attempt.problem and attempt.problem.ends_worker
            if attempt.results and not (attempt.all_right or attempt.is_untouched or ended):
                return True
        return False

    def _may_use_other_forms(self, function: Function, runs: list[Run]) -> bool:
        """Code that only works on columns may be a convention, or the commonest mistake in NumPy.

        It is a mistake where the submission shows that it means to follow the handout.
        """
        if not _uses_other_forms(runs) or not self._has_handouts_signature(function):
            return True
        if any(_uses(runs, meaning) for meaning in candidates.meanings_of(function)):
            return True
        if self._needs_other_forms(function, runs) and not self._is_in_starting_file(function):
            return True
        return self._another_uses_other_forms(function)

    def _needs_other_forms(self, function: Function, runs: list[Run]) -> bool:
        """Whether the handout's own forms make it raise, or cost it a part."""
        plain = self._plain[function.name]
        if any(result.outcome.problem for result in plain[0].results):
            return True
        return self._right_parts(function, runs) > self._right_parts(function, plain)

    def _is_in_starting_file(self, function: Function) -> bool:
        """Whether it has kept its docstring, and every function the handout's signature."""
        is_documented = self._plain[function.name][0].route.found.documented
        return is_documented and all(map(self._has_handouts_signature, self.key.functions.values()))

    def _another_uses_other_forms(self, function: Function) -> bool:
        for other in self.key.functions.values():
            runs = self.free_runs(other) if other is not function else []
            if _uses_other_forms(runs) and self._right_parts(other, runs):
                return True
        return False

    def _has_handouts_signature(self, function: Function) -> bool:
        found = self.loaded.found.get(function.name)
        if found is None:
            return False
        return (found.name, found.parameters) == (function.name, function.parameters)

    def _follows(self, meaning: Meaning) -> bool:
        """A meaning holds if it makes some values right, and no part is right only without it."""
        if meaning not in self._meanings:
            gains = losses = False
            for function in self.key.functions.values():
                if meaning not in candidates.meanings_of(function):
                    continue
                runs = self.free_runs(function)
                right = self._right_parts(function, runs)
                if not right:  # wrong either way, but its hint is better under what fits
                    fit = Search(self.caller, function).fit
                    gains |= _uses(runs, meaning) and fit(runs[0]).right_values > 0
                    continue
                choices = open_choices(function).fixing(meaning, not _uses(runs, meaning))
                other = best_runs(self.caller, function, self._plain[function.name], choices)
                if self._right_parts(function, other) < right:
                    gains |= _uses(runs, meaning)
                    losses |= not _uses(runs, meaning)
            self._meanings[meaning] = gains and not losses
        return self._meanings[meaning]

    def _right_parts(self, function: Function, runs: list[Run]) -> int:
        return sum(attempt.all_right for attempt in self.caller.attempts(function, runs))

    def _is_right(self, function: Function, runs: list[Run]) -> bool:
        return self._right_parts(function, runs) == len(self.key.parts_of(function))


def _uses_other_forms(runs: list[Run]) -> bool:
    return any(run.route.convention.forms or run.route.convention.matrices for run in runs)


def _uses(runs: list[Run], meaning: Meaning) -> bool:
    return any(getattr(run.route.convention, meaning) for run in runs)


def _values(runs: list[Run]) -> bytes:
    outcomes = []
    for run in runs:
        outcomes += [result.outcome for result in run.results]
    return codec.pack(outcomes)
