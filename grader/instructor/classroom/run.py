"""One run of `grade class`, from the submissions to the files that the instructor gets."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.api import libraries_of
from grader.authoring.key.find import key_for, with_solution
from grader.course import Course
from grader.errors import UsageError
from grader.instructor import pool as pools
from grader.instructor.classroom import (
    adjustments,
    batch,
    changes,
    feedback,
    gradebook,
    marking,
    overview,
    roster,
    sheet,
    source,
    written,
)
from grader.instructor.classroom import recorded_course as courses
from grader.instructor.classroom.automatic import Grading
from grader.instructor.classroom.gradebook.book import Book
from grader.instructor.classroom.gradebook.fill import Entered, fill
from grader.instructor.classroom.gradebook.moodle import Moodle, Status
from grader.instructor.classroom.rows import Row
from grader.instructor.classroom.store import Store
from grader.model import codec
from grader.model.key import Key, Part, WrittenPart

# Given the number of students, it shows progress, and is told how many more are done.
Progress = Callable[[int], contextlib.AbstractContextManager[Callable[[int], None]]]


@dataclass(kw_only=True)
class Request:
    """The command's arguments and options."""

    exercise: str
    source: Path
    out: Path
    gradebook: Path | None = None
    column: str | None = None
    replace_marks: bool = False
    confirm: tuple[str, ...] = ()
    change_course: bool = False
    seed: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    no_sandbox: bool = False


@dataclass
class Summary:
    """What there is to tell the instructor."""

    course: str
    seed: int
    rows: list[Row] = field(default_factory=list)
    unchanged: int = 0
    fault: bool = False  # of the grader or the exercise
    left_out: list[str] = field(default_factory=list)  # of the gradebook, and why
    remarks: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


def grade_class(here: Course, request: Request, progress: Progress) -> Summary:
    """Grade, apply the instructor's decisions, and write the results."""
    here.folder(request.exercise)  # refuses a misspelt name
    course = with_solution(here, request.exercise)
    if not course:
        raise UsageError("A class is graded on a fresh seed, which needs the course's solutions.")
    inside, outside = request.source.resolve(), request.out.resolve()
    if inside.is_relative_to(outside) or inside in outside.parent.parents:
        raise UsageError("--out must not contain the submissions, or be inside one of them.")
    book = gradebook.read(request.gradebook) if request.gradebook else None
    settings = batch.SandboxOptions(
        secrets=(*here.secrets(), inside, outside),
        libraries=tuple(libraries_of(course, request.exercise)),
        must_confine=not request.no_sandbox,
    )

    opening = (
        pools.cluster(request.scheduler) if request.scheduler else pools.processes(request.jobs)
    )
    with opening as pool:
        warming = [pool.executor.submit(batch.prepare, settings) for _ in range(pool.width)]
        items = source.items(request.source, filter(None, (request.out, request.gradebook)))
        with Store(request.out) as store:
            seed = store.seed_for(request.exercise, request.seed)
            key = key_for(course, request.exercise, seed)
            if not request.change_course:
                courses.require_same(store, course, key)
            run = _Run(request, course, key, store, roster.entries(items, key.functions), book)

            for future in warming:
                pool.result(future)
            run.check_reference(settings, pool)
            courses.record(store, course, key)
            with progress(len(run.entries)) as advance:
                work = run.grade(settings, pool, advance)
            run.mark(work)
            run.write(pool)
            return run.summary


