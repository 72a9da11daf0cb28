"""A paper as DOCX. Its looks are named styles, so that a house template can replace them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from itertools import zip_longest
from typing import Any

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.text.paragraph import Paragraph

from explorer.export.lettering import text_width
from explorer.export.paper.typesetting import Source, Typesetter, lines_of, one_line, png
from explorer.model.paper import Block, Line, Paper
from explorer.settings import PRODUCT_NAME
from explorer.text import shortened

_PAGE, _MARGIN = (Cm(21), Cm(29.7)), Cm(2.2)
_TEXT_WIDTH, _TALLEST_PICTURE = Emu(_PAGE[0] - 2 * _MARGIN), Cm(20)
_INK, _SOFT, _DARK, _LINK, _RULE = "1D2430", "515B6B", "1F3A63", "1F5FC4", "C5CBD5"
_CELL_SIZE, _CELL_PADDING = 9.5, 13
_WIDEST_FONT = 1.2
"""Where there is no Calibri, another font stands in for it."""
_LONGEST_PROPERTY = 255

# Size, colour, and the room before and after, in points.
_STYLES = {
    "Normal": (10.5, _INK, 0, 6),
    "Title": (22, _DARK, 0, 6),
    "Subtitle": (10.5, _SOFT, 0, 12),
    "Heading 1": (15, _DARK, 18, 5),
    "Heading 2": (12, _DARK, 12, 4),
    "Heading 3": (10.5, _DARK, 9, 3),
    "List Bullet": (10.5, _INK, 0, 6),
    "Quote": (10.5, _INK, 3, 0),
    "Quote Source": (9, _SOFT, 0, 9),
    "Caption": (9, _SOFT, 0, 9),
    "Remark": (9.5, _SOFT, 0, 6),
    "Table Text": (_CELL_SIZE, _INK, 2.5, 2.5),
    "Source": (9, _INK, 0, 4),
    "Rule": (2, _RULE, 2, 9),
    "Footer": (9, _SOFT, 0, 0),
}


def docx(paper: Paper) -> bytes:
    setter = Typesetter(paper)
    writer = _Writer(paper, setter)
    for block, following in zip_longest(setter.blocks, setter.blocks[1:]):
        writer.add(block, leads_in=bool(following and following.kind in ("quotation", "table", "picture")))
    if sources := list(setter.sources()):
        writer.document.add_heading(setter.words["sources"], 1)
        for source in sources:
            writer.add_source(source)
    writer.document.save(file := BytesIO())
    return file.getvalue()


class _Writer:
    def __init__(self, paper: Paper, setter: Typesetter) -> None:
        self._setter, self.document = setter, Document()
        self._after_table = False
        about = self.document.core_properties
        about.title, about.language = shortened(one_line(paper.title), _LONGEST_PROPERTY), paper.language
        about.author, about.last_modified_by, about.comments = PRODUCT_NAME, "", ""
        about.created = about.modified = datetime.now(UTC)
        self._set_styles(paper.language)
        # Or else Word opens it in compatibility mode.
        for mode in self.document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
            mode.set(qn("w:val"), "15")
        section = self.document.sections[0]
        section.page_width, section.page_height = _PAGE
        section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        _add(footer._p, "fldSimple", instr="PAGE").append(footer.add_run("1")._r)
        self._paragraph(Line(one_line(paper.title)), "Title")
        if paper.subtitle:
            self._paragraph(Line(paper.subtitle), "Subtitle")

    def add(self, block: Block, *, leads_in: bool) -> None:
        match block.kind:
            case "heading":
                self._paragraph(Line(one_line(block.line.text)), f"Heading {block.level}")
            case "paragraph":
                made = self._paragraph(block.line, "Normal")
                made.paragraph_format.keep_with_next = leads_in or block.line.strong or None
                for line in block.lines[1:]:
                    made.add_run(" ")
                    self._write(made, line)
            case "remark" | "bullets":
                for line in block.lines:
                    self._paragraph(line, "Remark" if block.kind == "remark" else "List Bullet")
            case "quotation":
                self._paragraph(Line(one_line(block.line.text)), "Quote")
                self._paragraph(self._setter.attribution(block), "Quote Source")
            case "table":
                self._table(block)
            case "picture":
                self._picture(block)
            case "rule":
                self._paragraph(Line(""), "Rule")

    def add_source(self, source: Source) -> None:
        made = self.document.add_paragraph(style=self._styles["Source"])
        _add(made._p, "bookmarkStart", id=source.number, name=f"source_{source.number}")
        made.add_run(f"{source.number}.\t")
        _add(made._p, "bookmarkEnd", id=source.number)
        made.add_run(source.place).bold = True
        made.add_run(f" {source.words}")
        if source.remark:
            made.add_run(f" {one_line(source.remark)}").italic = True

    def _paragraph(self, line: Line, style: str) -> Paragraph:
        made = self.document.add_paragraph(style=self._styles[style])
        if self._after_table and not style.startswith("Heading"):
            made.paragraph_format.space_before = Pt(9)
        self._after_table = False
        return self._write(made, line)

    def _write(self, made: Paragraph, line: Line) -> Paragraph:
        made.add_run("\n".join(lines_of(line.text))).bold = line.strong or None
        numbers = self._setter.numbers(line)
        for index, number in enumerate(numbers):
            mark = f"{', ' if index else chr(0xA0) + '['}{number}{']' * (number == numbers[-1])}"
            _add(made._p, "hyperlink", anchor=f"source_{number}").append(made.add_run(mark, self._citation)._r)
        return made

    def _table(self, block: Block) -> None:
        if self._after_table:
            # Word would join the two.
            self._paragraph(Line(""), "Table Text")
        rows = [tuple(Line(name, strong=True) for name in block.columns), *block.rows]
        made, widths = self.document.add_table(len(rows), len(block.columns)), _column_widths(rows)
        made.autofit = False
        borders = OxmlElement("w:tblBorders")
        made._tbl.tblPr.insert_element_before(borders, "w:tblLayout", "w:tblLook")
        for edge in ("bottom", "insideH"):
            _add(borders, edge, val="single", sz=4, color=_RULE)
        for column, width in zip(made.columns, widths, strict=True):
            column.width = width
        for row, lines in zip(made.rows, rows, strict=True):
            _add(row._tr.get_or_add_trPr(), "cantSplit")
            for cell, line, width in zip(row.cells, lines, widths, strict=True):
                cell.width, cell.paragraphs[0].style = width, self._styles["Table Text"]
                self._write(cell.paragraphs[0], line)
        _add(made.rows[0]._tr.get_or_add_trPr(), "tblHeader")
        for cell in made.rows[0].cells:
            cell.paragraphs[0].paragraph_format.keep_with_next = True
            _add(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill="EDF1F7")
        self._after_table = True

    def _picture(self, block: Block) -> None:
        made = self._paragraph(Line(""), "Normal")
        made.alignment = WD_ALIGN_PARAGRAPH.CENTER
        shape = made.add_run().add_picture(BytesIO(png(block.svg)), width=_TEXT_WIDTH)
        if shape.height > _TALLEST_PICTURE:
            shape.width, shape.height = Emu(shape.width * _TALLEST_PICTURE // shape.height), _TALLEST_PICTURE
        shape._inline.attrib.update(dict.fromkeys(("distL", "distR", "distT", "distB"), "0"))
        shape._inline.docPr.set("descr", one_line(block.line.text))
        if block.line.text:
            made.paragraph_format.keep_with_next = True
            self._paragraph(block.line, "Caption")

    def _set_styles(self, language: str) -> None:
        styles = self.document.styles
        self._styles: dict[str, Any] = {}
        for name, (size, colour, before, after) in _STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            style = self._styles[name] = styles[name]
            style.element._remove_rPr()
            font, spacing = style.font, style.paragraph_format
            font.name, font.size, font.color.rgb = "Calibri", Pt(size), RGBColor.from_string(colour)
            font.bold = name.startswith(("Title", "Heading")) or None
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.08
        _add(styles["Normal"].element.rPr, "lang", val=language, eastAsia="zh-CN")
        for name in ("Quote", "Quote Source"):
            styles[name].paragraph_format.left_indent = Cm(0.5)
            _add_border(styles[name], "left", sz=18, space=8, color="9DB4D8")
        _add_border(styles["Rule"], "bottom", sz=4, color=_RULE)
        for name in ("Quote", "Rule"):
            styles[name].paragraph_format.keep_with_next = True
        hanging = styles["Source"].paragraph_format
        hanging.left_indent, hanging.first_line_indent = Cm(0.9), Cm(-0.9)
        self._citation = styles.add_style("Source Number", WD_STYLE_TYPE.CHARACTER)
        self._citation.font.superscript, self._citation.font.color.rgb = True, RGBColor.from_string(_LINK)


def _add(parent: Any, tag: str, **values: object) -> Any:
    """For what python-docx has no call."""
    parent.append(child := OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in values.items()}))
    return child


def _add_border(style: Any, side: str, **look: object) -> None:
    style.element.pPr.insert_element_before(border := OxmlElement("w:pBdr"), "w:spacing")
    _add(border, side, val="single", **look)


def _column_widths(rows: Sequence[Sequence[Line]]) -> list[Pt]:
    """As a browser does: no word is broken, and the room left goes to the columns with the most text."""

    def width(text: str) -> float:
        return text_width(text, _CELL_SIZE * _WIDEST_FONT) + _CELL_PADDING

    room, least, most = _TEXT_WIDTH.pt, list[float](), list[float]()
    for column in zip(*rows, strict=True):
        texts = [line.text + "0" * 2 * len(line.quotes) for line in column]
        most.append(min(max(map(width, texts)), room))
        least.append(min(max(width(word) for text in texts for word in text.split(" ")), room / len(rows[0])))
    spare, wanted = room - sum(least), sum(most) - sum(least)
    if wanted <= spare:
        return [Pt(each * room / sum(most)) for each in most]
    return [Pt(low + (high - low) * spare / wanted) for low, high in zip(least, most, strict=True)]
