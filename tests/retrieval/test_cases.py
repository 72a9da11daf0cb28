"""Each table of search.toml is a way in which people type what they look for."""

import tomllib
from pathlib import Path

import pytest

from tests.retrieval.folder import documents

CASES = tomllib.loads(Path(__file__).with_name("search.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_question_finds_its_file(case, workspace, write_folder):
    workspace.ingest(write_folder(case["files"]), vectors=False)
    for mode in ("hybrid", "keyword"):
        found = [[question, *documents(workspace.search(question, mode=mode))[:1]] for question, _ in case["finds"]]
        assert found == case["finds"], mode
