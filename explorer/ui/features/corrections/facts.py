"""Making a node or a fact of the words chosen in the reader, and correcting a fact that was read."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtWidgets import QCheckBox, QLineEdit

from explorer.errors import InputError
from explorer.lang import language_of
from explorer.model.facts import Qualifiers
from explorer.model.graph import Node, Quote, Relation
from explorer.model.typed_values import Values, with_values
from explorer.ui.features.corrections import dialogs
from explorer.ui.features.corrections.actions import Corrector
from explorer.ui.locale import relation_types, tr
from explorer.ui.locale.messages import localised
from explorer.ui.shell import excerpts
from explorer.ui.shell.cards import place_of
from explorer.ui.shell.dialogs import Dialog, form
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Card, Text, having, icon_button, row

if TYPE_CHECKING:
    from explorer.workspace import Workspace


def make_node(shell: Shell, quote: Quote) -> None:
    dialog, name = Dialog(shell.window, tr("Make a node"), tr("Add")), QLineEdit(" ".join(quote.text.split()))
    kinds = dialogs.type_box(dialogs.ENTITY_TYPES)

    def accepted() -> None:
        shell.part(Corrector).apply("add_node", quote.document, quote, dialogs.chosen_type(kinds), name=name.text())

    dialog.present(_shown(quote), form((tr("Name"), name), (tr("Type"), kinds)), accepted=accepted)
    kinds.setFocus()


def make_fact(shell: Shell, quote: Quote, named: Sequence[str]) -> None:
    """`named` are the ids of the entities in the quote, in its order."""

    def read(workspace: "Workspace") -> tuple[list[Node], Qualifiers]:
        nodes = workspace.graph.nodes(named)
        ordered = (nodes[id] for id in dict.fromkeys(named) if id in nodes)
        return sorted(ordered, key=lambda node: node.type not in ("person", "organization")), _written_in(quote.text)

    def ask(found: tuple[list[Node], Qualifiers]) -> None:
        ends, value = found
        likely = "owns" if value.share else ""
        fact = FactDialog(shell, tr("Make a fact"), tr("Add"), quote, ends[:2], likely, value)
        fact.ask(lambda key, values: shell.part(Corrector).apply("relate", *key, quote=quote, **values), "negated")

    shell.read(read, ask)


def correct_fact(shell: Shell, relation: Relation, source: Node, target: Node, quote: Quote) -> None:
    fact = FactDialog(
        shell, tr("Correct the fact"), tr("Save"), quote, (source, target), relation.type, quote.qualifiers
    )
    fact.denied.setChecked(relation.negated)
    for end in fact.ends:
        end.setReadOnly(True)
        end.setClearButtonEnabled(False)

    def save(key: tuple[str, str, str], values: dict[str, Any]) -> None:
        _on_sentence(shell, "correct", relation, quote, new_type=key[1], reverse=key[0] != source.id, **values)

    fact.ask(save, "denied")


def verdicts(
    shell: Shell, relation: Relation, source: Node, target: Node, quote: Quote
) -> dict[str, Callable[[], object]]:
    """What the user can say of one sentence's fact, by the words for it."""
    offers: dict[str, Callable[[], object]] = {
        tr("Confirm"): partial(_on_sentence, shell, "confirm", relation, quote),
        tr("Correct…"): partial(correct_fact, shell, relation, source, target, quote),
        tr("Not so"): partial(_on_sentence, shell, "withdraw", relation, quote),
    }
    return (
        dict(list(offers.items())[quote.confirmed :])
        if relation.is_fact and source.role == target.role == "entity"
        else {}
    )


def own_marks(quote: Quote) -> list[str]:
    return [tr("Added by you")] * (quote.origin == "user") + [tr("Confirmed by you")] * quote.confirmed


