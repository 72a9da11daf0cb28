"""Bytes to text.

General detectors confuse the Cyrillic code pages on a few words, and GB18030 with Big5. So each expected encoding is
scored by how likely its output is as Russian, English or Chinese, and charset-normalizer decides only when none fits.
"""

import codecs
import math
import re
from functools import lru_cache
from typing import NamedTuple

from explorer.ingest.readers.source import Refusal
from explorer.messages import Message

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_EXPECTED = ("cp1251", "cp1252", "gb18030", "cp950", "koi8-r", "cp866", "mac-cyrillic", "iso8859-5", "utf-8")
_WIDE = ("utf-16-le", "utf-16-be")
# Files labelled with the first are in practice written in the second.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso8859-1": "cp1252", "ascii": "cp1252"}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_HIGH = re.compile(rb"[\x80-\xff]")
_SAMPLE_BYTES = 4096

# Costs are negative log probabilities of a character.
_RUSSIAN_BY_FREQUENCY = "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфёъ"
_RUSSIAN_COST = {letter: -math.log(0.1) + rank * 0.115 for rank, letter in enumerate(_RUSSIAN_BY_FREQUENCY)}
_FREQUENT_HAN = (
    "的一是不了在人有我他中大上为為国國个個和来來到时時们們这這年以说說之地出也要于於就会會可对對生能而子公司"
    "得发發后後作用行成家方多经經同学學日月名文市业業部工者其北京测測试試，。、：；！？（）《》「」"
)
_PUNCTUATION = "«»—–…“”„‘’№•°§©®€£\u00a0"
# Mac Cyrillic shares its small letters with cp1251, and shows that code page's capitals as marks like these.
_CAPITALS_AS_MAC = "–—…“”‘’„»№"
_UNLIKELY = 14.0
_POOR_FIT = 5.2
_BINARY_FIT = 4.6


class Decoded(NamedTuple):
    text: str
    encoding: str
    problem: str | None = None


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """The text with no BOM and with LF line ends. A declared encoding is believed unless the bytes contradict it."""
    encoding = ""
    for bom, name in _BOMS:
        if data.startswith(bom):
            data, encoding = data[len(bom) :], name
            break
    encoding = encoding or _detect(data, _codec(declared))
    problem = None
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(encoding, "replace")
        lost = text.count("\ufffd")
        problem = Message(
            "{count:,} of its characters could not be read as {encoding}. Save the file again as UTF-8.",
            count=lost,
            encoding=encoding,
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, "big5" if encoding == "cp950" else encoding, problem)


def unfenced(text: str) -> str:
    """Data pasted from a chat often keeps the Markdown fence around it."""
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        return text.partition("\n")[2].rstrip().removesuffix("```")
    return text


def _codec(label: str | None) -> str | None:
    if not label:
        return None
    try:
        name = codecs.lookup(label.removeprefix("x-")).name
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)


def _detect(data: bytes, declared: str | None) -> str:
    head = data[:_SAMPLE_BYTES]
    if declared and declared.startswith(("iso2022", "hz", "utf-7")):
        return declared
    if len(_CONTROL.findall(head)) * 100 > len(head):
        best = min((*_WIDE, "utf-32-le", "utf-32-be", *_EXPECTED), key=lambda name: _cost(head, name))
        # Text may end in padding, but holds no run of zero bytes.
        content = head.rstrip(b"\0") or head
        if bytes(8) in content or _cost(content, best) > _BINARY_FIT * len(content) + 20:
            raise Refusal("unsupported", "The file holds binary data, not text. Save it as PDF, DOCX or plain text.")
        return best
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    else:
        return "utf-8"
    sample = _telling_sample(data)
    costs = {name: _cost(sample, name) for name in _EXPECTED}
    if declared and not declared.startswith("utf"):
        # Western labels are what programs write when they do not know, so they count for little.
        costs[declared] = _cost(sample, declared) * (0.98 if declared == "cp1252" else 0.85)
        if declared not in _EXPECTED and "\ufffd" not in sample.decode(declared, "replace")[:-1]:
            return declared
    best = min(costs, key=costs.__getitem__)
    for name in _WIDE:
        if _cost(head, name) < 0.95 * _cost(head, best) and _cost(head, name) < 4.3 * len(head):
            return name
    high = len(_HIGH.findall(sample))
    if high > 40 and costs[best] - 3 * (len(sample) - high) > _POOR_FIT * high:
        from charset_normalizer import from_bytes

        if match := from_bytes(sample).best():
            return codecs.lookup(match.encoding).name
    return best


def _telling_sample(data: bytes) -> bytes:
    """Stretches around the bytes outside ASCII, which may be few and far into the file."""
    pieces, size, position = [], 0, 0
    while size < _SAMPLE_BYTES and (found := _HIGH.search(data, position)):
        start = max(position, found.start() - 2)
        space = re.compile(rb"[\x00-\x2f]").search(data, found.start() + 60, found.start() + _SAMPLE_BYTES)
        position = space.end() if space else found.start() + _SAMPLE_BYTES
        pieces.append(data[start:position])
        size += len(pieces[-1])
    return b" ".join(pieces)


def _cost(sample: bytes, encoding: str) -> float:
    total, previous = 0.0, " "
    for character in sample.decode(encoding, "replace"):
        total += _character_cost(character)
        if character.isalpha() and previous.isalpha():
            total += _pair_cost(previous, character)
        elif character.isupper() and not character.isascii():
            total += 1
        elif previous in _CAPITALS_AS_MAC and character in _RUSSIAN_COST:
            total += 3
        previous = character
    return total


def _pair_cost(first: str, second: str) -> float:
    if first.isascii() and second.isascii():
        return 0
    if ("\u0400" <= first <= "\u04ff") != ("\u0400" <= second <= "\u04ff"):
        return 6
    if "\u0080" <= first <= "\u024f" and "\u0080" <= second <= "\u024f":
        return 4
    if second.isupper():
        return 0.4 if first.isupper() else 6
    return 0


@lru_cache(maxsize=20_000)
def _character_cost(character: str) -> float:
    if character.isascii():
        return 3 if character.isprintable() or character.isspace() else _UNLIKELY
    if character.lower() in _RUSSIAN_COST:
        return _RUSSIAN_COST[character.lower()]
    if character in _PUNCTUATION:
        return 4.5
    if character in _FREQUENT_HAN:
        return 5
    if character.isalpha() and (character <= "\u00ff" or character.lower() in "іїєґўšžœ"):
        return 5
    # Both national standards list their everyday characters first.
    if b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8":
        return 8.3
    if b"\xa4" <= character.encode("big5", "ignore") < b"\xc7":
        return 8.8
    return 20 if character == "\ufffd" else _UNLIKELY
