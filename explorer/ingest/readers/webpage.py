"""HTML: saved pages without their navigation, and the fragments inside Markdown, e-mail and EPUB."""

import re
from typing import Any, NamedTuple

from lxml import etree

from explorer.ingest.readers.builder import PLAIN, Builder, Line, Look
from explorer.ingest.readers.cells import Merge, repeat_merged
from explorer.ingest.readers.decoding import Decoded, decode
from explorer.ingest.readers.metadata import iso_date, trusted_title
from explorer.ingest.readers.numbering import Counter, Level
from explorer.ingest.readers.source import MAX_MARKUP_BYTES, Refusal, Source
from explorer.ingest.readers.tables import add_table
from explorer.ingest.readers.webpage_article import mark_furniture, text_of
from explorer.ingest.readers.webpage_styles import looks_in, spell_out_symbols
from explorer.model.parsed import BlockKind, Parsed

_CHARSET = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_UNSEEN = re.compile(r"head|title|script|style|template|svg|canvas|iframe|datalist|rt|rp|annotation|xml|ix:header")
_TYPED_INPUT = re.compile(r"text|email|tel|url|number|date|time|datetime-local|month|week")
_BOXES = {False: "☐", True: "☑"}
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_WHOLE = re.compile(r"\d{1,6}")
_BLOCK = re.compile(
    r"p|div|h[1-6]|li|[uod]l|d[td]|t[rdh]|table|caption|section|article|main|aside|header|footer|nav|blockquote"
    r"|figure|figcaption|details|summary|address|center|form|fieldset|legend|hr|pre|body"
)
_WIDEST_SPAN = 50


class _Style(NamedTuple):
    strong: bool = False
    code: bool = False
    link: str = ""
    look: Look = PLAIN


def read(source: Source) -> Parsed:
    text, encoding, problem = decode_markup(source.whole(MAX_MARKUP_BYTES), source.charset)
    builder = Builder(source.alive, problem)
    root = parse(text)
    meta = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tag.get("content")
        for tag in root.iter("meta")
    }
    title = trusted_title(meta.get("og:title") or root.findtext(".//title"))
    date = iso_date(meta.get("article:published_time") or meta.get("datepublished") or meta.get("date"))
    date = date or _date_in_linked_data(root)
    mark_furniture(root)
    _add(builder, root)
    if not builder.blocks:
        # What was taken for navigation is all that the page has.
        add_fragment(builder, text)
    if not builder.blocks and "<script" in text:
        raise Refusal("empty", "The page gets its text from scripts. Open it in a browser and print it to PDF.")
    for block in builder.blocks:
        if block.kind == "heading" and block.level == 1:
            # A page's title often adds the site's name to the headline.
            headline = builder.finish().text[block.start : block.end]
            title = headline if headline in title else title
            break
    return builder.finish(title=title, date=date, encoding=encoding)


def _date_in_linked_data(root: Any) -> str | None:
    """A page that lists articles has many, and no date of its own."""
    scripts = "".join(root.xpath("//script[@type='application/ld+json']/text()"))
    dates = set(map(iso_date, re.findall(r'"datePublished"\s*:\s*"([^"]*)"', scripts)))
    return dates.pop() if len(dates) == 1 else None


def decode_markup(data: bytes, declared: str | None = None) -> Decoded:
    found = _CHARSET.search(data, 0, 8192)
    return decode(data, declared or (found[1].decode() if found else None))


def add_fragment(builder: Builder, markup: str) -> None:
    _add(builder, parse(markup))


def look_inside(start_tag: str) -> Look:
    root = parse(start_tag + "<i id=inside>")
    return looks_in(root).get(root.find(".//i[@id='inside']"), PLAIN)


def _add(builder: Builder, root: Any) -> None:
    spell_out_symbols(root)
    _Walk(builder, looks_in(root)).run(root)


