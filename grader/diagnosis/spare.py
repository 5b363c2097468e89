"""The spare cases of a part. A guess that was made on the scored cases is tested on these."""

from msgspec.structs import replace

from grader.diagnosis import batches
from grader.diagnosis.context import Context
from grader.model import codec
from grader.model.key import SpareCase
from grader.scoring.attempt import Attempt

PATIENCE = 0.1
SECONDS = 0.5  # of the worker's own time


def attempt(context: Context) -> Attempt:
    """What the function does on them. There may be none, and a slow function gets only some."""
    return context.once(("spare", context.attempt.part.id), lambda: _run(context))


def _run(context: Context) -> Attempt:
    own = context.attempt
    spare = codec.unpack(own.part.spare, list[SpareCase]) if own.part.spare else []
    results = []
    for batch in batches.within(SECONDS, context.backend, spare):
        results += context.call([each.case.arguments for each in batch], PATIENCE)
    spare = spare[: len(results)]
    function = replace(own.function, cases=[each.case for each in spare])
    accepted = [each.accepted for each in spare]
    part = replace(own.part, cases=list(range(len(spare))), accepted=accepted, expected=[])
    return Attempt(part, function, own.routes, results)
