"""Tells a folder that holds several students, such as a section's, from one student's folder."""

from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

from grader.errors import SubmissionError
from grader.instructor.classroom import lms
from grader.instructor.classroom.source import Item
from grader.submission import archive
from grader.submission.files import collect


def expand(items: list[Item], functions: Collection[str]) -> tuple[list[Item], dict[str, str]]:
    """The items with each sure section replaced by its students, and a doubt for each unsure one.

    The doubts are by the item's name. `functions` are the names that the exercise asks for.
    """
    expanded: list[Item] = []
    folders: dict[str, list[Item]] = {}  # what lies in each folder that is not from a download
    for item in items:
        children = _children(item)
        if children and all(lms.readings(child.name) for child in children):
            expanded += children  # a section's own download
            continue
        expanded.append(item)
        if children:
            folders[item.name] = children

    crowded = _crowded(folders, functions)
    if crowded and len(crowded) == len(folders) and all(map(_are_packed, crowded.values())):
        students = []
        for item in expanded:
            students += folders.get(item.name, [item])
        return students, {}

    doubts = {}
    for name, attempts in crowded.items():
        # Two files are common in one student's folder, unless the whole class looks like that.
        if _are_packed(attempts) or 2 * len(crowded) > len(expanded):
            doubts[name] = doubt(attempts[0].name, attempts[1].name)
    return expanded, doubts


def doubt(first: str, second: str) -> str:
    """What to tell the instructor about two attempts in one submission."""
    return (
        f"This may be several students' work: {first} and {second} each hold the exercise. "
        "Put each student's file or folder directly in SOURCE, under their own name."
    )


def holds_exercise(item: Item, functions: Collection[str]) -> bool:
    """Whether its code mentions most of the exercise's functions."""
    try:
        code = b"\n".join(collect(archive.unpacked(item.members())).values())
    except SubmissionError:
        return False
    mentioned = [name for name in functions if name.encode() in code]
    return 2 * len(mentioned) > len(functions)


def _children(item: Item) -> list[Item]:
    if lms.readings(item.name):
        return []
    try:
        return item.children()
    except OSError:  # reading the submission will say why
        return []


def _crowded(folders: dict[str, list[Item]], functions: Collection[str]) -> dict[str, list[Item]]:
    """The folders with several attempts at the exercise, under names that could be students'."""
    uses: Counter[str] = Counter()
    for children in folders.values():
        uses.update({_stem(child) for child in children})

    crowded = {}
    for name, children in folders.items():
        # `ex2` or `old` is in many students' folders, and `ann_final` only in Ann's.
        unique = {}
        for child in children:
            if uses[_stem(child)] == 1 and name.casefold() not in _stem(child):
                unique[_stem(child)] = child
        if len(unique) > 1:
            attempts = [child for child in unique.values() if holds_exercise(child, functions)]
            if len(attempts) > 1:
                crowded[name] = attempts
    return crowded


def _stem(item: Item) -> str:
    return (item.name if item.is_folder else PurePosixPath(item.name).stem).casefold()


def _are_packed(items: list[Item]) -> bool:
    """Whether at least two are folders or zips."""
    packed = [item for item in items if item.is_folder or item.name.lower().endswith(".zip")]
    return len(packed) > 1
