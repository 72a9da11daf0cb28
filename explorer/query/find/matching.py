"""Where a text matches a query.

The text's distinct words are judged first, and only those that match are then looked for in it. So a text costs little
more than splitting it, and no index can be out of step with what is found.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rapidfuzz.distance import OSA

from explorer.gate.redaction import BLOT, Span
from explorer.lang.respelling import ABBREVIATION_MARK, places_of, respellings
from explorer.lang.sentences import sentences
from explorer.lang.tokens import name_key, plain
from explorer.query.find.syntax import LETTER, MARKS, WORD, AllOf, AnyOf, Near, Not, Phrase, Query, Word, phrases_of
from explorer.query.retrieve.cases import case_stems
from explorer.text import HAN, fold, is_han

_WORD, _LETTER, _MARK = re.compile(WORD), re.compile(LETTER), re.compile(f"[{MARKS}]")
_WORD_OR_BLOT = re.compile(f"{WORD}|{BLOT}")
_WORD_END = f"(?!{LETTER}|[{MARKS}])"
_BETWEEN_WORDS = rf"(?:(?!{LETTER})[^{HAN}{BLOT}])*+"
_STOP = re.compile("[.!?…。！？]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORTEST_GROUPED = 4


class Matcher:
    """Serves one query over many texts, and judges each word of theirs once."""

    def __init__(self, query: Query) -> None:
        self._query = query
        phrases = set(phrases_of(query))
        words = {word for phrase in phrases for word in phrase.words}
        self._numbers = {phrase: _number_tokens(phrase) for phrase in phrases}
        self._by_token: dict[str, list[Word]] = defaultdict(list)
        for word in (word for word in words if not (word.is_prefix or word.is_exact)):
            for token in case_stems(word.text) | _whole_respellings(word.text):
                self._by_token[token].append(word)
        self._by_letters = [
            (word, plain(fold(word.text)), name_key(word.text))
            for word in words
            if word.is_prefix or word.is_exact or word.edits
        ]
        self._abbreviations = {word for word in words if _is_abbreviation(word)}
        self._each_phrase = AnyOf(tuple(phrases))
        self._forms: dict[str, list[str]] = {}
        self._judged: set[str] = set()
        self._meanings: dict[str, set[Word]] = {}

    def places(self, text: str) -> list[Span] | None:
        """In order, with no overlaps. None if the text does not match; empty if it does by lacking something."""
        found = self._places(self._query, text, self._written(text))
        return None if found is None else _joined(found)

    def forms(self, matched: str) -> list[str]:
        """The query's words and phrases as a place has them, without what lies between those that are near."""
        if matched not in self._forms:
            spans = self._places(self._each_phrase, matched, self._written(matched)) or [(0, len(matched))]
            self._forms[matched] = [" ".join(matched[start:end].lower().split()) for start, end in _joined(spans)]
        return self._forms[matched]

    def _written(self, text: str) -> dict[Word, list[str]]:
        """How the text writes each word of the query."""
        vocabulary = set(_WORD.findall(" ".join(set(text.split()))))
        for written in vocabulary - self._judged:
            if meant := self._meant_by(written):
                self._meanings[written] = meant
        self._judged |= vocabulary
        forms: dict[Word, list[str]] = defaultdict(list)
        for written in self._meanings.keys() & vocabulary:
            for word in self._meanings[written]:
                forms[word].append(written)
        return forms

    def _meant_by(self, written: str) -> set[Word]:
        stem = name_key(written)
        meant = set(self._by_token.get(stem, ()))
        if not (written.isascii() and written.isalpha()):
            meant.update(word for found in respellings(written) for word in self._by_token.get(found.token, ()))
        if self._by_letters:
            letters = plain(fold(written))
            meant.update(word for word, *own in self._by_letters if _is_spelt_so(word, own, letters, stem))
        return meant if written.isupper() else meant - self._abbreviations

    def _places(self, query: Query, text: str, forms: dict[Word, list[str]]) -> list[Span] | None:
        match query:
            case Phrase():
                numbers = (span for token in self._numbers[query] for span in places_of(token, text))
                return _joined([*_phrase_places(query, text, forms), *numbers]) or None
            case Near(first, second, words):
                if (ours := self._places(first, text, forms)) and (theirs := self._places(second, text, forms)):
                    return _near(sorted(ours), sorted(theirs), words, text) or None
                return None
            case Not(part):
                return [] if self._places(part, text, forms) is None else None
            case AnyOf(parts):
                each = [found for part in parts if (found := self._places(part, text, forms)) is not None]
                return [span for found in each for span in found] if each else None
            case AllOf(parts):
                spans: list[Span] = []
                for part in parts:
                    if (found := self._places(part, text, forms)) is None:
                        return None
                    spans += found
                return spans


