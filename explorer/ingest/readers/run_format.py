"""What the formatting of a run in an office file does to its text: hides it, strikes it out, or makes it symbols."""

import re
from functools import lru_cache
from typing import NamedTuple

from explorer.ingest.readers.builder import Line, Look, Script

WHITE, BLACK, UNKNOWN = "FFFFFF", "000000", "unknown"
TICKED, UNTICKED = "☒", "☐"

_COLOUR = re.compile(r"[\dA-Fa-f]{6}")
_FAINTEST_CONTRAST = 16
_SMALLEST_POINTS = 2
_PRIVATE_PAGE, _PRIVATE = 0xF000, re.compile("[\uf000-\uf0ff]+")


def _font(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


_SYMBOL_FONTS = {
    "symbol": _font(
        0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    )
    | _font(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"),
    "wingdings": _font(0x6F, UNTICKED * 4)
    | _font(0xDF, "←→↑↓")
    | _font(0xE7, "←→↑↓")
    | _font(0xFB, "✗✓☒☑")
    | {0x20: " ", 0x28: "☎", 0x2A: "✉", 0x78: TICKED, 0xA8: UNTICKED},
    "wingdings 2": _font(0x4F, "✗✓☒☑☒☒") | {0x20: " ", 0x2A: UNTICKED, 0x35: UNTICKED, 0xA3: UNTICKED},
}


class RunFormat(NamedTuple):
    """Colours are RRGGBB. Automatic ink is empty. It stands out from any `ground`, but not from black highlight."""

    bold: bool = False
    hidden: bool = False
    struck: bool = False
    script: Script = ""
    font: str = ""
    points: float = 10
    ink: str = ""
    ground: str = WHITE
    highlight: str = ""
    indent: int = 0

    def write(self, line: Line, text: str, link: str = "") -> None:
        line.add(symbols(text, self.font), self.bold, False, link, look_of(self))

    def on(self, ground: str) -> "RunFormat":
        """With no ground of its own, text lies on that of whatever holds it."""
        return self._replace(ground=ground) if ground else self


@lru_cache(maxsize=1024)
def look_of(run: RunFormat) -> Look:
    unseen = _alike(run.ink or BLACK, run.highlight) if run.highlight else _alike(run.ink, run.ground)
    return Look(run.hidden or unseen or 0 < run.points < _SMALLEST_POINTS, run.struck, run.script)


def colour(written: str) -> str:
    """RRGGBB from that, #RRGGBB or AARRGGBB. Empty for anything else, such as "auto" or "transparent"."""
    return written[-6:].upper() if _COLOUR.fullmatch(written[-6:]) else ""


def symbols(text: str, font: str) -> str:
    """A symbol font shows its own signs for the codes of letters, and for the same codes in a private range."""
    table = _SYMBOL_FONTS.get(font.lower()) if font else None
    if table is None:
        return text
    codes = ((sign, ord(sign) - _PRIVATE_PAGE if 0 <= ord(sign) - _PRIVATE_PAGE < 256 else ord(sign)) for sign in text)
    return "".join(table.get(code, "•") if 0x20 <= code < 256 else sign for sign, code in codes)


def private_symbols(text: str, font: str) -> str:
    """In DrawingML and on slides, a run names a second font for the private range alone."""
    return _PRIVATE.sub(lambda found: symbols(found[0], font), text)


def is_symbol_font(font: str) -> bool:
    return font.lower() in _SYMBOL_FONTS


def _alike(ink: str, ground: str) -> bool:
    if not (_COLOUR.fullmatch(ink) and _COLOUR.fullmatch(ground)):
        return False
    return all(abs(a - b) <= _FAINTEST_CONTRAST for a, b in zip(bytes.fromhex(ink), bytes.fromhex(ground), strict=True))
