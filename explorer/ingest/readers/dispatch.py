"""Runs the right reader, and turns whatever goes wrong into a state and a reason."""

import io
from dataclasses import replace
from importlib import import_module

from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.detect import reader_for
from explorer.ingest.readers.source import MAX_ATTACHMENT_DEPTH, Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed


def read_source(source: Source) -> Parsed:
    try:
        parsed: Parsed = import_module(f"{__package__}.{reader_for(source)}").read(source)
    except Refusal as error:
        refusal = error
    except RecursionError:
        refusal = Refusal.too_deep()
    except MemoryError:
        raise
    except ImportError as error:
        refusal = Refusal(
            "failed", "A library for this format is missing ({cause}). Install the product again.", cause=error
        )
    except Exception as error:  # Parsers raise all kinds of errors on damaged input.
        refusal = Refusal.damaged(" ".join(str(error).split())[:160] or type(error).__name__)
    else:
        if parsed.blocks or source.attachments:
            return parsed
        if parsed.reason:
            return replace(parsed, state="failed" if parsed.state == "partial" else parsed.state)
        return replace(parsed, state="empty", reason=Message("The file holds no text."))
    return Parsed(state=refusal.state, reason=refusal.reason)


def read_embedded(builder: Builder, outer: Source, name: str, data: bytes, titled: bool = True) -> None:
    """Append a file held inside another. One that cannot be read makes the outer file partial."""
    if outer.depth >= MAX_ATTACHMENT_DEPTH:
        parsed = Parsed(
            state="too_large",
            reason=Message("It is nested over {depth} deep. Save it apart.", depth=MAX_ATTACHMENT_DEPTH),
        )
    else:
        parsed = read_source(replace(outer, name=name, stream=io.BytesIO(data), size=len(data), depth=outer.depth + 1))
    if titled:
        builder.add("heading", name, 2)
    builder.include(parsed, demote=2 if titled else 0)
    if parsed.state not in ("indexed", "empty"):
        builder.problems.append(Message("In {name}: {reason}", name=name, reason=parsed.reason))
    outer.alive()
