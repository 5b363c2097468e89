"""Puts edits into a student's function, or into the helpers that it calls."""

from grader.languages.edits import MAX_EDITS, Edit, Splice
from grader.languages.octave import edits
from grader.languages.octave.program import Program
from grader.languages.octave.requests import Edited
from grader.model.definitions import Suspect


class Editor:
    """The edits that can be made to one function. Each is known by its position."""

    def __init__(self, program: Program, function: str) -> None:
        self._program = program
        self._edits: list[tuple[str, Edit]] = []  # each with the name of its file
        for name in [function, *program.reached_from(function)]:
            if program.is_students_work(name) and len(self._edits) < MAX_EDITS:
                self._edits += [(name, edit) for edit in edits.edits_of(program.own[name])]
        self._edits.sort(key=lambda pair: edits.KINDS.index(pair[1].kind))
        del self._edits[MAX_EDITS:]

    def suspects(self) -> list[Suspect]:
        """What each edit would change."""
        found = []
        for name, edit in self._edits:
            found.append(Suspect(edit.kind, self._program.own[name].place(edit.line), edit.code))
        return found

    def edited(self, positions: list[int]) -> Edited | None:
        """The definitions with these edits made, or None for no edits."""
        splices: dict[str, list[Splice]] = {}
        for position in positions:
            name, edit = self._edits[position]
            splices.setdefault(name, []).extend(edit.splices)
        if not splices:
            return None
        return redefined(self._program, splices)


def redefined(program: Program, splices: dict[str, list[Splice]]) -> Edited:
    """The functions of these files, with the changes made."""
    code, names = [], []
    for name in splices:
        code.append(program.definition(name, splices[name]))
        names.append(program.callable_name(name))
        names += [header.name for header in program.own[name].headers[1:]]
    return Edited(code, names)
