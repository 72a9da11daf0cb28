"""Colours shared by the window and the exports. All are mid-tones, which stand out on light and on dark."""

import colorsys

from explorer.text import stable_id

NEUTRAL = "#868e9b"
"""For a node that belongs to no theme."""

DENIAL = "#e5484d"

_BLUE, _ORANGE, _GREEN, _VIOLET, _PINK, _TEAL = "#3f83e8", "#dd7420", "#2f9e5b", "#9169e0", "#dc5a9d", "#169bab"
_GOLD, _BRICK, _OLIVE, _INDIGO, _ORCHID, _BROWN = "#b38a0c", "#d9574a", "#7d9a26", "#6672d6", "#bb5fcb", "#a3785a"
_THEMES = (_BLUE, _ORANGE, _GREEN, _VIOLET, _PINK, _TEAL, _GOLD, _BRICK, _OLIVE, _INDIGO, _ORCHID, _BROWN)
_SLATE = "#5f7896"
_TYPES = {
    "person": _ORANGE,
    "organization": _BLUE,
    "location": _GREEN,
    "concept": _VIOLET,
    "product": _TEAL,
    "event": _BRICK,
    "tag": _PINK,
    "document": _SLATE,
    "article": _SLATE,
    "folder": _INDIGO,
    "bug": _BRICK,
    "requirement": _TEAL,
    "section": _BROWN,
    "layer": _BROWN,
    "set": _GOLD,
    "item": _OLIVE,
    "test": _OLIVE,
    "file": _SLATE,
    "class": _ORANGE,
    "function": _TEAL,
    "test_function": _OLIVE,
}
_GOLDEN_TURN = 0.381966


def type_color(type: str) -> str:
    """The same colour for a type in every workspace."""
    return _TYPES.get(type) or _mid_tone(int(stable_id(type, length=4), 16) / 0x10000)


def theme_color(index: int) -> str:
    """The colour of the theme at this place in the list; a negative index means no theme."""
    if index < 0:
        return NEUTRAL
    return _THEMES[index] if index < len(_THEMES) else _mid_tone(index * _GOLDEN_TURN % 1)


def _mid_tone(hue: float) -> str:
    """The hue at about the brightness of the listed colours: yellow has to be darkened, and blue lightened."""
    for lightness in range(72, 20, -2):
        red, green, blue = colorsys.hls_to_rgb(hue, lightness / 100, 0.55)
        if 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2 < 0.26:
            break
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in (red, green, blue))
