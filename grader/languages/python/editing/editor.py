"""Calls a student's function with edits in place, in itself or in its helpers."""

import ast
import contextlib
from collections.abc import Iterator
from itertools import islice
from types import FunctionType

from grader.languages.python.editing.edits import Draft
from grader.languages.python.loading.statements import Statement
from grader.languages.python.messages import Edits
from grader.model.definitions import Suspect

MAX_EDITS = 3000
MAX_NODES = 1500  # in one function


class Editor:
    def __init__(self, functions: list[tuple[FunctionType, Statement]]) -> None:
        drafts = [
            (function, statement, Draft(statement.node))
            for function, statement in functions
            if isinstance(statement.node, ast.FunctionDef)
            if len(list(ast.walk(statement.node))) <= MAX_NODES
        ]
        every = ((*owner, edit) for owner in drafts for edit in owner[-1].edits())
        self._edits = list(islice(every, MAX_EDITS))

    def describe(self) -> Edits:
        return Edits(
            [
                Suspect(edit.kind, statement.cell.place(edit.line), edit.code[:200])
                for _, statement, _, edit in self._edits
            ]
        )

    @contextlib.contextmanager
    def edited(self, positions: list[int]) -> Iterator[None]:
        """An edit that is not valid Python changes nothing."""
        chosen = [self._edits[position] for position in positions]
        originals = {function: function.__code__ for function, *_ in chosen}
        for function, draft in {function: draft for function, _, draft, _ in chosen}.items():
            splices = [s for owner, *_, edit in chosen if owner is function for s in edit.splices]
            with contextlib.suppress(SyntaxError, ValueError):
                function.__code__ = draft.compile(splices, "<edited>")
        yield
        for function, code in originals.items():
            function.__code__ = code
