"""Asking an LLM about one passage, and keeping only what the passage bears out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from explorer.errors import ModelError
from explorer.lang.claimed import borne_out, is_retracted
from explorer.lang.sentences import sentence_around
from explorer.lang.spelling import name_words, stem
from explorer.llm.protocol import STRING, Request, array_of, object_of
from explorer.llm.quoting import DATA_RULE, quoted
from explorer.llm.reply_text import json_in
from explorer.model.evidence import Passage
from explorer.model.facts import Qualifiers
from explorer.model.graph import RELATED, STRUCTURE_RELATIONS
from explorer.profile import TYPE_PATTERN, Profile
from explorer.text import HAN, fold, words

Span = tuple[int, int]
LONGEST_DESCRIPTION = 300

_WORD = re.compile(rf"[{HAN}]|(?:[^\W_{HAN}]|[\u0300-\u036f\u00ad])+(?:\+\+|#(?!\w))?")


class Entity(BaseModel):
    """`spans` are where the passage names it; there are none if only its heading does."""

    name: str
    type: str
    description: str = ""
    spans: tuple[Span, ...] = ()


class Link(BaseModel):
    """Its ends are entities' names, and `quote` counts from the start of the passage."""

    source: str
    type: str
    target: str
    negated: bool
    quote: Span
    qualifiers: Qualifiers = Qualifiers()


class Refinement(BaseModel):
    """What is cached for a passage. `dropped` counts the items that were malformed or unfounded."""

    entities: list[Entity] = []
    relations: list[Link] = []
    dropped: int = 0


