"""The dialog that edits, tests and agrees to one service. Its fields come from the service's class."""

from typing import Any, Literal, get_args, get_origin

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from explorer.errors import InputError
from explorer.services import Service, Services
from explorer.ui.features.assistant.server_dialog import KeyField, ServerDialog
from explorer.ui.features.services import jobs
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, drop_down, having, menu_text, row, tooltip


class ServiceDialog(ServerDialog):
    """`fields` holds the settings under their names in the service."""

    def __init__(self, shell: Shell, parent: QWidget, kind: type[Service], earlier: Service | None = None) -> None:
        super().__init__(shell, parent, localised(kind.title))
        self._kind, self._earlier = kind, earlier
        self._agreed_terms = earlier.terms if earlier and earlier.on else None
        self._tested = ""
        self.fields: dict[str, QLineEdit | QCheckBox | QComboBox] = {}
        self.key = KeyField(localised(kind.key_title), optional=kind.key_use == "optional")
        self.terms = Callout(lines=8)
        self.agree = QCheckBox(tr("I agree: turn it on"))
        self.agree.clicked.connect(self._note_consent)
        self.add_button(tr("Test"), self._test)
        self.present(form(*self._rows()), self.terms, self.agree, self.outcome)
        self.key.textChanged.connect(self._edited)
        self._edited()
        self.fields["url"].setFocus()
        if kind.key_use != "none":
            self._look_up_key(self.key, jobs.keyring_state, earlier)

    def accept(self) -> None:
        if service := self._usable():
            service = service.changed(on=self.agree.isChecked())
            close = super().accept
            self._start(tr("Saving…"), lambda _: close(), jobs.save, service, self.key.typed, self.key.forgets)

    def _rows(self) -> list[tuple[str, Any]]:
        kind = self._kind
        rows: list[tuple[str, Any]] = [self._field("url", tr("Address"), kind.default_address)]
        for name, setting in kind.settings().items():
            rows.append(self._field(name, localised(setting.title or ""), localised(setting.description or "")))
        if kind.key_use != "none":
            rows.append((localised(kind.key_title), row(self.key, self.key.forget)))
            rows += [self._field("key_variable", tr("Key variable")), ("", self.key.advice)]
        rows.append(self._field("ca_bundle_file", tr("Certificate file"), tr("Only for a private authority")))
        rows.append(self._field("name", tr("Name")))
        self.fields["name"].setEnabled(self._earlier is None)
        return rows

    def _field(self, name: str, caption: str, hint: str = "") -> tuple[str, QWidget]:
        setting = self._kind.model_fields[name]
        value = getattr(self._earlier, name, self._kind.kind if name == "name" else setting.default)
        field: QLineEdit | QCheckBox | QComboBox
        if isinstance(value, bool):
            field, caption = having(QCheckBox(menu_text(caption)), checked=value), ""
            field.toggled.connect(self._edited)
        elif get_origin(setting.annotation) is Literal:
            field = drop_down({choice: choice for choice in get_args(setting.annotation)}, value)
            field.currentIndexChanged.connect(self._edited)
        else:
            text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
            field = having(QLineEdit(text), placeholderText=hint)
            field.textChanged.connect(self._edited)
        field.setToolTip(tooltip(hint))
        self.fields[name] = field
        return caption, field

    def _service(self) -> Service:
        values: dict[str, Any] = {}
        for name, field in self.fields.items():
            if isinstance(field, QLineEdit):
                values[name] = self._kind.from_text(name, field.text())
            else:
                values[name] = field.isChecked() if isinstance(field, QCheckBox) else field.currentData()
        return self._earlier.changed(**values) if self._earlier else self._kind(**values)

    def _usable(self) -> Service | None:
        try:
            service = self._service()
            if service.key_variable and self.key.typed:
                raise InputError(tr("Give either a key or a variable, not both."))
            if not self._earlier and Services().find(service.name):
                raise InputError(tr("Give it a name that no other service has."))
        except InputError as error:
            self._tell(localised(error), "error")
            return None
        return service

    def _test(self) -> None:
        def done(message: str) -> None:
            self._tell(localised(message), "notice")
            self._tested = localised(message)

        if service := self._usable():
            self._start(tr("Testing. No document text is sent…"), done, jobs.test, service, self.key.typed)

    def _edited(self) -> None:
        """Neither a test of the earlier settings nor consent to them says anything of these."""
        self.wait_for(None)
        # A test may have listed what is now being typed, such as users' ids or tools' names.
        self.outcome.tell(self._tested, "card", tr("Before this change"))
        self.outcome.setVisible(bool(self._tested))
        try:
            service = self._service()
            self.terms.tell(localised(service.terms), "notice")
        except InputError as error:
            service = None
            self.terms.tell(localised(error), "card")
        self.agree.setEnabled(service is not None)
        self.agree.setChecked(service is not None and service.terms == self._agreed_terms)
        if self._kind.key_use != "none":
            self.key.set_same_server(bool(service and self._earlier and service.account == self._earlier.account))
        self.fit()

    def _note_consent(self, agreed: bool) -> None:
        self._agreed_terms = self._service().terms if agreed else None
