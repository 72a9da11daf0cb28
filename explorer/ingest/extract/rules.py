"""The extractor that reads sentences by their language's rules, and by the profile's word lists."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from explorer.batches import batches
from explorer.ingest.extract.custom import find_custom
from explorer.ingest.extract.merger import settled
from explorer.ingest.extract.short_forms import titled_person
from explorer.lang.detection import by_language
from explorer.lang.found import Found, Sentence
from explorer.lang.protocol import Language
from explorer.lang.remainder import remaining_holders
from explorer.model.facts import Origin
from explorer.profile import Profile

CHARACTERS_AT_ONCE = 1_000_000
"""A longer text is read in parts, because its words take fifty times its own memory while the rules work."""

_SHORT_CELL = 60
_ANY_DIGIT = str.maketrans("123456789", "0" * 9)


class Rules:
    origin: Origin = "rules"

    def __init__(self, sentences: Sequence[Sentence], profile: Profile, thorough: bool) -> None:
        self._sentences, self._profile, self._thorough = sentences, profile, thorough

    def find(self, earlier: Found) -> Found:
        sentences, found = self._sentences, Found()
        for language, own in by_language(sentences):
            found.extend(self._read_without_repeats(language, own))
        custom = find_custom(sentences, self._profile)
        titled = titled_person(sentences[0], found.spans) if sentences else []
        return settled(found, custom + [span for span in titled if all(own.start >= span.end for own in custom)])

    def _read_without_repeats(self, language: Language, sentences: Sequence[Sentence]) -> Found:
        """A short cell that has been read twice reads the same again, unless it states something.

        So does one that differs only in its digits, as a ledger's do, if nothing was found in it.
        """
        found, waiting = Found(), list(sentences)
        for likeness in (_shape, str):
            firsts, repeats = list[Sentence](), list[tuple[Sentence, list[Sentence]]]()
            samples: dict[str, list[Sentence]] = defaultdict(list)
            for sentence in waiting:
                if sentence.kind != "row" or len(sentence.text) > _SHORT_CELL or sentence.known or sentence.marks:
                    firsts.append(sentence)
                elif len(same := samples[likeness(sentence.text)]) < 2:
                    same.append(sentence)
                    firsts.append(sentence)
                else:
                    repeats.append((sentence, same))
            found.extend(self._read_in_parts(language, firsts))
            spans, waiting = sorted(found.spans) if repeats else [], list[Sentence]()
            ends = (span for fact in found.facts for span in (fact.subject, fact.object))
            involved = {span.start for span in chain(ends, found.nested, *found.synonyms)}
            for sentence, same in repeats:
                first, last = (spans[bisect_left(spans, (s.start,)) : bisect_left(spans, (s.end,))] for s in same)
                if sentence.text == same[-1].text and not any(span.start in involved for span in last):
                    found.spans += [span.shifted(sentence.start - same[-1].start) for span in last]
                elif first or last:
                    waiting.append(sentence)
        found.extend(self._read_in_parts(language, waiting))
        found.spans.sort(key=lambda span: span.start)
        return found

    def _read_in_parts(self, language: Language, sentences: Sequence[Sentence]) -> Found:
        found = Found()
        for part in batches(sentences, CHARACTERS_AT_ONCE, lambda sentence: max(len(sentence.text), _SHORT_CELL)):
            found.extend(self._read(language, part))
        return found

    def _read(self, language: Language, sentences: Sequence[Sentence]) -> Found:
        if self._thorough and language.tagger:
            from explorer.ingest.extract.thorough import retag

            found = language.find(sentences, retag(sentences, language.tagger))
        else:
            found = language.find(sentences)
        found.facts += list(remaining_holders(found, sentences, language.wording()))
        return found


def _shape(text: str) -> str:
    return text.translate(_ANY_DIGIT)
