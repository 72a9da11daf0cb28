"""Each line of sentences/*.txt is a text, "=>", and all the facts that it states."""

import re
from pathlib import Path
from random import Random

import pytest

from tests.extract.rules import stated

FILES = sorted(Path(__file__).with_name("sentences").glob("*.txt"))
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines() if "=>" in line]


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_a_text_states_exactly_these_facts(line):
    text, _, facts = line.partition(" =>")
    assert stated(text.replace("\\n", "\n")) == set(filter(None, facts.strip().split("; ")))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_shuffled_words_never_break_the_rules(file):
    """Real files hold sentences that a layout has cut up and run together."""
    random = Random(0)
    lines = [line.partition(" =>")[0].replace("\\n", "\n") for line in file.read_text("utf-8").splitlines()]
    pieces = [re.findall(r"[^\W\u4e00-\u9fff]+ ?|.", line, re.DOTALL) for line in lines if line]
    texts = []
    for _ in range(150):
        first, second = random.sample(pieces, 2)
        texts.append("".join(first[: random.randrange(len(first))] + second[random.randrange(len(second)) :]))
    assert stated("\n\n".join(texts))