def _whole_respellings(written: str) -> set[str]:
    """The tokens that stand for all of it, and not for a part."""
    edges = [found.span() for found in _WORD.finditer(written)]
    whole = (found for found in respellings(written) if found.start <= edges[0][0] and edges[-1][1] <= found.end)
    return {found.token for found in whole}


def _is_abbreviation(word: Word) -> bool:
    return not word.is_prefix and any(token.endswith(ABBREVIATION_MARK) for token in _whole_respellings(word.text))


def _number_tokens(phrase: Phrase) -> set[str]:
    """If all of it is a number or a date, which a text may group or word in another way."""
    if any(word.is_exact or word.is_prefix or word.edits for word in phrase.words):
        return set()
    first = phrase.words[0].text
    is_number = len(phrase.words) == 1 and len(first) >= _SHORTEST_GROUPED and not _YEAR.fullmatch(first)
    tokens = _whole_respellings(phrase.written) | ({first} if is_number else set())
    return {token for token in tokens if token.isascii() and token.isdigit()}


def _is_spelt_so(word: Word, own: Sequence[str], letters: str, stem: str) -> bool:
    """`own` are the word's folded letters and its stem, and the others are those of a word in the text."""
    if word.is_prefix:
        return letters.startswith(own[0])
    if OSA.distance(letters, own[0], score_cutoff=word.edits) <= word.edits:
        return True
    # A misspelt word has endings too. A stem is shorter, so it is allowed one slip only.
    return not word.is_exact and len(own[1]) > 4 and OSA.distance(stem, own[1], score_cutoff=1) <= 1


def _phrase_places(phrase: Phrase, text: str, forms: dict[Word, list[str]]) -> Iterator[Span]:
    if not all(word in forms for word in phrase.words):
        return
    parts: list[str] = []
    for index, word in enumerate(phrase.words):
        if index:
            # Chinese has no spaces, so a comma inside a word would make it two others. A line may break anywhere.
            is_one_word = is_han(word.text) and is_han(phrase.words[index - 1].text) and not phrase.gaps[index - 1]
            parts.append(r"\s*+" if is_one_word else _BETWEEN_WORDS)
        end = "" if is_han(word.text) else _WORD_END
        parts.append(f"(?:{'|'.join(map(re.escape, sorted(forms[word])))}){end}{re.escape(word.sign)}")
    pattern, at, has_stop = re.compile("".join(parts)), 0, bool(_STOP.search(phrase.written))
    while found := pattern.search(text, at):
        is_match = _begins_word(text, found.start()) and (has_stop or len([*sentences(text, *found.span())]) == 1)
        if is_match:
            yield found.span()
        at = found.end() if is_match else found.start() + 1


def _begins_word(text: str, at: int) -> bool:
    """Checked apart, because a pattern that opens by looking behind is searched for many times more slowly."""
    before = at - 1
    while before >= 0 and _MARK.match(text, before):
        before -= 1
    return before < 0 or is_han(text[at]) or not _LETTER.match(text, before)


def _near(ours: Sequence[Span], theirs: Sequence[Span], words: int, text: str) -> list[Span]:
    """Each pair of neighbours, one from each side, that are close enough. A word is not near itself."""
    found = []
    for firsts, seconds in ((ours, theirs), (theirs, ours)):
        last_before = {bisect_left(seconds, (end, end)): (start, end) for start, end in firsts}
        for following, (start, end) in last_before.items():
            if following < len(seconds):
                between = _WORD_OR_BLOT.finditer(text, end, seconds[following][0])
                if next(islice(between, words, None), None) is None:
                    found.append((start, seconds[following][1]))
    return found


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Those that overlap are one place. Those that only touch, as Chinese words do, are two."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
