"""Gives every passage a vector. Content that already has one is never embedded again."""

from explorer.batches import batches
from explorer.errors import ModelError
from explorer.gate import Clearance, Gate
from explorer.ingest.gist import gist
from explorer.llm.embeddings import Embedder
from explorer.progress import Progress, Report
from explorer.store.protocol import Store

_PASSAGES_AT_ONCE = 2_000
_CHARACTERS_AT_ONCE = 30_000


def embed_passages(store: Store, embedder: Embedder, report: Report) -> int:
    """Returns how many were embedded. Each batch is saved as it is done, so a stopped run loses little."""
    waiting, done = store.search.unembedded(), 0
    gate = Gate(store, Clearance()) if embedder.is_remote else None
    size = store.search.totals().dimensions if waiting else 0
    for ids in batches(waiting, _PASSAGES_AT_ONCE):
        passages = sorted(store.evidence.passages(ids).values(), key=lambda passage: len(passage.embedded_text))
        for batch in batches(passages, _CHARACTERS_AT_ONCE, lambda passage: len(passage.embedded_text)):
            report(Progress("vectors", done, len(waiting)))
            cleared = gate.passages([passage.id for passage in batch]) if gate else {each.id: each for each in batch}
            texts = [gist(cleared[each.id].embedded_text) if each.id in cleared else "" for each in batch]
            vectors = embedder.embed(texts)
            if vectors.shape[1] != (size := size or vectors.shape[1]):  # A server's model was changed meanwhile.
                raise ModelError("These vectors differ in size from the workspace's. Embed it again (--reembed).")
            store.search.put_vectors({passage.digest: vector for passage, vector in zip(batch, vectors, strict=True)})
            done += len(batch)
    store.search.tidy_vectors(report)
    return done