class FactDialog(Dialog):
    """It cannot be accepted with a value that would be refused, so nothing typed is lost."""

    def __init__(
        self, shell: Shell, title: str, verb: str, quote: Quote, ends: Sequence[Node], type: str, value: Qualifiers
    ) -> None:
        super().__init__(shell.window, title, verb, 540)
        self._quote = quote
        self.ends = [
            dialogs.required_node(shell, self, node, lambda node: node.role == "entity")
            for node in [*ends, None, None][:2]
        ]
        self.kinds = dialogs.type_box([*relation_types, *dialogs.fact_types(shell)])
        self.kinds.setCurrentIndex(self.kinds.findData(type))
        self.denied, self.ended = QCheckBox(tr("This is denied")), QCheckBox(tr("It is past"))
        self.ended.setChecked(value.ended)
        day = tr("YYYY-MM-DD")
        hints = {"since": day, "until": day, "share": "%", "amount": "", "currency": tr("Currency"), "title": ""}
        self.fields = {name: QLineEdit(_typed(getattr(value, name)), placeholderText=hints[name]) for name in hints}
        self.fault = Text("", "error")

    def ask(self, save: Callable[[tuple[str, str, str], dict[str, Any]], object], denial: str) -> None:
        """`save` gets the source, the type and the target, and the values with the tick under the name `denial`."""
        (source, target), fields = self.ends, self.fields

        def accepted() -> None:
            assert source.node and target.node
            key = source.node.id, dialogs.chosen_type(self.kinds), target.node.id
            save(key, {**self._values(), denial: self.denied.isChecked()})

        for name, words in (("since", tr("From the date")), ("until", tr("To the date")), ("amount", tr("Sum"))):
            fields[name].setAccessibleName(words)
        currency = having(fields["currency"], maximumWidth=90, accessibleName=tr("Currency"))
        swap = icon_button("swap", tr("Swap"), self._swap)
        rows = form(
            (tr("From"), source),
            (tr("Relation"), row(self.kinds, swap, grow=self.kinds)),
            (tr("To"), target),
            (tr("Dates"), row(fields["since"], Text("–", lines=1), fields["until"], self.ended)),
            (tr("Share"), fields["share"]),
            (tr("Sum"), row(fields["amount"], currency)),
            (tr("Post"), fields["title"]),
            ("", self.denied),
        )
        for signal in (self.kinds.currentTextChanged, *(field.textChanged for field in fields.values())):
            signal.connect(self._check)
        for end in self.ends:
            end.chosen.connect(self._check)
            end.textEdited.connect(self._check)
        fields["until"].textEdited.connect(self._follow_end)
        hint = Text(tr("A name that is no node yet: select it in the text, and make a node of it first."), "small")
        self.present(_shown(self._quote), rows, 0 if source.isReadOnly() else hint, self.fault, accepted=accepted)
        self._check()
        next((end for end in self.ends if not end.node), self.kinds).setFocus()

    def _values(self) -> Values:
        values = {name: field.text() for name, field in self.fields.items() if field.isEnabled()}
        return cast(Values, values | {"ended": self.ended.isEnabled() and self.ended.isChecked()})

    def _follow_end(self, until: str) -> None:
        try:
            self.ended.setChecked(with_values(Qualifiers(), {"until": until}, "", None).ended)
        except InputError:
            return

    def _swap(self) -> None:
        first, second = (end.node for end in self.ends)
        self.ends[0].set_node(second)
        self.ends[1].set_node(first)

    def _check(self) -> None:
        from explorer.workspace.recording import type_name

        type, fault = "_".join(dialogs.chosen_type(self.kinds).lower().split()), ""
        declared, anything = relation_types.get(type), Qualifiers("1", "1", True, 1, 1, "1", "1")
        possible = declared.kept(anything) if declared else anything
        for name, field in (*self.fields.items(), ("ended", self.ended)):
            field.setEnabled(bool(getattr(possible, name)))
        try:
            with_values(Qualifiers(), self._values(), type and type_name(type), declared)
        except InputError as error:
            fault = localised(error)
        self.fault.setText(fault)
        source, target = (end.node for end in self.ends)
        self.confirm.setEnabled(bool(type and source and target and source.id != target.id and not fault))


def _on_sentence(shell: Shell, verb: str, relation: Relation, quote: Quote, **more: Any) -> None:
    shell.part(Corrector).apply(verb, *relation.key[:3], negated=relation.negated, quote=quote, **more)


def _shown(quote: Quote) -> Card:
    return Card(Text(excerpts.of_quote(quote).text, lines=5), Text(place_of(quote), "small", lines=1))


def _written_in(text: str) -> Qualifiers:
    """Each kind of value that the words give just once."""
    read = language_of(text).quantities
    dates, shares, sums = read.find_dates(text), read.find_shares(text), read.find_sums(text)
    value = Qualifiers(
        since=dates[0].iso if len(dates) == 1 else None, share=shares[0].percent if len(shares) == 1 else None
    )
    return value._replace(amount=sums[0].amount, currency=sums[0].currency) if len(sums) == 1 else value


def _typed(value: str | float | None) -> str:
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
