"""Russian words that the stemmer treats differently from case to case.

It takes the end of «Газпром» or «Иванов» for a case ending, and leaves that end on «Газпрома» and «Иванову».
"""

import re

from explorer.store.search_protocol import SearchIndex
from explorer.text import name_key

_RUSSIAN_WORD = re.compile(r"\b[а-яё]{4,}\b", re.IGNORECASE)


def as_indexed(question: str, index: SearchIndex, *, every_case: bool) -> str:
    """The question with each word that the index lacks put in a case that it has; or with `every_case`, in all such."""
    spellings = {word: _spellings(word) for word in _RUSSIAN_WORD.findall(question)}
    doubtful = {stem for stems in spellings.values() if len(stems) > 1 for stem in stems}
    if not doubtful:
        return question
    held = index.holding(doubtful, 0)

    def respelt(word: re.Match[str]) -> str:
        found = [spelling for stem, spelling in spellings[word[0]].items() if stem in held]
        return " ".join(found if every_case else found[:1]) or word[0]

    return _RUSSIAN_WORD.sub(respelt, question)


def nominative_stem(token: str) -> str:
    """The token that the word would have given with no case ending. Names are stored in that form."""
    return name_key(token) if "а" <= token[0] <= "я" else token


def _spellings(word: str) -> dict[str, str]:
    """By stem: the word itself, then in the genitive if it may be a nominative, and with no ending."""
    stem = name_key(word)
    spellings = {stem: word}
    if word[-1].lower() not in "аеёиоуыэюяйь":
        spellings.setdefault(name_key(word + "а"), word + "а")
    spellings.setdefault(nominative_stem(stem), word[: len(stem)])
    return spellings
