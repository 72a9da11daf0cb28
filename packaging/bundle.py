"""Builds the application for people without Python, for the platform that this runs on, in dist/.

pip install ".[bundle]"
python packaging/bundle.py [DIST_FOLDER]
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QGuiApplication

from explorer.ui.widgets.icons import application_icon

HERE = Path(__file__).resolve().parent


def main() -> None:
    dist = Path(sys.argv[1] if sys.argv[1:] else HERE.parent / "dist").resolve()
    application = QGuiApplication(["bundle", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as work:
        icon = Path(work, "graphrag-explorer.png")
        application_icon().pixmap(256).save(str(icon))
        os.environ["BUNDLE_ICON"] = str(icon)
        PyInstaller.__main__.run([str(HERE / "bundle.spec"), "--noconfirm", f"--distpath={dist}", f"--workpath={work}"])
        folder = dist / "graphrag-explorer"
        if sys.platform == "linux":
            for file in (icon, HERE / "graphrag-explorer.desktop", HERE / "add-to-menu.sh"):
                shutil.copy(file, folder)
    application.shutdown()
    size = sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())
    print(f"{folder}: {size / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
