"""Which files a worker gets: the graded functions, and all that they lead to by name.

Nothing else is loaded, so the original course's scripts and its `submit.m` never run.
"""

import re
from collections.abc import Iterable, Mapping

from grader.errors import SubmissionError
from grader.languages.edits import Splice
from grader.languages.octave import stand_ins
from grader.languages.octave.reading.source import MFile, as_bytes
from grader.model.definitions import Wanted

MAX_FILES = 100  # that the graded functions lead to
MAX_BYTES = 2**20  # in those files together

_NEVER_LOADED = re.compile(r"(^|/)(submit\w*|ex\d+(_\w+)?)\.m$|(^|/)lib/")
_FIRST_FUNCTION = re.compile(r"^[ \t]*function\b(?:[^=(\n]*=)?\s*(\w+)", re.MULTILINE)
_RENAMED = "__own"


def m_files(files: Mapping[str, bytes]) -> list[MFile]:
    """The files of a submission that may be loaded."""
    found = []
    for path, data in files.items():
        if path.lower().endswith(".m") and not _NEVER_LOADED.search(path):
            found.append(MFile(path, data))
    return found


def declared_name(file: MFile) -> str:
    """The name of the first function in a file, or nothing. This is quicker than its tokens."""
    match = _FIRST_FUNCTION.search(file.text[:20_000])
    return match[1] if match else ""


def candidates(files: list[MFile], wanted: list[Wanted]) -> dict[str, list[MFile]]:
    """For each wanted function that is there, the files that may be it, the likeliest first.

    Exercises share names such as `predict`, so the folder with the most wanted functions leads.
    """
    found = {}
    for each in wanted:
        if each.file:
            fitting = [file for file in files if file.path == each.file]
        else:
            fitting = [file for file in files if file.stem == each.name]
        if not fitting:  # as in "sigmoid (1).m" or "costfunction.m"
            fitting = [file for file in files if declared_name(file) == each.name]
        if fitting:
            found[each.name] = fitting

    names_in: dict[str, set[str]] = {}
    for name, fitting in found.items():
        for file in fitting:
            names_in.setdefault(file.folder, set()).add(name)
    for fitting in found.values():
        fitting.sort(key=lambda file: (-len(names_in[file.folder]), file.path.count("/")))
    return found


class Program:
    """The files for one worker, each under the name by which it is called."""

    def __init__(
        self, files: list[MFile], graded: dict[str, MFile], supplied: dict[str, MFile], wins: bool
    ) -> None:
        """If `wins`, a supplied function is used even where the student has one of that name."""
        self.own = dict(graded)
        self.supplied: dict[str, MFile] = {}
        self._ours = stand_ins.library() | supplied
        self._winning = set(supplied) if wins else set()
        self._files: dict[str, list[MFile]] = {}
        for file in files:
            self._files.setdefault(file.stem, []).append(file)

        self._size = 0
        pending = list(graded.values())
        while pending:
            file = pending.pop()
            self._count(file)
            for name in file.mentioned:
                pending += self._add(name, file.folder)

    def _count(self, file: MFile) -> None:
        self._size += file.size
        if self._size > MAX_BYTES or len(self.own) > MAX_FILES:
            limit = f"{MAX_FILES} files or {MAX_BYTES >> 20} MB"
            raise SubmissionError("too-much-octave", file=file.path, limit=limit)

    def _add(self, name: str, folder: str) -> list[MFile]:
        """The file that a name stands for, if that is a new one."""
        if name in self.own or name in self.supplied or name in stand_ins.replacements():
            return []
        if name in self._files and name not in self._winning:
            beside = [file for file in self._files[name] if file.folder == folder]
            self.own[name] = (beside or self._files[name])[0]
            return [self.own[name]]
        if name in self._ours:
            self.supplied[name] = self._ours[name]
            return [self.supplied[name]]
        return []

    def reached_from(self, name: str) -> list[str]:
        """The functions that this one calls, directly or through others."""
        every = self.supplied | self.own
        reached = [name]
        for caller in reached:
            variables = set(every[caller].variables)
            for callee in every[caller].mentioned:
                if callee in every and callee not in variables and callee not in reached:
                    reached.append(callee)
        return reached[1:]

    def contents(self) -> dict[str, bytes]:
        """What to write into the worker's folder, by file name."""
        code = {}
        for file in self.own.values():
            for name in file.mentioned:
                if name in stand_ins.replacements():
                    code[name] = stand_ins.replacements()[name]
            if "all" in file.mentioned and re.search("""['"]all['"]""", file.text):
                code["sum"] = stand_ins.driver_code("on_request/sum.m")
        for name, file in self.supplied.items():
            code[name] = file.text
        for name, file in self.own.items():
            code[self.callable_name(name)] = spliced(file.text, self._renames(file))
        return {f"{name}.m": as_bytes(text) for name, text in code.items()}

    def callable_name(self, name: str) -> str:
        """A student's `size.m` would hide the built-in from the driver, so it gets another name."""
        return name + _RENAMED if name in self._clashes() else name

    def is_students_work(self, name: str) -> bool:
        """Not one of the functions that the course hands out, even if the student has a copy."""
        return name in self.own and name not in self._ours

    def definition(self, name: str, splices: list[Splice]) -> str:
        """Code that defines one of the student's functions anew, with these changes."""
        file = self.own[name]
        changes = [*splices, *self._renames(file)]
        for token in file.tokens:
            if token.kind == "comment":
                changes.append(Splice(token.start, token.end, "%"))
        for token in file.statements[0]:
            if token.text == file.headers[0].name:  # Octave goes by the file's name
                changes.append(Splice(token.start, token.end, self.callable_name(name)))
        return spliced(file.text, changes)

    def _renames(self, file: MFile) -> list[Splice]:
        clashes = self._clashes()
        splices = []
        for token in file.tokens if clashes else []:
            if token.text in clashes:
                splices.append(Splice(token.start, token.end, token.text + _RENAMED))
        return splices

    def _clashes(self) -> frozenset[str]:
        return stand_ins.driver_calls().intersection(self.own)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text with each span replaced. Of two that overlap, the first is replaced."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        if start >= position:
            pieces += [text[position:start], new]
            position = end
    return "".join(pieces) + text[position:]
