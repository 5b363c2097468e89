"""How every timed process starts, and the environment that holds the other graders."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
LIBRARIES = ("numpy", "scipy", "matplotlib")
PACKAGES = ("gradescope-utils", "pytest", "check50", "nbgrader", "otter-grader")
ROOT = Path(__file__).resolve().parents[1]
GRADE = Path(sys.executable).with_name("grade")

ENVIRON = dict(os.environ, OPENBLAS_NUM_THREADS="1", MPLBACKEND="Agg")
for unusual in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "CI"):  # no student has these
    ENVIRON.pop(unusual, None)


class BenchmarkError(Exception):
    """A grader broke or gave the wrong marks, so its time would mean nothing."""


def run(*command: str | Path, cwd: Path | None = None, check: bool = False, **env: str) -> str:
    """Run a command to its end and return its stdout. Status 1 is a failed part, unless `check`."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=ENVIRON | env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode and (check or done.returncode != 1 or not done.stdout):
        line = " ".join(map(str, command))
        raise BenchmarkError(f"{line} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def timed(function: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def on_all_cores(function: Callable[[Path], T], folders: Sequence[Path]) -> tuple[float, list[T]]:
    """Time `function` over the folders, with one call in flight for each core."""
    with ThreadPoolExecutor(CORES) as pool:
        return timed(lambda: list(pool.map(function, folders)))


def install(env: Path) -> dict[str, str]:
    """Make or update the other graders' environment, and return their versions."""
    uv, python = (sys.executable, "-m", "uv"), env / "bin" / "python"
    if not python.exists():
        run(*uv, "venv", "--python", sys.executable, env, check=True)
    if run(python, "-VV") != run(sys.executable, "-VV"):
        raise BenchmarkError(f"{env} has another Python: remove it, or choose another --env")
    wanted = [*PACKAGES, "ipykernel", *(f"{name}=={version(name)}" for name in LIBRARIES)]
    run(*uv, "pip", "install", "--compile-bytecode", "--python", python, *wanted, check=True)
    frozen = run(*uv, "pip", "list", "--format", "freeze", "--python", python, check=True)
    return dict(line.split("==") for line in frozen.splitlines())
