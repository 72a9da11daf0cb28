"""Recognises a file that was renamed or moved, and tells which of its ids changed with its path."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping

from explorer.ingest.resolve.keys import SCOPE
from explorer.model.evidence import DocumentEvidence


def find_moves(gone: Mapping[str, str], arrived: Mapping[str, str]) -> dict[str, str]:
    """The old path of each new one. Both arguments give hashes of content by path; an empty hash matches nothing."""
    before, after = (_grouped((content, path) for path, content in _by_name(files)) for files in (gone, arrived))
    return {new: old for content in after if content for old, new in zip(before[content], after[content], strict=False)}


def moved_forms(old: DocumentEvidence, new: DocumentEvidence) -> dict[str, str]:
    """The new form of each thing that is known by its document's path."""
    before, after = _local_forms(old), _local_forms(new)
    return {was: now for label in after for was, now in zip(before[label], after[label], strict=False)}


def _by_name(files: Mapping[str, str]) -> list[tuple[str, str]]:
    """So that identical files which move together each find their own."""
    return sorted(files.items(), key=lambda file: (posixpath.basename(file[0]), file[0]))


def _local_forms(evidence: DocumentEvidence) -> defaultdict[str, list[str]]:
    """The document, its sections and items, and people named by a surname alone, under labels that hold no path."""
    scope = SCOPE + evidence.document.path
    starts = {mention.form: mention.start for mention in evidence.findings.mentions}
    labelled = []
    for name in sorted(evidence.findings.names, key=lambda name: starts.get(name.form, 0)):
        if name.role == "document" and name.mentions:
            labelled.append(("", name.form))
        elif name.role in ("section", "item"):
            labelled.append((f"{name.role} {name.name}", name.form))
        elif name.role == "entity" and name.key.endswith(scope):
            labelled.append((name.key.removesuffix(scope), name.form))
    return _grouped(labelled)


def _grouped(pairs: Iterable[tuple[str, str]]) -> defaultdict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
