"""Verifies that the evidence, and the graph derived from it, hold together."""

from collections.abc import Iterator

from explorer.batches import batches
from explorer.ingest.derive import is_derived
from explorer.model.evidence import DocumentEvidence
from explorer.model.graph import ends_of
from explorer.store.protocol import Store

_DOCUMENTS_AT_ONCE = 200
_NODES_AT_ONCE = 5_000


def faults(store: Store) -> list[str]:
    """A sentence for each fault. Work that an interrupted ingest left pending is not one."""
    return store.snapshot(lambda: _faults(store))


def _faults(store: Store) -> list[str]:
    if found := store.check():
        return found
    for batch in batches(store.evidence.documents(), _DOCUMENTS_AT_ONCE):
        for evidence in store.evidence.load([document.path for document in batch]):
            found += [f"{evidence.document.path}: {fault}" for fault in _document_faults(evidence)]
    found += _graph_faults(store, settled=is_derived(store))
    return found


def _document_faults(evidence: DocumentEvidence) -> Iterator[str]:
    text, findings = evidence.text, evidence.findings
    if any(text[passage.start : passage.end] != passage.text for passage in evidence.passages):
        yield "a passage differs from the document's text."
    if evidence.document.state == "indexed" and not (evidence.passages or evidence.document.reason):
        yield "it is marked as indexed but has no passages."
    spans = [(m.start, m.end) for m in findings.mentions] + [(s.start, s.end) for s in findings.statements]
    if any(not 0 <= start <= end <= len(text) for start, end in spans):
        yield "a quote lies outside the document's text."


def _graph_faults(store: Store, *, settled: bool) -> Iterator[str]:
    graph, offset = store.graph, 0
    while nodes := graph.top_nodes(_NODES_AT_ONCE, offset=offset):
        offset += len(nodes)
        ids = {node.id for node in nodes}
        relations = graph.relations(ids)
        beyond = set(ends_of(relations)) - ids
        if missing := beyond - graph.nodes(beyond).keys():
            yield f"Relations lead to {len(missing)} nodes that do not exist."
        if settled:
            claimed = {(frozenset((c.source, c.target)), c.type) for c in store.derivation.claims(ids)}
            derived = {(frozenset((r.source, r.target)), r.type) for r in relations if r.origin != "user"}
            if unsupported := derived - claimed:
                yield f"{len(unsupported)} relations have no sentence behind them."
