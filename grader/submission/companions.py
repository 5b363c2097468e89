"""The files that come along when one file is graded: those that it imports or runs.

They are found by a search of the text, since parsing a student's code is the worker's job. Nothing
is taken from above the file's folder, or from a course's solutions.
"""

import re
from pathlib import Path

from grader.submission.files import MAX_FILES, collect, is_code
from grader.submission.folder import member

_IMPORT = re.compile(r"\b(?:from +([\w.]{1,200}) +)?a?import +([\w ,.(*]{1,200})")
_RUN = re.compile(r"(?:[%\"]run |%load |exec\(open\(|run_line_magic\(.run.,)(.{1,300})")
_SEARCH_PATH = re.compile(r"sys\.path\b.{1,300}")
_QUOTED = re.compile(r"(?=[\"']([^\"']{1,200}?)[\"'])")
_UNQUOTED = re.compile(r"[\w./-]+")


def of_file(file: Path) -> list[Path]:
    """The other files that come along with this one."""
    root = file.parent
    if file.suffix.lower() == ".m":  # Octave finds a function in any file of the folder
        found = [other for other in sorted(root.glob("*.[mM]")) if _may_take(other, root)]
    else:
        found = of_code(_read(file, root), root)
    return [other for other in found if other != file]


def of_code(code: bytes, root: Path) -> list[Path]:
    """The files that code in the folder `root` uses, and those that they use in turn."""
    found: list[Path] = []
    folders = [root]  # where an import is looked for
    pending = [(code, root)]
    while pending and len(found) <= MAX_FILES:
        data, own_folder = pending.pop()
        text = _plain_lines(data)
        folders += [root / name for name in _names(_SEARCH_PATH, text) if (root / name).is_dir()]
        for name in _wanted_paths(text):
            for folder in dict.fromkeys([own_folder, *folders]):
                file = _code_file(folder, name, root)
                if file and file not in found:
                    found.append(file)
                    pending.append((_read(file, root), file.parent))
    return found


def _read(file: Path, root: Path) -> bytes:
    """Through `collect`, which refuses what is not code or is too large."""
    (data,) = collect([member(file, root)]).values()
    return data


def _plain_lines(data: bytes) -> str:
    """Code as lines, also from a notebook's JSON, and with forward slashes in Windows paths."""
    text = re.sub(r"\\{2,}", "/", data.decode(errors="replace"))
    return text.replace("\\n", "\n").replace('\\"', '"')


def _wanted_paths(text: str) -> list[str]:
    """Relative paths, with or without their endings, that the code may import or run."""
    paths = _names(_RUN, text)
    for package, imported in _IMPORT.findall(text):
        folder = package.strip(".").replace(".", "/")
        paths += [folder, folder.rpartition("/")[2]]
        for dotted in re.findall(r"[\w.]+", imported):
            paths.append(f"{folder}/{dotted.replace('.', '/')}".lstrip("/"))
    return [path for path in dict.fromkeys(paths) if path]


def _names(lines: re.Pattern[str], text: str) -> list[str]:
    """Whatever could be a relative path on the lines that match."""
    names = []
    for line in lines.findall(text):
        names += _QUOTED.findall(line) + _UNQUOTED.findall(line)
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"(?!/)[\w ./()-]{1,60}", name)]


def _code_file(folder: Path, name: str, root: Path) -> Path | None:
    if len(name.encode()) > 200:  # longer than a file system allows
        return None
    for ending in ("", ".py", "/__init__.py", ".ipynb"):
        file = folder / f"{name}{ending}"
        if is_code(file.name) and _may_take(file, root):
            return file
    return None


def _may_take(file: Path, root: Path) -> bool:
    if not file.is_relative_to(root):
        return False
    inside = file.relative_to(root)
    if ".." in inside.parts or "solutions" in inside.parts or not file.is_file():
        return False
    return file.resolve() == root.resolve() / inside  # no link on the way
