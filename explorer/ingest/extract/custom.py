"""A profile's own entity types, by word list or pattern."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from explorer.lang import language_of
from explorer.lang.alphabets import in_one_alphabet
from explorer.lang.found import Sentence, Span, apart
from explorer.lang.tokens import tokens
from explorer.profile import Profile
from explorer.text import HAN, trimmed

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:\+\+|#(?!\w))?")
_GAP = re.compile(r"[\s\-‐‑–/_&'’·«»\"“”]*|\.\s?")


_Key = tuple[str, ...]


def find_custom(sentences: Sequence[Sentence], profile: Profile) -> list[Span]:
    """Spans that never overlap: the earliest match wins, then the longest. A listed word is named as listed."""
    if not profile.entities:
        return []
    entries, beginnings = _index(tuple((kind, rule.words) for kind, rule in profile.entities.items()))
    spans: list[Span] = []
    for sentence in sentences:
        matches = [*_listed(sentence.text, entries, beginnings), *_matched(sentence.text, profile)]
        matches.sort(key=lambda span: (span.start, -span.end))
        spans += [span.shifted(sentence.start) for span in apart(matches)]
    return spans


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """The stemmer cuts some forms of a declined noun deeper than others, so their stems are evened out."""
    stem = "".join(tokens(word))
    declension = language_of(stem).declension
    return declension.even_stem(stem) if declension else stem


@lru_cache(maxsize=8)
def _index(lists: tuple[tuple[str, tuple[str, ...]], ...]) -> tuple[dict[_Key, tuple[str, str]], set[_Key]]:
    entries: dict[_Key, tuple[str, str]] = {}
    for kind, names in lists:
        for name in names:
            entries.setdefault(tuple(map(_stem, _WORD.findall(in_one_alphabet(name)))), (kind, name.strip()))
    return entries, {key[:length] for key in entries for length in range(1, len(key) + 1)}


def _listed(text: str, entries: dict[_Key, tuple[str, str]], beginnings: set[_Key]) -> Iterator[Span]:
    words = list(_WORD.finditer(text)) if entries else []
    for first, word in enumerate(words):
        key: _Key = (_stem(word.group()),)
        last = first
        while key in beginnings:
            if key in entries:
                yield Span(word.start(), words[last].end(), *entries[key])
            last += 1
            if last == len(words) or not _GAP.fullmatch(text, words[last - 1].end(), words[last].start()):
                break
            key += (_stem(words[last].group()),)


def _matched(text: str, profile: Profile) -> Iterator[Span]:
    for kind, rule in profile.entities.items():
        for pattern in rule.patterns:
            for match in pattern.finditer(text):
                start, end = trimmed(text, *match.span("name" if "name" in pattern.groupindex else 0))
                if start < end:
                    yield Span(start, end, kind, text[start:end])
