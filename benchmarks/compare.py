"""Time `grade` beside other graders on the same ex2, and print a Markdown table.

Needs Linux or macOS and the project's `test` extra. Every run's marks are checked.
"""

import argparse
import platform
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.ours import Grade
from benchmarks.peers import PEERS, Peer
from benchmarks.processes import CORES, LIBRARIES, BenchmarkError, install
from benchmarks.submissions import submission, write_class

Graders = Sequence[Grade | Peer]
Medians = dict[str, float]

WRONG_PARTS = {"plot", "reg-cost"}
WRONG = submission(
    points="plt.plot(X[:, 0], X[:, 1], 'ko')",
    reg_cost="$J += lambda_ / (2 * $m) * np.sum(theta**2)",
)


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def expect(name: str, what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise BenchmarkError(f"{name} is not grading properly. {what}: {got}, not {wanted}")


def time_one(graders: Graders, folder: Path, rounds: int) -> tuple[Medians, Medians]:
    """Return the seconds for a cold run, and from a save to its report."""
    file = folder / "one" / "ex2.py"
    file.parent.mkdir()
    file.write_text(WRONG, encoding="utf-8")
    for grader in graders:
        progress(f"Warming up {grader.name} on a wrong submission")
        expect(grader.name, "Failed parts", grader.grade_one(file)[1], WRONG_PARTS)

    cold, saves = defaultdict(list), defaultdict(list)
    with ExitStack() as stack:
        watchers = {
            grader.name: stack.enter_context(grader.watching(submission()))
            for grader in graders
            if isinstance(grader, Grade)
        }
        for number in range(1, rounds + 1):
            progress(f"One submission, round {number} of {rounds}")
            right = submission(m=f"m{number}")  # new code each round, so no result can be reused
            file.write_text(right, encoding="utf-8")
            for grader in graders:
                seconds, failed = grader.grade_one(file)
                expect(grader.name, "Failed parts", failed, set())
                cold[grader.name].append(seconds)
                if save := watchers.get(grader.name):
                    expect(grader.name, "Full marks after a wrong save", save(WRONG)[1], False)
                    time.sleep(random.uniform(0.5, 1))  # land anywhere in a polling interval
                    seconds, full_marks = save(submission(m=f"rows{number}"))
                    expect(grader.name, "Full marks after a right save", full_marks, True)
                    time.sleep(0.5)  # what a watcher does after its report must slow nobody else
                saves[grader.name].append(seconds)
    return medians(cold), medians(saves)


def time_class(graders: Graders, deserved: dict[Path, bool], rounds: int) -> Medians:
    """Return the submissions graded per second."""
    rates = defaultdict(list)
    for number in range(1, rounds + 1):
        for grader in graders:
            files = list(deserved)[: grader.sample]
            progress(f"Class, round {number} of {rounds}: {grader.name}, {len(files)} students")
            seconds, marks = grader.grade_class(files)
            off = [f.stem for f, full in zip(files, marks, strict=True) if full != deserved[f]]
            expect(grader.name, "Students with the wrong mark", off, [])
            rates[grader.name].append(len(files) / seconds)
    return medians(rates)


def medians(samples: dict[str, list[float]]) -> Medians:
    return {name: median(values) for name, values in samples.items()}


def table(graders: Graders, cold: Medians, saves: Medians, rates: Medians, students: int) -> str:
    def ratio(times: Medians, name: str) -> str:
        return f"{times[name] / times[Grade.name]:,.2f}" if Grade.name in times else "-"

    each = {name: 1 / rate for name, rate in rates.items()}
    lines = [
        "| Grader | One submission, s | Ratio | Save to report, s | Ratio "
        "| Class, submissions/s | Ratio | Students graded |",
        "|---|" + "--:|" * 7,
    ]
    for grader in graders:
        name = grader.name
        lines.append(
            f"| {name} | {cold[name]:.3f} | {ratio(cold, name)} "
            f"| {saves[name]:.3f} | {ratio(saves, name)} "
            f"| {rates[name]:.2f} | {ratio(each, name)} "
            f"| {min(grader.sample or students, students):,} |"
        )
    return "\n".join(lines)


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text() if info.exists() else "")
    memory = psutil.virtual_memory().total / 2**30
    processor = model[1] if model else platform.machine()
    return f"{processor}, {CORES} cores, {memory:.0f} GiB, {platform.system()}"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def arguments() -> argparse.Namespace:
    names = [Grade.name, *(peer.name for peer in PEERS)]
    env = Path(gettempdir()) / f"grade-peers-{platform.python_version()}"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--env", type=Path, default=env, metavar="DIR", help="the other graders' environment")
    add("--only", nargs="+", choices=names, default=names, metavar="NAME", help="graders to time")
    add("--students", type=positive, default=1000, metavar="N", help="size of the class")
    add("--rounds", type=positive, default=5, metavar="N", help="timed runs of one submission")
    add("--class-rounds", type=positive, default=3, metavar="N", help="timed runs of the class")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    versions = {"Python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    with TemporaryDirectory(prefix="grade-compare-") as temporary:
        folder, env = Path(temporary), options.env.resolve()
        graders: list[Grade | Peer] = []
        if Grade.name in options.only:
            graders.append(Grade(folder / "ours"))
            versions[Grade.name] = version("grade")
        if peers := [peer for peer in PEERS if peer.name in options.only]:
            progress(f"Setting up the other graders in {env}")
            versions |= {name: v for name, v in install(env).items() if name in options.only}
            graders += [peer(env, folder / peer.name) for peer in peers]
        cold, saves = time_one(graders, folder, options.rounds)
        deserved = write_class(folder / "class", options.students)
        rates = time_class(graders, deserved, options.class_rounds)

    print(table(graders, cold, saves, rates, options.students))
    print(
        f"\nMedians of {options.rounds} interleaved runs after a warm-up, and of "
        f"{options.class_rounds} for the class. A ratio is a grader's time over that of `grade`. "
        "The others have no watch mode, so their save to report is the fresh run. "
        "They grade the first students of the same class, on all cores.\n"
    )
    print(f"Hardware: {hardware()}.\n")
    print(f"Versions: {', '.join(f'{name} {number}' for name, number in versions.items())}.")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
