"""The words of a name and their sound, the same way in every document and language."""

import re
from functools import lru_cache

from explorer.lang import ANY, LANGUAGES, language_of
from explorer.lang.firms import firm_of
from explorer.text import words

ADDRESS_MARK = ":"
"""Stands for the @ in the one word of somebody who is known only by a mail address."""

_NAMES = ANY.names
_MAIL_ADDRESS = re.compile(r"[^\s@/]+@[\w.-]+")
_JOINED_LEGAL_FORM = re.compile(f"{_NAMES.joined_legal_forms}$")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}$")
_LATIN = {ord(letter): latin for language in LANGUAGES for letter, latin in language.script.to_latin.items()}
_SOUNDS = {"shch": "sh", "sch": "sh", "tch": "ch", "ch": "ch", "dzh": "j", "kh": "h", "ph": "f", "th": "t", "ck": "k"}
_SOUNDS |= {"x": "ks", "w": "v", "q": "k", "c": "k", "y": "i", "ee": "i", "oo": "u"}
_SOUND = re.compile("|".join(_SOUNDS))
_GLIDE = re.compile(r"(?<![^aeiou])i(?=e)")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_VOWEL = re.compile("[aeiou]")


def is_declined(text: str) -> bool:
    """Whether it is in a language whose names change with their case."""
    return language_of(text).declension is not None


@lru_cache(maxsize=100_000)
def name_words(name: str, type: str) -> tuple[str, ...]:
    """The folded words that tell one name from another: no article, honorific or legal form."""
    if "@" in name and _MAIL_ADDRESS.fullmatch(name):
        return (name.lower().replace("@", ADDRESS_MARK),)
    if type == "organization":
        name = firm_of(name).own
    if type != "person" and "." in name:
        name = _DOTTED.sub(lambda letters: letters[0].replace(".", ""), name)
    parts = words(name.replace("&", " and "))
    if len(parts) > 1 and parts[0] == "the":
        del parts[0]
    while type == "person" and len(parts) > 1 and parts[0] in _NAMES.honorifics:
        del parts[0]
    if type == "organization" and parts:
        while len(parts) > 1 and (parts[-1] in _NAMES.legal_forms or parts[-1] == "and"):
            parts.pop()
        if len(parts) > 1 and parts[0] in _NAMES.leading_legal_forms:
            del parts[0]
        parts[-1] = _JOINED_LEGAL_FORM.sub("", parts[-1])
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
    """A word without its case ending."""
    declension = language_of(word).declension
    return re.sub(declension.ending, "", re.sub(declension.ending, "", word)) if declension else word
