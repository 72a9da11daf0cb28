"""The extractor that reads sentences by their language's rules, and by the profile's word lists."""

from collections.abc import Sequence

from explorer.batches import batches
from explorer.ingest.extract.custom import find_custom
from explorer.ingest.extract.merger import settled
from explorer.ingest.extract.short_forms import titled_person
from explorer.lang.detection import by_language
from explorer.lang.found import Found, Sentence
from explorer.lang.protocol import Language
from explorer.model.facts import Origin
from explorer.profile import Profile

CHARACTERS_AT_ONCE = 1_000_000
"""A longer text is read in parts, because its words take fifty times its own memory while the rules work."""


class Rules:
    origin: Origin = "rules"

    def __init__(self, sentences: Sequence[Sentence], profile: Profile, thorough: bool) -> None:
        self._sentences, self._profile, self._thorough = sentences, profile, thorough

    def find(self, earlier: Found) -> Found:
        sentences, found = self._sentences, Found()
        for language, own in by_language(sentences):
            for part in batches(own, CHARACTERS_AT_ONCE, lambda sentence: len(sentence.text)):
                found.extend(self._read(language, part))
        custom = find_custom(sentences, self._profile)
        titled = titled_person(sentences[0], found.spans) if sentences else []
        return settled(found, custom + [span for span in titled if all(own.start >= span.end for own in custom)])

    def _read(self, language: Language, sentences: Sequence[Sentence]) -> Found:
        if self._thorough and language.tagger:
            from explorer.ingest.extract.thorough import retag

            return language.find(sentences, retag(sentences, language.tagger))
        return language.find(sentences)
