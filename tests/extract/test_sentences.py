"""Each line of sentences/*.txt is a text, "=>", and all the facts that it states."""

from pathlib import Path

import pytest

from tests.extract.rules import stated

FILES = sorted(Path(__file__).with_name("sentences").glob("*.txt"))
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines() if "=>" in line]


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_a_text_states_exactly_these_facts(line):
    text, _, facts = line.partition(" =>")
    assert stated(text.replace("\\n", "\n")) == set(filter(None, facts.strip().split("; ")))
