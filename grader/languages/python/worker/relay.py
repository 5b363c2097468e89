"""Lets the grader answer the calls of a wrong helper, for credit that is carried forward."""

import inspect
from collections.abc import Callable
from typing import IO, Any

from grader.languages.python.messages import HelperCall
from grader.model import values
from grader.model.calls import Outcome
from grader.sandbox.channel import receive, send


def stand_in(
    wanted: str, own: Callable[..., Any], requests: IO[bytes], replies: IO[bytes]
) -> Callable[..., Any]:
    """A function that takes its arguments as `own` does, and asks the grader for the result."""
    signature = inspect.signature(own)

    def ask(*arguments: Any, **keywords: Any) -> Any:
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        send(replies, HelperCall(wanted, values.to_plain(list(bound.arguments.values()))))
        answer = receive(requests, Outcome)
        if answer.problem:
            raise RuntimeError(f"{wanted} cannot be called with these arguments")
        return values.from_plain(answer.value)

    return ask
