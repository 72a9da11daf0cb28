"""The fields of a connection, on three tabs."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QTabWidget, QWidget

from explorer.errors import InputError
from explorer.llm.connections import DEFAULT_ADDRESSES, Connection
from explorer.llm.keys import USUAL_VARIABLES, same_server
from explorer.ui.features.assistant.server_dialog import KeyField
from explorer.ui.features.assistant.wording import provider_names
from explorer.ui.locale import tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import choose_path, form
from explorer.ui.widgets import Part, Text, boxed, button, column, drop_down, having, icon_button, narrow_drop_down, row

_NOT_FOR_GIGACHAT = ("top_k", "min_p", "presence_penalty", "frequency_penalty", "seed")


class FieldError(InputError):
    def __init__(self, message: str, field: QWidget) -> None:
        super().__init__(message)
        self.field = field


class ConnectionForm(QTabWidget):
    """`fields` holds the one-line settings under their names in `Connection`."""

    edited = Signal()

    def __init__(self, earlier: Connection | None, list_models: Callable[[], object]) -> None:
        super().__init__()
        self._earlier, self._known = earlier, earlier or Connection()
        self._captions: dict[str, str] = {}
        self._numbers: set[str] = set()
        self.fields: dict[str, QLineEdit] = {}
        self.provider = drop_down(provider_names(), self._known.provider)
        self.addTab(self._server_tab(list_models), tr("Server"))
        self.addTab(self._sampling_tab(), tr("Sampling"))
        self.addTab(self._advanced_tab(), tr("Advanced"))
        self.setStyleSheet("QLineEdit:disabled, QPlainTextEdit:disabled { background: palette(alternate-base); }")
        self.provider.currentIndexChanged.connect(self._provider_changed)
        for field in (*self.fields.values(), self.key):
            field.textChanged.connect(self.edited)
        for signal in (self.model.currentTextChanged, self.stop.textChanged, self.think.toggled, self.tools.toggled):
            signal.connect(self.edited)
        self.fields["base_url"].textChanged.connect(self._describe_key)
        self._adapt()

    def connection(self) -> Connection:
        """Raises `FieldError` for a setting that cannot be used."""
        settings: dict[str, Any] = {name: self._value(name) for name in self.fields}
        settings |= {
            "provider": self.provider.currentData(),
            "model": self.model.currentText().strip(),
            "stop": tuple(filter(None, self.stop.toPlainText().replace("\n", "\0").replace("\\n", "\n").split("\0"))),
            "think": self.think.isChecked(),
            "native_tools": self.tools.isChecked(),
        }
        if settings["provider"] == "gigachat":
            settings |= dict.fromkeys(_NOT_FOR_GIGACHAT) | {"stop": ()}
        else:
            settings |= {"scope": "", "auth_url": ""}
        for name in self.fields:
            try:
                Connection.model_validate({"context_length": 2**40, "provider": "openai", name: settings[name]})
            except InputError as error:
                raise FieldError(self._advice(name, error), self.fields[name]) from None
        try:
            return self._known.changed(**settings)
        except InputError as error:
            is_azure = "?" in settings["base_url"] and settings["provider"] != "openai"
            raise FieldError(localised(error), self.provider if is_azure else self.fields["max_tokens"]) from None

    def target(self) -> Connection | None:
        """Where text would go, whatever else is still wrong. None while the address is no address."""
        chosen = {"provider": self.provider.currentData(), "model": self.model.currentText().strip()}
        try:
            return self._known.changed(**chosen, base_url=self.fields["base_url"].text())
        except InputError:
            return None

    def learn(self, tested: Connection) -> None:
        self._known = tested

    def offer_models(self, names: list[str]) -> None:
        typed = self.model.currentText()
        self.model.blockSignals(True)
        self.model.clear()
        self.model.addItems(names)
        self.model.setCurrentText(typed)
        self.model.blockSignals(False)
        if not typed and len(names) == 1:
            self.model.setCurrentText(names[0])

    def point_at(self, field: QWidget) -> None:
        pages = (self.widget(index) for index in range(self.count()))
        self.setCurrentWidget(next(page for page in pages if page and page.isAncestorOf(field)))
        field.setFocus()

    def _server_tab(self, list_models: Callable[[], object]) -> QWidget:
        self.model = narrow_drop_down(tr("Model"), editable=True)
        self.model.setCurrentText(self._known.model)
        name, address = self._line("name", tr("Name")), self._line("base_url", tr("Address"))
        name[1].setEnabled(self._earlier is None)
        self.key = KeyField(tr("Key"))
        variable = self._line("key_variable", tr("Key variable"))
        self.list = button(tr("List models"), list_models)
        models = row(self.model, self.list, grow=self.model)
        fields = form(
            (tr("Provider"), self.provider),
            address,
            (tr("Key"), row(self.key, self.key.forget)),
            variable,
            ("", self.key.advice),
            (tr("Model"), models),
            name,
        )
        order = [self.provider, address[1], self.key, self.key.forget, variable[1], self.model, self.list, name[1]]
        return _page(fields, order=order)

    def _sampling_tab(self) -> QWidget:
        def number(name: str, caption: str, bounds: str = "") -> tuple[str, QLineEdit]:
            return self._number(name, caption, bounds or tr("auto"))

        left = form(
            number("context_length", tr("Context length"), "≥ 512"),
            number("max_tokens", tr("Output length")),
            number("temperature", tr("Temperature"), "0 … 2"),
            number("top_k", "Top-k", "≥ 0"),
            number("top_p", "Top-p", "0 … 1"),
        )
        right = form(
            number("min_p", "Min-p", "0 … 1"),
            number("repeat_penalty", tr("Repeat penalty"), "> 0"),
            number("presence_penalty", tr("Presence penalty"), "−2 … 2"),
            number("frequency_penalty", tr("Frequency penalty"), "−2 … 2"),
            number("seed", tr("Seed")),
        )
        self.stop = QPlainTextEdit(tabChangesFocus=True, placeholderText=tr("One on each line"))
        self.stop.setPlainText("\n".join(word.replace("\n", "\\n") for word in self._known.stop))
        self.stop.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 24)
        advice = Text(tr("Lengths are in tokens. A setting left empty is the server's own."), "small")
        return _page(row(left, right, spacing=20), form((tr("Stop words"), self.stop)), advice)

    def _advanced_tab(self) -> QWidget:
        self.think = having(QCheckBox(tr("Let the model reason before it answers")), checked=self._known.think)
        self.tools = having(QCheckBox(tr("Use the server's own tool calls")), checked=self._known.native_tools)
        waits = (
            self._number("timeout", tr("Longest silence, s"), "> 0"),
            self._number("retries", tr("Retries"), "0 … 10"),
        )
        caption, file = self._line("ca_bundle_file", tr("Root certificate"))

        def browse() -> None:
            choose_path(self, "file", caption, lambda paths: file.setText(str(paths[0])))

        self._advanced = form(
            *waits,
            self._line("reasoning_effort", tr("Reasoning effort"), "low, medium, high"),
            (caption, row(file, icon_button("folder", tr("Browse…"), browse))),
            self._line("scope", tr("Account scope"), "GIGACHAT_API_PERS"),
            self._line("auth_url", tr("Sign-in address"), tr("auto")),
        )
        return _page(self._advanced, column(self.think, self.tools, spacing=2))

    def _line(self, name: str, caption: str, hint: str = "") -> tuple[str, QLineEdit]:
        value = getattr(self._known, name)
        text = "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")
        self.fields[name] = having(QLineEdit(text, placeholderText=hint), accessibleName=caption)
        self._captions[name] = caption
        return caption, self.fields[name]

    def _number(self, name: str, caption: str, bounds: str) -> tuple[str, QLineEdit]:
        self._numbers.add(name)
        return self._line(name, caption, bounds)

    def _value(self, name: str) -> str | None:
        text = self.fields[name].text().strip()
        if name in self._numbers:
            return "".join(text.split()).replace(",", ".").replace("−", "-") or None
        return text or (self._suggested_name() if name == "name" else "")

    def _suggested_name(self) -> str:
        name = "-".join(re.findall(r"\w+(?:\.\w+)*", self.model.currentText().rpartition("/")[2]))
        return name[:60].rstrip("-.")

    def _advice(self, name: str, error: InputError) -> str:
        if name in ("base_url", "auth_url"):
            return localised(error)
        caption, bounds = self._captions[name], self.fields[name].placeholderText()
        if name == "name":
            return tr("A name has up to 60 letters, digits, spaces, dots and dashes.")
        if name == "reasoning_effort":
            return tr("Give the server's word for it in small letters, such as low, medium or high.")
        if name == "key_variable":
            return tr("Give the variable's name, such as MY_LLM_KEY, and not the key itself.")
        bounds = f" ({bounds})" if bounds != tr("auto") else ""
        if "float" in str(Connection.model_fields[name].annotation):
            return tr("{setting} must be a number{bounds}.", setting=caption, bounds=bounds)
        return tr("{setting} must be a whole number{bounds}.", setting=caption, bounds=bounds)

    def _provider_changed(self) -> None:
        self.model.clear()
        self._adapt()
        self.edited.emit()

    def _adapt(self) -> None:
        provider = self.provider.currentData()
        self.fields["base_url"].setPlaceholderText(DEFAULT_ADDRESSES[provider])
        self.fields["name"].setPlaceholderText(tr("Same as the model"))
        self.fields["key_variable"].setPlaceholderText(tr("For example: {name}", name=USUAL_VARIABLES[provider]))
        self.fields["ca_bundle_file"].setPlaceholderText("Russian Trusted Root CA" if provider == "gigachat" else "")
        for name in ("scope", "auth_url"):
            self._advanced.setRowVisible(self.fields[name], provider == "gigachat")
        for field in (*(self.fields[name] for name in _NOT_FOR_GIGACHAT), self.stop):
            field.setEnabled(provider != "gigachat")
        self.think.setEnabled(provider == "ollama")
        self._describe_key()

    def _describe_key(self) -> None:
        target, earlier = self.target(), self._earlier
        self.key.set_same_server(bool(earlier and target and same_server(earlier, target)))


def _page(*parts: Part, order: Sequence[QWidget] = ()) -> QWidget:
    layout = column(*parts, None, spacing=10, margin=(0, 14, 0, 0))
    page = boxed(layout)
    for first, second in pairwise(order):
        QWidget.setTabOrder(first, second)
    return page
