"""The types of stated facts, read from `relations.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal, TypeAlias

from explorer.model.facts import Qualifiers
from explorer.model.graph import RELATED, RelationKey

_RULES_TYPES = frozenset({"person", "organization", "location", "event", "product", "work"})


@dataclass(frozen=True, slots=True)
class RelationType:
    """`sources` and `targets` are the node types of its ends; none means any.

    Rules choose between two readings of a wording by those. `rarely` lists further types that either end may have,
    such as the country that a minister works for. `implies` gives each end a type when it has none. An `event` has a
    date and never ends, and may happen only `once` between two things. Every type may have dates, and `takes` lists
    its other qualifiers.
    """

    labels: Mapping[str, str] = field(default_factory=dict)
    meaning: str = ""
    sources: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    rarely: tuple[str, ...] = ()
    implies: tuple[str, str] = ("", "")
    symmetric: bool = False
    event: bool = False
    takes: tuple[Literal["share", "amount", "title"], ...] = ()
    once: bool = False

    def joins(self, source: str, target: str) -> bool:
        """A `concept` may be a name of unknown type, and a profile's own type any kind of thing, so both pass."""
        ends = ((source, self.sources), (target, self.targets))
        return all(not usual or own not in _RULES_TYPES or own in (*usual, *self.rarely) for own, usual in ends)

    def kept(self, stated: Qualifiers) -> Qualifiers:
        """Without those that this type cannot have."""
        if "share" not in self.takes:
            stated = stated._replace(share=None)
        if "amount" not in self.takes:
            stated = stated._replace(amount=None, currency=None)
        if "title" not in self.takes:
            stated = stated._replace(title=None)
        return stated._replace(until=None, ended=False) if self.event else stated


Schema: TypeAlias = Mapping[str, RelationType]

SCHEMA: Schema = {
    name: RelationType(**{key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()})  # type: ignore[arg-type]
    for name, entry in tomllib.loads((files(__package__) / "relations.toml").read_text("utf-8")).items()
}


def label_of(type: str, language: str = "en", schema: Schema = SCHEMA) -> str:
    """A type that an LLM or a user made up is shown by its own words."""
    labels = schema[type].labels if type in schema else {}
    return labels.get(language) or labels.get("en") or type.replace("_", " ")


def is_directed(type: str, schema: Schema = SCHEMA) -> bool:
    return type != RELATED and not (type in schema and schema[type].symmetric)


def either_way(key: RelationKey) -> tuple[RelationKey, ...]:
    """The keys under which this relation may be stated."""
    return (key,) if is_directed(key.type) else (key, key._replace(source=key.target, target=key.source))
