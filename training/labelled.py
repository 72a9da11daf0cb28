"""Sentences of the public data in which every pair of names has been judged (model-labelled).

CORE judges one pair in a sentence, often by what its whole article says, and contracts and filings have no labels at
all. A line of `labels/` starts with a hash of a sentence, which is not copied here. If it states any facts, the places
of their names follow, and then the facts as in `written.py`, with those names numbered from 1.
"""

from functools import cache
from pathlib import Path

from explorer.lang.found import ORGANIZATION
from explorer.text import stable_id
from training.examples import Example, Read, Thing, judged, triples, types_by

_HASH_LENGTH = 10


@cache
def _labels(source: str) -> dict[str, str]:
    file = Path(__file__).parent / "labels" / f"{source}.txt"
    lines = file.read_text(encoding="utf-8").splitlines() if file.exists() else ()
    return {line[:_HASH_LENGTH]: line[_HASH_LENGTH:] for line in lines}


def is_labelled(source: str, text: str) -> bool:
    return stable_id(text, length=_HASH_LENGTH) in _labels(source)


def labelled(source: str, language: str, text: str, read: Read | None = None) -> Example | None:
    if not is_labelled(source, text):
        return None
    places, _, facts = _labels(source)[stable_id(text, length=_HASH_LENGTH)].partition(" => ")
    names = [tuple(map(_place, name.split(","))) for name in places.split()]
    stated, unjudged = triples(facts, {str(index + 1): [index] for index in range(len(names))})
    types = types_by(stated)
    things = [Thing(spans, types.get(index, ORGANIZATION)) for index, spans in enumerate(names)]
    return judged(f"{source}-labelled", language, text, things, stated, unjudged=unjudged, read=read)


def _place(span: str) -> tuple[int, int]:
    start, end = map(int, span.split("-"))
    return start, end
