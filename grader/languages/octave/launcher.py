"""Starts confined `octave-cli` processes. It imports nothing heavy, so that it can start first."""

from collections.abc import Iterable
from pathlib import Path

from grader.languages.octave import install
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import Process
from grader.sandbox.settings import Executable

DRIVER = Path(__file__).resolve().with_name("driver")
OPTIONS = ("--norc", "--no-history", "--no-line-editing", "--no-window-system", "--quiet")


class OctaveLauncher(Launcher):
    """Octave takes longer to start than to grade a submission, so one can be started ahead."""

    def __init__(self, secrets: Iterable[Path], must_confine: bool) -> None:
        """Raises GradeError if Octave is not installed."""
        self._ahead: Process | None = None
        super().__init__(_program(install.executable()), secrets, must_confine=must_confine)

    def start_ahead(self) -> None:
        """Call it only when no worker is in use."""
        self._ahead = self._ahead or super().start()

    def start(self) -> Process:
        process, self._ahead = self._ahead or super().start(), None
        return process

    def close(self) -> None:
        if self._ahead:
            self._ahead.requests.close()
            self._ahead.replies.close()
        super().close()


def _program(executable: Path) -> Executable:
    home = executable.parents[1]
    folders = [executable, DRIVER]
    for name in ("lib", "lib64", "libexec/octave", "share/octave"):
        folders.append(home / name)
    # A copy from conda finds its own files only through this variable.
    environment = {"OCTAVE_HOME": str(home)} if (home / "share" / "octave").is_dir() else {}
    command = [str(executable), *OPTIONS, "--path", str(DRIVER), "--eval", "grade_serve__"]
    return Executable(command, [str(folder) for folder in folders], environment)
