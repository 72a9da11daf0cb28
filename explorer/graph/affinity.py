"""How much nodes have in common, judged by their relations and by where they are named."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from explorer.graph.links import Edge, Floats
from explorer.model.graph import Quote, Relation

_NEIGHBOURS = 10


def affinities(mentions: Mapping[str, Sequence[Quote]], relations: Iterable[Relation]) -> list[Edge]:
    """Edges from each node to the few that keep the same company, and along whatever is stated. For a few thousand."""
    edges = [
        (relation.source, relation.target, 0.5 if relation.is_fact else 0.03)
        for relation in relations
        if not relation.negated
    ]
    ids = sorted(mentions)
    if not ids:
        return edges
    likeness = _cosines([[quote.document for quote in mentions[node]] for node in ids])
    likeness += _cosines([[quote.passage or quote.document for quote in mentions[node]] for node in ids])
    np.fill_diagonal(likeness, 0)
    for row, columns in enumerate(np.argsort(-likeness, axis=1, kind="stable")[:, :_NEIGHBOURS].tolist()):
        edges += [(ids[row], ids[column], float(likeness[row, column]) / 2) for column in columns]
    return [edge for edge in edges if edge[2] > 0]


def _cosines(places: Sequence[Sequence[str]]) -> Floats:
    """Between the lists of places. A place that names a great many things says less about each pair."""
    numbers = {place: index for index, place in enumerate(sorted({place for some in places for place in some}))}
    rows = np.repeat(np.arange(len(places)), [len(some) for some in places])
    columns = np.array([numbers[place] for some in places for place in some])
    counts = csr_array((np.ones(len(rows)), (rows, columns)))
    counts.data = np.log1p(counts.data) / np.bincount(counts.indices)[counts.indices] ** 0.25
    products = (counts @ counts.T).toarray()
    lengths = np.sqrt(products.diagonal())
    return np.asarray(products / lengths / lengths[:, None])
