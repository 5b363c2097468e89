"""The spare cases of a part. A guess that was made on the scored cases is tested on these."""

from typing import Any

from msgspec.structs import replace

from grader.diagnosis.context import Context
from grader.model import codec
from grader.model.key import SpareCase
from grader.scoring.attempt import Attempt

PATIENCE = 0.1


def attempt(context: Context) -> Attempt:
    """What the function does on them. There may be none."""
    memo = ("spare", context.attempt.part.id)
    if memo not in context.shared:
        own = context.attempt
        spare = codec.unpack(own.part.spare, list[SpareCase]) if own.part.spare else []
        function = replace(own.function, cases=[each.case for each in spare])
        accepted = [each.accepted for each in spare]
        part = replace(own.part, cases=list(range(len(spare))), accepted=accepted, expected=[])
        inputs: list[Any] = [each.case.arguments for each in spare]
        results = context.call(inputs, PATIENCE) if spare else []
        context.shared[memo] = Attempt(part, function, own.routes, results)
    found: Attempt = context.shared[memo]
    return found
