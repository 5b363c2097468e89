"""Time `grade` beside other graders on the same ex2, and print two Markdown tables.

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
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import grader
from benchmarks.learners import realistic_class
from benchmarks.ours import Grade
from benchmarks.peers import PEERS, Peer
from benchmarks.processes import CORES, LIBRARIES, BenchmarkError, install
from benchmarks.submissions import Student, submission, textbook_class

Samples = dict[str, list[float]]  # by the name of a row

FIRST_RUN = "grade, first run"
RERUN = "grade, again after an edit"
RIGHT_SAVE = "grade --watch, a right edit"
WRONG_SAVE = "grade --watch, a wrong edit"

INTERCEPT_PENALIZED = "$J += lambda_ / (2 * $m) * np.sum(theta**2)"
ONE_COLOUR = "plt.plot(X[:, 0], X[:, 1], 'ko')"
SAVES_IN_A_ROUND = 3


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def checked(name: str, result: tuple[float, object], wanted: object) -> float:
    """The seconds of a result, if its marks are as wanted."""
    seconds, marks = result
    if marks != wanted:
        raise BenchmarkError(f"{name} is not grading properly: {marks}, not {wanted}")
    return seconds


def time_one(ours: Grade, peers: Sequence[Peer], rounds: int) -> Samples:
    """The seconds for one student. Each edit renames a variable in both cost functions."""
    wrong = submission(points=ONE_COLOUR, reg_cost=INTERCEPT_PENALIZED)
    everyone: list[Grade | Peer] = [ours, *peers]
    for each in everyone:
        progress(f"Warming up {each.name} on a wrong submission")
        checked(each.name, each.grade_one(wrong), {"plot", "reg-cost"})

    seconds: Samples = defaultdict(list)
    with ours.watching(submission()) as watch:
        for number in range(rounds):
            progress(f"One submission, round {number + 1} of {rounds}")
            right, edited = submission(m=f"m{number}"), submission(m=f"rows{number}")
            seconds[FIRST_RUN].append(checked(FIRST_RUN, ours.grade_one(right), set()))
            seconds[RERUN].append(checked(RERUN, ours.grade_again(edited), set()))
            for save in range(SAVES_IN_A_ROUND):
                wrong = submission(m=f"m{number}_{save}", reg_cost=INTERCEPT_PENALIZED)
                seconds[RIGHT_SAVE].append(checked(RIGHT_SAVE, watch.save(edited), True))
                pause()
                seconds[WRONG_SAVE].append(checked(WRONG_SAVE, watch.save(wrong), False))
                pause()
            for peer in peers:
                seconds[peer.name].append(checked(peer.name, peer.grade_one(right), set()))
    return seconds


def pause() -> None:
    """Let a watcher finish what it does after a report, and land anywhere between two polls."""
    time.sleep(random.uniform(0.5, 1))


def time_class(graders: Sequence[Grade | Peer], students: list[Student], rounds: int) -> Samples:
    """The submissions graded in a second."""
    rates: Samples = defaultdict(list)
    for number in range(rounds):
        for each in graders:
            sample = students[: each.sample]
            progress(f"Class, round {number + 1} of {rounds}: {each.name}, {len(sample)} students")
            seconds, marks = each.grade_class(sample)
            for student, has_full_marks in zip(sample, marks, strict=True):
                if student.follows_handout or isinstance(each, Grade):
                    who = f"{each.name}, for {student.name},"
                    checked(who, (seconds, has_full_marks), student.is_right)
            rates[each.name].append(len(sample) / seconds)
    return rates


def print_one(seconds: Samples, peers: Sequence[Peer]) -> None:
    fastest = min(median(seconds[peer.name]) for peer in peers)
    print("| One submission | Seconds | Speed |\n|---|--:|--:|")
    for name, samples in seconds.items():
        print(f"| {name} | {median(samples):.3f} | {fastest / median(samples):.2f} |")


def print_classes(classes: Sequence[Samples], peers: Sequence[Peer]) -> None:
    print("| Grader | Textbook class, per s | Speed | Realistic class, per s | Speed |")
    print("|---|--:|--:|--:|--:|")
    for name in classes[0]:
        cells = [name]
        for rates in classes:
            fastest = max(median(rates[peer.name]) for peer in peers)
            cells += [f"{median(rates[name]):.2f}", f"{median(rates[name]) / fastest:.2f}"]
        print(f"| {' | '.join(cells)} |")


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
    names = [peer.name for peer in PEERS]
    env = Path(gettempdir()) / f"grade-peers-{platform.python_version()}"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--env", type=Path, default=env, metavar="DIR", help="the other graders' environment")
    add("--only", nargs="+", choices=names, default=names, metavar="NAME", help="other graders")
    add("--students", type=positive, default=1000, metavar="N", help="size of each class")
    add("--rounds", type=positive, default=5, metavar="N", help="timed runs of one submission")
    add("--class-rounds", type=positive, default=3, metavar="N", help="timed runs of each class")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    env = options.env.resolve()
    progress(f"Setting up the other graders in {env}")
    installed = install(env)
    versions = [f"Python {platform.python_version()}", f"grade {grader.__version__}"]
    versions += [f"{name} {version(name)}" for name in LIBRARIES]
    versions += [f"{name} {installed[name]}" for name in options.only if name in installed]

    with TemporaryDirectory(prefix="grade-compare-") as temporary:
        folder = Path(temporary)
        ours = Grade(folder / "ours")
        peers = [peer(env, folder / peer.name) for peer in PEERS if peer.name in options.only]
        seconds = time_one(ours, peers, options.rounds)
        classes = []
        for students in (textbook_class(options.students), realistic_class(options.students)):
            classes.append(time_class([ours, *peers], students, options.class_rounds))

    print_one(seconds, peers)
    print()
    print_classes(classes, peers)
    print("\nSpeed is the fastest other grader's time over this one's.")
    print(f"Hardware: {hardware()}.\nVersions: {', '.join(versions)}.")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