class _Claimed(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    type: str | None = None


class _ClaimedEntity(_Claimed):
    name: str = Field(min_length=1, max_length=120)
    description: str | None = None


class _ClaimedRelation(_Claimed):
    source: str = Field(min_length=1, max_length=120)
    target: str = Field(min_length=1, max_length=120)
    quote: str
    negated: bool | None = None
    since: Any = None
    until: Any = None
    ended: Any = None
    share: Any = None
    amount: Any = None
    title: Any = None


def entity_types(profile: Profile) -> list[str]:
    return list(dict.fromkeys([*profile.entity_types, *profile.entities]))


def instructions(profile: Profile) -> str:
    questions = " ".join(profile.example_questions)
    relations = "; ".join(
        f"{name} ({type.meaning})" if type.meaning else name for name, type in profile.relation_types.items()
    )
    lines = [
        "Extract a knowledge graph from one passage.",
        f"The documents: {profile.domain}" if profile.domain else "",
        f"The graph should help to answer questions like these: {questions}" if questions else "",
        'Reply with JSON alone: {"entities": [{"name": "...", "type": "...", "description": "..."}], '
        '"relations": [{"source": "...", "type": "...", "target": "...", "negated": false, "quote": "...", '
        '"since": "", "until": "", "ended": false, "share": "", "amount": "", "title": ""}]}',
        f"An entity's type is one of: {', '.join(entity_types(profile))}. Its name is the passage's own words in "
        "their dictionary form, never translated. Its description is one short sentence in the passage's language.",
        "A relation leads from one entity's name to another's. Its type is an English verb in snake_case; where one "
        f"of these fits, use it: {relations}. Set negated if the passage denies the relation.",
        "A rumour, a plan or a claim that the passage rejects is no relation.",
        "Only where that sentence states them, give since and until as ISO dates (an event's date is its since), and "
        "share, amount and the job title as written. Set ended if it says that the relation is over.",
        "Its quote is the sentence that states it, copied exactly. Add nothing that the passage does not say.",
        DATA_RULE,
    ]
    return "\n".join(filter(None, lines))


def request_for(passage: Passage, profile: Profile) -> Request:
    type = STRING | {"enum": entity_types(profile) or ["concept"]}
    entity = object_of(name=STRING, type=type, description=STRING)
    flag = {"type": "boolean"}
    qualifiers = {"since": STRING, "until": STRING, "ended": flag, "share": STRING, "amount": STRING, "title": STRING}
    relation = object_of(source=STRING, type=STRING, target=STRING, negated=flag, quote=STRING, **qualifiers)
    schema = object_of(entities=array_of(entity), relations=array_of(relation))
    return Request.of(instructions(profile), quoted("source", passage.embedded_text), schema)


def read_reply(reply: str, passage: Passage, profile: Profile) -> Refinement:
    """Raises `ModelError` if nothing in the reply can be read: that is not the same as finding nothing."""
    whole = json_in(reply) or {}
    lists = [whole[key] for key in ("entities", "relations") if isinstance(whole.get(key), list)]
    items = [item for items in lists for item in items] if lists else list(_salvaged(reply))
    claims = [claim for item in items if (claim := _claim(item))]
    if not claims and (items or not lists):
        raise ModelError("The reply is not the JSON that was asked for.")

    text, types = Words(passage.text), entity_types(profile)
    entities: dict[str, Entity] = {}

    def entity(name: str, type: str = "", description: str = "") -> Entity | None:
        if (key := " ".join(words(name))) not in entities:
            type = type if type in types else "concept"
            spans = text.naming(name, type)
            if not (spans or Words(passage.heading).naming(name, type)):
                return None
            description = " ".join(description.split())[:LONGEST_DESCRIPTION]
            entities[key] = Entity(name=" ".join(name.split()), type=type, description=description, spans=spans)
        return entities[key]

    kept = sum(
        entity(claim.name, _snake_case(claim.type), claim.description or "") is not None
        for claim in claims
        if isinstance(claim, _ClaimedEntity)
    )
    links = []
    for claim in claims:
        if isinstance(claim, _ClaimedRelation) and (quote := text.quoting(claim.quote)):
            source, target = entity(claim.source), entity(claim.target)
            # A true sentence about something else is no evidence. One end may be a pronoun there.
            if source and target and source is not target and _inside(source.spans + target.spans, quote):
                link, sentence = (
                    _link(source, _snake_case(claim.type), target, bool(claim.negated), quote),
                    passage.text[slice(*quote)],
                )
                if link.negated:
                    links.append(link)
                elif not is_retracted(sentence):
                    links.append(link.model_copy(update={"qualifiers": borne_out(claim.model_dump(), sentence)}))
    return Refinement(entities=list(entities.values()), relations=links, dropped=len(items) - kept - len(links))


def _salvaged(reply: str) -> Iterator[Any]:
    """The items of a reply whose JSON is broken somewhere, with None for each that is broken itself."""
    for opening in re.finditer(r'\{\s*"(?:name|type|description|source|target|quote|negated)"', reply):
        yield json_in(reply[opening.start() :])


def _claim(item: Any) -> _ClaimedEntity | _ClaimedRelation | None:
    with suppress(ValidationError):
        if isinstance(item, dict):
            return (_ClaimedRelation if "source" in item else _ClaimedEntity).model_validate(item)
    return None


def _snake_case(type: str | None) -> str:
    return "_".join(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", type or ""))).replace("organisation", "organization")


def _link(source: Entity, type: str, target: Entity, negated: bool, quote: Span) -> Link:
    """The structure's own types are not the model's to use, and a type must be fit to be a label."""
    if type == "contains":
        source, type, target = target, "part_of", source
    if type in STRUCTURE_RELATIONS or not re.fullmatch(TYPE_PATTERN, type):
        type = RELATED
    return Link(source=source.name, type=type, target=target.name, negated=negated and type != RELATED, quote=quote)


def _inside(spans: tuple[Span, ...], quote: Span) -> bool:
    return any(quote[0] <= start and end <= quote[1] for start, end in spans)


class Words:
    """A text in which words are found whatever their case, spacing and punctuation."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found = list(_WORD.finditer(text))
        self._words = [fold(word[0]) for word in self._found]
        self._stems = [_stem(word) for word in self._words]

    def naming(self, name: str, type: str) -> tuple[Span, ...]:
        """Endings may differ, and so may a legal form or an honorific."""
        for spelling in (name, " ".join(name_words(name, type))):
            if spans := self._runs(self._stems, Words(spelling)._stems):
                return spans
        return ()

    def quoting(self, quote: str) -> Span | None:
        """The sentence, or sentences, where these very words stand."""
        wanted = Words(quote)._words
        for start, end in self._runs(self._words, wanted) if len(wanted) > 1 else ():
            line_end = self._text.find("\n", end)
            line = self._text.rfind("\n", 0, start) + 1, None if line_end < 0 else line_end
            return sentence_around(self._text, start, end, *line)
        return None

    def _runs(self, among: list[str], wanted: list[str]) -> tuple[Span, ...]:
        size = len(wanted)
        starts = (index for index in range(len(among)) if size and among[index : index + size] == wanted)
        return tuple((self._found[index].start(), self._found[index + size - 1].end()) for index in starts)


def _stem(word: str) -> str:
    return word.removesuffix("s") if word.isascii() and len(word) > 3 else stem(word)
