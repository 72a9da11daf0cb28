"""Each table of cases/*.toml is a kind of fault, checked from the files to the exported graph."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from tests.core.graphs import analyse_in_this_process

FILES = sorted(Path(__file__).with_name("cases").glob("*.toml"))
CASES = {name: case for file in FILES for name, case in tomllib.loads(file.read_text(encoding="utf-8")).items()}
NOT_STATED = {"related", "mentions", "contains", "tagged", "links_to"}


def bare(text):
    return re.sub(r"[\W_]+", "", text)


class Checks:
    """One method for each key that a case may have. A label is a spelling or a name; `a.txt|label` picks a file."""

    def __init__(self, workspace, graph):
        self.workspace, self.graph = workspace, graph

    def _nodes(self, label, field="id"):
        file, _, text = label.rpartition("|")
        return {
            node[field]
            for node in self.graph["nodes"]
            if (not file and bare(node["name"]) == bare(text))
            or any(bare(m["text"]) == bare(text) and m["document"].endswith(file) for m in node["mentions"])
        }

    def _relations(self, source, type, target):
        """The type may list alternatives, as `leads|works_at`, and `*` is any stated fact."""
        sources, targets = self._nodes(source), self._nodes(target)
        between = (r for r in self.graph["relations"] if r["source"] in sources and r["target"] in targets)
        return [r for r in between if r["type"] in type.split("|") or (type == "*" and r["type"] not in NOT_STATED)]

    def _negations(self, *relation):
        return {own["negated"] for own in self._relations(*relation)}

    def _document(self, file):
        return next(document for document in self.graph["documents"] if document["path"].endswith(file))

    def same(self, *labels):
        return set.intersection(*map(self._nodes, labels))

    def apart(self, first, second):
        a, b = self._nodes(first), self._nodes(second)
        return a and b and not a & b

    def named(self, label, name):
        return bare(name) in map(bare, self._nodes(label, "name"))

    def typed(self, label, type):
        return type in self._nodes(label, "type")

    def absent(self, label):
        return self.graph["nodes"] and not self._nodes(label)

    def edge(self, *relation):
        return False in self._negations(*relation)

    def no_edge(self, source, type, target):
        return self._nodes(source) and not self.edge(source, type, target)

    def qualified(self, source, type, target, wanted):
        stated = (relation for relation in self._relations(source, type, target) if not relation["negated"])
        return any(wanted.items() <= evidence.items() for relation in stated for evidence in relation["evidence"])

    def identified(self, label, value):
        ids = self._nodes(label)
        return any(own["value"] == value for n in self.graph["nodes"] if n["id"] in ids for own in n["identifiers"])

    def dated(self, file, date):
        return self._document(file)["date"] == date

    def party(self, file, label):
        return self._nodes(label) & set(self._document(file)["parties"])

    def denied(self, *relation):
        return self._negations(*relation) == {True}

    def finds(self, question, file):
        return [Path(hit.passage.document).name for hit in self.workspace.search(question).hits[:1]] == [file]


@pytest.mark.parametrize("name", CASES)
def test_case(name, workspace, write_folder, tmp_path, monkeypatch):
    analyse_in_this_process(monkeypatch)
    case = dict(CASES[name])
    encoding, flags = case.pop("encoding", "utf-8"), case.pop("flags", [])
    folder = write_folder({path: text.encode(encoding) for path, text in case.pop("files").items()})
    workspace.ingest(folder, vectors=False, **({"profile": flags[1]} if flags else {}))
    workspace.export(tmp_path / "graph.json", "json")
    checks = Checks(workspace, json.loads((tmp_path / "graph.json").read_text(encoding="utf-8")))
    assert [(kind, row) for kind, rows in case.items() for row in rows if not getattr(checks, kind)(*row)] == []
