"""Which folders may act as a course.

A course is a program: its exercises and walkthroughs run with the user's rights, and decide scores.
A folder that a student handed in can look exactly like one. So what a folder holds never makes it
trusted. Only something that the user did can.
"""

import json
import os
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import platformdirs

from grader.errors import UsageError

SITE_PACKAGES = Path(__file__).parents[1]


def is_trusted(root: Path) -> bool:
    root = root.resolve()
    return _is_below_variable(root) or root in _listed() or _was_installed_from(root)


def add(root: Path) -> None:
    """Trust the course in this folder from now on, but no other course below it."""
    root = root.resolve()
    if root not in _listed():
        list_file().parent.mkdir(parents=True, exist_ok=True)
        with list_file().open("ab") as file:
            file.write(b"\n" + _line(root))  # an editor may have left the last line open


def remove(root: Path) -> None:
    listed = _listed()
    if root.resolve() in listed:
        lines = [_line(path) for path in listed if path != root.resolve()]
        list_file().write_bytes(b"\n".join(lines))


def list_file() -> Path:
    """The user's list of trusted folders: an absolute path on each line, in UTF-8."""
    return platformdirs.user_config_path("grade") / "trusted-courses.txt"


def _line(root: Path) -> bytes:
    if str(root).splitlines() != [str(root)]:  # a part of it would name another folder
        raise UsageError(f"{str(root)!r} cannot be trusted: its name has a line break.")
    return os.fsencode(root)


def _listed() -> list[Path]:
    try:
        lines = list_file().read_text("utf-8-sig", "surrogateescape").splitlines()
    except FileNotFoundError:
        return []
    return [Path(line) for line in lines if line]


def _is_below_variable(root: Path) -> bool:
    for folder in os.environ.get("GRADE_TRUST", "").split(os.pathsep):
        if folder and root.is_relative_to(Path(folder).resolve()):
            return True
    return False


def _was_installed_from(root: Path) -> bool:
    """Whoever installed the wheel in a release's `vendor/` has already chosen to run its code.

    Installers record where a wheel came from in `direct_url.json` (PEP 610).
    """
    for record in SITE_PACKAGES.glob("*.dist-info/direct_url.json"):
        url = urlsplit(json.loads(record.read_bytes())["url"])
        path = unquote(url.path)
        if sys.platform == "win32":
            path = f"//{url.netloc}{path}" if url.netloc else path.removeprefix("/")
        if url.scheme == "file" and Path(path).resolve().parent == root / "vendor":
            return True
    return False