def parse(markup: str) -> Any:
    # XHTML may close any element in its start tag, and browsers read on after a closing body tag.
    markup = re.sub(r"(?i)<(?:title|script|style|textarea|iframe|a)\b[^<>]*/>|</(?:body|html)\s*>|\0", "", markup)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise Refusal.too_deep()
    if root is None:
        return etree.Element("html")
    for element in root.iter(etree.Element):
        # A button in a heading opens a section, and holds its title.
        is_control = element.tag == "button" and not re.fullmatch("h[1-6]|dt|th", element.getparent().tag)
        if is_control or _UNSEEN.fullmatch(element.tag):
            element.set("data-unseen", "1")
    return root


class _Walk:
    """Iterative, since tags that are never closed nest old pages hundreds of levels deep."""

    def __init__(self, builder: Builder | None, looks: dict[Any, Look]) -> None:
        # With no builder everything goes into one line, as a table's cell needs.
        self.builder = builder
        self.looks = looks
        self.line = Line()
        self.kind: BlockKind = "paragraph"
        self.level = 0
        self.marker = ""
        self.lists: list[Counter] = []
        self._styles_lists: bool | None = None

    def run(self, root: Any) -> Line:
        styles = [_Style()]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "start":
                style = _styled(element, styles[-1])
                look = self.looks.get(element, PLAIN)
                styles.append(style if look == style.look else style._replace(look=look))
                if (entered := _entered(element)) is not None:
                    self._enter(element, entered, *styles[-2:])
                    walk.skip_subtree()
                elif self._open(element):
                    self._text(element.text, styles[-1])
                else:
                    walk.skip_subtree()
            else:
                styles.pop()
                self._close(element)
                if element is not root:
                    self._text(element.tail, styles[-1])
        self._flush()
        return self.line

    def _text(self, text: str | None, style: _Style) -> None:
        for index, piece in enumerate(text.split("\n") if text else ()):
            if index:
                self.line.wrap()
            self.line.add(piece, *style)

    def _enter(self, control: Any, entered: str, outer: _Style, own: _Style) -> None:
        """Pages hide a form's own box and draw a prettier one. A hidden box with no name only opens a menu."""
        is_box = entered in _BOXES.values()
        opens_menu = control.get("role") == "button" or (own.look.hidden and not control.get("name"))
        if not (is_box and opens_menu):
            self._text(f" {entered} ", outer if is_box else own)

    def _interrupts(self, element: Any) -> bool:
        """Whether the element is a block. A hidden one does not break the line that is shown around it."""
        is_aside = self.line.size and self.looks.get(element, PLAIN).hidden
        if is_aside and _BLOCK.fullmatch(element.tag):
            self.line.add("\n", look=self.looks[element])
        return not is_aside and not element.get("data-unseen") and bool(_BLOCK.fullmatch(element.tag))

    def _open(self, element: Any) -> bool:
        """Whether the element's content is still to be walked."""
        tag = element.tag
        if element.get("data-unseen"):
            return False
        if (ticked := element.get("aria-checked")) in ("true", "false"):
            self.line.add(f" {_BOXES[ticked == 'true']} ", look=self.looks.get(element, PLAIN))
        if tag == "mfrac":
            _write_on_one_line(element)
        if tag == "br" and (self.kind == "heading" or self.looks.get(element, PLAIN).hidden):
            self.line.add(" ", look=self.looks.get(element, PLAIN))
        elif tag == "br" or self._interrupts(element):
            # A box belongs to the block that follows it.
            if self.line.text not in _BOXES.values():
                self._flush()
        elif _BLOCK.fullmatch(tag):
            return True
        if self.builder is None:
            return True
        if tag == "pre" and not any(inner in self.looks for inner in element.iter()):
            for line_break in element.iter("br"):
                line_break.text = "\n"
            self.builder.code("".join(element.itertext()))
            return False
        if tag == "table" and _holds_data(element):
            for caption in element.findall("caption"):
                self.builder.add("paragraph", _Walk(None, self.looks).run(caption))
            rows = [row for row in _rows(element, self.looks) if any(row)]
            while rows and not any(rows[0][1:]):
                self.builder.add("paragraph", rows.pop(0)[0])
            add_table(self.builder, rows)
            return False
        if tag in ("ul", "ol"):
            self.lists.append(Counter())
        elif tag == "li":
            self.kind, self.level = "item", max(1, len(self.lists))
            self.marker = self._number(element)
        elif re.fullmatch("h[1-6]", tag):
            self.kind, self.level = "heading", int(tag[1])
        return True

    def _close(self, element: Any) -> None:
        tag = element.tag
        if self._interrupts(element):
            self._flush()
            if tag in ("ul", "ol"):
                del self.lists[-1:]
            elif re.fullmatch("li|h[1-6]", tag):
                self.kind, self.level = "paragraph", 0

    def _number(self, item: Any) -> str:
        """Empty where the list counts down, or its style may number it otherwise."""
        owner = item.getparent()
        if owner is None or owner.tag != "ol" or not self.lists or self.looks.get(item, PLAIN).hidden:
            return ""
        if self._styles_lists is None:
            self._styles_lists = owner.xpath("boolean(//style[contains(., 'list-style')])")
        is_styled = self._styles_lists or "list-style" in owner.get("style", "") + item.get("style", "")
        # A site's style sheet mostly gives inner lists letters.
        if is_styled or "reversed" in owner.attrib or (len(self.lists) > 1 and not owner.get("type")):
            return ""
        start, value = (_WHOLE.fullmatch(text.strip()) for text in (owner.get("start", ""), item.get("value", "")))
        level = Level("%1. ", owner.get("type") or "1", int(start[0]) if start else 1)
        return self.lists[-1].advance({1: level}, 1, int(value[0]) if value else None)

    def _flush(self) -> None:
        if self.builder is None:
            self.line.separate()
        elif self.line:
            self.line.marker = self.marker if self.kind == "item" else ""
            self.builder.add(self.kind, self.line, self.level)
            self.line, self.kind, self.level = Line(), "paragraph", 0


