"""Records as properties. They cross the wire as lists, which is quicker than as maps."""

from collections.abc import Iterable
from typing import Any

from explorer.model.evidence import Document, DocumentEvidence, Passage
from explorer.model.graph import Node, Relation
from explorer.store.codec import Codec

DOCUMENTS = Codec(Document, "path title state reason encoding date stamp kind")
CONTENTS = Codec(DocumentEvidence, "page_starts", joined="document text passages findings")
PASSAGES = Codec(Passage, "id document start end page heading text tags")
NODES = Codec(Node, "id name type role aliases mentions documents importance description note lookalikes origin")
RELATIONS = Codec(Relation, "negated weight support origin", joined="source type target")


def values(variable: str, codec: Codec[Any], extra: str = "_extra") -> str:
    """What `codec.record` takes, after the joined fields."""
    return ", ".join([*(f"{variable}.{name}" for name in codec.columns), f"coalesce({variable}.{extra}, '')"])


def items(row: str, names: Iterable[str]) -> dict[str, str]:
    """The Cypher for each item of the list `row`, by name."""
    return {name: f"{row}[{index}]" for index, name in enumerate(names)}


def written(row: str, codec: Codec[Any], extra: str = "_extra") -> str:
    """The inside of a map of properties, for what `codec.row` made."""
    columns = ", ".join(f"{name}: {item}" for name, item in items(row, codec.columns).items())
    return f"{columns}, {extra}: nullIf({row}[-1], '')"


DOCUMENT, PASSAGE, NODE = values("d", DOCUMENTS), values("p", PASSAGES), values("n", NODES)
RELATION = f"startNode(r).id, r._type, endNode(r).id, {values('r', RELATIONS)}"
