"""What a student's functions replied in their last run, so that unchanged ones need no call."""

import contextlib
import hashlib
import os
from pathlib import Path

from msgspec import Struct

from grader.errors import ExerciseError
from grader.model import key_file

MAX_REPLY_BYTES = 2**20


class EarlierReply(Struct):
    """A worker's reply to one request."""

    packed: bytes
    seconds: float  # a search with a time budget must count them again


Replies = dict[
    str, dict[str, EarlierReply]
]  # by the digest of a function, then by that of the request


class _Stored(Struct):
    software: str
    replies: Replies


class EarlierReplies:
    """For one exercise and one student's path. A run sees only what the runs before it got."""

    def __init__(self, file: Path, software: str) -> None:
        """Replies that were stored under other `software` are ignored."""
        self._file = file
        self._software = hashlib.sha256(os.fsencode(software)).hexdigest()
        self._earlier: Replies = {}
        self._current: Replies = {}
        with contextlib.suppress(OSError, ExerciseError):  # missing, damaged, or of another version
            stored = key_file.read(file, _Stored)
            if stored.software == self._software:
                self._earlier = stored.replies

    def functions(self) -> list[str]:
        """The digests of the functions that have replies."""
        return list(self._earlier)

    def keep(self, function: str) -> None:
        """Say that the submission still has the function with this digest."""
        self._current.setdefault(function, {})

    def find(self, function: str, request: str) -> EarlierReply | None:
        """The earlier reply, if there is one. It is then kept for the next run too."""
        reply = self._earlier.get(function, {}).get(request)
        if reply:
            self.add(function, request, reply)
        return reply

    def add(self, function: str, request: str, reply: EarlierReply) -> None:
        """Keep a reply for the next run, unless it is large."""
        if len(reply.packed) <= MAX_REPLY_BYTES:
            self._current.setdefault(function, {})[request] = reply

    def end_run(self) -> None:
        """Let the next run reuse this one's replies. Those that it had no use for are dropped."""
        kept = {}
        for function, replies in self._current.items():
            replies = replies or self._earlier.get(function, {})  # its part was not graded
            if replies:
                kept[function] = replies
        if self._current:  # if not, the files could not be read, which is soon fixed
            self._earlier, self._current = kept, {}

    def save(self) -> None:
        """Write the replies that the next run may reuse."""
        with contextlib.suppress(OSError):  # a cache is optional
            key_file.write_to_cache(self._file, _Stored(self._software, self._earlier), "*")