class _Run:
    def __init__(
        self,
        request: Request,
        course: Course,
        key: Key,
        store: Store,
        entries: list[roster.Entry],
        book: Book | None,
    ) -> None:
        """It reads all that the instructor typed, so that a slip stops the run before it starts."""
        self.request = request
        self.course = course
        self.key = key
        self.store = store
        self.entries = entries
        self.book = book
        self.summary = Summary(courses.place(course), key.seed)
        self.recorded = store.records("mark", marking.RecordedMark)
        self.answers: dict[str, written.Gathered] = {}

        self.absent = store.digests().keys() - {entry.id for entry in entries}
        parts: list[Part | WrittenPart] = [*key.parts, *key.written]
        self.adjustments = adjustments.read(store.out, entries, parts, self.absent)
        self.confirmed = adjustments.Students(entries).ids_of(request.confirm)
        if book:
            self._choose_column(book)
        self._note_moodle_statuses()

    def _choose_column(self, book: Book) -> None:
        """A column that was named once is remembered."""
        named = self.request.column
        if not named and self.store.fact("column") in book.header:
            named = self.store.fact("column")
        book.choose_column(self.key.exercise, self.key.title, named)
        self.store.set_fact("column", book.header[book.column])

    def _note_moodle_statuses(self) -> None:
        """They are remembered, so that a run without the worksheet still holds a draft."""
        if isinstance(self.book, Moodle):
            lines, _ = self.book.match(self.entries)
            self.store.remember("status", self.book.statuses(lines))
        statuses = self.store.records("status", Status)
        for entry in self.entries:
            status = statuses.get(entry.id, Status())
            entry.late_by = status.late_by
            if status.not_submitted:
                entry.doubts.append(f"Its status in Moodle is {status.not_submitted!r}.")

    def check_reference(self, settings: batch.SandboxOptions, pool: pools.Pool) -> None:
        packed = codec.pack(self.key)
        if self.request.scheduler:  # the solution stays on this machine
            batch.check_reference(settings._replace(must_confine=False), self.course, packed)
        else:
            pool.result(pool.executor.submit(batch.check_reference, settings, self.course, packed))

    def grade(
        self, settings: batch.SandboxOptions, pool: pools.Pool, advance: Callable[[int], None]
    ) -> dict[str, str]:
        """Returns a digest of each student's work."""
        grading = Grading(self.key, self.store, advance)
        grading.run(self.entries, settings, pool)
        self.summary.unchanged = grading.unchanged
        self.summary.fault = bool(grading.faults)
        return grading.work

    def mark(self, work: dict[str, str]) -> None:
        key = self.key
        if key.written:
            handout = self.course.root / "exercises" / key.exercise
            self.answers = written.gather(self.entries, key.written, handout)
        marker = marking.Marker(courses.name(self.course), key.fingerprint, key.written)
        now = datetime.now().strftime("%Y-%m-%d %H:%M:%S")
        moved = 0
        for entry in self.entries:
            before = self.recorded.get(entry.id)
            row, after = marker.mark(
                entry,
                self.store.report(entry.id),
                work[entry.id],
                self.answers[entry.id].digests if key.written else {},
                self.adjustments.get(entry.id, []),
                None if entry.id in self.confirmed else before,
            )
            if before:
                new_changes = marking.changes(before, after, now)
                after.changes = before.changes + new_changes
                moved += bool(new_changes)
            self.recorded[entry.id] = after
            self.summary.rows.append(row)
        self.store.remember("mark", self.recorded)
        if moved:
            self.summary.remarks.append(f"Scores that changed: {moved}. See {changes.FILE}.")

    def write(self, pool: pools.Pool) -> None:
        rows, remarks = self.summary.rows, self.summary.remarks
        adjustments.create(self.store.out, self.entries, self.key.written)
        self._write("grades.csv", sheet.render(rows, self.key.seed))
        history = {entry.id: self.recorded[entry.id].changes for entry in self.entries}
        if any(history.values()):
            students = {entry.id: entry.student for entry in self.entries}
            self._write(changes.FILE, changes.render(history, students))

        failures = feedback.write_pages(rows, self.store, pool)
        self.summary.files.append(self.store.out / "feedback")
        if self.book:
            self._write_gradebook(self.book)
        else:
            for name in ("gradebook.csv", feedback.ZIP_FILE):
                if self.store.fact(name) and (self.store.out / name).exists():
                    remarks.append(f"{name} is from an earlier run. Use --gradebook to update it.")
        if self.key.written:
            failures += self._write_page(written.FILE, self._written_answers)
        failures += self._write_page("overview.html", self._overview)

        unmarked = sum(len(row.marking.unmarked) for row in rows)
        if unmarked:
            remarks.append(
                f"Written answers to mark: {unmarked}. Read {written.FILE}, enter their points in "
                f"{adjustments.FILE}, and run this again. Until then those totals are not final."
            )
        remarks += failures
        self.summary.fault |= bool(failures)
        for name, kept in self.store.set_aside:
            remarks.append(
                f"{name} had been edited. That version is now {kept}. "
                f"To keep your own scores and comments, put them in {adjustments.FILE}."
            )
        if self.absent:
            remarks.append(
                f"Students who were graded earlier, but are not in SOURCE now: {len(self.absent)}."
            )

    def _overview(self) -> str:
        files = [name for name in overview.LINKED if (self.store.out / name).exists()]
        key = self.key
        return overview.render(self.summary.rows, key, key.fingerprint, self.store.report, files)

    def _written_answers(self) -> str:
        return written.render(self.summary.rows, self.key, self.answers)

    def _write_page(self, name: str, render: Callable[[], str]) -> list[str]:
        """A page about the whole class shows students' text. Returns why it failed, if it did."""
        try:
            page = render().encode()
        except Exception as error:
            (self.store.out / name).unlink(missing_ok=True)  # it would show old scores
            return [f"{name} could not be made: {type(error).__name__}: {error}"]
        self._write(name, page)
        return []

    def _write_gradebook(self, book: Book) -> None:
        entered = self.store.records("entered", Entered)
        filled = fill(book, self.summary.rows, entered, self.request.replace_marks)
        self.store.remember("entered", entered)
        self._write("gradebook.csv", book.table.encode())
        if isinstance(book, Moodle):
            pages = feedback.moodle_zip(filled.lines, self.store, self.key.exercise)
            self._write(feedback.ZIP_FILE, pages)
        self.summary.left_out = filled.left_out
        column = book.header[book.column]
        self.summary.remarks.append(
            f"Scores in the gradebook's column {column!r}: {len(filled.lines)}."
        )
        self.summary.remarks += filled.remarks

    def _write(self, name: str, data: bytes) -> None:
        self.store.write(name, data)
        self.summary.files.append(self.store.out / name)
