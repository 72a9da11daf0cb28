"""Line icons on a grid of 24, in a grey that reads on both themes."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_GREY, _ACCENT = "#7b8494", "#5480f0"


def _ring(x: float, y: float, radius: float) -> str:
    return f"M{x - radius} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0"


_PATHS = {
    "back": "M19 12H5M11 6l-6 6 6 6",
    "forward": "M5 12h14M13 6l6 6-6 6",
    "home": "M4 11l8-7 8 7M6 9.5V20h4.5v-5h3v5H18V9.5",
    "search": _ring(10.5, 10.5, 6) + "M15 15l5 5",
    "graph": _ring(6, 7, 2.5) + _ring(18, 6, 2) + _ring(13, 17, 3) + "M8.5 7L16 6.2M7.5 9l3.7 5.5M17.2 8l-3 6.2",
    "tree": "M3 10h5v4H3zM16 4h5v4h-5zM16 16h5v4h-5zM8 12h4M16 6h-4v12h4",
    "themes": _ring(8, 8.5, 4.5) + _ring(17.5, 10, 2.5) + _ring(13, 17.5, 3),
    "ask": _ring(12, 12, 8.5) + "M9.5 9.7a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.5v.1",
    "chat": "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5",
    "path": _ring(5.5, 18, 2.2) + _ring(18.5, 6, 2.2) + "M8 18h7a3 3 0 0 0 0-6H9a3 3 0 0 1 0-6h7",
    "filter": "M4 5h16l-6 7.5V19l-4-2v-4.5z",
    "file": "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
    "folder": "M3 6h6l2 2h10v11H3z",
    "add": "M3 6h6l2 2h10v11H3zM12 11v5M9.5 13.5h5",
    "review": "M6 4v4c0 4 6 4 6 8v4M18 4v4c0 4-6 4-6 8M9 17.5l3 3 3-3",
    "table": "M4 5h16v14H4zM4 10h16M4 14.5h16M10 10v9",
    "export": "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7",
    "plus": "M12 6v12M6 12h12",
    "minus": "M6 12h12",
    "fit": "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    "close": "M7 7l10 10M17 7L7 17",
    "more": _ring(5.5, 12, 0.7) + _ring(12, 12, 0.7) + _ring(18.5, 12, 0.7),
    "expand": _ring(12, 12, 2.5) + "M12 7V3M12 17v4M7 12H3M17 12h4M16 8l2-2M8 8L6 6M8 16l-2 2M16 16l2 2",
    "pin": "M9 4h6l-.7 6 3.2 4h-11l3.2-4zM12 14v6",
    "finding": "M7 4h10v16l-5-4-5 4z",
    "quote": "M5 5v14M10 8h9M10 12h9M10 16h5",
    "fact": _ring(5, 12, 2.2) + "M8.5 12H20M16 8l4 4-4 4",
    "hide": "M3 12c5-8 13-8 18 0c-5 8-13 8-18 0M5 20L19 4" + _ring(12, 12, 2.5),
    "edit": "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
    "swap": "M8 19V5M4.5 8.5L8 5l3.5 3.5M16 5v14M12.5 15.5L16 19l3.5-3.5",
    "settings": "M4 7h9M17 7h3M4 17h3M11 17h9" + _ring(15, 7, 2) + _ring(9, 17, 2),
    "split": "M4 5h16v14H4zM12 5v14",
    "outline": "M4 6h16M8 10h12M8 14h12M4 18h16",
    "up": "M6 15l6-6 6 6",
    "down": "M6 9l6 6 6-6",
    "width": "M4 5v14M20 5v14M7 12h10M9.5 9L7 12l2.5 3M14.5 9l2.5 3-2.5 3",
    "update": "M19 12a7 7 0 1 1-2.5-5.4M17 3v4h-4",
    "recent": _ring(12, 12, 8.5) + "M12 7.5V12l3 2",
    "defect": "M8 11a4 4 0 0 1 8 0v5a4 4 0 0 1-8 0zM12 12v8M8 13H4M16 13h4M8 17l-3 2M16 17l3 2M9 8L6 5M15 8l3-3",
    "chart": "M4 20h16M7 16v-5M12 16V5M17 16V8",
}


@cache
def icon(name: str) -> QIcon:
    made = QIcon(pixmap(name, _GREY, 48))
    made.addPixmap(pixmap(name, _ACCENT, 48), QIcon.Mode.Normal, QIcon.State.On)
    made.addPixmap(pixmap(name, _GREY, 48, opacity=0.35), QIcon.Mode.Disabled)
    return made


def pixmap(name: str, colour: str, size: int, opacity: float = 1, width: float = 1.7) -> QPixmap:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="none" '
        f'stroke="{colour}" stroke-opacity="{opacity}" stroke-width="{width}" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return picture


def application_icon() -> QIcon:
    return QIcon(pixmap("graph", _ACCENT, 128, width=2.2))
