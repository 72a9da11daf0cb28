"""From a PDF page's words to spans, with what typesetting did to their letters undone."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator

from explorer.ingest.readers.builder import Script, scripted
from explorer.ingest.readers.page_layout import Span, script_of
from explorer.ingest.readers.pdf_drawings import Box, Drawings
from explorer.ingest.readers.pdf_layer import WORD, Layer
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
_SPAN_GAP = 0.85
_MOST_BULLETS = 150

# A word, and whether a space comes before it.
_Piece = tuple[re.Match[str], bool]


def spans_of(layer: Layer, characters: str, drawings: Drawings) -> list[Span]:
    """`characters` are the layer's, with those that are not to be read here replaced."""
    spans: list[Span] = []
    rules = sorted((rule.centre[0], -rule.top, -rule.bottom) for rule in drawings.upright_rules)
    for pieces, left, right, after_rule in _runs(layer, characters, rules):
        words = [word for word, _ in pieces if word.group().strip(SET_ASIDE)]
        if not words:
            continue
        first, last = words[0].start(), words[-1].start()
        longest = max(words, key=lambda word: len(word.group()))
        typical = (longest.start() + longest.end()) // 2
        if not characters[typical].isalpha() and layer.ink(longest.start()).size > layer.ink(typical).size:
            typical = longest.start()
        size, turn = layer.ink(typical).size, layer.ink(first).turn
        if not Box.around(map(layer.box, (first, pieces[-1][0].end() - 1))).touches(drawings.shown):
            continue  # Cropped off.
        bold = all(map(layer.is_bold, (typical, first, last)))
        span = Span("", left, right, layer.baseline(typical, turn), size, bold, len(spans), turn, after_rule)
        spans.append(span._replace(text=mended(_text(layer, pieces, span, typical))))
    return _with_bullets(spans, drawings.dots)


def _runs(
    layer: Layer, characters: str, rules: list[tuple[float, float, float]]
) -> Iterator[tuple[list[_Piece], float, float, bool]]:
    """Words that follow each other closely, their left and right edges, and whether a table's border precedes them."""
    pieces: list[_Piece] = []
    left = right = top = bottom = size = 0.0
    turn, after_rule = 0, False
    for word in _words(layer, characters):
        start, _, word_top, word_bottom = layer.box(word.start()).upright(turn)
        middle = (word_top + word_bottom) / 2
        same_line = bool(pieces) and top - 0.2 * size <= middle <= bottom + 0.2 * size
        between = rules[bisect(rules, (right,)) : bisect(rules, (start,))] if rules and same_line and not turn else ()
        ruled = any(above < middle < below for _, above, below in between)
        if ruled or not (same_line and -size < start - right < _SPAN_GAP * size):
            if pieces:
                yield pieces, left, right, after_rule
            ink = layer.ink(word.start())
            size, turn, after_rule = ink.size, ink.turn, ruled
            left, _, top, bottom = layer.box(word.start()).upright(turn)
            pieces = [(word, False)]
        else:
            # PDFium also breaks a word at raised and oddly placed characters.
            pieces.append((word, characters[word.start() - 1] == " " or start - right > 0.12 * size))
        right = max(left, layer.box(word.end() - 1).upright(turn)[1])
    if pieces:
        yield pieces, left, right, after_rule


def _words(layer: Layer, characters: str) -> Iterator[re.Match[str]]:
    """PDFium takes a column of numbers for one word that is written downwards."""
    for word in WORD.finditer(characters):
        start = word.start()
        first, last = layer.box(start), layer.box(word.end() - 1)
        if last.top <= first.bottom + 1 and word.group().isdecimal() and not layer.ink(start).turn:
            for index in range(start + 1, word.end()):
                if layer.box(index).centre[1] < layer.box(start).bottom:
                    yield from WORD.finditer(characters, start, index)
                    start = index
            yield from WORD.finditer(characters, start, word.end())
        else:
            yield word


def _text(layer: Layer, pieces: list[_Piece], span: Span, typical: int) -> str:
    text = ""
    for word, spaced in pieces:
        text += " " if spaced else ""
        if word.group().isalpha():
            text += word.group()
            continue
        position = word.start()
        for number in _NUMBER.finditer(word.string, *word.span()):
            text += word.string[position : number.start()]
            position = number.end()
            scripts = _scripts(layer, number, span, typical)
            # A note's number stays apart from its word, and no number runs into the one before.
            is_note = scripts[0] == "super" and _ENDS_IN_WORD.search(text[-3:])
            runs_in = not scripts[0] and number.start() == word.start() and number.group()[0].isdigit()
            text += " " if is_note or (runs_in and text[-1:].isalnum()) else ""
            text += "".join(map(scripted, number.group(), scripts)) if any(scripts) else number.group()
        text += word.string[position : word.end()]
    if SET_ASIDE in text:
        text = " ".join(text.replace(SET_ASIDE, "").split())
    return _BAR.sub(3 * BLACKED_OUT, text) if BLACKED_OUT in text else text


def _scripts(layer: Layer, number: re.Match[str], span: Span, typical: int) -> list[Script]:
    """Whether each character of the number is raised or lowered."""
    last_digit = number.end() - 1 - number.group().endswith(")")
    *_, top, bottom = layer.box(last_digit).upright(span.turn)
    *_, usual_top, usual_bottom = layer.box(typical).upright(span.turn)
    if abs(top - usual_top) + abs(bottom - usual_bottom) < 0.1 * span.size:
        return [""] * len(number.group())
    return [script_of(layer.baseline(i, span.turn), layer.ink(i).size, span) for i in range(*number.span())]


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
