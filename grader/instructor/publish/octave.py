"""Turns a released exercise into one for students who work in Octave."""

import inspect

from grader.authoring.exercise import Exercise
from grader.errors import UsageError
from grader.instructor.publish.contents import Contents
from grader.languages.octave import handouts, suitability
from grader.model.key import Key


def in_octave(files: Contents, exercise: Exercise, key: Key) -> Contents:
    """The same files, with `.m` files and an Octave handout in place of the Python ones."""
    obstacle = suitability.obstacle(key)
    if obstacle:
        raise UsageError(f"{key.exercise} cannot be done in Octave: {obstacle}.")
    docstrings = {}
    for part in exercise.parts:
        docstrings[part.function.__name__] = inspect.getdoc(part.function) or ""

    folder = f"exercises/{key.exercise}"
    handout = files.get(f"{folder}/README.md", b"").decode("utf-8-sig").replace("\r\n", "\n")
    changed = dict(files)
    del changed[f"{folder}/{key.exercise}.py"]
    for name, text in handouts.starting_files(key, docstrings, handout).items():
        changed[f"{folder}/{name}"] = text.encode()
    return changed
