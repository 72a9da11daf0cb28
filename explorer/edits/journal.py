"""The journal as stored. An index leads to the edits that a change touches, so its length costs nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from explorer.batches import batches
from explorer.edits.edit import Edit
from explorer.edits.released import RELEASED_KIND, released_edits
from explorer.store.protocol import Record, Store

_KIND, _INDEX = "correction", "correction-index"
_DONE, _UNDONE, _UNPLACED = "done", "undone", "unplaced"
_EDITS_AT_ONCE = 50


def all_edits(store: Store) -> list[Edit]:
    """Oldest first. It writes nothing."""
    return released_edits(store) or [Edit.model_validate(record.value) for record in store.records.find(_KIND)]


class Journal:
    """The caller holds the writer's lock for as long as it uses one, and derives the graph after a change.

    `person` undoes and redoes only their own edits.
    """

    def __init__(self, store: Store, person: str = "") -> None:
        self._store, self._person = store, person
        self._loaded: dict[int, Edit] = {}
        if released := released_edits(store):
            # Redo takes the last that was undone, which is the oldest.
            self.put(sorted(released, key=lambda edit: -edit.number if edit.undone else edit.number))
            store.records.delete(RELEASED_KIND, [_key(edit.number) for edit in released])

    def is_empty(self) -> bool:
        return not any(self._store.records.get_many(_INDEX, [_DONE, _UNDONE]).values())

    def count_unplaced(self) -> int:
        return len(self._numbers([_UNPLACED]))

    def get(self, number: int) -> Edit | None:
        return next(iter(self._edits([number])), None)

    def in_blocks(self, blocks: Iterable[str]) -> list[Edit]:
        """Oldest first, with those that are undone."""
        return self._edits(sorted(self._numbers(blocks)))

    def loose_in(self, documents: Iterable[str]) -> list[Edit]:
        return self._edits(sorted(self._numbers(map(_loose_key, documents))))

    def next_number(self) -> int:
        """It ends what this person could redo."""
        self.remove(list(self._own(self._numbers([_UNDONE]))))
        return max(self._numbers([_DONE, _UNDONE]), default=0) + 1

    def undo(self) -> Edit | None:
        edit = next(self._own(sorted(self._numbers([_DONE]), reverse=True)), None)
        return edit and self.switch(edit, undone=True)

    def redo(self) -> Edit | None:
        edit = next(self._own(self._numbers([_UNDONE])[::-1]), None)
        return edit and self.switch(edit, undone=False)

    def switch(self, edit: Edit, *, undone: bool) -> Edit:
        self.apply(edit := edit.model_copy(update={"undone": undone}))
        return edit

    def apply(self, *edits: Edit) -> None:
        # Marked first: a crash in between then costs a needless derivation, never a missed one.
        if blocks := {block for edit in edits for block in edit.blocks}:
            self._store.derivation.mark_pending(blocks)
        self.put(edits)

    def put(self, edits: Sequence[Edit]) -> None:
        """For changes that leave the graph as it is."""
        if edits:
            values = [Record(_KIND, _key(e.number), e.model_dump(mode="json", exclude_defaults=True)) for e in edits]
            self._store.records.put([*values, *self._reindexed({edit.number: _keys(edit) for edit in edits})])
            self._loaded |= {edit.number: edit for edit in edits}

    def remove(self, edits: Sequence[Edit]) -> None:
        if edits:
            self._store.derivation.mark_pending({block for edit in edits if not edit.undone for block in edit.blocks})
            self._store.records.put(self._reindexed({edit.number: set() for edit in edits}))
            self._store.records.delete(_KIND, [_key(edit.number) for edit in edits])
            for edit in edits:
                del self._loaded[edit.number]

    def _own(self, numbers: Sequence[int]) -> Iterator[Edit]:
        for batch in batches(numbers, _EDITS_AT_ONCE):
            yield from (edit for edit in self._edits(batch) if edit.is_of(self._person))

    def _numbers(self, keys: Iterable[str]) -> list[int]:
        lists = self._store.records.get_many(_INDEX, list(keys)).values()
        return list(dict.fromkeys(chain.from_iterable(lists)))

    def _edits(self, numbers: Collection[int]) -> list[Edit]:
        if wanted := [_key(number) for number in numbers if number not in self._loaded]:
            stored = self._store.records.get_many(_KIND, wanted)
            self._loaded |= {int(key): Edit.model_validate(value) for key, value in stored.items()}
        return [self._loaded[number] for number in numbers if number in self._loaded]

    def _reindexed(self, keys: dict[int, set[str]]) -> list[Record]:
        before = {edit.number: _keys(edit) for edit in self._edits(keys)}
        added, dropped = defaultdict(list), defaultdict(set)
        for number, now in keys.items():
            for key in now - before.get(number, set()):
                added[key].append(number)
            for key in before.get(number, set()) - now:
                dropped[key].add(number)
        changed = {*added, *dropped}
        lists = self._store.records.get_many(_INDEX, changed)
        return [
            Record(_INDEX, key, [number for number in lists.get(key, ()) if number not in dropped[key]] + added[key])
            for key in changed
        ]


def _key(number: int) -> str:
    return f"{number:08}"


def _loose_key(document: str) -> str:
    return f"loose:{document}"


def _keys(edit: Edit) -> set[str]:
    keys = edit.blocks | {_loose_key(use.document) for anchor in edit.nodes for use in anchor.uses if use.spot}
    if edit.undone:
        return keys | {_UNDONE}
    return keys | ({_DONE, _UNPLACED} if edit.missing else {_DONE})
