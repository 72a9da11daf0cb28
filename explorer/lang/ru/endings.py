"""Case endings, with no dictionary: cruder than one, and so the same for unknown words."""

import re

from explorer.lang.protocol import Declension

_STEM_TAIL = re.compile(r"(?<=[а-я]{3})(?:[ао]м|[еои]в|[аеийоуыьюя])$")
_FLEETING_VOWEL = re.compile(r"(?<=[а-я]{2})[ео](?=[кцл]$)")


def _even_stem(stem: str) -> str:
    while (shorter := _STEM_TAIL.sub("", stem)) != stem:
        stem = shorter
    return _FLEETING_VOWEL.sub("", stem)


def _genitive(word: str) -> str:
    """The stemmer takes the end of «Газпром» or «Иванов» for a case ending, and leaves it on «Газпрома»."""
    return word if word[-1].lower() in "аеёиоуыэюяйь" else word + "а"


DECLENSION = Declension(
    ending=r"(?<=...)(?:[ая]ми|[ое]го|[ое]му|[ыи]ми|[аяыи]х|[аяоеыи]м|[ое]в|[аеиоуыэюяйь]{1,2})$",
    even_stem=_even_stem,
    genitive=_genitive,
)
