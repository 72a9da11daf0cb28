import json

import pytest

ROWS = [
    {"question": "Who acquired Orvane Logistics?", "answer": "Tarnwick Holdings", "documents": ["tarnwick.md"]},
    {"question": "Who collects barometers?", "answer": "Daniel Mercer", "documents": ["mercer.md", "orvane.md"]},
]


@pytest.fixture
def questions_file(tmp_path):
    file = tmp_path / "questions.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in ROWS), encoding="utf-8")
    return file


@pytest.fixture
def evaluations(firms):
    return firms.evaluations


@pytest.fixture
def questions(evaluations, questions_file):
    return evaluations.read_questions(questions_file)


@pytest.fixture
def llm(server):
    return server.connection(retries=0)
