"""Imports what an author wrote, and blames their errors on their own line."""

import builtins
import contextlib
import importlib
import itertools
import sys
import tomllib
import traceback
import types
from collections.abc import Iterator
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from typing import Any

from grader.authoring.exercise import Exercise
from grader.errors import ExerciseError, GradeError
from grader.model import hints_file

_packages = itertools.count()


class _Uncached(SourceFileLoader):
    """Bytecode is dated to the second, which would miss a quick edit."""

    def get_code(self, fullname: str) -> types.CodeType:
        return compile(self.get_data(self.path), self.path, "exec")

    def exec_module(self, module: types.ModuleType) -> None:
        """Let it import a helper beside it by its bare name, as a student's file does."""
        folder = Path(self.path).parent

        def own_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> types.ModuleType:
            is_helper = not level and name != folder.name and (folder / f"{name}.py").is_file()
            if is_helper and name != Path(self.path).stem:
                return importlib.import_module(f"{module.__package__}.{name}")
            return builtins.__import__(name, globals, locals, fromlist, level)

        vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import}
        super().exec_module(module)


@contextlib.contextmanager
def blame(folder: Path, through: type[Exception] = ExerciseError) -> Iterator[None]:
    """Turn any exception but a `through` into an ExerciseError at the author's line."""
    try:
        yield
    except (through, BrokenPipeError):  # the latter when our output goes to `head`
        raise
    except (Exception, SystemExit) as error:
        lines = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            lines.append((error.filename or "", error.lineno))
        own = [(file, line) for file, line in lines if Path(file).is_relative_to(folder.parent)]
        where = "{}, line {}".format(*own[-1]) if own else folder
        kind = "" if isinstance(error, GradeError) else f"{type(error).__name__}: "
        message = f"{where}: {kind}{getattr(error, 'msg', error)}"
        if isinstance(error, ModuleNotFoundError) and error.name == folder.name:
            message += f". Import the solution with `from . import {folder.name}`."
        raise ExerciseError(message) from error


def module(folder: Path, name: str) -> types.ModuleType:
    """A fresh import of `folder/name.py`, in which relative imports work."""
    package = types.ModuleType(f"_course{next(_packages)}")
    package.__path__ = [str(folder.parent)]
    sys.modules[package.__name__] = package
    for path in map(str, (folder.parent, *folder.parent.iterdir())):
        sys.path_importer_cache[path] = FileFinder(path, (_Uncached, [".py"]))
    with blame(folder), contextlib.redirect_stdout(sys.stderr):
        return importlib.import_module(f"{package.__name__}.{folder.name}.{name}")


def exercise(folder: Path) -> Exercise:
    """The exercise in a folder, with its known mistakes and its textbook version."""
    loaded = module(folder, "exercise")
    found = getattr(loaded, "exercise", None)
    if not isinstance(found, Exercise) or not found.parts:
        raise ExerciseError(
            f"{loaded.__file__} must set `exercise = Exercise(...)` and add a part."
        )
    _check_functions(found, loaded)
    if (folder / "mistakes.py").is_file():
        with blame(folder):
            importlib.import_module(f"{loaded.__package__}.mistakes")
    if (folder / "textbook.py").is_file():
        with blame(folder):
            found.textbook = vars(importlib.import_module(f"{loaded.__package__}.textbook"))
    return found


def _check_functions(exercise: Exercise, loaded: types.ModuleType) -> None:
    """Each part must lead to the solution, and each name must mean one thing."""
    file = exercise.solution_file
    solution = sys.modules.get(f"{loaded.__package__}.{file.stem}")
    defined = vars(solution) if solution else {}
    by_name: dict[str, object] = {}
    for part in exercise.parts:
        name = part.function.__name__
        if not part.uses:
            raise ExerciseError(f"{part.where}: {name} must be in {file}, or call what is there.")
        if part.scenario_source and name in defined:
            raise ExerciseError(f"{part.where}: the solution has a {name} too. Rename this one.")
        if by_name.setdefault(name, part.function) is not part.function:
            raise ExerciseError(f"{part.where}: another function is called {name} too.")
        for used in part.uses:
            if not callable(defined.get(used)):
                raise ExerciseError(f"{part.where}: {file} has no function or class {used}.")
    for name in exercise.supplied:
        if name.partition(".")[0] not in defined:
            raise ExerciseError(f"{loaded.__file__}: `supplied` has {name}, but {file} does not.")


def hints(folder: Path) -> dict[str, str]:
    """The templates in hints.toml. One under `[part]` is stored as "part/id"."""
    file = folder / "hints.toml"
    try:
        return hints_file.templates(file.read_text("utf-8-sig")) if file.is_file() else {}
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise ExerciseError(f"{file}: {error}") from None
