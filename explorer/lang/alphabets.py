"""Words typed partly in the wrong alphabet, with Cyrillic and Latin letters that look the same."""

import re

_CYRILLIC, _LATIN = "АВЕКМНОРСТХаеорсух", "ABEKMHOPCTXaeopcyx"
_TO_LATIN, _TO_CYRILLIC = str.maketrans(_CYRILLIC, _LATIN), str.maketrans(_LATIN, _CYRILLIC)
_CYRILLIC_LETTER, _LATIN_LETTER = re.compile("[А-яЁё]"), re.compile("[A-Za-z]")
_IN_WORD = "[A-Za-zА-яЁё0-9]"
_MIXED_WORD = re.compile(f"(?<!{_IN_WORD})(?={_IN_WORD}*?[A-Za-z])(?={_IN_WORD}*?[А-яЁё]){_IN_WORD}+")
_DECLINED_ABBREVIATION = re.compile("[A-Z]{2,}[а-я]+")
# Terms of lone letters, which are often typed with no Latin one at all: A/B, C++, C#, B2B.
_LATIN_TERM = re.compile(
    rf"(?<![\w/])(?:(?:[A-Z]/[{_CYRILLIC}]|[{_CYRILLIC}]/[A-Z]|А/В|[ВЕРС]2[ВЕРС])(?!\w)|С(?=\+\+|#))"
)


def in_one_alphabet(text: str) -> str:
    """The text, of the same length, with each such word in the alphabet that it was meant in."""
    if text.isascii() or not _CYRILLIC_LETTER.search(text):
        return text
    return _MIXED_WORD.sub(_meant, _LATIN_TERM.sub(lambda term: term[0].translate(_TO_LATIN), text))


def _meant(match: re.Match[str]) -> str:
    """A letter with no twin decides, or else the majority. A word that needs both alphabets stays as it is."""
    word = match[0]
    latin, cyrillic = word.translate(_TO_LATIN), word.translate(_TO_CYRILLIC)
    can_be_latin = latin.isascii() and not _DECLINED_ABBREVIATION.fullmatch(word)
    if _LATIN_LETTER.search(cyrillic):
        return latin if can_be_latin else word
    lead = len(_LATIN_LETTER.findall(word)) - len(_CYRILLIC_LETTER.findall(word))
    return latin if can_be_latin and (lead > 0 or (lead == 0 and word.isupper())) else cyrillic
