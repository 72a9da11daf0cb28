"""A question in the spellings that the index has.

The stemmer treats a word differently from case to case: it may take the end of a nominative for an ending.
"""

import re

from explorer.lang import LANGUAGES, language_of
from explorer.lang.respelling import ABBREVIATION_MARK, respellings
from explorer.lang.spelling import is_declined
from explorer.lang.tokens import name_key
from explorer.store.search_protocol import SearchIndex

_DECLINED_LETTERS = "".join(language.script.letters for language in LANGUAGES if language.declension)
_DECLINED_WORD = re.compile(rf"\b[{_DECLINED_LETTERS}]{{4,}}\b")


def as_indexed(question: str, index: SearchIndex, *, every_case: bool) -> str:
    """The question with each word that the index lacks put in a case that it has; or with `every_case`, in all such.

    Its numbers, dates and abbreviations get the tokens that find them in any spelling.
    """
    return _in_held_cases(_with_respellings(question, index), index, every_case)


def _with_respellings(question: str, index: SearchIndex) -> str:
    """A token is added only if it leads further than the written words, so that nothing counts twice in vain."""
    written = {found: name_key(question[found.start : found.end]) for found in respellings(question)}
    held = index.holding({*(found.token for found in written), *written.values()}, 0) if written else {}
    added, letters = [], list(question)
    for (start, end, token), own in written.items():
        if token in held and (own not in held or held[token].total > held[own].total or token[-1] == ABBREVIATION_MARK):
            added.append(token)
            if own not in held and token.isdigit():
                # Its groups of digits would each find something else.
                letters[start:end] = " " * (end - start)
    return " ".join(["".join(letters), *dict.fromkeys(added)])


def _in_held_cases(question: str, index: SearchIndex, every_case: bool) -> str:
    spellings = {word: _spellings(word) for word in _DECLINED_WORD.findall(question)}
    doubtful = {stem for stems in spellings.values() if len(stems) > 1 for stem in stems}
    if not doubtful:
        return question
    held = index.holding(doubtful, 0)

    def respelt(word: re.Match[str]) -> str:
        found = [spelling for stem, spelling in spellings[word[0]].items() if stem in held]
        return " ".join(found if every_case else found[:1]) or word[0]

    return _DECLINED_WORD.sub(respelt, question)


def nominative_stem(token: str) -> str:
    """The token that the word would have given with no case ending. Names are stored in that form."""
    return name_key(token) if is_declined(token[0]) else token


def case_stems(word: str) -> set[str]:
    """Every token that the word may have in another case."""
    return set(_spellings(word)) if _DECLINED_WORD.fullmatch(word) else {name_key(word)}


def _spellings(word: str) -> dict[str, str]:
    """By stem: the word itself, then in the genitive if it may be a nominative, and with no ending."""
    stem = name_key(word)
    spellings = {stem: word}
    if declension := language_of(word).declension:
        genitive = declension.genitive(word)
        spellings.setdefault(name_key(genitive), genitive)
    spellings.setdefault(nominative_stem(stem), word[: len(stem)])
    return spellings
