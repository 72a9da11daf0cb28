"""The exported drawing as a PNG."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from explorer.errors import InputError
from explorer.ui.locale import tr
from explorer.ui.shell.window import PRODUCT

if TYPE_CHECKING:
    from explorer.workspace import Workspace

_LARGEST = QSize(8_000, 8_000)


def save_png(workspace: "Workspace", out: Path, svg: bytes) -> None:
    if out.suffix.lower() != ".png":
        raise InputError(tr("Cannot write {file}. Choose a .png file in a folder that you can write to.", file=out))
    renderer, buffer = QSvgRenderer(svg), QBuffer()
    size = renderer.defaultSize()
    size = size.scaled((size * 2).boundedTo(_LARGEST), Qt.AspectRatioMode.KeepAspectRatio)
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.setText("Software", PRODUCT)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    workspace.views.write_picture(out, bytes(buffer.data().data()))
