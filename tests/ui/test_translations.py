import ast
import re
import string
import tomllib
from pathlib import Path
from typing import get_args

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

import explorer.ui
from explorer.model.parsed import State
from explorer.ui.locale import catalogue, number, term, trn
from explorer.ui.widgets import Text

UI = Path(explorer.ui.__file__).parent
NAMES = r"GraphRAG Explorer|English|LLM|Neo4j|Cypher|Ollama|GigaChat|OpenAI|fast-graphrag"


def calls():
    for file in sorted(UI.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "trn"):
                assert isinstance(node.args[0], ast.Constant), f"{file.name}:{node.lineno} needs a literal"
                yield node.func.id, node.args[0].value


def fields(text):
    return {field for _, field, _, _ in string.Formatter().parse(text) if field}


def test_every_string_has_a_russian_form_with_the_same_fields():
    russian = catalogue("ru")
    assert sorted({text for _, text in calls() if text not in russian}) == []
    for function, text in calls():
        forms = russian[text] if function == "trn" else [russian[text]]
        assert isinstance(forms[0], str), text
        assert len(forms) == (3 if function == "trn" else 1), text
        assert all(fields(form) == fields(text) for form in forms), text


def test_no_catalogue_holds_a_string_that_is_gone_or_that_another_translates_differently():
    russian = catalogue("ru")
    assert russian.keys() - {text for _, text in calls()} == {"terms"}
    for file in UI.rglob("ru.toml"):
        assert [key for key, value in tomllib.loads(file.read_text("utf-8")).items() if value != russian[key]] == []


def test_russian_numbers_and_terms(russian):
    forms = [trn("{n} step", "{n} steps", n) for n in (1, 2, 5, 11, 21, 112)]
    assert forms == ["1 шаг", "2 шага", "5 шагов", "11 шагов", "21 шаг", "112 шагов"]
    assert number(12345) == "12\u00a0345"
    assert not any(term(state).isascii() for state in get_args(State))
    assert term("own_type") == "own type"


def test_the_russian_window_fits_its_panels_and_shows_no_english(launch):
    app = launch(language="ru")
    for key in app.window.panels:
        panel = app.panel(key)
        parts = (part for part in panel.children() if part.isWidgetType() and part.isVisible())
        assert all(panel.rect().contains(part.geometry()) for part in parts), key
    texts = [each.text() for kind in (QAction, QAbstractButton, QLabel, Text) for each in app.window.findChildren(kind)]
    texts += [field.placeholderText() for field in app.window.findChildren(QLineEdit)]
    assert len(texts) > 100
    untranslated = [
        text for text in texts if re.search("[a-z]{3}", re.sub(NAMES, "", text)) and not re.search("[а-я]", text)
    ]
    assert untranslated == []
