"""Dossiers and timelines of what a gate lets through. The user's own eyes have the widest clearance."""

from collections.abc import Collection
from dataclasses import replace

from explorer.dossier.page import dossier
from explorer.dossier.reading import Reader
from explorer.dossier.timeline import timeline_of
from explorer.dossier.wording import WORDS, Wording
from explorer.errors import InputError
from explorer.gate import Gate
from explorer.model.paper import Paper
from explorer.model.timeline import Timeline
from explorer.store.protocol import Store
from explorer.workspace.conflicts import conflicts_of
from explorer.workspace.indexing import stored_settings


def dossier_through(store: Store, gate: Gate, node_id: str, language: str, limit: int | None, title: str = "") -> Paper:
    reader, say = Reader(store, gate, language), _wording(store, language, limit)
    if not (subjects := reader.nodes([node_id])):
        raise InputError("Nothing about it is left once the withheld material is taken out.")
    if subjects[0].role != "entity":
        raise InputError(
            "A dossier is about a person, a firm or another entity, and “{name}” is none.", name=subjects[0].name
        )
    paper = dossier(reader, say, subjects[0], conflicts_of(store, gate, [node_id]))
    return replace(paper, title=gate.title(title) or paper.title)


def timeline_through(store: Store, gate: Gate, ids: Collection[str], language: str) -> Timeline:
    """With no ids, of the whole folder."""
    reader = Reader(store, gate, language)
    return timeline_of(reader, _wording(store, language, None), reader.nodes(ids) if ids else None)


def _wording(store: Store, language: str, limit: int | None) -> Wording:
    if language not in WORDS:
        raise InputError(
            "There is no wording in “{language}”. Choose one of {known}.", language=language, known=list(WORDS)
        )
    if limit is not None and limit < 1:
        raise InputError("A section must be allowed at least one line.")
    return Wording(language, stored_settings(store).all_profiles.relation_types, limit)
