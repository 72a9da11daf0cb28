"""The words of a name and their sound, the same way in every document and language."""

import re
from functools import lru_cache

from explorer.lang import legal_forms
from explorer.text import HAN, words

_LEGAL_FORMS = {form.replace(".", "").lower() for form in (*legal_forms.LATIN, *legal_forms.RUSSIAN, "Corporation")}
_LEADING_LEGAL_FORMS = {form.lower() for form in (*legal_forms.RUSSIAN, *legal_forms.FROM_RUSSIAN, "LLC", "LLP")}
_HONORIFICS = frozenset(words("Mr Mrs Ms Miss Dr Prof Professor Sir Dame Rev"))
_CHINESE_LEGAL_FORM = re.compile(f"(?<=[{HAN}]{{2}})(?:{'|'.join(legal_forms.CHINESE)}|公司)$")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}$")
_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
_LATIN = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфыэіїєґ", "abvgdeziiklmnoprstufieiieg", strict=True))
    | {"ж": "zh", "х": "h", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "sh", "ю": "iu", "я": "ia", "ъ": "", "ь": ""}
)
_SOUNDS = {"shch": "sh", "sch": "sh", "tch": "ch", "ch": "ch", "dzh": "j", "kh": "h", "ph": "f", "th": "t", "ck": "k"}
_SOUNDS |= {"x": "ks", "w": "v", "q": "k", "c": "k", "y": "i", "ee": "i", "oo": "u"}
_SOUND = re.compile("|".join(_SOUNDS))
_GLIDE = re.compile(r"(?<![^aeiou])i(?=e)")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_VOWEL = re.compile("[aeiou]")
_RUSSIAN_ENDING = re.compile(r"(?<=...)(?:[ая]ми|[ое]го|[ое]му|[ыи]ми|[аяыи]х|[аяоеыи]м|[ое]в|[аеиоуыэюяйь]{1,2})$")


def is_cyrillic(text: str) -> bool:
    return not text.isascii() and bool(_CYRILLIC.search(text))


@lru_cache(maxsize=100_000)
def name_words(name: str, type: str) -> tuple[str, ...]:
    """The folded words that tell one name from another: no article, honorific or legal form."""
    if type != "person" and "." in name:
        name = _DOTTED.sub(lambda letters: letters[0].replace(".", ""), name)
    parts = words(name.replace("&", " and "))
    if len(parts) > 1 and parts[0] == "the":
        del parts[0]
    while type == "person" and len(parts) > 1 and parts[0] in _HONORIFICS:
        del parts[0]
    if type == "organization" and parts:
        while len(parts) > 1 and (parts[-1] in _LEGAL_FORMS or parts[-1] == "and"):
            parts.pop()
        if len(parts) > 1 and parts[0] in _LEADING_LEGAL_FORMS:
            del parts[0]
        parts[-1] = _CHINESE_LEGAL_FORM.sub("", parts[-1])
    return tuple(parts)


@lru_cache(maxsize=100_000)
def sound(word: str) -> str:
    """A folded word in a rough Latin spelling on which the usual transliterations agree."""
    spelled = _SOUND.sub(lambda match: _SOUNDS[match[0]], word if word.isascii() else word.translate(_LATIN))
    return _DOUBLED.sub("", _GLIDE.sub("", spelled) if "ie" in spelled else spelled)


@lru_cache(maxsize=100_000)
def consonants(word: str) -> str:
    """What is left of `sound` when vowels, which borrowing changes most, are set aside."""
    return _VOWEL.sub("", sound(word).replace("ts", "s").replace("z", "s"))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A Russian word without its case ending. Cruder than a dictionary, and so the same for unknown words."""
    return word if word.isascii() else _RUSSIAN_ENDING.sub("", _RUSSIAN_ENDING.sub("", word))
