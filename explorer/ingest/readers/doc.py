"""Word 97-2003 files."""

import re
from collections.abc import Iterable, Iterator
from struct import unpack_from
from typing import Any, NamedTuple

from explorer.ingest.readers.builder import Line
from explorer.ingest.readers.decoding import decode
from explorer.ingest.readers.doc_streams import ROW_END, STYLE, Properties, Streams, Token, form_value
from explorer.ingest.readers.embedded import attach_storage
from explorer.ingest.readers.run_format import BLACK, UNKNOWN, WHITE, RunFormat
from explorer.ingest.readers.source import Refusal, Source
from explorer.ingest.readers.wordlike import PAGE_NUMBER, Writer, counts_pages, field_link, field_symbol
from explorer.model.parsed import Parsed

_FIRST_WORD_97 = 0xC1
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
# The codes of a paragraph's properties, and of a run's.
_IN_TABLE, _LIST, _LIST_LEVEL, _OUTLINE, _PAGE_BEFORE, _PARAGRAPH_SHADING = (
    0x2416,
    0x460B,
    0x260A,
    0x2640,
    0x2407,
    0xC64D,
)
_DELETED, _BOLD, _HIDDEN, _STRUCK, _STRUCK_TWICE, _SCRIPT = 0x0800, 0x0835, 0x083C, 0x0837, 0x2A53, 0x2A48
_FONT, _SYMBOL, _HALF_POINTS, _IS_FORM, _DATA_OFFSET = 0x4A4F, 0x6A09, 0x4A43, 0x0806, 0x6A03
_INK, _NUMBERED_INK, _HIGHLIGHT, _SHADING = 0x6870, 0x2A42, 0x2A0C, 0xCA71
_NUMBERED_COLOURS = {0: "", 1: BLACK, 8: WHITE}
_CHARACTER_STYLE, _AS_IN_STYLE, _UNLIKE_STYLE = 0x4A30, 0x80, 0x81
_ON = (1, _UNLIKE_STYLE)
_SWITCHES = (_HIDDEN, _STRUCK, _STRUCK_TWICE)
_LONGEST_LINEAGE = 12


class _Field(NamedTuple):
    """A field's instruction comes first, and then the text that is `shown`."""

    instruction: str = ""
    shown: bool = False


def read_document(source: Source, container: Any) -> Parsed:
    data = container.openstream("WordDocument").read()
    version, flags = unpack_from("<H6xH", data, 2)
    if flags & _ENCRYPTED:
        raise Refusal.locked()
    writer = Writer(source.alive)
    if version < _FIRST_WORD_97:
        start, end = unpack_from("<II", data, 0x18)
        for text in decode(re.sub(rb"[\x00-\x08\x0e-\x1f]", b" ", data[start:end])).text.splitlines():
            writer.paragraph(Line(text))
        return writer.document()
    streams = Streams(data, container.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read())
    form_data = container.openstream("Data").read() if container.exists("Data") else b""
    runs = _Runs(streams.fonts(), _inherited(streams.styles()), form_data)
    for tokens, is_header in streams.margins():
        writer.margin([line for lines, _, _ in runs.paragraphs(tokens, in_margin=True) for line in lines], is_header)
    _add_paragraphs(writer, runs.paragraphs(streams.text()))
    storages = sorted({path[1] for path in container.listdir() if path[0] == "ObjectPool" and len(path) > 2})
    for number, storage in enumerate(storages, 1):
        attach_storage(writer, source, f"object {number}", container, ["ObjectPool", storage])
    return writer.document()


def _inherited(styles: dict[int, tuple[int, Properties]]) -> dict[int, Properties]:
    """What each style, with those that it is based on, does to the meaning of text."""

    def resolved(number: int, depth: int = 0) -> Properties:
        if number not in styles or depth > _LONGEST_LINEAGE:
            return {}
        base, own = styles[number]
        return _over(resolved(base, depth + 1), {code: own[code] for code in own.keys() & {*_SWITCHES, _SCRIPT, _FONT}})

    return {number: resolved(number) for number in styles}


def _over(base: Properties, own: Properties) -> Properties:
    merged = base | own
    for code in _SWITCHES:
        if own.get(code) in (_AS_IN_STYLE, _UNLIKE_STYLE):
            merged[code] = base.get(code, 0) ^ (own[code] == _UNLIKE_STYLE)
    return merged


