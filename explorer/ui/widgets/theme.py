"""The light and dark themes. Widgets choose a look with the `kind` property; see `style.qss`."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    frame: str
    panel: str
    canvas: str
    card: str
    hover: str
    border: str
    text: str
    muted: str
    accent: str
    link: str
    tint: str
    mark: str
    edge: str
    danger: str
    danger_tint: str


LIGHT = Colours(
    *("#f3f4f7", "#ffffff", "#fafbfc", "#f6f7f9", "#e9ecf2", "#dde1e8", "#1c2230", "#626b7c"),
    *("#3563e0", "#2c58d0", "#e5ecfd", "#ffe9a3", "#7d8798", "#c22f35", "#fdeaea"),
)
DARK = Colours(
    *("#16181d", "#1d2027", "#121419", "#252932", "#2f3440", "#313642", "#e5e8ee", "#98a1b2"),
    *("#3f6be4", "#8babff", "#24304f", "#5c4b14", "#8691a5", "#ff8b8f", "#41232a"),
)
_current = LIGHT


def colours() -> Colours:
    return _current


def translucent(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


@lru_cache(maxsize=1_000)
def mixed(colour: str, ground: str, share: float) -> QColor:
    top, under = QColor(colour), QColor(ground)
    pairs = (top.red(), under.red()), (top.green(), under.green()), (top.blue(), under.blue())
    red, green, blue = (round(a * share + b * (1 - share)) for a, b in pairs)
    return QColor(red, green, blue)


def scaled_font(scale: float = 1, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(weight)
    return font


def apply_theme(choice: str) -> None:
    """`choice` is light, dark or system."""
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = choice == "dark" or (choice != "light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    wanted = DARK if dark else LIGHT
    if app.styleSheet() and wanted is _current:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
        _choose_font(app)
    _current = wanted
    app.setPalette(_palette(wanted))
    folder = Path(__file__).parent
    sheet = Template((folder / "style.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(wanted), images=(folder / "images").as_posix()))


def _choose_font(app: QApplication) -> None:
    """The system's font, unless that is only the last resort of a bare Linux desktop."""
    font = app.font()
    if font.family() in ("Sans Serif", "DejaVu Sans"):
        better = [family for family in ("Inter", "Noto Sans", "Cantarell") if QFontDatabase.hasFamily(family)]
        if better:
            font.setFamily(better[0])
            font.setPointSizeF(max(font.pointSizeF(), 9.75))
            app.setFont(font)


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.card), QColor(c.panel))
    for colour, roles in (
        (c.panel, (role.Window, role.Base, role.ToolTipBase)),
        (c.card, (role.AlternateBase, role.Button)),
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (c.muted, (role.PlaceholderText,)),
        (c.tint, (role.Highlight,)),
        (c.link, (role.Link, role.LinkVisited)),
        (c.accent, (role.Accent,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, translucent(c.muted, 0.6))
    return palette
