"""What to do with dropped folders, files and web addresses."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QRadioButton, QSpinBox, QWidget

from explorer.index_settings import IndexSettings
from explorer.model.web import MOST_PAGES, is_web_address
from explorer.profile import built_in_profiles
from explorer.settings import DEFAULT_EMBEDDING_MODEL, LARGEST_CHUNK, SMALLEST_CHUNK, app_folder
from explorer.ui.locale import tr, trn
from explorer.ui.shell.dialogs import Dialog, choose_path, form
from explorer.ui.widgets import Card, Text, boxed, button, column, having, icon_button, menu_text, row

Stored = tuple[IndexSettings, str | None]
"""A workspace's settings and embedding model."""

_LISTED = 4


class IngestDialog(Dialog):
    """Calls `then(new workspace or None, options of Workspace.ingest)`. With no `paths` it edits the settings."""

    def __init__(
        self,
        parent: QWidget,
        paths: Sequence[Path | str],
        current: tuple[str, Stored] | None,
        prefer_current: bool,
        then: Callable[[Path | None, dict[str, Any]], object],
    ) -> None:
        title, verb = (tr("Build a graph"), tr("Build")) if paths else (tr("Index settings"), tr("Apply"))
        super().__init__(parent, title, verb, 540)
        self._stored = current[1] if current else (IndexSettings(), None)
        self._file = free_workspace_file(_name_of(paths[0]) if paths else "")
        self.sitemap = QCheckBox(tr("Take the pages that the site's sitemap lists, up to"))
        self.most_pages = QSpinBox(minimum=1, maximum=100_000, singleStep=100, value=MOST_PAGES)
        having(self.most_pages, enabled=False, accessibleName=tr("How many pages"))
        self.sitemap.toggled.connect(self.most_pages.setEnabled)
        addresses = [QUrl(path) for path in paths if isinstance(path, str)]
        self.sitemap.setChecked(any(re.search(r"sitemap[^/]*\.(xml|txt|gz)$", url.path()) for url in addresses))
        web = boxed(row(self.sitemap, self.most_pages, None))
        if not addresses:
            web.hide()
        self.new = QRadioButton(tr("Make a new workspace"))
        self.add = QRadioButton(menu_text(tr("Add to “{name}”", name=current[0] if current else "")))
        self._where = Text(str(self._file), "small", lines=1)
        self._change = button(tr("Change…"), self._choose_file, "link")
        self.profile = QComboBox()
        self.chunk_size = QSpinBox(minimum=SMALLEST_CHUNK, maximum=LARGEST_CHUNK, singleStep=20, suffix=tr(" tokens"))
        self.overlap = QSpinBox(singleStep=10, suffix=tr(" tokens"))
        self.chunk_size.valueChanged.connect(lambda size: self.overlap.setMaximum(size // 2))
        self.thorough = QCheckBox(tr("Find names thoroughly (much slower)"))
        self.vectors = having(QCheckBox(tr("Compute vectors, for search by meaning")), checked=True)
        self.learned_facts = QCheckBox(tr("Then find more facts with a small model"))
        self.vectors.toggled.connect(self.learned_facts.setEnabled)
        self.model = QLineEdit(placeholderText=tr("A Hugging Face name, or a folder"))
        self.vectors.toggled.connect(self.model.setEnabled)
        model_folder = icon_button("folder", tr("Choose a model's folder"), self._choose_model)
        own_profile = icon_button("folder", tr("Choose a profile file"), self._choose_profile)
        choice = row(self.profile, own_profile, grow=self.profile)
        self._fields = form(
            (tr("Profile"), choice),
            (tr("Chunk size"), self.chunk_size),
            (tr("Overlap"), self.overlap),
            (tr("Embedding model"), row(self.model, model_folder)),
            ("", column(self.vectors, self.learned_facts, self.thorough)),
        )
        self._unfold = button(tr("Advanced…"), self._show_advanced, "link")

        listed = [Text(_shown(path), lines=1) for path in paths[:_LISTED]]
        if len(paths) > _LISTED:
            listed.append(Text(trn("and {n} more", "and {n} more", len(paths) - _LISTED), "small"))
        place = row(23, self._where, self._change, grow=self._where)
        target = boxed(column(self.new, place, self.add, spacing=2))
        if not current:
            self.add.hide()
        (self.add if current and (prefer_current or not paths) else self.new).setChecked(True)
        self.new.toggled.connect(self._load)
        self._load()
        if not paths:
            target.hide()
        self.present(
            Card(*listed) if paths else Text(tr("After a change, every file is read again."), "muted"),
            web,
            target,
            self._fields,
            row(self._unfold, None),
            accepted=lambda: then(self._file if self.new.isChecked() else None, self._options()),
        )
        self._show_advanced(not paths)

    def _load(self) -> None:
        settings, model = (IndexSettings(), None) if self.new.isChecked() else self._stored
        names = {"default": tr("Any documents"), "checklist": tr("Checklists: article → layer → set → test")}
        names["code"] = tr("Python code: file → class → function")
        self.profile.clear()
        for name in sorted({*built_in_profiles(), settings.profile.name}, key=lambda name: (name != "default", name)):
            # The workspace's own profile is passed as None, since its file may be gone.
            self.profile.addItem(names.get(name, name), None if name == settings.profile.name else name)
            if name == settings.profile.name:
                self.profile.setCurrentIndex(self.profile.count() - 1)
        self.chunk_size.setValue(settings.chunk_size)
        self.overlap.setValue(settings.chunk_overlap)
        self.thorough.setChecked(settings.thorough)
        self.learned_facts.setChecked(settings.learned_facts)
        self.model.setText(model or DEFAULT_EMBEDDING_MODEL)
        self._change.setEnabled(self.new.isChecked())

    def _options(self) -> dict[str, Any]:
        return {
            **({"sitemap": True, "max_pages": self.most_pages.value()} if self.sitemap.isChecked() else {}),
            "profile": self.profile.currentData(),
            "chunk_size": self.chunk_size.value(),
            "chunk_overlap": self.overlap.value(),
            "thorough": self.thorough.isChecked(),
            "learned_facts": self.learned_facts.isChecked(),
            "vectors": self.vectors.isChecked(),
            "embedding_model": (self.model.text().strip() or None) if self.vectors.isChecked() else None,
        }

    def _show_advanced(self, shown: bool = True) -> None:
        self._unfold.setVisible(not shown)
        for index in range(1, self._fields.rowCount()):
            self._fields.setRowVisible(index, shown)
        self.fit()

    def _choose_file(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self._file = paths[0]
            self._where.setText(str(self._file))

        choose_path(self, "save", tr("Where to keep the workspace"), chosen, start=self._file, suffix="graph")

    def _choose_model(self) -> None:
        choose_path(self, "folder", tr("Choose a model's folder"), lambda paths: self.model.setText(str(paths[0])))

    def _choose_profile(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.profile.addItem(paths[0].name, str(paths[0]))
            self.profile.setCurrentIndex(self.profile.count() - 1)

        choose_path(self, "file", tr("Choose a profile file"), chosen, pattern="*.toml")


def ask_addresses(parent: QWidget, then: Callable[[list[str]], object]) -> None:
    dialog = Dialog(parent, tr("Add web pages"), tr("Continue"), 540)
    field = having(QPlainTextEdit(tabChangesFocus=True), accessibleName=tr("Web addresses"))
    field.setPlaceholderText("https://")

    def addresses() -> list[str]:
        return [word if "://" in word else f"https://{word}" for word in field.toPlainText().split()]

    def check() -> None:
        is_sound = all(is_web_address(each) and QUrl(each).host() for each in addresses())
        dialog.confirm.setEnabled(bool(addresses()) and is_sound)

    field.textChanged.connect(check)
    check()
    about = Text(tr("The addresses of articles, sites or sitemaps, one on each line."), "muted")
    dialog.present(about, field, grow=field, accepted=lambda: then(addresses()))
    field.setFocus()


def _name_of(source: Path | str) -> str:
    return source.stem if isinstance(source, Path) else QUrl(source).host().replace(":", "-")


def _shown(source: Path | str) -> str:
    return str(source) if isinstance(source, Path) else QUrl(source).toDisplayString()


def free_workspace_file(name: str) -> Path:
    folder, name = app_folder("data"), name or "workspace"
    files = (folder / (f"{name}.graph" if number == 1 else f"{name} {number}.graph") for number in count(1))
    return next(file for file in files if not file.exists())
