"""Extraction and identity run together on a few texts, with no store."""

import tempfile
from pathlib import Path

from explorer.ingest.extract import extract
from explorer.ingest.readers import read
from explorer.ingest.resolve import resolve
from explorer.model.evidence import NameUse
from explorer.profile import Profile


def parsed(text):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "text.md"
        file.write_text(text, encoding="utf-8")
        return read(file)


class SmallGraph:
    def __init__(self, *texts, profile=None):
        documents = {f"{index}.md": parsed(text) for index, text in enumerate(texts)}
        self.findings = {path: extract(own, path, profile or Profile()) for path, own in documents.items()}
        self.uses = [NameUse(path, name) for path, own in self.findings.items() for name in own.names]
        self.identities = resolve(self.uses)
        node = {(use.document, use.name.form): i for i in self.identities for use in i.uses}
        self.types = {identity.name: identity.type for identity in self.identities}
        self.mentions = [
            (documents[path].text[mention.start : mention.end], node[path, mention.form])
            for path, own in self.findings.items()
            for mention in own.mentions
        ]
        self.facts = {
            (node[path, s.subject].name, "not " * s.negated + s.type, node[path, s.object].name)
            for path, own in self.findings.items()
            for s in own.statements
            if s.type != "related"
        }

    def nodes(self, written):
        """The node of each mention that is written so, in order."""
        found = [identity for text, identity in self.mentions if text == written]
        assert found, f"{written} is not among {[text for text, _ in self.mentions]}"
        return found

    def node(self, written):
        return self.nodes(written)[0]
