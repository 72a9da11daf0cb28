"""Which language's rules read which sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from explorer.lang.found import Sentence
from explorer.text import HAN

Language = Literal["english", "russian", "chinese"]

_SCRIPTS: dict[Language, tuple[re.Pattern[str], float]] = {
    "english": (re.compile("[A-Za-z]+"), 1.0),
    "russian": (re.compile("[А-Яа-яЁё]+"), 1.0),
    "chinese": (re.compile(f"[{HAN}]+"), 3.0),
}


_NOT_LATIN = re.compile(f"[А-я{HAN}]")
_ENGLISH_PROSE = re.compile(r"\b[a-z]+ (?:[a-z]+ |[A-Z]\w+.*[.!?]$)|\b[a-z]+ed\b")


def by_language(sentences: Sequence[Sentence]) -> dict[Language, list[Sentence]]:
    """Russian and Chinese text is full of Latin terms, while English text quotes a foreign name only in passing.

    So a sentence with Cyrillic or Han in it goes to that language if the document or its own block is largely in it.
    In a Russian document, a Latin heading, cell or title is one more term; only English prose goes to English.
    """
    if all(sentence.text.isascii() or not _NOT_LATIN.search(sentence.text) for sentence in sentences):
        return {"english": list(sentences)} if sentences else {}
    document = _shares(" ".join(sentence.text for sentence in sentences))
    sorted_out: dict[Language, list[Sentence]] = defaultdict(list)
    for _, group in groupby(sentences, key=lambda sentence: sentence.block):
        block = list(group)
        text = " ".join(sentence.text for sentence in block)
        if document["russian"] <= 0.35 and not _NOT_LATIN.search(text):
            sorted_out["english"] += block
            continue
        shares = _shares(text)
        for sentence in block:
            own = shares if len(block) == 1 else _shares(sentence.text)
            language: Language = "russian" if own["russian"] > own["chinese"] else "chinese"
            is_prose = own[language] > 0.8 and len(sentence.text) > 15 and sentence.text[-1] in ".!?。！？"
            fits = own[language] > 0.1 and (document[language] > 0.35 or shares[language] > 0.55 or is_prose)
            if (
                not fits
                and document["russian"] > 0.35
                and not own["chinese"]
                and not _ENGLISH_PROSE.search(sentence.text)
            ):
                language, fits = "russian", True
            sorted_out[language if fits else "english"].append(sentence)
    return sorted_out


def _shares(text: str) -> dict[Language, float]:
    letters = {name: weight * sum(map(len, script.findall(text))) for name, (script, weight) in _SCRIPTS.items()}
    total = sum(letters.values()) or 1
    return {name: count / total for name, count in letters.items()}
