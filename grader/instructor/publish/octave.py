"""Turns a released exercise into one for students who work in Octave."""

import ast

from grader.errors import UsageError
from grader.formats.catalogue import say
from grader.instructor.publish.contents import Contents
from grader.languages.octave import handouts, suitability
from grader.model.key import Key


def in_octave(files: Contents, key: Key) -> Contents:
    """The same files, with `.m` files and an Octave handout in place of the Python ones."""
    obstacle = suitability.obstacle(key)
    if obstacle:
        raise UsageError(say("_not-in-octave", exercise=key.exercise, **obstacle))
    folder = f"exercises/{key.exercise}"
    changed = dict(files)
    docstrings = {}
    for node in ast.parse(changed.pop(f"{folder}/{key.exercise}.py")).body:
        if isinstance(node, ast.FunctionDef):
            docstrings[node.name] = ast.get_docstring(node) or ""

    handout = files.get(f"{folder}/README.md", b"").decode("utf-8-sig").replace("\r\n", "\n")
    for name, text in handouts.starting_files(key, docstrings, handout).items():
        changed[f"{folder}/{name}"] = text.encode()
    return changed
