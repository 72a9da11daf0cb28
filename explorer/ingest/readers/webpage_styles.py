"""What a page's styles do to the meaning of its text: hide it, strike it out, raise or lower it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from explorer.ingest.readers.builder import PLAIN, Look, Script
from explorer.ingest.readers.run_format import symbols

_PROPERTIES = re.compile(
    r"display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size)?|text-decoration(?:-line)?"
    r"|vertical-align|position|left|top|margin-left|text-indent|(?:max-)?height|overflow(?:-y)?|clip|transition|animation"
)
_TAG_STYLES = {
    **dict.fromkeys(("s", "strike", "del"), ("text-decoration", "line-through")),
    "sup": ("vertical-align", "super"),
    "sub": ("vertical-align", "sub"),
    "mark": ("background", "yellow"),
}
_ATTRIBUTE_STYLES = {"color": "color", "text": "color", "bgcolor": "background", "background": "background-image"}
_SCRIPTS: dict[str, Script] = {"super": "super", "sub": "sub"}
_MATH_SCRIPTS: dict[str, tuple[Script, ...]] = {"msup": ("super",), "msub": ("sub",), "msubsup": ("sub", "super")}
# A laptop's window: wide, and not a printer.
_OTHER_MEDIA = re.compile(r"print|speech|max-|prefers-|forced-|\bnot\b|portrait")
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_TINY_TYPE = re.compile(r"(?:0*\.?0+(?:[a-z]+|%)?|(?:1|0?\.\d+)p[xt])(?:$|[/\s])")
_OFF_SCREEN = re.compile(r"-\d{3,}r?em|-(?:\d{4,}|999)p[xt]")
_CLOSE_COLOUR = 0.05
_SYMBOL_FONT = re.compile(r"(?:^|font-family:)[\s'\"]*(symbol|wingdings(?: 2)?)\s*(?:$|[,;'\"])", re.IGNORECASE)
_MOST_SIGNS = 3

_Colour = tuple[float, ...]
_Declarations = dict[str, str]


class _Appearance(NamedTuple):
    """What an element hands down. A colour is None where the page does not tell."""

    removed: bool = False
    invisible: bool = False
    tiny: bool = False
    struck: bool = False
    script: Script = ""
    colour: _Colour | None = (0, 0, 0, 1)
    ground: _Colour | None = (1, 1, 1, 1)

    @property
    def look(self) -> Look:
        blends = False
        if self.colour and self.ground:
            contrast = max(abs(ink - paper) for ink, paper in zip(self.colour[:3], self.ground[:3], strict=True))
            blends = contrast * self.colour[3] < _CLOSE_COLOUR
        return Look(self.removed or self.invisible or self.tiny or blends, self.struck, self.script)


def looks_in(root: Any) -> dict[Any, Look]:
    """The look of each element's own text, unless it is plain. Linked style sheets are not fetched."""
    rules = _rules(root)
    has_linked_sheet = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))
    looks: dict[Any, Look] = {}
    waiting = [(cssselect2.ElementWrapper.from_html_root(root), _Appearance())]
    while waiting:
        node, outer = waiting.pop()
        element = node.etree_element
        if has_linked_sheet and (element.get("class") or element.get("id")):
            outer = outer._replace(tiny=False, colour=None, ground=None)
        styles = _styles(node, rules)
        appearance = _styled(outer, styles) if styles else outer
        if element.tag in ("html", "body"):  # Scripts hide the whole page while it loads.
            appearance = appearance._replace(removed=False, invisible=False)
        if (look := appearance.look) != PLAIN:
            looks[element] = look
        scripts = dict(enumerate(_MATH_SCRIPTS.get(element.tag, ()), 1))
        for index, child in enumerate(node.iter_children()):
            waiting.append((child, appearance._replace(script=scripts[index]) if index in scripts else appearance))
    return looks


def spell_out_symbols(root: Any) -> None:
    """Pages from word processors write a sign or a ticked box as a letter in a symbol font.

    Longer text in such a font is left alone: it is a slip that browsers show as the letters.
    """
    for element in root.iter("font", "span"):
        font = _SYMBOL_FONT.search(element.get("face", "")) or _SYMBOL_FONT.search(element.get("style", ""))
        if font and len("".join("".join(element.itertext()).split())) <= _MOST_SIGNS:
            for inner in element.iter():
                inner.text = inner.text and symbols(inner.text.replace("\xa0", " "), font[1])


def _rules(root: Any) -> Any:
    """A matcher of the page's own style sheets, or None if they say nothing that matters."""
    matcher, is_used = cssselect2.Matcher(), False
    for sheet in root.iter("style"):
        if not _OTHER_MEDIA.search(sheet.get("media", "")):
            for rule in _screen_rules(tinycss2.parse_stylesheet(sheet.text or "", True, True)):
                if any(declared := _declared(tinycss2.serialize(rule.content))):
                    with suppress(cssselect2.SelectorError):
                        for selector in cssselect2.compile_selector_list(rule.prelude):
                            matcher.add_selector(selector, declared)
                            is_used = True
    return matcher if is_used else None


