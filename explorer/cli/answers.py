"""An answer, and a request before it is sent, as text and as JSON."""

from dataclasses import asdict

from explorer.cli.output import note, say, say_json
from explorer.model.answer import Answer, Preview, Source
from explorer.model.graph import Quote

_LONGEST_SHOWN = 300


def has_failed(answer: Answer) -> bool:
    """An answer that was stopped, or reached the output length, has a warning; any other incomplete one has failed."""
    return not (answer.complete or answer.status == "stopped" or (answer.status == "cut_off" and answer.text))


def marked_text(answer: Answer) -> str:
    return answer.flagged() if answer.complete else f"{answer.flagged()} [incomplete]"


def brief(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def answer_json(answer: Answer) -> dict[str, object]:
    fields = asdict(answer)
    quotes = {"sources": _sources(answer.sources), "nearest": list(map(_quote_json, answer.nearest))}
    return {"answer": fields.pop("text"), **fields, "complete": answer.complete, **quotes}


def _sources(sources: tuple[Source, ...]) -> list[dict[str, object]]:
    return [
        {
            "number": source.number,
            **_quote_json(source.quote),
            "copies": source.copies,
            "outside": source.outside and asdict(source.outside),
        }
        for source in sources
    ]


def _quote_json(quote: Quote) -> dict[str, object]:
    return {name: getattr(quote, name) for name in ("document", "page", "start", "end", "text", "passage")}


def tell_request(preview: Preview, as_json: bool) -> None:
    if as_json:
        shown = ("question", "strategy", "url", "destination", "remote", "tokens", "budget", "warnings", "scope")
        left_out = list(map(asdict, preview.left_out))
        lists = {"request": preview.body or None, "sources": _sources(preview.sources), "left_out": left_out}
        say_json({name: getattr(preview, name) for name in shown} | lists)
        return
    say(f"To {preview.destination}")
    if preview.messages:
        settings = ", ".join(f"{name}={value}" for name, value in preview.body.items() if name != "messages")
        say(f"POST {preview.url}\n{settings}\n\n{preview.text}\n")
        say(f"About {preview.tokens} of {preview.budget} tokens.")
    for source in preview.sources:
        say(f"[{source.number}] is from passage {source.quote.passage} of {source.quote.document}")
    for left in preview.left_out:
        say(f"Left out ({left.reason}): {left.label}")
    for warning in preview.warnings:
        note(warning)
