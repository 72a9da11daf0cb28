"""The dialog that edits, tests and agrees to one service. Its fields come from the service's class."""

from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from explorer.errors import Cancelled, ExplorerError, InputError
from explorer.services import Service, Services
from explorer.ui.features.services import jobs
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Callout, Text, Tone, button, drop_down, having, menu_text, row, tooltip


class ServiceDialog(Dialog):
    """`fields` holds the settings under their names in the service."""

    def __init__(self, shell: Shell, parent: QWidget, kind: type[Service], earlier: Service | None = None) -> None:
        super().__init__(parent, localised(kind.title), tr("Save"), 600)
        self._shell, self._kind, self._earlier = shell, kind, earlier
        self._has_keyring, self._has_key, self._forgets_key = True, False, False
        self._agreed_terms = earlier.terms if earlier and earlier.on else None
        self._tested = ""
        self.fields: dict[str, QLineEdit | QCheckBox | QComboBox] = {}
        self.key = having(QLineEdit(echoMode=QLineEdit.EchoMode.Password), accessibleName=localised(kind.key_title))
        self._forget = button(tr("Forget"), self._forget_key)
        self.terms, self.outcome = Callout(lines=8), Callout(lines=6)
        self.agree = QCheckBox(tr("I agree: turn it on"))
        self.agree.clicked.connect(self._note_consent)
        self.add_button(tr("Test"), self._test)
        self.present(form(*self._rows()), self.terms, self.agree, self.outcome)
        self.key.textChanged.connect(self._edited)
        self._edited()
        self.fields["url"].setFocus()
        if kind.key_use != "none":
            lookup = shell.run(
                jobs.keyring_state, earlier, engine=jobs.ENGINE, done=self._set_keyring, failed=lambda error: None
            )
            self.finished.connect(lookup.discard)

    def accept(self) -> None:
        if service := self._usable():
            service = service.changed(on=self.agree.isChecked())
            close = super().accept
            self._start(tr("Saving…"), lambda _: close(), jobs.save, service, self._typed_key, self._forgets_key)

    def _rows(self) -> list[tuple[str, Any]]:
        kind = self._kind
        rows: list[tuple[str, Any]] = [self._field("url", tr("Address"), kind.default_address)]
        for name, setting in kind.settings().items():
            rows.append(self._field(name, localised(setting.title or ""), localised(setting.description or "")))
        if kind.key_use != "none":
            self._key_advice = Text(kind="small")
            rows.append((localised(kind.key_title), row(self.key, self._forget)))
            rows += [self._field("key_variable", tr("Key variable")), ("", self._key_advice)]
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

    @property
    def _typed_key(self) -> str:
        return self.key.text().strip()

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
            if service.key_variable and self._typed_key:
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
            self._start(tr("Testing. No document text is sent…"), done, jobs.test, service, self._typed_key)

    def _start(self, words: str, done: Callable[[Any], None], job: Callable[..., Any], *arguments: Any) -> None:
        def failed(error: ExplorerError) -> None:
            if not isinstance(error, Cancelled):
                self._tell(localised(error), "error")

        self._stop_waiting()
        self._tell(words, "card")
        self.wait_for(self._shell.run(job, *arguments, engine=jobs.ENGINE, done=done, failed=failed))

    def _stop_waiting(self) -> None:
        """A silent server would hold up the next job."""
        if self._job:
            self._job.cancel()
        self.wait_for(None)

    def _tell(self, words: str, tone: Tone) -> None:
        self.outcome.tell(words, tone)
        self.outcome.show()
        self.fit()

    def _edited(self) -> None:
        """Neither a test of the earlier settings nor consent to them says anything of these."""
        self._stop_waiting()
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
            self._describe_key(service)
        self.fit()

    def _note_consent(self, agreed: bool) -> None:
        self._agreed_terms = self._service().terms if agreed else None

    def _set_keyring(self, state: tuple[bool, bool]) -> None:
        self._has_keyring, self._has_key = state
        self._describe_key(self._earlier)

    def _forget_key(self) -> None:
        self._forgets_key = True
        self._edited()

    def _describe_key(self, service: Service | None) -> None:
        is_same = bool(service and self._earlier and service.account == self._earlier.account)
        held = self._has_key and is_same and not self._forgets_key
        self._forget.setVisible(held)
        self.key.setEnabled(self._has_keyring)
        if self._has_keyring:
            needed = tr("Only if the server needs one") if self._kind.key_use == "optional" else ""
            self.key.setPlaceholderText(tr("Saved in the keyring") if held else needed)
            advice = tr("A key is kept in the system keyring, for this address only, or read from a variable.")
        else:
            self.key.clear()
            self.key.setPlaceholderText(tr("This computer has no keyring"))
            advice = tr(
                "If the server needs a key, put it in an environment variable before you start the program, "
                "and give that variable's name here."
            )
        self._key_advice.setText(advice)
        self.fit()
