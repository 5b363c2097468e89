"""Messages over a pipe: four bytes of length, then MessagePack."""

from typing import IO, Any

from msgspec import Struct

from grader.model import plain


class Ready(Struct, tag=True):
    """A worker's first message."""

    unconfined: str  # why the worker could not be confined; empty if it is


def send(stream: IO[bytes], message: Struct) -> None:
    data = plain.pack(message)
    stream.write(len(data).to_bytes(4) + data)
    stream.flush()


def receive(stream: IO[bytes], kind: Any, limit: int = 2**32) -> Any:
    """The next message. Raises EOFError at the end, and ValueError for anything but a `kind`."""
    header = stream.read(4)
    if len(header) < 4:
        raise EOFError
    if (size := int.from_bytes(header)) > limit:
        raise ValueError("message too long")
    return plain.unpack(stream.read(size), kind)
