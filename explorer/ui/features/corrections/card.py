"""A document's card: each value with the words that say so, and a way to correct it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from explorer.errors import InputError
from explorer.model.card import KINDS, CardValue, Field, Party
from explorer.model.evidence import Document
from explorer.model.graph import Quote
from explorer.text import shortened
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.locale import term, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, form
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Part, Text, column, having, menu_text, narrow_drop_down, tooltip

_MOST_PARTIES = 12


def open_card(shell: Shell, path: str) -> None:
    def show(document: Document | None) -> None:
        if document:
            CardDialog(shell, document)

    shell.read(lambda workspace: workspace.views.ledger().get(path), show)


class CardDialog(Dialog):
    def __init__(self, shell: Shell, document: Document) -> None:
        super().__init__(shell.window, tr("Document card"), tr("Save"), width=600)
        self._shell, self._document = shell, document
        self.title, self.number = QLineEdit(document.title), QLineEdit(document.number or "")
        self.title.setCursorPosition(0)
        self.date = QLineEdit(document.date or "", placeholderText=tr("YYYY-MM-DD"))
        self.kind = narrow_drop_down(tr("Kind"))
        for kind in ("", *KINDS):
            self.kind.addItem(term(kind) if kind else tr("Not known"), kind)
        self.kind.setCurrentIndex(max(0, self.kind.findData(document.kind or "")))
        self.parties = {
            party: having(QCheckBox(_named(party)), checked=True) for party in document.parties[:_MOST_PARTIES]
        }
        self.new_party = Finder(shell, tr("Add a party"), lambda node: node.role == "entity")
        fields: tuple[tuple[Field, str, QWidget], ...] = (
            ("title", tr("Title"), self.title),
            ("kind", tr("Kind"), self.kind),
            ("date", tr("Date"), self.date),
            ("number", tr("Number"), self.number),
        )
        for _, caption, widget in fields:
            widget.setAccessibleName(caption)
        rows = [(caption, column(widget, *self._basis(field), spacing=2)) for field, caption, widget in fields]
        listed = [part for party, box in self.parties.items() for part in (box, *self._quote(party))]
        parties = tr("Parties"), column(*listed, self.new_party, spacing=2)
        self.fault = Text(kind="error")
        self.fault.hide()
        self.present(Text(document.path, "small", lines=2), self.fault, form(*rows, parties), accepted=self._save)

    def accept(self) -> None:
        """A value that would be refused keeps the dialog open, with all else that was typed."""
        from explorer.workspace.card_corrections import checked

        try:
            if changed := self._changed():
                checked(changed)
        except InputError as error:
            self.fault.setText(localised(error))
            self.fault.show()
            self.fit()
        else:
            super().accept()

    def _basis(self, field: Field) -> list[Part]:
        value = self._document.value(field)
        if value is None or value.basis == "text":
            return self._quote(value) if value else []
        words = {
            "header": tr("From the file's header"),
            "file name": tr("From the file's name"),
            "properties": tr("From the file's properties. It may be the day of a scan or a copy."),
            "user": tr("Corrected by you"),
        }
        return [Text(words[value.basis], "small")]

    def _quote(self, quoted: CardValue | Party) -> list[Part]:
        if not quoted.quote:
            return []
        quote = Quote(self._document.path, None, quoted.start, quoted.end, quoted.quote)
        words = Text(f"“{shortened(quote.text, 300)}”", "small", lines=2)
        card = Card(words, on_click=partial(self._shell.show_quote, quote), flat=True)
        card.setToolTip(tooltip(quote.text))
        return [card]

    def _changed(self) -> dict[Field, str]:
        lines: dict[Field, QLineEdit] = {"title": self.title, "date": self.date, "number": self.number}
        typed = {name: line.text().strip() for name, line in lines.items()}
        typed["kind"] = self.kind.currentData()
        return {name: value for name, value in typed.items() if value != (getattr(self._document, name) or "")}

    def _save(self) -> None:
        apply, document = self._shell.part(Corrector).apply, self._document
        if changed := self._changed():
            apply("card", document.path, **changed)
        for party, box in self.parties.items():
            if not box.isChecked():
                apply("party", document.path, party.node, remove=True)
        if self.new_party.node:
            apply("party", document.path, self.new_party.node.id)


def _named(party: Party) -> str:
    role = term(party.role) if party.role.islower() else party.role
    return menu_text(f"{party.name} ({role})" if role else party.name, 70)
