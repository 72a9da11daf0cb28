"""From a PDF page's words to spans, with what typesetting did to their letters undone."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from explorer.ingest.readers.builder import Script, scripted
from explorer.ingest.readers.page_layout import Span, script_of
from explorer.ingest.readers.pdf_drawings import Box, Drawings
from explorer.ingest.readers.pdf_layer import Layer, Word
from explorer.ingest.readers.run_format import symbols
from explorer.lang import ANY

BLACKED_OUT = "█"
SET_ASIDE = "\u2063"
"""Keeps the place of a character that is read elsewhere, so that its line does not fall into cells."""
_HYPHEN = re.compile("[\x02\ufffe\u00ad]$")
_LIGATURE = re.compile("[\ufb00-\ufb06\u2e80-\u2fd5]")
_RADICALS = str.maketrans(dict(ANY.documents.glyph_twins))
_TEX_LIGATURE = re.compile("(?<=[a-zA-Z])↵")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "˘": "\u0306", "ˇ": "\u030c", "˜": "\u0303", "ˆ": "\u0302"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])({ANY.documents.accented})")
_BAR = re.compile(f"{BLACKED_OUT}[{BLACKED_OUT} ]*(?<! )")
_NUMBER = re.compile(r"[(+−–-]?\d+\)?")
_ENDS_IN_WORD = re.compile(r"[^\W\d]{3}$")
_PRIVATE, _DASH_BULLET = re.compile("[\uf020-\uf0ff]"), "\uf02d"
_DINGBATS = "\uf06f\uf0a7\uf0a8\uf0d8\uf0e0\uf0fb\uf0fc\uf0fd\uf0fe"
_SYMBOL_FONT = re.compile(r"(?<![a-z])(Symbol|Wingdings)[ -]?(\d)?", re.IGNORECASE)
_SPACES = " \xa0\u2002\u2003\u2009\u202f\u3000"
_SPAN_GAP = 0.85
_MOST_BULLETS = 150


class _Run(NamedTuple):
    """Words that follow each other closely. `joined` are the starts of those that no space comes before."""

    words: list[Word]
    joined: set[int]
    after_rule: bool


def spans_of(layer: Layer, words: list[Word], drawings: Drawings) -> list[Span]:
    spans: list[Span] = []
    rules = sorted((rule.centre[0], -rule.top, -rule.bottom) for rule in drawings.upright_rules)
    for run in _runs(words, layer.characters, rules):
        first, last = run.words[0], run.words[-1]
        read = [word for word in run.words if word.text.strip(SET_ASIDE)]
        is_cropped_off = not first.box.touches(drawings.shown) and not last.box.touches(drawings.shown)
        if not read or (is_cropped_off and not Box.around((first.box, last.box)).touches(drawings.shown)):
            continue
        longest = max(read, key=lambda word: len(word.text))
        typical = (longest.start + longest.end) // 2
        size, turn = layer.size(typical), first.ink.turn
        if not layer.characters[typical].isalpha() and (opening := layer.size(longest.start)) > size:
            typical, size = longest.start, opening
        left = first.box.upright(turn)[0]
        right = max(left, last.box.upright(turn)[1])
        bold = all(map(layer.is_bold, (typical, read[0].start, read[-1].start)))
        span = Span("", left, right, layer.baseline(typical, turn), size, bold, len(spans), turn, run.after_rule)
        spans.append(Span(mended(_text(layer, run, span)), *span[1:]))
    return _with_bullets(spans, drawings.dots)


def _runs(words: list[Word], characters: str, rules: list[tuple[float, float, float]]) -> Iterator[_Run]:
    run = _Run([], set(), False)
    right = top = bottom = size = 0.0
    turn = 0
    for word in words:
        left, end, word_top, word_bottom = word.box.upright(turn)
        middle = (word_top + word_bottom) / 2
        same_line = bool(run.words) and top - 0.2 * size <= middle <= bottom + 0.2 * size
        ruled = bool(rules) and same_line and not turn and _is_ruled(rules, right, left, middle)
        if ruled or not (same_line and -size < left - right < _SPAN_GAP * size):
            if run.words:
                yield run
            run, size, turn = _Run([], {word.start}, ruled), word.ink.size, word.ink.turn
            _, end, top, bottom = word.box.upright(turn)
        elif characters[word.start - 1] not in _SPACES and left - right <= 0.12 * size:
            # PDFium also breaks a word at raised and oddly placed characters.
            run.joined.add(word.start)
        run.words.append(word)
        right = end
    if run.words:
        yield run


def _is_ruled(rules: list[tuple[float, float, float]], left: float, right: float, y: float) -> bool:
    return any(top < y < bottom for _, top, bottom in rules[bisect(rules, (left,)) : bisect(rules, (right,))])


def _text(layer: Layer, run: _Run, span: Span) -> str:
    text = ""
    for word in run.words:
        text += "" if word.start in run.joined else " "
        position = 0
        if not word.text.isprintable() and (text.strip() or word.text != _DASH_BULLET):
            word = word._replace(text=_with_symbols(layer, word))
        for number in () if word.text.isalpha() else _NUMBER.finditer(word.text):
            text += word.text[position : number.start()]
            position = number.end()
            scripts = _scripts(layer, word, number, span)
            # A note's number stays apart from its word, and no number runs into the one before.
            is_note = scripts[0] == "super" and _ENDS_IN_WORD.search(text[-3:])
            runs_in = not scripts[0] and number.start() == 0 and word.text[0].isdigit()
            text += " " if is_note or (runs_in and text[-1:].isalnum()) else ""
            text += "".join(map(scripted, number.group(), scripts)) if any(scripts) else number.group()
        text += word.text[position:]
    if SET_ASIDE in text:
        text = " ".join(text.replace(SET_ASIDE, "").split())
    return _BAR.sub(3 * BLACKED_OUT, text) if BLACKED_OUT in text else text


def _with_symbols(layer: Layer, word: Word) -> str:
    """Word puts the signs of a symbol font into a private range, where only the font's name tells what they are."""

    def sign(found: re.Match[str]) -> str:
        name = layer.font(word.start + found.start()).decode("latin-1")
        # LibreOffice draws both fonts with one of its own.
        font = _SYMBOL_FONT.search(name.replace("OpenSymbol", "Wingdings" if found[0] in _DINGBATS else "Symbol"))
        return symbols(found[0], " ".join(filter(None, font.groups()))) if font else found[0]

    return _PRIVATE.sub(sign, word.text)


