"""The old names of `codec` and `values`, until their last importers have moved."""

from grader.model.codec import pack, unpack
from grader.model.values import MAX_BYTES

__all__ = ["MAX_BYTES", "pack", "unpack"]
