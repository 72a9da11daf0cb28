import ast
import re
import subprocess
import sys
from pathlib import Path

import explorer
from explorer.lang import ANY, DEFAULT, LANGUAGES, language_of

ROOT = Path(explorer.__file__).parent
FOREIGN_LETTER = re.compile(f"[{''.join(other.script.letters for other in LANGUAGES if other is not DEFAULT)}]")
ONE_LANGUAGE = re.compile(rf"explorer\.lang\.(?:{'|'.join(language.code for language in LANGUAGES)})\b")
LANGUAGE_NAME = re.compile("russian|chinese|cyrillic", re.IGNORECASE)


def knowledge_in(file):
    """Comments and docstrings may quote any language."""
    source = file.read_text("utf-8")
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            # A range of code points, written with escapes, is a script and no language.
            if FOREIGN_LETTER.search(node.value) and FOREIGN_LETTER.search(ast.get_source_segment(source, node)):
                yield node.lineno, node.value[:40]
        elif isinstance(node, ast.ImportFrom) and ONE_LANGUAGE.match(node.module or ""):
            yield node.lineno, node.module
        elif isinstance(node, ast.Name) and LANGUAGE_NAME.search(node.id):
            yield node.lineno, node.id


def test_only_the_language_folders_know_a_language():
    """If this fails, give the words a field in lang/protocol.py, and read them through `ANY`."""
    outside = [file for file in ROOT.rglob("*.py") if not {"lang", "locale"} & set(file.relative_to(ROOT).parts)]
    assert [(file.relative_to(ROOT).as_posix(), *found) for file in outside for found in knowledge_in(file)] == []


def test_every_language_answers_the_whole_protocol():
    for language in LANGUAGES:
        [sample] = language.words.grammar.sample
        assert language_of(sample) is language
        assert [date.iso for date in language.quantities.find_dates("2021-05-04")] == ["2021-05-04"]
        assert language.card_rules().find_sides(sample, "") == []


def test_the_words_of_all_languages_are_merged():
    assert {"ltd", "ооо"} <= ANY.names.legal_forms
    assert all(re.fullmatch(ANY.documents.default_sheet, name) for name in ("Sheet", "Лист", "工作表"))
    assert {"title", "заголовок", "标题"} <= set(ANY.documents.keys["title"])


def test_no_model_or_rule_loads_with_the_word_lists():
    code = "import sys, explorer.lang.tokens, explorer.lang.sentences; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT.parent
    ).stdout.split()
    assert "explorer.lang.ru" in loaded
    assert not [name for name in loaded if re.search(r"^(numpy|natasha|jieba|pymorphy)|\.(rules|vocabulary)$", name)]