def _styled(element: Any, style: _Style) -> _Style:
    tag, css = element.tag, element.get("style", "")
    if (tag in ("b", "strong") and "normal" not in css) or (css and _BOLD.search(css)):
        return style._replace(strong=True)
    if tag in ("code", "kbd", "tt", "samp"):
        return style._replace(code=True)
    if tag == "a" and not element.get("href", "").startswith(("javascript:", "data:")):
        return style._replace(link=element.get("href", "").strip())
    return style


def _entered(element: Any) -> str | None:
    """What a form's control shows, or None for any other element."""
    if element.tag == "select":
        options = list(element.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        return ", ".join(map(text_of, chosen or ([] if element.get("multiple") is not None else options[:1])))
    if element.tag != "input":
        return None
    kind = element.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return _BOXES[element.get("checked") is not None]
    return str(element.get("value", "")) if _TYPED_INPUT.fullmatch(kind) else ""


def _write_on_one_line(fraction: Any) -> None:
    for part, before in zip(fraction, (" ", "/"), strict=False):
        opening, closing = ("", "") if text_of(part).isalnum() else ("(", ")")
        part.text, part.tail = before + opening + (part.text or "").strip(), closing


def _holds_data(table: Any) -> bool:
    """Old pages and e-mails use tables for layout; those are read as running text."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
        return False
    widths = [len(row.findall("td")) + len(row.findall("th")) for row in table.iter("tr")]
    if len(widths) < 2 or max(widths) < 2:
        return False
    return table.find(".//th") is not None or all(len(text_of(cell)) < 1000 for cell in table.iter("td"))


def _rows(table: Any, looks: dict[Any, Look]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    merges: list[Merge] = []
    covered_until: dict[int, int] = {}
    for row in table.iter("tr"):
        if row.get("data-unseen"):
            continue
        cells: list[Line] = []
        for cell in row.iterchildren("td", "th"):
            while covered_until.get(len(cells), 0) > len(rows):
                cells.append(Line())
            bottom = len(rows) + _span(cell, "rowspan")
            merges.append((len(cells), len(rows), bottom))
            for line in [_Walk(None, looks).run(cell), *[Line()] * (_span(cell, "colspan") - 1)]:
                covered_until[len(cells)] = bottom
                cells.append(line)
        rows.append(cells)
    repeat_merged(rows, merges)
    return rows


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "")
    return min(max(1, int(value)), _WIDEST_SPAN) if value.isdecimal() and len(value) < 6 else 1
