"""A model's words, selectable. They are inserted as text: the only links are the citations that resolve."""

import math
import re
from collections import deque
from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSizeF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QTextBrowser

from explorer.lang import ANY
from explorer.model.answer import UNSUPPORTED
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.widgets import tooltip
from explorer.ui.widgets.theme import colours

_NUMBER = rf"(?:{ANY.questions.source}\s*|\^)?\d{{1,4}}"
_INLINE = re.compile(
    rf"`(?P<code>[^`\n]+)`|\*\*(?P<bold>\S.*?)\*\*"
    rf"|(?P<marker>[\[【［]\s*{_NUMBER}(?:\s*[,;，、–-]\s*{_NUMBER})*\s*[\]】］])(?!\(\w+:)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#{1,6} +")
_BULLET = re.compile(r"(?P<depth> *)(?:[-*+]|(?P<number>\d{1,2}[.)])) +")
_TABLE_RULE = re.compile(r"(?=.*\|) *\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_REDRAW_MILLISECONDS = 60


class AnswerText(QTextBrowser):
    """As tall as its text. Markdown's bold, code, headings, lists and tables are drawn; other markup stays as typed."""

    cited = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.words = ""
        self._resolved: Mapping[int, str] | None = None
        self.setOpenLinks(False)
        self.setAcceptDrops(False)
        self.setUndoRedoEnabled(False)
        self.setAccessibleName(tr("Answer"))
        self.setStyleSheet("QTextBrowser { border: none; background: transparent; padding: 0; }")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(self._follow)
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._redraw.timeout.connect(self._draw)

    def stream(self, words: str) -> None:
        self.words = words
        if not self._redraw.isActive():
            self._redraw.start()

    def settle(self, words: str, resolved: Mapping[int, str] | None) -> None:
        """`resolved` has the quote of each citation, and other numbers are flagged. With None, nothing was checked."""
        self.words, self._resolved = words, resolved
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_redraw"):
            self._redraw.start()

    def _follow(self, link: QUrl) -> None:
        self.cited.emit(int(link.path()))

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()))

    def _draw(self) -> None:
        self._redraw.stop()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        in_code, gap, is_first = False, 0, True
        lines = deque(self.words.strip("\n").splitlines())
        while lines:
            line = lines.popleft()
            if not in_code and "|" in line and lines and _TABLE_RULE.fullmatch(lines[0]):
                rule, rows = _cells(lines.popleft()), [_cells(line)]
                while lines and "|" in lines[0]:
                    rows.append(_cells(lines.popleft()))
                self._write_table(cursor, rows, rule)
                is_first = True
                continue
            is_fence = line.lstrip().startswith("```")
            in_code ^= is_fence
            if is_fence or not (in_code or line.strip()):
                gap = 7
                continue
            block = QTextBlockFormat()
            block.setTopMargin(gap)
            block.setLineHeight(115, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            if is_first:
                cursor.setBlockFormat(block)
            else:
                cursor.insertBlock(block)
            gap, is_first = 0, False
            self._write_line(cursor, line, in_code)
        self._colour_flags()
        cursor.endEditBlock()

    def _colour_flags(self) -> None:
        look, found = QTextCharFormat(), QTextCursor(self.document())
        look.setForeground(QColor(colours().danger))
        look.setBackground(QColor(colours().danger_tint))
        while not (found := self.document().find(localised(UNSUPPORTED), found)).isNull():
            found.mergeCharFormat(look)

    def _write_table(self, cursor: QTextCursor, rows: list[list[str]], rule: list[str]) -> None:
        frame = QTextTableFormat()
        frame.setBorder(0)
        frame.setBorderCollapse(True)
        frame.setCellPadding(5)
        frame.setTopMargin(8)
        frame.setBottomMargin(8)
        table = cursor.insertTable(len(rows), max(map(len, rows)), frame)
        for down, cells in enumerate(rows):
            for across in range(table.columns()):
                cell, look = table.cellAt(down, across), QTextTableCellFormat()
                look.setBorder(1)
                look.setBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(colours().border))
                if not down:
                    look.setBackground(QColor(colours().card))
                cell.setFormat(look)
                inside, block = cell.firstCursorPosition(), QTextBlockFormat()
                if across < len(rule) and rule[across].endswith("-:") and not rule[across].startswith(":"):
                    block.setAlignment(Qt.AlignmentFlag.AlignRight)
                inside.setBlockFormat(block)
                words = cells[across] if across < len(cells) else ""
                self._write(inside, words, QTextCharFormat() if down else _bold(QTextCharFormat()))
        cursor.movePosition(QTextCursor.MoveOperation.End)

    def _write_line(self, cursor: QTextCursor, line: str, in_code: bool) -> None:
        if in_code:
            cursor.insertText(line, _code(QTextCharFormat()))
        elif heading := _HEADING.match(line):
            self._write(cursor, line[heading.end() :], _bold(QTextCharFormat()))
        elif bullet := _BULLET.match(line):
            sign = f"{bullet['number'] or '•'} "
            block, hang = cursor.blockFormat(), self.fontMetrics().horizontalAdvance(sign)
            block.setLeftMargin(hang + 5 * min(8, len(bullet["depth"])))
            block.setTextIndent(-hang)
            block.setTopMargin(max(2, block.topMargin()))
            cursor.setBlockFormat(block)
            self._write(cursor, sign + line[bullet.end() :], QTextCharFormat())
        else:
            self._write(cursor, line, QTextCharFormat())

    def _write(self, cursor: QTextCursor, text: str, look: QTextCharFormat) -> None:
        written = 0
        for found in _INLINE.finditer(text):
            cursor.insertText(text[written : found.start()], look)
            written = found.end()
            if found["code"]:
                cursor.insertText(found["code"], _code(look))
            elif found["bold"]:
                self._write(cursor, found["bold"], _bold(look))
            else:
                for piece in re.findall(r"\D*\d+\D*", found["marker"]):
                    cursor.insertText(piece.replace(" ", "\u00a0"), self._citation(int(re.sub(r"\D", "", piece)), look))
        cursor.insertText(text[written:], look)

    def _citation(self, number: int, around: QTextCharFormat) -> QTextCharFormat:
        look = QTextCharFormat(around)
        if self._resolved is not None and number in self._resolved:
            look.setAnchor(True)
            look.setToolTip(tooltip(self._resolved[number]))
            look.setAnchorHref(f"source:{number}")
            look.setForeground(QColor(colours().link))
            look.setFontWeight(QFont.Weight.DemiBold)
        elif self._resolved is not None:
            look.setForeground(QColor(colours().danger))
            look.setBackground(QColor(colours().danger_tint))
            look.setFontStrikeOut(True)
            look.setToolTip(tr("The model was given no such source."))
        return look


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _bold(around: QTextCharFormat) -> QTextCharFormat:
    look = QTextCharFormat(around)
    look.setFontWeight(QFont.Weight.DemiBold)
    return look


def _code(around: QTextCharFormat) -> QTextCharFormat:
    look = QTextCharFormat(around)
    look.setFontFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    look.setBackground(QColor(colours().card))
    return look
