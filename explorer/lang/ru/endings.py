"""Case endings, with no dictionary: cruder than one, and so the same for unknown words."""

import re

from explorer.lang.protocol import Declension

_STEM_TAIL = re.compile(r"(?<=[а-я]{3})(?:[ао]м|[еои]в|[аеийоуыьюя])$")
_FLEETING_VOWEL = re.compile(r"(?<=[а-я]{2})[ео](?=[кцл]$)")
_NAME_ENDINGS = (
    "а я у ю е и ы ом ем ой ей ою ею ым им ых их ыми ими ого его ому ему ую ая ые ие ов ев ам ям ами ями ах ях"
)
_NOMINATIVE_ENDING = re.compile(r"(?<=..)(?:[иыо]й|ая|[аяоеиыйь])$")
_LAST_VOWEL = re.compile(r"(?<=.)[еоя](?=[^аеиоуыэюя]$)")


def name_forms(word: str) -> set[str]:
    """«Павел» gives «Павлом», and «Лев» gives «Льва»."""
    stems = {word, word[:-1] if word[-1] in "аяйь" else word, _NOMINATIVE_ENDING.sub("", word)}
    stems |= {_LAST_VOWEL.sub(letter, word) for letter in ("", "ь", "й")}
    return {word} | {stem + ending for stem in stems for ending in _NAME_ENDINGS.split()}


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
