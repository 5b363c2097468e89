"""Imports what an author wrote, and blames their errors on their own line."""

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

from grader.authoring.exercise import Exercise
from grader.errors import ExerciseError, GradeError

_packages = itertools.count()


class _Uncached(SourceFileLoader):
    """Bytecode is dated to the second, which would miss a quick edit."""

    def get_code(self, fullname: str) -> types.CodeType:
        return compile(self.get_data(self.path), self.path, "exec")


@contextlib.contextmanager
def blame(folder: Path, through: type[Exception] = ExerciseError) -> Iterator[None]:
    """Turn any exception but a `through` into an ExerciseError at the author's line."""
    try:
        yield
    except through:
        raise
    except (Exception, SystemExit) as error:
        lines = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        lines += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        own = [(file, line) for file, line in lines if Path(file).is_relative_to(folder.parent)]
        where = "{}, line {}".format(*own[-1]) if own else folder
        kind = "" if isinstance(error, GradeError) else f"{type(error).__name__}: "
        raise ExerciseError(f"{where}: {kind}{getattr(error, 'msg', error)}") from error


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
    loaded = module(folder, "exercise")
    found = getattr(loaded, "exercise", None)
    if not isinstance(found, Exercise) or not found.parts:
        raise ExerciseError(
            f"{loaded.__file__} must set `exercise = Exercise(...)` and add a part."
        )
    solution = folder / f"{folder.name}.py"
    for part in found.parts:
        if part.function.__code__.co_filename != str(solution):
            raise ExerciseError(f"{part.where}: {part.function.__name__} must be in {solution}.")
    if (folder / "mistakes.py").is_file():
        with blame(folder):
            importlib.import_module(f"{loaded.__package__}.mistakes")
    if (folder / "textbook.py").is_file():
        with blame(folder):
            found.textbook = vars(importlib.import_module(f"{loaded.__package__}.textbook"))
    return found


def hints(folder: Path) -> dict[str, str]:
    """The templates in hints.toml. One under `[part]` is stored as "part/id"."""
    file = folder / "hints.toml"
    try:
        entries = tomllib.loads(file.read_text("utf-8-sig")) if file.is_file() else {}
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise ExerciseError(f"{file}: {error}") from None
    flat: dict[str, str] = {}
    for name, entry in entries.items():
        pairs = entry.items() if isinstance(entry, dict) else [("", entry)]
        flat |= {f"{name}/{id}".rstrip("/"): str(template) for id, template in pairs}
    return flat
