"""A `Filter` as Cypher conditions."""

from typing import Any

from explorer.model.graph import PARTY_TO
from explorer.model.search import OWN_TAG, Filter
from explorer.store.neo4j.layout import DOCUMENT_ID_LENGTH, seek
from explorer.store.neo4j.records import record_id


def document_condition(variable: str, within: Filter | None) -> str:
    """On a use or a passage, which both carry their document's path and date."""
    within = within or Filter()
    document = "p._document" if variable == "p" else f"right({variable}._key, {DOCUMENT_ID_LENGTH})"
    # Only a document's own use of its node stands for something; that of a link to it does not.
    has_party = f"""EXISTS {{ UNWIND $parties AS party {seek("fp", "Node", "= $w + party")}
        MATCH (fp)-[fr]->(fd) WHERE fr._type = '{PARTY_TO}'
        WITH fd {seek("fo", "Use", f"= fd._key + {document}")} AND fo._target IS NOT NULL RETURN fo }}"""
    or_undated = f" OR {variable}.date IS NULL" if within.undated else ""
    parts = {
        f"{variable}.document IN $documents": within.documents,
        f"NOT {variable}.document IN $without": within.without,
        f"EXISTS {{ {seek('fk', 'Document', f'= $w + {document}')} AND fk.kind IN $kinds RETURN fk }}": within.kinds,
        has_party: within.parties,
        f"{variable}.document =~ $paths": within.paths,
        f"({variable}.date >= left($since, size({variable}.date)){or_undated})": within.since,
        f"({variable}.date <= $until{or_undated})": within.until,
    }
    return " AND ".join(part for part, value in parts.items() if value) or "true"


def passage_condition(within: Filter | None) -> str:
    """On the passage `p`."""
    parts = [document_condition("p", within)]
    if within and within.tags:
        parts.append(
            f"""(any(tag IN p.tags WHERE tag IN $tags) OR EXISTS {{ UNWIND $own_tags AS own
            {seek("ft", "Record", "= $w + own")} AND ft.value CONTAINS p.id RETURN ft }})"""
        )
    if within and within.types:
        parts.append(
            f"""EXISTS {{ UNWIND split(p._forms, ' ') AS named {seek("fu", "Use", "= $w + named + p._document")}
            WITH fu {seek("fn", "Node", "= $w + fu.node")} AND fn.type IN $types RETURN fn }}"""
        )
    return " AND ".join(parts)


def narrows_passages(within: Filter | None) -> bool:
    """Whether it can keep a part of a document."""
    return bool(within and (within.tags or within.types))


def filter_values(within: Filter | None) -> dict[str, Any]:
    if not within:
        return {}
    return {
        "paths": within.path_pattern,
        "documents": within.documents,
        "without": within.without,
        "since": within.since,
        "until": within.until,
        "tags": within.folded_tags,
        "own_tags": [record_id(OWN_TAG, tag) for tag in within.folded_tags],
        "types": within.types,
        "kinds": within.kinds,
        "parties": within.parties,
    }