def _screen_rules(rules: list[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
            continue
        is_group = rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports") and rule.content
        if is_group and not _OTHER_MEDIA.search(tinycss2.serialize(rule.prelude).lower()):
            yield from _screen_rules(tinycss2.parse_rule_list(rule.content, True, True))


@lru_cache(maxsize=4096)
def _declared(css: str) -> tuple[_Declarations, _Declarations]:
    """The ordinary declarations and the important ones."""
    found: tuple[_Declarations, _Declarations] = ({}, {})
    for declaration in tinycss2.parse_blocks_contents(css, True, True):
        if declaration.type == "declaration" and _PROPERTIES.fullmatch(declaration.lower_name):
            name = re.sub("-(?:color|line|y)$|^max-|(?<=font)-size", "", declaration.lower_name)
            found[declaration.important][name] = tinycss2.serialize(declaration.value).strip().lower()
    return found


def _styles(node: Any, rules: Any) -> _Declarations:
    element = node.etree_element
    styles = dict([_TAG_STYLES[element.tag]]) if element.tag in _TAG_STYLES else {}
    for name, value in element.items():
        if name in _ATTRIBUTE_STYLES:
            styles[_ATTRIBUTE_STYLES[name]] = re.sub(r"^(?=[\da-f]{6}$)", "#", value.strip().lower())
        elif name == "hidden" and value != "until-found":
            styles["display"] = "none"
        elif name == "href":
            styles["color"] = "blue"
    cascade = [declared for *_, pseudo, declared in rules.match(node) if not pseudo] if rules else []
    if inline := element.get("style"):
        cascade.append(_declared(inline))
    for important in (False, True):
        for declared in cascade:
            styles.update(declared[important])
    return styles


def _styled(outer: _Appearance, styles: _Declarations) -> _Appearance:
    font, colour = styles.get("font"), styles.get("color", "inherit")
    # A size in em or per cent is as tiny as the one around it.
    is_relative = font is None or bool(re.fullmatch(r"[\d.]+(?:em|%)|inherit", font))
    return _Appearance(
        removed=outer.removed or _is_removed(styles),
        invisible=styles["visibility"] in ("hidden", "collapse") if "visibility" in styles else outer.invisible,
        tiny=bool(_TINY_TYPE.match(font or "")) or (outer.tiny and is_relative),
        struck=outer.struck or "line-through" in styles.get("text-decoration", ""),
        script=_script(styles) or outer.script,
        colour=outer.colour if colour in ("inherit", "currentcolor", "unset") else _colour(colour),
        ground=_ground(styles, outer.ground),
    )


def _script(styles: _Declarations) -> Script:
    """Filing agents raise a note's number by moving it up."""
    if styles.get("position") == "relative" and re.fullmatch(
        r"-(?:[2-7](?:\.\d+)?p[xt]|0?\.[2-7]\d*em)", styles.get("top", "")
    ):
        return "super"
    return _SCRIPTS.get(styles.get("vertical-align", ""), "")


def _is_removed(styles: _Declarations) -> bool:
    fades_in = "transition" in styles or "animation" in styles
    is_flat = _ZERO.fullmatch(styles.get("height", "")) and styles.get("overflow") in ("hidden", "clip")
    return bool(
        styles.get("display") == "none"
        or (_ZERO.fullmatch(styles.get("opacity", "")) and not fades_in)
        or is_flat
        or re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", styles.get("clip", ""))
        or any(_OFF_SCREEN.fullmatch(styles.get(name, "")) for name in ("left", "top", "margin-left", "text-indent"))
    )


def _ground(styles: _Declarations, outer: _Colour | None) -> _Colour | None:
    if styles.get("background-image", "none") != "none":
        return None
    background = styles.get("background", "none")
    ground = (0, 0, 0, 0) if background in ("none", "inherit", "initial", "unset") else _colour(background)
    if ground and ground[3] == 0:
        # Text that is placed by coordinates may lie on anything, such as a photograph.
        return None if styles.get("position") in ("absolute", "fixed") else outer
    return ground if ground and ground[3] == 1 else None


@lru_cache(maxsize=1024)
def _colour(value: str) -> _Colour | None:
    """Red, green, blue and opacity, from 0 to 1."""
    colour = parse_color(value)
    if getattr(colour, "space", "") not in ("srgb", "hsl", "hwb"):
        return None
    return (*(channel or 0 for channel in colour.to("srgb").coordinates), colour.alpha)
