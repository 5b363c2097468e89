"""Times a cold run, and a save in watch mode, on whichever system this is.

On Linux, set GRADE_START_METHOD=spawn to start workers as on macOS and Windows.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROUNDS = 3
SOLUTION = (Path(__file__).parents[1] / "solutions/ex2/ex2.py").read_text("utf-8")
VERSIONS = {
    "right": SOLUTION,
    "one mistake": SOLUTION + "\ndef predict(theta, X):\n    return sigmoid(X @ theta) >= 0.6\n",
}
GRADE = [sys.executable, "-m", "grader", "ex2", "ex2.py"]


def cold(folder: Path, code: str) -> float:
    (folder / "ex2.py").write_text(code, "utf-8")
    start = time.perf_counter()
    env = os.environ | {"CI": "1"}  # so that it reuses nothing
    result = subprocess.run(GRADE, cwd=folder, env=env, capture_output=True, check=False)
    assert b"Total" in result.stdout, result.stderr
    return time.perf_counter() - start


def saves(folder: Path, code: str) -> list[float]:
    seconds = []
    with subprocess.Popen([*GRADE, "--watch"], cwd=folder, stdout=subprocess.PIPE) as watcher:
        wait_for_report(watcher)
        for n in range(ROUNDS):
            wait_until_idle(psutil.Process(watcher.pid))
            start = time.perf_counter()
            edited = code.replace("len(y)", f"len(y) + 0 * {n}")  # in both cost functions
            (folder / "ex2.py").write_text(edited, "utf-8")
            wait_for_report(watcher)
            seconds.append(time.perf_counter() - start)
        watcher.terminate()
    return seconds


def wait_for_report(watcher: "subprocess.Popen[bytes]") -> None:
    assert watcher.stdout
    next(line for line in watcher.stdout if line.startswith(b"Watching"))


def wait_until_idle(watcher: psutil.Process) -> None:
    """As while a student reads the report. Spare workers start in that time."""
    before = None
    while True:
        time.sleep(1.5)
        workers = [child for child in watcher.children(recursive=True) if not child.children()]
        now = [(worker.pid, worker.memory_info().rss) for worker in workers]
        if now == before:
            return
        before = now


def main() -> None:
    print("| ex2 | Cold run, s | Save to report, s | Ratio |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        cold(Path(name), SOLUTION)  # fills the caches
        for label, code in VERSIONS.items():
            whole = statistics.median(cold(Path(name), code) for _ in range(ROUNDS))
            save = statistics.median(saves(Path(name), code))
            print(f"| {label} | {whole:.2f} | {save:.2f} | {whole / save:.0f} |")


if __name__ == "__main__":
    main()