class _Runs(NamedTuple):
    fonts: dict[int, str]
    styles: dict[int, Properties]
    form_data: bytes

    def paragraphs(
        self, tokens: Iterable[Token], in_margin: bool = False
    ) -> Iterator[tuple[list[Line], str, Properties]]:
        """The lines of each, the character that ends it, and its properties."""
        lines, fields = [Line()], list[_Field]()
        for token, style, paragraph in tokens:
            if token == "\x13":
                fields.append(_Field())
            elif token == "\x14":
                fields[-1:] = [field._replace(shown=True) for field in fields[-1:]]
            elif token == "\x15" and fields:
                instruction = fields.pop().instruction
                lines[-1].add(PAGE_NUMBER if in_margin and counts_pages(instruction) else field_symbol(instruction))
            elif token == "\x0b":
                lines.append(Line())
            elif token in "\r\x07\x0c":
                yield lines, token, paragraph
                lines, fields = [Line()], [_Field(shown=True)] * len(fields)
            elif not all(field.shown for field in fields):
                if (
                    style.get(_IS_FORM)
                    and "\x01" in token
                    and re.search("FORM(?:CHECKBOX|DROPDOWN)", fields[-1].instruction)
                ):
                    self._format(style, paragraph).write(
                        lines[-1], form_value(self.form_data, style.get(_DATA_OFFSET, 0))
                    )
                fields[-1] = fields[-1]._replace(instruction=fields[-1].instruction + token)
            elif not style.get(_DELETED):
                instruction, run = fields[-1].instruction if fields else "", self._format(style, paragraph)
                if _SYMBOL in style:
                    sign, font = divmod(style[_SYMBOL], 1 << 16)
                    run, token = run._replace(font=self.fonts.get(font, "")), chr(sign) * len(token)
                if not (in_margin and counts_pages(instruction)):
                    text = token.replace("\x1e", "-").replace("\x1f", "")
                    run.on(UNKNOWN if in_margin else "").write(lines[-1], text, field_link(instruction))
        yield lines, "\r", {}

    def _format(self, style: Properties, paragraph: Properties) -> RunFormat:
        """The colours of a table's cells are not read, so anything may lie behind text in them."""
        named = (self.styles.get(number, {}) for number in (paragraph.get(STYLE, 0), style.get(_CHARACTER_STYLE, -1)))
        style = _over(_over(*named), style)
        shadings = (style.get(_SHADING), paragraph.get(_PARAGRAPH_SHADING))
        grounds = (_colour(shading >> 40) for shading in shadings if shading)
        return RunFormat(
            bold=style.get(_BOLD) in _ON,
            hidden=style.get(_HIDDEN) in _ON,
            struck=style.get(_STRUCK) in _ON or style.get(_STRUCK_TWICE) in _ON,
            script="super" if style.get(_SCRIPT) == 1 else "sub" if style.get(_SCRIPT) == 2 else "",
            font=self.fonts.get(style.get(_FONT, -1), ""),
            points=style.get(_HALF_POINTS, 20) / 2,
            ink=_colour(style[_INK]) if _INK in style else _NUMBERED_COLOURS.get(style.get(_NUMBERED_INK, 0), UNKNOWN),
            ground=next(filter(None, grounds), UNKNOWN if paragraph.get(_IN_TABLE) else WHITE),
            highlight=_NUMBERED_COLOURS.get(style.get(_HIGHLIGHT, 0), UNKNOWN),
        )


def _colour(value: int) -> str:
    red, green, blue, is_automatic = (value & 0xFFFFFFFF).to_bytes(4, "little")
    return "" if is_automatic else bytes((red, green, blue)).hex()


def _add_paragraphs(writer: Writer, paragraphs: Iterable[tuple[list[Line], str, Properties]]) -> None:
    rows, cells, in_cell = list[list[Line]](), list[Line](), list[Line]()
    for lines, ending, properties in paragraphs:
        if properties.get(ROW_END):
            rows.append(cells)
            cells, in_cell = [], []
        elif ending == "\x07":
            cells.append(Line.listing([*in_cell, *lines]))
            in_cell = []
        elif properties.get(_IN_TABLE):
            in_cell += lines
        else:
            writer.table([*rows, cells])
            _add_paragraph(writer, [*in_cell, *lines], properties)
            rows, cells, in_cell = [], [], []
            if ending == "\x0c":
                writer.break_page()


def _add_paragraph(writer: Writer, lines: list[Line], properties: Properties) -> None:
    if properties.get(_PAGE_BEFORE):
        writer.break_page()
    # Styles 1 to 9 are always the built-in headings.
    style = properties.get(STYLE, 0)
    rank = style if 1 <= style <= 9 else (properties.get(_OUTLINE, 9) + 1) % 10
    writer.broken_paragraph(lines, rank, properties.get(_LIST_LEVEL, 0) + 1 if properties.get(_LIST) else 0)
