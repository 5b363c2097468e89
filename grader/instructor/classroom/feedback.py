"""What goes back to the students: a page each, and for Moodle a zip of those pages."""

import html
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.formats import handback, pages
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.instructor.classroom.cells import Line
from grader.instructor.classroom.rows import Row
from grader.instructor.classroom.store import Store, digest, unpack
from grader.instructor.pool import Pool

ZIP_FILE = "feedback.zip"
BATCH_SIZE = 20
MAX_PAGE_BYTES = 20 * 2**20


class PageTask(NamedTuple):
    """One student's page, before it is made."""

    id: str
    digest: str  # of all that the page is made from
    packed_report: bytes
    handback: handback.Handback


class Page(NamedTuple):
    """One student's page as HTML, or why it could not be made."""

    data: bytes
    failure: str = ""  # why there is no data


def name(id: str) -> str:
    """Where a student's page is, within the folder of results."""
    return f"feedback/{id}.html"


def write_pages(rows: list[Row], store: Store, pool: Pool) -> list[str]:
    """Write each page that has changed. Returns a message for each that could not be made."""
    (store.out / "feedback").mkdir(exist_ok=True)
    by_id = {row.entry.id: row for row in rows}
    written = {}
    failures = []
    for task, page in pool.run(render, _batches(rows, store)):
        page = page or Page(b"", "the process that made it died twice")
        if page.failure:
            row = by_id[task.id]
            failures.append(f"{row.entry.student} has a page without hints: {page.failure}.")
            page = page._replace(data=_scores_only(row))
        store.write(name(task.id), page.data)
        written[task.id] = "" if page.failure else task.digest
    store.remember("page", written)
    return sorted(failures)


def _batches(rows: list[Row], store: Store) -> Iterator[list[PageTask]]:
    done = store.records("page", str)
    tasks = []
    for row in rows:
        id = row.entry.id
        packed, added = store.packed_report(id), _handback(row)
        task = PageTask(id, digest(packed, added), packed, added)
        if done.get(id) != task.digest or not (store.out / name(id)).exists():
            tasks.append(task)
        if len(tasks) == BATCH_SIZE:
            yield tasks
            tasks = []
    if tasks:
        yield tasks


def _handback(row: Row) -> handback.Handback:
    marking = row.marking
    adjustments = []
    written = []
    for part in marking.parts:
        if part.written:
            written.append(handback.Written(part.title, part.score, part.max_score, part.comment))
        elif part.adjusted or part.comment:
            adjustments.append(handback.ScoreByHand(part.id, part.score or 0, part.comment))
    for extra in marking.extras:
        adjustments.append(handback.ScoreByHand("", extra.points, extra.comment))
    return handback.Handback(
        student=row.entry.student,
        course=marking.course,
        fingerprint=marking.fingerprint,
        held=_why_not_final(row),
        score=marking.so_far,
        max_score=marking.max_score,
        adjustments=adjustments,
        written=written,
    )


def _why_not_final(row: Row) -> str:
    """Not the instructor's note, which may name other students' files."""
    return "" if row.status == "graded" else label(f"held-{row.status}")


def render(tasks: list[PageTask]) -> list[Page]:
    """Runs in the pool."""
    return [_page(task) for task in tasks]


def _page(task: PageTask) -> Page:
    try:
        data = pages.html(unpack(task.packed_report), task.handback).encode()
    except Exception as error:  # one student's page must not stop the class
        return Page(b"", f"{type(error).__name__}: {error}")
    if len(data) > MAX_PAGE_BYTES:
        return Page(b"", f"it would be larger than {MAX_PAGE_BYTES >> 20} MB")
    return Page(data)


def _scores_only(row: Row) -> bytes:
    """A page that needs no template, and nothing that the student's code gave."""
    lines = [row.entry.student, _why_not_final(row), *row.marking.in_words()]
    title = html.escape(harmless(row.entry.student))
    body = "".join(f"<p>{html.escape(harmless(line))}</p>\n" for line in lines if line)
    return f'<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>\n{body}'.encode()


def moodle_zip(lines: Mapping[str, Line], store: Store, exercise: str) -> bytes:
    """For "Upload multiple feedback files in a zip". `lines` are the worksheet's, by id.

    Moodle gives each file to the participant whose number is in its name. That number comes from
    the worksheet, because the one in a team's folder would send the page to someone else.
    """
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for id, line in lines.items():
            participant = re.sub(r"^\D+", "", line[0])
            student = re.sub(r"[\W_\d]+", " ", id).strip() or "Participant"
            file = f"{student}_{participant}_assignsubmission_file_{exercise}-feedback.html"
            page = (store.out / name(id)).read_bytes()
            archive.writestr(zipfile.ZipInfo(file), page, zipfile.ZIP_DEFLATED)
    return data.getvalue()
