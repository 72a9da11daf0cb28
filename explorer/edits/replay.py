"""Replays the journal over the identities and relations that the evidence gives."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from explorer.edits.anchors import DOCUMENTS_FOR_EACH_FORM, Anchor, Use, identifiers_of, main_form
from explorer.edits.edit import Edit
from explorer.edits.journal import Journal
from explorer.edits.revisions import pointer
from explorer.graph.weights import relation_key
from explorer.model.evidence import Claim, Identity, NameUse, block_of
from explorer.model.graph import RelationKey
from explorer.model.schema import either_way


class Replay:
    """The corrections, as the derivation of the graph asks for them."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def linked_blocks(self, blocks: set[str]) -> set[str]:
        return {block for edit in self._applied(blocks) for block in edit.linked_blocks(blocks)}

    def correct_identities(self, identities: dict[str, Identity], blocks: Collection[str]) -> None:
        """It also notes in the journal where each anchor was found."""
        if not (edits := self._applied(blocks)):
            return
        graph = _Graph(identities, blocks)
        replayed = [graph.apply(edit) for edit in edits]
        settled = [edit.model_copy(update={"nodes": tuple(map(graph.ended, edit.nodes))}) for edit in replayed]
        self._journal.put([now for was, now in zip(edits, settled, strict=True) if now != was])

    def correct_relations(self, node_ids: Collection[str]) -> tuple[list[Claim], set[RelationKey]]:
        stated: dict[RelationKey, bool] = {}
        for edit in self._applied(set(map(block_of, node_ids))):
            if edit.kind in ("tag", "relate", "unrelate"):
                *sources, target = (anchor.node for anchor in edit.nodes)
                type = "tagged" if edit.kind == "tag" else edit.value
                for source in filter(None, sources if target else ()):
                    if source in node_ids or target in node_ids:
                        key = relation_key(source, type, target, edit.negated)
                        for earlier in either_way(key):
                            stated.pop(earlier, None)
                        stated[key] = edit.kind != "unrelate"
            for revision in (each for each in edit.revisions if each.action == "state"):
                source, target = (edit.nodes[end].node for end in revision.ends)
                for key in either_way(RelationKey(source, revision.type, target, revision.negated)):
                    if not stated.get(key, True):
                        del stated[key]
        added = [Claim(*key, 1.0, "user", "", "user") for key, holds in stated.items() if holds]
        return added, {each for key, holds in stated.items() if not holds for each in either_way(key)}

    def _applied(self, blocks: Collection[str]) -> list[Edit]:
        return [edit for edit in self._journal.in_blocks(blocks) if not edit.undone]


