"""Finds GNU Octave on this computer. It imports nothing heavy, so that Octave can start first."""

import os
import shutil
import sys
from pathlib import Path

from grader.errors import GradeError

VARIABLE = "GRADE_OCTAVE"

# The first package manager that this computer has gives the advice.
INSTALL_COMMANDS = {
    "apt-get": "sudo apt-get install --no-install-recommends octave",
    "dnf": "sudo dnf install octave",
    "pacman": "sudo pacman -S octave",
    "zypper": "sudo zypper install octave",
    "apk": "sudo apk add octave",
}


def executable() -> Path:
    """Raises GradeError if there is none. That is never a student's zero."""
    named = os.environ.get(VARIABLE)
    found = shutil.which(named or "octave-cli") or (None if named else _in_windows_folders())
    if found:
        return Path(found).resolve()
    if named:
        raise GradeError(f"{VARIABLE} is {named}, which is not a program. Set it to octave-cli.")
    raise GradeError(
        "This work is in Octave, and GNU Octave is not installed here. Nothing was graded. "
        f"Install it with `{install_command()}`, or set {VARIABLE} to the path of octave-cli."
    )


def install_command() -> str:
    """The command that installs Octave on this computer."""
    if sys.platform == "win32":
        return "winget install GNU.Octave"
    if sys.platform == "darwin":
        return "brew install octave"
    for manager, command in INSTALL_COMMANDS.items():
        if shutil.which(manager):
            return command
    return "conda install -c conda-forge octave"


def _in_windows_folders() -> Path | None:
    """Octave's installer for Windows does not add it to PATH."""
    found: list[Path] = []
    for variable, folder in (("PROGRAMFILES", ""), ("LOCALAPPDATA", "Programs")):
        if variable in os.environ:
            root = Path(os.environ[variable], folder, "GNU Octave")
            found += root.glob("Octave-*/mingw64/bin/octave-cli.exe")
    return max(found, key=lambda path: path.stat().st_mtime, default=None)
