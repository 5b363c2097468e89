"""The command line and the environment of a new process. They hold nothing that is secret."""

import os
import sys

from grader.sandbox.settings import Settings

# All that a worker inherits: what Python and its libraries need in order to start.
INHERITED = """
    PATH HOME XDG_CACHE_HOME LD_LIBRARY_PATH DYLD_LIBRARY_PATH
    USERPROFILE APPDATA LOCALAPPDATA SYSTEMROOT SYSTEMDRIVE WINDIR PROCESSOR_ARCHITECTURE
    PYTHONHOME PYTHONPATH PYTHONUSERBASE MPLCONFIGDIR OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
"""
FIXED = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "USERNAME": "student",  # for getpass.getuser(), which some libraries call
}


def python_command(module: str, settings: Settings) -> list[str]:
    """The command that runs a module of ours in a new interpreter."""
    # -P keeps the scratch folder off the module path.
    return [sys.executable, "-P", "-m", module, settings.encode()]


def variables(settings: Settings) -> dict[str, str]:
    """The whole environment of a new process."""
    environment = dict(FIXED)
    for name in INHERITED.split():
        if name in os.environ:
            environment[name] = os.environ[name]
    for name in ("TMPDIR", "TEMP", "TMP"):
        environment[name] = settings.scratch
    if settings.program:
        environment.update(settings.program.environment)
    return environment
