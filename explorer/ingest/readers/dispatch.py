"""Runs the right reader, and turns whatever goes wrong into a state and a reason."""

import errno
import io
import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

from explorer.errors import first_line
from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.detect import reader_among_code, reader_for
from explorer.ingest.readers.source import MAX_ATTACHMENT_DEPTH, Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed
from explorer.text import shortened

# Bad bytes make our own parsers raise errors of value and of look-up. These kinds mean that the code is wrong.
_MISTAKES = (AssertionError, AttributeError, NameError, TypeError, ZeroDivisionError)
_DRIVE_FAULTS = {errno.EIO, errno.EACCES, errno.ENOENT, errno.ESTALE, errno.ETIMEDOUT, errno.EHOSTDOWN, errno.ENOTCONN}

log = logging.getLogger(__name__)


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Any failure becomes a `Refusal`, except a lack of memory and a drive's fault, which say nothing of the file."""
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except RecursionError:
        raise Refusal.too_deep() from None
    except ImportError as error:
        raise Refusal(
            "failed", "A library for this format is missing ({cause}). Install the product again.", cause=error
        ) from error
    except Exception as error:  # Parsers raise all kinds of errors on damaged input.
        if isinstance(error, OSError) and error.errno in _DRIVE_FAULTS:
            raise
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        if isinstance(error, _MISTAKES) and frame.f_globals.get("__name__", "").startswith("explorer."):
            raise our_fault(name, error) from error
        log.warning("Could not parse %s", name, exc_info=error)
        raise Refusal.damaged(shortened(first_line(error), 160)) from error


def our_fault(name: str, error: Exception) -> Refusal:
    log.error("A fault of ours while reading %s", name, exc_info=error)
    return Refusal(
        "failed",
        "A fault in this program stopped the reading ({kind}: {cause}). The file may be sound. See the log.",
        kind=type(error).__name__,
        cause=shortened(first_line(error), 160),
    )


def read_source(source: Source, *, as_code: bool = False) -> Parsed:
    try:
        with refusing(source.name):
            reader = reader_among_code(source) if as_code else reader_for(source)
            parsed: Parsed = import_module(f"{__package__}.{reader}").read(source)
    except Refusal as refusal:
        return Parsed(state=refusal.state, reason=refusal.reason)
    if parsed.blocks:
        return parsed
    if source.attachments:
        return replace(parsed, reason=parsed.reason or Message("What it holds is listed as documents of their own."))
    if parsed.reason:
        return replace(parsed, state="failed" if parsed.state == "partial" else parsed.state)
    return replace(parsed, state="empty", reason=Message("The file holds no text."))


def read_embedded(builder: Builder, outer: Source, name: str, data: bytes) -> None:
    """Append a part of a file that has another format. One that cannot be read makes the file partial."""
    if outer.depth >= MAX_ATTACHMENT_DEPTH:
        parsed = Parsed(state="too_large", reason=Refusal.too_far_inside().reason)
    else:
        parsed = read_source(replace(outer, name=name, stream=io.BytesIO(data), size=len(data), depth=outer.depth + 1))
    builder.include(parsed)
    if parsed.state not in ("indexed", "empty"):
        builder.problems.append(Message("In {name}: {reason}", name=name, reason=parsed.reason))
    outer.alive()
