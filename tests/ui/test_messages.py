import ast
import re
from collections import defaultdict
from itertools import product
from pathlib import Path

import pytest

import explorer
from explorer.model.answer import LeftOut, room_warning
from explorer.ui.features.assistant.wording import is_about_room
from explorer.ui.locale import catalogue, set_language
from explorer.ui.locale.messages import localised

PLACEHOLDER = re.compile(r"\{\w+\}")
NAMES = re.compile(r"\{names\}|\{kept\}")
HOLE = "\0"
TEMPLATES = catalogue("ru")["messages"]


def wordings(node, assigned, depth=3):
    """The texts that an expression can give, with a HOLE for what is known only at run time."""

    def joined(parts):
        return {"".join(texts) for texts in product(*(wordings(part, assigned, depth) for part in parts))}

    match node:
        case ast.Constant(value=str(text)):
            return {text}
        case ast.JoinedStr(values=parts):
            return joined(parts)
        case ast.FormattedValue(value=value):
            return {HOLE} | wordings(value, assigned, depth)
        case ast.BinOp(op=ast.Add()):
            return joined([node.left, node.right])
        case ast.BinOp(op=ast.Mult()):
            return {""} | wordings(node.left, assigned, depth)
        case ast.IfExp():
            return wordings(node.body, assigned, depth) | wordings(node.orelse, assigned, depth)
        case ast.Dict(keys=keys):
            return set().union(*(wordings(key, assigned, depth) for key in keys))
        case ast.Name(id=name) if depth:
            return {HOLE}.union(*(wordings(value, assigned, depth - 1) for value in assigned[name]))
    return {HOLE}


def source_texts():
    for file in Path(explorer.__file__).parent.rglob("*.py"):
        nodes, assigned = list(ast.walk(ast.parse(file.read_text("utf-8")))), defaultdict(list)
        for node in nodes:
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]):
                    assigned[name].append(node.value)
                case ast.Assign(targets=[ast.Tuple(elts=[ast.Name(id=name), *_])], value=ast.Tuple(elts=[first, *_])):
                    assigned[name].append(first)
                case ast.comprehension(
                    target=ast.Tuple(elts=[ast.Name(id=name), _]), iter=ast.Call(func=ast.Attribute(value=mapping))
                ):
                    assigned[name].append(mapping)
        for node in nodes:
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
                node.args[0].value = ""  # the window's own copy of a message does not count
            elif isinstance(node, ast.Constant | ast.JoinedStr):
                yield from wordings(node, assigned)


def test_every_template_is_still_worded_so_in_the_source():
    source = "\n".join(["", *set(source_texts()), ""])

    def is_there(template):
        text = PLACEHOLDER.sub(HOLE, template)
        return any(text + after in source for after in (f"\n {HOLE}" if text.endswith((".", "?")) else "\n"))

    assert [template for template in TEMPLATES if not is_there(template)] == []


def test_no_template_is_hidden_by_another(russian):
    for template, words in TEMPLATES.items():
        message, expected = NAMES.sub("“7”", template), NAMES.sub("«7»", words)
        assert localised(PLACEHOLDER.sub("7", message)) == PLACEHOLDER.sub("7", expected)
        assert set(PLACEHOLDER.findall(words)) <= set(PLACEHOLDER.findall(template))


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Something new. The file is empty. And more", "Something new. Файл пуст. And more"),
        (
            "In a. b.zip: The file is over the limit of 5 MB. Split it into smaller files.",
            "Вложение a. b.zip: Файл больше 5 МБ. Разделите его на части.",
        ),
        (
            "This quotation is not in the sources: “{0} \\1” The file is empty. So”",
            "Этой цитаты нет в источниках: «{0} \\1” The file is empty. So»",
        ),
        (
            "The server at x failed (500). It said: The file is empty.",
            "Сервер x вернул ошибку (500). Его ответ: The file is empty.",
        ),
        ("Merge “The file”, “B” into “C”", "Объединение: «The file», «B» → «C»"),
        ("Reject “A”, “B”, “C”", "Отклонение: «A», «B», «C»"),
        ("Add “A” not works_at “B”", "Новое отрицание: «A» не работает в «B»"),
        ("Excluded documents: 1,200.", "Исключено документов: 1,200."),
        ("", ""),
    ],
)
def test_known_sentences_are_translated_and_the_rest_is_untouched(russian, message, expected):
    assert localised(message) == expected
    set_language("en")
    assert localised(message) == message


def test_the_russian_window_gives_reasons_and_errors_in_russian(launch, write_folder, tmp_path):
    app = launch(language="ru")
    (tmp_path / "notes.graph").write_text("Not a database. " * 100)
    app.open(tmp_path / "notes.graph")
    assert app.banner().endswith("notes.graph — не проект GraphRAG Explorer. Файл не изменён.")

    app.drop(write_folder({"a.md": "Alice Mercer works at Pellam Audit.", "broken.pdf": b"%PDF-1.4 and no more"}))
    dialog = app.dialog()
    dialog.vectors.setChecked(False)
    dialog.accept()
    app.settle()
    texts = app.panel("files").feed.texts()
    assert any(text.startswith("Файл повреждён или неполон (не читается структура PDF).") for text in texts)


def test_the_window_recognises_the_warning_about_room():
    assert is_about_room(room_warning([LeftOut("a.md", "no room")]))
