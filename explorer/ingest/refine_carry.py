"""Carries an LLM's findings from a document's old passages to its new ones, by the sentences that they quote."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from explorer.ingest.refine_reply import Entity, Link, Refinement, Words
from explorer.lang.fingerprints import fingerprinted_sentences, letters
from explorer.model.evidence import Passage

IN_FORCE = "in-force"
"""Stands, among the versions of a passage's findings, for whichever is in the graph."""

_LEAST_LIKENESS = 90
_FEWEST_LETTERS = 12


class RefinedPassage(BaseModel):
    """`replies` are by version: each is one model's under one prompt."""

    text: str
    replies: dict[str, Refinement]


class Carrier:
    """A sentence must be there word for word, since an edit may deny it. Only where the file is `unchanged`, and so
    just read in another way, is a close one taken for it."""

    def __init__(self, old: Sequence[RefinedPassage], new: Sequence[Passage], *, unchanged: bool) -> None:
        self._old = old
        old_texts, new_texts = [passage.text for passage in old], [passage.text for passage in new]
        self._sentences = {text: fingerprinted_sentences(text) for text in {*old_texts, *new_texts}}
        before, after = self._spelt(old_texts), self._spelt(new_texts)
        self._now = {sentence: {sentence} & after.keys() for sentence in before}
        """What each old sentence has become."""
        fresh = {key: said for key, said in after.items() if key not in before and len(said) >= _FEWEST_LETTERS}
        for sentence, said in before.items():
            if unchanged and not self._now[sentence] and len(said) >= _FEWEST_LETTERS:
                close = process.extract_iter(said, fresh, scorer=fuzz.partial_ratio, score_cutoff=_LEAST_LIKENESS)
                self._now[sentence] = {key for _, _, key in close}
        self._sources: defaultdict[str, set[int]] = defaultdict(set)
        for index, passage in enumerate(old):
            for sentence in self._kept(passage):
                self._sources[sentence].add(index)

    def replies_for(self, passage: Passage) -> dict[str, Refinement]:
        """A model's own version is there only if it has read every sentence, so that the rest is still sent to it."""
        wanted = {sentence.fingerprint for sentence in self._sentences[passage.text]}
        sources = [self._old[index] for index in sorted({i for sentence in wanted for i in self._sources[sentence]})]
        replies = {}
        for version in {version for source in sources for version in source.replies}:
            readers = [source for source in sources if version in source.replies]
            if version == IN_FORCE or wanted <= {sentence for source in readers for sentence in self._kept(source)}:
                replies[version] = self._moved(readers, version, passage)
        return replies

    def count_lost(self) -> int:
        """The findings in force whose sentences are gone. Overlapping passages may have repeated one."""
        lost: set[tuple[str, ...]] = set()
        for passage in self._old:
            reply = passage.replies.get(IN_FORCE, Refinement())
            lost |= {(k.source, k.type, k.target) for k in reply.relations if not self._quoted(passage, k.quote)}
        return len(lost)

    def _moved(self, sources: Sequence[RefinedPassage], version: str, passage: Passage) -> Refinement:
        words = Words(passage.text)
        entities: dict[str, Entity] = {}
        links: list[Link] = []
        for source in sources:
            reply = source.replies[version]
            spans = {entity.name: words.naming(entity.name, entity.type) for entity in reply.entities}
            ends = set()
            for link in reply.relations:
                quoted = self._quoted(source, link.quote)
                if there := [sentence for sentence in self._sentences[passage.text] if sentence.fingerprint in quoted]:
                    start, end = there[0].start, there[: len(quoted)][-1].end
                    if any(start <= first < end for first, _ in spans[link.source] + spans[link.target]):
                        links.append(link.model_copy(update={"quote": (start, end)}))
                        ends |= {link.source, link.target}
            # A description may tell of any sentence of its passage, and must not outlive it.
            is_whole = all(self._now[sentence.fingerprint] for sentence in self._sentences[source.text])
            for entity in reply.entities:
                if spans[entity.name] or entity.name in ends or not entity.spans:
                    update = {"spans": spans[entity.name], "description": entity.description if is_whole else ""}
                    entities.setdefault(entity.name, entity.model_copy(update=update))
        return Refinement(entities=list(entities.values()), relations=list({repr(k): k for k in links}.values()))

    def _quoted(self, passage: RefinedPassage, quote: tuple[int, int]) -> set[str]:
        """The new sentences that a quote has become; none unless all of it is there."""
        inside = [s for s in self._sentences[passage.text] if s.start < quote[1] and quote[0] < s.end]
        now = [self._now[sentence.fingerprint] for sentence in inside]
        return set().union(*now) if all(now) else set()

    def _kept(self, passage: RefinedPassage) -> set[str]:
        return {now for sentence in self._sentences[passage.text] for now in self._now[sentence.fingerprint]}

    def _spelt(self, texts: Sequence[str]) -> dict[str, str]:
        return {s.fingerprint: letters(text[s.start : s.end]) for text in texts for s in self._sentences[text]}