def _scripts(layer: Layer, word: Word, number: re.Match[str], span: Span) -> list[Script]:
    """Whether each character of the number is raised or lowered."""
    indexes = range(word.start + number.start(), word.start + number.end())
    last_digit = indexes[-2 if number.group().endswith(")") else -1]
    if abs(layer.baseline(last_digit, span.turn) - span.y) < 0.05 * span.size:
        return [""]
    return [script_of(layer.baseline(index, span.turn), layer.size(index), span) for index in indexes]


def _with_bullets(spans: list[Span], dots: list[Box]) -> list[Span]:
    """Browsers print a list's bullets as small shapes, not as characters."""
    if not 0 < len(dots) <= _MOST_BULLETS:
        return spans
    places = [(dot.right, -dot.centre[1]) for dot in dots]
    return [
        span._replace(text=f"• {span.text}")
        if any(0.2 < (span.left - x) / span.size < 1.5 and 0.1 < (span.y - y) / span.size < 0.6 for x, y in places)
        else span
        for span in spans
    ]


def mended(text: str) -> str:
    """Undo what typesetting did to letters: ligatures, look-alike radicals, and accents drawn apart."""
    if text.isascii() and text.isprintable():
        return text
    text = _TEX_LIGATURE.sub("ff", _HYPHEN.sub("-", text)).translate(_RADICALS)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found.group()), text)
    text = _LOOSE_ACCENT.sub(lambda found: unicodedata.normalize("NFC", found[2] + _ACCENTS[found[1]]), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
