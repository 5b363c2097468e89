"""The students' repository: stubs, handouts, keys and the grader, but no solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.authoring import markers, stub
from grader.authoring.description import describe
from grader.authoring.key.find import key_for
from grader.course import Course, bundled
from grader.errors import ExerciseError, UsageError
from grader.instructor import pool as pools
from grader.instructor.check.reference import require_full_marks
from grader.instructor.publish import contents, manifest, needs, notebook, octave, target, wheel
from grader.instructor.publish.contents import Contents
from grader.instructor.publish.materials import Materials
from grader.languages.backends import Backends
from grader.model import key_file
from grader.model.key import Key
from grader.student.walkthrough import expected

# The files that an instructor may edit in the release, and the template of each.
_EDITABLE = {
    "README.md": "release/README.md",
    ".github/workflows/grade.yml": "release/grade.yml",
    ".gitattributes": "release/gitattributes",
    ".gitignore": "release/gitignore",
}


@dataclass
class _Form:
    """How the exercises are handed out."""

    language: str
    notebooks: bool


@dataclass
class ReleasedExercise:
    """The files of one exercise, and what to warn the instructor about."""

    name: str
    files: Contents
    packages: list[str]
    broken_links: list[tuple[str, str]]  # a page, and its link to a file that is not released
    stub_was_edited: bool  # in the course. Students get the generated one all the same.


@dataclass
class Release:
    """What there is to tell the instructor after a release."""

    exercises: list[ReleasedExercise]
    other_exercises: list[str]
    left_out: list[str]  # files beside a released handout, or in data/
    changes: manifest.FileChanges


def release(
    course: Course,
    folder: Path,
    names: Sequence[str] = (),
    notebooks: bool = False,
    language: str | None = None,
) -> Release:
    """Add the named exercises to `folder`, and update those that it has.

    With no names, that is the whole course, unless the folder's exercises were chosen by name.
    A folder that was given notebooks once keeps getting them, and it keeps its language.
    """
    target.require_no_solutions(folder)
    target.require_clean_history(course, folder)

    already_there = Course(folder).names
    previous = manifest.read(folder)
    had_whole_course = previous.whole_course if previous else not already_there
    whole_course = had_whole_course and not names
    chosen = [name for name in course.names if whole_course or name in (*names, *already_there)]
    if not chosen:
        raise UsageError(f"Name the exercises to release: `grade release {folder} NAME...`.")

    form = _form(folder, notebooks, language)
    with pools.processes() as pool:
        exercises = list(pool.executor.map(partial(_checked_exercise, course, form), chosen))
    changes = _write(folder, exercises, whole_course, form)
    others = [name for name in course.names if name not in chosen]
    return Release(exercises, others, _left_out(course, exercises, form), changes)


def workspace(folder: Path, notebooks: bool = False, language: str | None = None) -> list[str]:
    """Write the bundled course for someone who studies alone.

    What they have edited in `exercises/` stays as it is. Returns the paths of all kept files.
    """
    course = bundled()
    if not course.names:
        raise UsageError(
            "This copy of grade came with a course's repository, and has no course of its own. "
            "Work in that repository."
        )
    target.require_no_solutions(folder)
    form = _form(folder, notebooks, language)
    with pools.processes() as pool:
        exercises = list(pool.executor.map(partial(_exercise, course, form), course.names))
    work_files = []
    for exercise in exercises:
        work_files += [path for path in exercise.files if path.startswith("exercises/")]
    return _write(folder, exercises, whole_course=True, form=form, also_editable=work_files).kept


def _form(folder: Path, notebooks: bool, language: str | None) -> _Form:
    """What was asked for, or else what the folder was given last time."""
    previous = manifest.read(folder)
    language = language or (previous.language if previous else "python")
    if language == "python":
        return _Form(language, notebooks or (previous is not None and previous.notebooks))
    if notebooks:
        raise UsageError("Notebooks are only for Python. Leave out --notebooks.")
    return _Form(language, notebooks=False)


def _write(
    folder: Path,
    exercises: list[ReleasedExercise],
    whole_course: bool,
    form: _Form,
    also_editable: Sequence[str] = (),
) -> manifest.FileChanges:
    files = {name: contents.template(source) for name, source in _EDITABLE.items()}
    packages = []
    for exercise in exercises:
        files.update(exercise.files)
        packages += exercise.packages
    files.update(wheel.vendor_folder(packages))
    editable = {*_EDITABLE, *also_editable}
    return manifest.update(folder, files, editable, whole_course, form.notebooks, form.language)


def _checked_exercise(course: Course, form: _Form, name: str) -> ReleasedExercise:
    with Backends(course.secrets()) as backends:
        require_full_marks(course, key_for(course, name), backends)
    return _exercise(course, form, name)


def _without_steps(key: Key, secret: list[str]) -> Key:
    functions = dict(key.functions)
    for name in functions.keys() & secret:
        functions[name] = replace(functions[name], steps=b"")
    return replace(key, functions=functions)


def _exercise(course: Course, form: _Form, name: str) -> ReleasedExercise:
    described = describe(course, name)
    stub_path = f"exercises/{name}/{name}.py"
    stub_text = described.stub
    files = {
        f"keys/{name}/key.bin": key_file.encode(
            _without_steps(key_for(course, name), described.secret_steps)
        ),
        f"keys/{name}/{name}.py": described.supplied.encode(),
    }

    needed = needs.of(course.folder(name), described)
    materials = Materials(course, name)
    for path in needed.files:
        materials.add(path)
    for file_name, text in described.files.items():
        files[f"exercises/{name}/{file_name}"] = text.encode()
        files.setdefault(f"keys/{name}/{file_name}", text.encode())  # for the supplied functions
        materials.add_for_code(text)
    has_walkthrough = (course.folder(name) / "walkthrough.py").is_file()
    if has_walkthrough:
        files.update(_walkthrough(course, name, materials))
    if form.notebooks:
        handout = materials.files.get(f"exercises/{name}/README.md", b"")
        files[f"exercises/{name}/{name}.ipynb"] = notebook.generate(
            key_for(course, name),
            handout.decode("utf-8-sig", "replace"),
            stub_text,
            has_walkthrough,
        )
    files = materials.files | files  # a helper module goes out as it is beside the solution
    if form.language == "octave":
        files = octave.in_octave(files, key_for(course, name))
    _require_no_marked_solution(files)

    course_stub = course.root / stub_path
    was_edited = course_stub.is_file() and not stub.is_untouched(course_stub)
    return ReleasedExercise(name, files, needed.packages, materials.broken_links, was_edited)


def _require_no_marked_solution(files: Contents) -> None:
    """Markers work only in the solution. Anywhere else, the marked lines would reach students."""
    for path, content in files.items():
        if markers.is_marked(content):
            raise ExerciseError(
                f"Nothing was written, because {path} would show students code that is marked "
                "`# BEGIN SOLUTION`. The markers hide code only in the exercise's solution file."
            )


def _walkthrough(course: Course, name: str, materials: Materials) -> Contents:
    """The script and its expected values. The data that it reads is added to `materials`."""
    for problem in expected.forbidden_imports(course, name):
        raise ExerciseError(problem)
    script = (course.folder(name) / expected.SCRIPT).read_bytes()
    record = expected.record(course, name)
    materials.add_for_code(script.decode(errors="replace"))
    for table in record.tables:
        materials.add(f"data/{table}")
    return {
        f"keys/{name}/{expected.SCRIPT}": script,
        f"keys/{name}/{expected.RECORD}": key_file.encode(record),
    }


def _left_out(course: Course, exercises: list[ReleasedExercise], form: _Form) -> list[str]:
    candidates = []
    released_files: set[str] = set()
    for exercise in exercises:
        candidates += contents.names_below(course.root, f"exercises/{exercise.name}")
        released_files.update(exercise.files)
        if form.language == "octave":  # the stub was released as .m files
            released_files.add(f"exercises/{exercise.name}/{exercise.name}.py")
    candidates += contents.names_below(course.root, "data")
    return [path for path in candidates if path not in released_files]
