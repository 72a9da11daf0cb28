"""The question that each correction asks. Every function takes the shell, the selected nodes and `apply`."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QRadioButton,
)

from explorer.model.graph import NOT_FACTS, Node, Quote, can_merge
from explorer.text import shortened
from explorer.ui.locale import number, relation_types, term, tr, trn
from explorer.ui.locale.messages import localised
from explorer.ui.shell.dialogs import Dialog, ask_text, form
from explorer.ui.shell.finder import Finder
from explorer.ui.shell.shell import Shell
from explorer.ui.widgets import Part, Text, column, having, icon_button, menu_text, narrow_drop_down, row

if TYPE_CHECKING:
    from explorer.workspace.corrections import Correction

Apply = Callable[..., None]

ENTITY_TYPES = ("person", "organization", "location", "concept", "product", "event")
_MOST_MENTIONS = 3_000


def rename(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    ask_text(shell.window, tr("Rename"), tr("Rename"), nodes[0].name, partial(apply, "rename", nodes[0].id))


def tag(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    ask_text(shell.window, tr("Add a tag"), tr("Add"), "", partial(apply, "tag", [node.id for node in nodes]))


def note(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    field = having(QPlainTextEdit(tabChangesFocus=True), accessibleName=tr("Note"))
    field.setPlainText(nodes[0].note)
    dialog = Dialog(shell.window, tr("Note"), tr("Save"))
    dialog.present(_name(nodes[0]), field, accepted=lambda: apply("note", nodes[0].id, field.toPlainText().strip()))
    field.setFocus()


def retype(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    counts = shell.state.counts.value
    kinds = type_box([nodes[0].type, *ENTITY_TYPES, *(counts.node_types if counts else ())])
    dialog = Dialog(shell.window, tr("Change type"), tr("Save"))
    dialog.present(
        _name(nodes[0]), kinds, _own_type_hint(), accepted=lambda: apply("retype", nodes[0].id, chosen_type(kinds))
    )
    kinds.setFocus()


def merge(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    dialog = Dialog(shell.window, tr("Merge"), tr("Merge"))
    if len(nodes) == 1:
        other = required_node(shell, dialog, None, lambda node: can_merge([nodes[0], node]))

        def absorb() -> None:
            if other.node:
                apply("merge", nodes[0].id, other.node.id)

        words = Text(tr("Which other node is the same as “{name}”?", name=shortened(nodes[0].name, 80)))
        dialog.present(words, other, accepted=absorb)
        other.setFocus()
        return
    nodes = sorted(nodes, key=lambda node: -node.importance)
    choices = [QRadioButton(f"{menu_text(node.name, 44)}  ({number(node.mentions)})") for node in nodes]
    choices[0].setChecked(True)

    def accepted() -> None:
        keep = next(node for node, choice in zip(nodes, choices, strict=True) if choice.isChecked())
        apply("merge", keep.id, *(node.id for node in nodes if node is not keep))

    dialog.present(
        Text(tr("Which name stays? The others become its spellings."), "muted"), column(*choices), accepted=accepted
    )


def relate(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    dialog = Dialog(shell.window, tr("Add a relation"), tr("Add"))
    source, target = (required_node(shell, dialog, node) for node in [*nodes, None][:2])
    kinds, denied = type_box([*relation_types, *fact_types(shell)]), QCheckBox(tr("This is denied"))

    def swap() -> None:
        first, second = source.node, target.node
        source.set_node(second)
        target.set_node(first)

    def accepted() -> None:
        if source.node and target.node:
            apply("relate", source.node.id, chosen_type(kinds), target.node.id, negated=denied.isChecked())

    fields = form((tr("From"), source), (tr("Relation"), kinds), (tr("To"), target), ("", denied))
    dialog.present(row(fields, icon_button("swap", tr("Swap"), swap)), _own_type_hint(), accepted=accepted)
    (kinds if target.node else target).setFocus()


def split(shell: Shell, nodes: list[Node], apply: Apply) -> None:
    node = nodes[0]

    def ask(mentions: list[Quote]) -> None:
        dialog = Dialog(shell.window, tr("Split namesakes"), tr("Split"), 520)
        name, choices = (
            QLineEdit(placeholderText=shortened(node.name, 60)),
            having(QListWidget(), accessibleName=tr("Documents")),
        )
        lines = [
            (f"{path}  ·  {trn('{n} mention', '{n} mentions', count)}", "documents", path)
            for path, count in Counter(mention.document for mention in mentions).items()
        ] + [(tr("Wherever it is written “{name}”", name=alias), "aliases", alias) for alias in node.aliases]
        choices.setSpacing(3)
        for text, _, _ in lines:
            QListWidgetItem(text, choices).setCheckState(Qt.CheckState.Unchecked)

        def ticked() -> dict[str, list[str]]:
            chosen = [line for i, line in enumerate(lines) if choices.item(i).checkState() == Qt.CheckState.Checked]
            return {field: [value for _, kind, value in chosen if kind == field] for field in ("documents", "aliases")}

        choices.itemChanged.connect(lambda _: dialog.confirm.setEnabled(any(ticked().values())))
        dialog.confirm.setEnabled(False)
        dialog.present(
            Text(tr("Tick the places where “{name}” means someone or something else.", name=shortened(node.name, 80))),
            choices,
            form((tr("Name of the other"), name)),
            accepted=lambda: apply("split", node.id, name=name.text(), **ticked()),
        )

    shell.read(lambda workspace: workspace.graph.mentions(node.id, _MOST_MENTIONS), ask)


def place(shell: Shell, correction: "Correction", apply: Apply) -> None:
    dialog = Dialog(shell.window, tr("Place the correction"), tr("Place"))
    finders = [required_node(shell, dialog, None) for _ in correction.missing]
    parts: list[Part] = [Text(localised(correction.summary), lines=3)]
    for name, finder in zip(correction.missing, finders, strict=True):
        question = (
            tr("Which node is meant in place of “{name}”?", name=shortened(name, 80))
            if name
            else tr("Which node is meant?")
        )
        parts += [Text(question, "muted"), finder]
    dialog.present(*parts, accepted=lambda: apply("place", correction.number, *(f.node.id for f in finders if f.node)))
    finders[0].setFocus()


def _name(node: Node) -> Text:
    return Text(node.name, "muted", lines=2)


def _own_type_hint() -> Text:
    return Text(tr("You can also type your own, in Latin letters."), "small")


def fact_types(shell: Shell) -> list[str]:
    """Those in the graph."""
    counts = shell.state.counts.value
    return [kind for kind in (counts.relation_types if counts else ()) if kind not in NOT_FACTS]


def type_box(kinds: Iterable[str]) -> QComboBox:
    box = narrow_drop_down(tr("Type"), editable=True)
    for kind in dict.fromkeys(kinds):
        box.addItem(term(kind), kind)
    return box


def chosen_type(box: QComboBox) -> str:
    listed = box.findText(box.currentText())
    return str(box.itemData(listed)) if listed >= 0 else box.currentText()


def required_node(
    shell: Shell, dialog: Dialog, node: Node | None, fits: Callable[[Node], bool] = lambda node: True
) -> Finder:
    finder = Finder(shell, tr("Start typing a name"), fits)
    finder.set_node(node)

    def check() -> None:
        dialog.confirm.setEnabled(all(each.node for each in dialog.findChildren(Finder)))

    for signal in (finder.chosen, finder.textEdited):
        signal.connect(check)
    dialog.confirm.setEnabled(dialog.confirm.isEnabled() and node is not None)
    return finder
