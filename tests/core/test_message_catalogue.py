import ast
import re
import tomllib
from pathlib import Path

import pytest

import explorer
from explorer.errors import InputError
from explorer.messages import PLACEHOLDER, Message, quoted, sentences
from explorer.ui.locale.messages import localised, translations

SOURCE = Path(explorer.__file__).parent
NEVER_IN_THE_WINDOW = {"cli", "mcp_server.py"}


def calls():
    """Each call that makes a message: where it is, its template, and the names of its values."""
    files = (file for file in SOURCE.rglob("*.py") if file.relative_to(SOURCE).parts[0] not in NEVER_IN_THE_WINDOW)
    nodes = [(file, node) for file in files for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    bases = {node.name: list(map(ast.unparse, node.bases)) for _, node in nodes if isinstance(node, ast.ClassDef)}

    def is_our_error(name):
        return name == "ExplorerError" or any(is_our_error(base) for base in bases.get(name, ()) if base != name)

    for file, node in nodes:
        match node:
            case ast.Call(func=ast.Name(id="Refusal"), args=[_, template]):
                pass
            case ast.Call(func=ast.Name(id=name), args=[template, *_]) if name == "Message" or is_our_error(name):
                pass
            case ast.Call(func=ast.Name(id="cls"), args=[template]) if file.name == "errors.py":
                pass
            case _:
                continue
        yield f"{file.relative_to(SOURCE)}:{node.lineno}", template, {keyword.arg for keyword in node.keywords}


def placeholders(template):
    return set(PLACEHOLDER.findall(template))


def has_words(template):
    return bool(re.search("[A-Za-z“]", PLACEHOLDER.sub("", template)))


def test_every_template_has_its_values_and_its_russian_and_no_russian_is_stale():
    russian, used, faults = translations("ru"), set(), []
    for place, node, values in calls():
        if isinstance(node, ast.JoinedStr | ast.BinOp):
            faults.append(f"{place}: give a literal template and its values")
        elif isinstance(node, ast.Constant) and has_words(template := node.value):
            used.add(template)
            if set(re.findall(r"\{(\w+)", template)) != {name for name, _ in placeholders(template)} & values:
                faults.append(f"{place}: a placeholder has no value, or a format that messages do not take")
            if template not in russian:
                faults.append(f"{place}: add to ui/locale/messages/ru/: {template}")
            elif placeholders(russian[template]) != placeholders(template):
                faults.append(f"{place}: the Russian has other placeholders")
    assert faults == []
    assert russian.keys() - used == set()


def test_no_two_areas_translate_a_template_differently():
    for file in SOURCE.glob("ui/locale/messages/ru/*.toml"):
        assert tomllib.loads(file.read_text("utf-8")).items() <= translations("ru").items(), file.name


EMPTY = "The file is empty."


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (sentences(Message("Something new."), InputError(EMPTY), EMPTY), f"Something new. Файл пуст. {EMPTY}"),
        (Message("In {name}: {reason}", name=EMPTY, reason=Message(EMPTY)), f"Вложение {EMPTY}: Файл пуст."),
        (Message("Reject {names}", names=quoted(["A", "{names}"])), "Отклонение: «A», «{names}»"),
        (
            Message("{source} not {type:term} {target}", source="A", type="works_at", target="B"),
            "A не работает в B",
        ),
        (Message("Excluded documents: {count:,}.", count=1200), "Исключено документов: 1\u00a0200."),
        (EMPTY, EMPTY),
    ],
)
def test_templates_are_translated_and_plain_text_is_not(monkeypatch, message, expected):
    assert localised(message) == message
    monkeypatch.setattr("explorer.ui.locale._language", "ru")
    assert localised(message) == expected
