"""A cell's short value: an LLM picks it out of the quote, and it is kept only if it stands there."""

import re
from collections.abc import Collection

from explorer.gate.redaction import BLOT
from explorer.llm.protocol import STRING, Request, object_of
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.reply_text import json_in
from explorer.model.graph import Quote
from explorer.model.grid import Cell
from explorer.store.protocol import Record, RecordStore
from explorer.text import HAN, any_spacing, stable_id

LONGEST_VALUE = 120
REPLY_TOKENS = 20

_KIND = "grid_value"
_INSTRUCTIONS = (
    "You are given a question and a quote from a document. Copy from the quote the few words that answer the question: "
    "a name, a date, a period, a sum or a short phrase. Copy them letter for letter, in the quote's language. "
    'Reply with JSON only: {"value": "the words"}, or {"value": ""} if the quote does not answer the question. '
    f"{DATA_RULE}"
)
# "5 years" does not stand in "25 years" or "2.5 years", nor "250" in "250,000".
_OPENS = rf"(?<![^\W{HAN}])(?!(?<=\d[.,])\d)(?!(?<=\d\s)\d{{3}}\b)"
_CLOSES = rf"(?![^\W{HAN}])(?!(?<=\d)(?:[.,]\d|\s\d{{3}}\b))"


def value_request(question: str, quote: Quote) -> Request:
    return Request.of(_INSTRUCTIONS, f"{quoted('source', quote.text)}\nQuestion: {question}", object_of(value=STRING))


def value_in(reply: str, quote: Quote) -> str | None:
    """As the quote spells it. Empty if the model finds no answer there, and None if its reply is of no use."""
    value = (json_in(reply) or {}).get("value")
    if not isinstance(value, str) or len(value) > LONGEST_VALUE or BLOT in value:
        return None
    if not (words := any_spacing(value.strip().rstrip("."))):
        return ""
    found = re.search(_OPENS + words + _CLOSES, quote.text, re.IGNORECASE)
    return found[0] if found else None


def with_value(cell: Cell, value: str | None) -> Cell:
    """A quote in which the model sees no answer stays, and is in doubt."""
    return cell if value is None else cell._replace(value=value, state=cell.state if value else "doubtful")


class KeptValues:
    """The last model's word on each question and quote. It goes when the quote's passage goes."""

    def __init__(self, records: RecordStore) -> None:
        self._records = records

    def of(self, question: str, quotes: Collection[Quote], model: str | None = None) -> dict[Quote, str | None]:
        keys = {quote: stable_id(question, quote.text) for quote in quotes}
        kept = self._records.get_many(_KIND, set(keys.values()))
        found = ((quote, kept[key]) for quote, key in keys.items() if key in kept)
        return {quote: own["value"] for quote, own in found if model in (None, own["model"])}

    def add(self, question: str, quote: Quote, digest: str, model: str, value: str | None) -> None:
        self._records.put([Record(_KIND, stable_id(question, quote.text), {"model": model, "value": value}, digest)])

    def clear(self) -> None:
        self._records.delete(_KIND, [record.key for record in self._records.find(_KIND)])
