"""Messages over a pipe: four bytes of length, then MessagePack."""

from typing import IO, Any

from msgspec import Struct

from grader.model import codec


def encode(message: Struct) -> bytes:
    """A message with its length in front."""
    data = codec.pack(message)
    return len(data).to_bytes(4) + data


def send(stream: IO[bytes], message: Struct) -> None:
    """Write a message at once."""
    stream.write(encode(message))
    stream.flush()


def receive(stream: IO[bytes], kind: Any, limit: int = 2**32) -> Any:
    """The next message. Raises EOFError at the end, and ValueError for anything but a `kind`."""
    size = int.from_bytes(read_exactly(stream, 4))
    if size > limit:
        raise ValueError("message too long")
    return codec.unpack(read_exactly(stream, size), kind)


def read_exactly(stream: IO[bytes], size: int) -> bytes:
    """So many bytes. Raises EOFError if the stream ends first."""
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
