"""One entry of the journal."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from explorer.edits.anchors import Anchor
from explorer.edits.findings import FindingChange
from explorer.edits.revisions import Revision, Settled
from explorer.messages import StoredMessage
from explorer.model.card import Field
from explorer.model.evidence import block_of, document_form
from explorer.text import stable_id

EditKind = Literal[
    "merge", "split", "rename", "retype", "reject", "note", "tag", "relate", "unrelate", "dismiss", "card", "finding",
    "node", "fact", "correct", "confirm", "settle",
]  # fmt: skip


class Edit(BaseModel):
    """`value` is the new name, type, note, tag or relation type.

    A split's `nodes` are what stays and what is taken, and a tag's end with the tag. `author` is empty where
    a workspace has one user.
    """

    model_config = ConfigDict(frozen=True)

    kind: EditKind
    summary: StoredMessage
    nodes: tuple[Anchor, ...]
    value: str = ""
    negated: bool = False
    card: dict[Field, str] = {}
    finding: FindingChange | None = None
    revisions: tuple[Revision, ...] = ()
    settled: Settled | None = None
    number: int = 0
    undone: bool = False
    author: str = ""

    @property
    def blocks(self) -> set[str]:
        blocks = {block for anchor in self.nodes for block in self._blocks_of(anchor)}
        return blocks | {block_of(self.nodes[1].id)} if self.kind == "split" else blocks

    @property
    def missing(self) -> list[int]:
        """The positions of the nodes that it needs and that were not found."""
        needed = {"split": [1], "tag": range(len(self.nodes) - 1)}.get(self.kind, range(len(self.nodes)))
        placed = [anchor.placed for anchor in self.nodes]
        # A quote needs its words, even where its document has no node.
        lost = {revision.document for revision in self.revisions if not (revision.found and self.path_of(revision))}
        for revision in self.revisions:
            placed[revision.document] = revision.document not in lost
        return [index for index in needed if not placed[index]]

    def path_of(self, revision: Revision) -> str:
        """Of the document that holds its quote at present, or "" for none."""
        uses = self.nodes[revision.document].bound
        return next((use.document for use in uses if use.form == document_form(use.document)), "")

    def is_of(self, person: str) -> bool:
        """An edit with no author is anyone's, and where nobody is named, so is every edit."""
        return not person or self.author in ("", person)

    def linked_blocks(self, blocks: set[str]) -> set[str]:
        """What must be derived along with these blocks. A relation's ends need not be, nor all that share a tag."""
        if self.kind in ("merge", "split", "dismiss"):
            return self.blocks
        linked = {block for own in map(self._blocks_of, self.nodes) if not own.isdisjoint(blocks) for block in own}
        return linked | self.nodes[-1].blocks if self.kind == "tag" else linked

    def _blocks_of(self, anchor: Anchor) -> set[str]:
        """A pointer to a fact's end lies in the block that the node had then."""
        return anchor.blocks | {block_of(anchor.id)} if self.revisions else anchor.blocks


def split_id(whole: str, number: int) -> str:
    return block_of(whole) + stable_id("split", number, length=8)
