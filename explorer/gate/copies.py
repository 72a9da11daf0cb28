"""A hit stands for all the copies of its file, so what is held back from one is held back from each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from explorer.model.evidence import Passage
from explorer.store.protocol import Store
from explorer.text import any_spacing


def in_copies(store: Store, passages: Collection[Passage]) -> Iterator[Passage]:
    """The same words in the other files with the same whole text, whose lines may be broken in other places."""
    digests = {entry.path: entry.digest for entry in store.evidence.text_entries()} if passages else {}
    for passage in (passage for passage in passages if passage.document in digests):
        copies = [path for path, digest in digests.items() if digest == digests[passage.document]]
        words = any_spacing(passage.text)
        for copy in store.evidence.texts([path for path in copies if path != passage.document]):
            for found in re.finditer(words, copy.text):
                yield replace(passage, document=copy.path, start=found.start(), end=found.end(), text=found[0])