class _Graph:
    """The identities of some blocks, as the edits so far have left them."""

    def __init__(self, identities: dict[str, Identity], blocks: Collection[str]) -> None:
        self._identities, self._blocks = identities, blocks
        self._holders: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """By form and document, the id of the identity that has the use or was merged since."""
        self._merged_into: dict[str, str] = {}
        for identity in identities.values():
            self._hold(identity, identity.uses)

    def apply(self, edit: Edit) -> Edit:
        """Returns the edit with what was found for its anchors."""
        if edit.kind == "split":
            return edit.model_copy(update={"nodes": self._split(edit)})
        candidates = [self._candidates(anchor) for anchor in edit.nodes]
        if edit.kind == "tag":
            tag, tagged = edit.nodes[-1].id, zip(edit.nodes[:-1], candidates, strict=False)
            is_placed = any(found if self._covers(anchor) else anchor.placed for anchor, found in tagged)
            if is_placed and not candidates[-1]:
                candidates[-1] = [self._identities.setdefault(tag, Identity(tag, edit.value, "tag", "tag", []))]
        found = [each[0] if each else None for each in candidates]
        anchors = tuple(map(self._found_in, edit.nodes, found))
        self._attach_ends(edit, found)
        if edit.kind == "reject":
            # What has since been told apart, but goes by nothing except the rejected names, stays out too.
            for identity in (identity for each in candidates for identity in each):
                self._identities.pop(identity.id, None)
        elif present := list({identity.id: identity for identity in found if identity}.values()):
            self._change(edit, present)
        return edit.model_copy(update={"nodes": anchors})

    def ended(self, anchor: Anchor) -> Anchor:
        if not self._covers(anchor):
            return anchor
        identity = self._get(anchor.node)
        return anchor.model_copy(update={"node": identity.id if identity else ""})

    def _attach_ends(self, edit: Edit, found: list[Identity | None]) -> None:
        stated = (revision for revision in edit.revisions if revision.action == "state")
        for path, end in sorted({(edit.path_of(revision), end) for revision in stated for end in revision.ends}):
            if identity := found[end]:
                identity.uses = [*identity.uses, NameUse(path, pointer(edit.nodes[end].id, edit.number))]

    def _change(self, edit: Edit, present: list[Identity]) -> None:
        first = present[0]
        match edit.kind:
            case "merge":
                self._merge(first, present[1:])
            case "rename":
                first.name = edit.value
            case "retype":
                first.type = edit.value
            case "note":
                first.note = edit.value
            case "dismiss":
                ids = {identity.id for identity in present}
                for identity in present:
                    identity.lookalikes = tuple(other for other in identity.lookalikes if other not in ids)

    def _merge(self, keep: Identity, others: Iterable[Identity]) -> None:
        for other in others:
            del self._identities[other.id]
            self._merged_into[other.id] = keep.id
            keep.uses = keep.uses + other.uses
            keep.lookalikes += other.lookalikes
            keep.note = "\n".join(filter(None, (keep.note, other.note)))
            for identity in filter(None, map(self._get, other.lookalikes)):
                identity.lookalikes += (keep.id,)

    def _split(self, edit: Edit) -> tuple[Anchor, Anchor]:
        rest, part = edit.nodes
        staying = {(use.document, use.form) for use in rest.bound}
        # Two spellings that the user parted may since have got one form.
        forms = set(part.forms) - {use.form for use in rest.bound}
        documents = {use.document for use in part.bound if use.form not in forms}

        def is_taken(use: NameUse) -> bool:
            return use.name.form in forms or (
                use.document in documents and (use.document, use.name.form) not in staying
            )

        holders = self._holding(part.bound) + [holder for form in sorted(forms) for holder in self._with_form(form)]
        made = None
        for whole in {holder.id: holder for holder in holders}.values():
            if taken := list(filter(is_taken, whole.uses)):
                made = self._identities.setdefault(part.id, Identity(part.id, edit.value, whole.type, whole.role, []))
                made.uses += taken
                self._hold(made, taken)
                whole.uses = [use for use in whole.uses if not is_taken(use)]
                if not any(use.name.mentions for use in whole.uses):
                    made.uses += whole.uses
                    del self._identities[whole.id]
                    self._merged_into[whole.id] = made.id
        remains = next(iter(self._holding(rest.bound)), None)
        return _noted(rest, remains), _noted(part, made)

    def _candidates(self, anchor: Anchor) -> list[Identity]:
        """What the anchor means comes first. Only its main uses may lead to something known by another name."""
        if anchor.is_tag:
            return list(filter(None, [self._get(anchor.id)]))
        known = {*anchor.forms, *(use.form for use in anchor.uses)}
        sure = self._holding(use for use in anchor.bound if use.main)
        others = self._holding(use for use in anchor.bound if not use.main)
        if not sure:
            bearers = [holder for form in anchor.forms for holder in self._with_form(form) if _may_be(anchor, holder)]
            others = bearers + others if len({bearer.id for bearer in bearers}) == 1 else others
        return sure + [holder for holder in others if holder not in sure and main_form(holder.uses) in known]

    def _found_in(self, anchor: Anchor, identity: Identity | None) -> Anchor:
        if not self._covers(anchor):
            return anchor
        return _noted(self._replenished(anchor, identity) if identity else anchor, identity)

    def _replenished(self, anchor: Anchor, identity: Identity) -> Anchor:
        """With more of the identity's uses, so that the anchor outlives the documents that it began with."""
        main = [use for use in anchor.bound if use.main]
        forms = {use.form for use in main} or set(anchor.forms)
        room = DOCUMENTS_FOR_EACH_FORM - len(main)
        # A namesake whose split has been taken back must not gain the other one's documents.
        if room <= 0 or not (anchor.forms or any(len(self._with_form(form)) > 1 for form in forms)):
            return anchor
        uses = (Use(document=u.document, form=u.name.form) for u in identity.uses if u.name.form in forms)
        more = tuple(sorted(set(uses) - set(main), key=lambda use: use.document)[:room])
        kept = anchor.uses if len(more) < room else tuple(use for use in anchor.uses if not (use.main and use.spot))
        return anchor.model_copy(update={"uses": kept + more})

    def _covers(self, anchor: Anchor) -> bool:
        return all(block in self._blocks for block in anchor.blocks)

    def _holding(self, uses: Iterable[Use]) -> list[Identity]:
        """The one with the most of them first."""
        return self._ranked(self._holders[use.form].get(use.document, "") for use in uses)

    def _with_form(self, form: str) -> list[Identity]:
        return self._ranked(self._holders[form].values())

    def _ranked(self, ids: Iterable[str]) -> list[Identity]:
        votes = Counter(identity.id for identity in map(self._get, ids) if identity)
        return [self._identities[id] for id in sorted(votes, key=lambda id: (-votes[id], id))]

    def _get(self, id: str) -> Identity | None:
        while id not in self._identities and id in self._merged_into:
            id = self._merged_into[id]
        return self._identities.get(id)

    def _hold(self, identity: Identity, uses: Iterable[NameUse]) -> None:
        for use in uses:
            self._holders[use.name.form][use.document] = identity.id


def _may_be(anchor: Anchor, identity: Identity) -> bool:
    theirs = identifiers_of(identity.uses)
    are_comparable = dict(anchor.identifiers).keys() & dict(theirs).keys()
    return not are_comparable or not set(anchor.identifiers).isdisjoint(theirs)


def _noted(anchor: Anchor, identity: Identity | None) -> Anchor:
    return anchor.model_copy(update={"placed": bool(identity), "node": identity.id if identity else ""})
