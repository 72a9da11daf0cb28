"""Which language's rules read which sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from explorer.lang import DEFAULT, LANGUAGES
from explorer.lang.found import Sentence
from explorer.lang.protocol import Language
from explorer.text import stretches

_OTHERS = [language for language in LANGUAGES if language is not DEFAULT]
_RUNS = {language.code: re.compile(f"[{language.script.letters}]+") for language in LANGUAGES}
_NOT_LATIN = re.compile(f"[{''.join(language.script.letters for language in _OTHERS)}]")
_LATIN_PROSE = re.compile(DEFAULT.prose)
_LARGELY = 0.35


def by_language(sentences: Sequence[Sentence]) -> list[tuple[Language, list[Sentence]]]:
    """Text in other scripts is full of Latin terms, while English text quotes a foreign name only in passing.

    So a sentence with such a script in it goes to that language if the document or its own block is largely in it.
    """
    if all(sentence.text.isascii() or not _NOT_LATIN.search(sentence.text) for sentence in sentences):
        return [(DEFAULT, list(sentences))] if sentences else []
    document = _shares(" ".join(sentence.text for sentence in sentences))
    host = next((other for other in _OTHERS if other.takes_latin_terms and document[other.code] > _LARGELY), None)
    sorted_out: dict[str, list[Sentence]] = defaultdict(list)
    for _, group in groupby(sentences, key=lambda sentence: sentence.block):
        block = list(group)
        text = " ".join(sentence.text for sentence in block)
        if not host and not _NOT_LATIN.search(text):
            sorted_out[DEFAULT.code] += block
            continue
        shares = _shares(text)
        for sentence in block:
            own = shares if len(block) == 1 else _shares(sentence.text)
            sorted_out[_reader(sentence.text, own, shares, document, host).code].append(sentence)
    languages = {language.code: language for language in LANGUAGES}
    return [(languages[code], own) for code, own in sorted_out.items()]


def main_languages(text: str) -> list[Language]:
    """Those that much of the text is in, the commonest first. There is always one."""
    shares = _shares(text)
    main = [language for language in LANGUAGES if shares[language.code] > _LARGELY]
    return sorted(main, key=lambda language: -shares[language.code]) or [DEFAULT]


def _reader(
    text: str, own: dict[str, float], block: dict[str, float], document: dict[str, float], host: Language | None
) -> Language:
    language = max(reversed(_OTHERS), key=lambda other: own[other.code])
    code = language.code
    is_prose = own[code] > 0.8 and len(text) > 15 and text[-1] in ".!?。！？"
    if own[code] > 0.1 and (document[code] > _LARGELY or block[code] > 0.55 or is_prose):
        return language
    if host and not any(own[other.code] for other in _OTHERS if other is not host) and not _LATIN_PROSE.search(text):
        return host
    return DEFAULT


def _shares(text: str) -> dict[str, float]:
    letters = dict.fromkeys(_RUNS, 0.0)
    for stretch in stretches(text):
        for language in (DEFAULT,) if stretch.isascii() else LANGUAGES:
            letters[language.code] += language.script.weight * sum(map(len, _RUNS[language.code].findall(stretch)))
    total = sum(letters.values()) or 1
    return {code: count / total for code, count in letters.items()}
