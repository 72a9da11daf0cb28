"""A small real workspace whose evidence is written out, so that no extractor decides what the tests see."""

import re

from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Name, NameUse, Passage, form_id
from explorer.model.facts import Statement
from explorer.model.graph import Node, Relation
from explorer.store.sqlite import SqliteStore

SCRIPT = "</script><script>window.hacked=1</script>"
IMAGE = '<img src=x href=x onerror="window.hacked=1">'
FORMULA = "=1+1"
CONTROL = "Bell\x07\x0b Works"
ODD_NAMES = [SCRIPT, IMAGE, FORMULA, CONTROL, "<!-- {{ 7*7 }}", "__proto__"]


def node_id(name):
    return form_id(name, name)


def build(path, things, files):
    """`things` maps a name to its type and other spellings. `files` maps a path to its lines, one to a page.

    A line is a sentence, or a sentence with its subject, relation and object; "!" before the relation denies it.
    """
    store = SqliteStore(path, create=True)
    batch = [_document(file, lines, things) for file, lines in files.items()]
    uses = [NameUse(e.document.path, name, name.form) for e in batch for name in e.findings.names]
    nodes = []
    for name, (type, *aliases) in things.items():
        own = [use for use in uses if use.node == node_id(name)]
        mentions = sum(use.name.mentions for use in own)
        nodes.append(Node(node_id(name), name, type, "entity", tuple(aliases), mentions, len(own), float(mentions)))
    relations = {Relation(s.subject, s.type, s.object, s.negated) for e in batch for s in e.findings.statements}
    with store.writing():
        store.evidence.replace(batch)
        store.derivation.replace_nodes(store.derivation.pending_blocks(), nodes, uses)
        store.derivation.replace_relations([node.id for node in nodes], sorted(relations))
    return store


def _document(path, lines, things):
    text, passages, mentions, statements, counts = "", [], [], [], {}
    for line in lines:
        sentence, *claim = (line,) if isinstance(line, str) else line
        start, end, id = len(text), len(text) + len(sentence), f"{path}:{len(passages)}"
        text += sentence + "\n\n"
        passages.append(Passage(id, path, start, end, len(passages) + 1, "", sentence))
        for name, (_, *aliases) in things.items():
            for found in re.finditer("|".join(map(re.escape, [name, *aliases])), sentence):
                mentions.append(Mention(node_id(name), start + found.start(), start + found.end(), id))
                counts[name] = counts.get(name, 0) + 1
        if claim:
            subject, type, object = claim
            statement = Statement(node_id(subject), type.lstrip("!"), node_id(object), start, end, type[0] == "!")
            statements.append(statement._replace(passage=id, fingerprint=id))
    names = tuple(Name(node_id(name), name, name, things[name][0], mentions=count) for name, count in counts.items())
    findings = Findings(names, tuple(mentions), tuple(statements))
    starts = tuple(passage.start for passage in passages)
    return DocumentEvidence(Document(path, passages[0].text, "indexed"), text, starts, tuple(passages), findings)


THINGS = {
    "Ida Berg": ("person", "Berg"),
    "Acme": ("organization", "Project Nightjar"),
    "Oslo": ("location",),
    "Пётр Волков": ("person", "Петра Волкова"),
    "海岚": ("organization",),
    "Zebulon Trust": ("organization",),
    "Karl Quist": ("person", "Quist"),
} | dict.fromkeys(ODD_NAMES, ("concept",))
FILES = {
    "plans/q3.pdf": [
        "Plans 😀 of Acme.",
        ("😀 Ida Berg leads Acme.", "Ida Berg", "leads", "Acme"),
        ("Berg does not own Acme.", "Ida Berg", "!owns", "Acme"),
        ("Acme is in Oslo, says Quist; see secret/side-letter.md.", "Acme", "located_in", "Oslo"),
    ],
    "Пётр Волков.md": [
        ("Пётр Волков работает в Acme.", "Пётр Волков", "works_at", "Acme"),
        "В Oslo ждут Петра Волкова, и ПЕТРУ  ВОЛКОВУ там рады.",
        ("据悉海岚收购了Acme。", "海岚", "acquired", "Acme"),
    ],
    "secret/side-letter.md": [
        ("Zebulon Trust quietly owns Acme, called Project Nightjar.", "Zebulon Trust", "owns", "Acme"),
        ("Karl Quist quietly works at Acme.", "Karl Quist", "works_at", "Acme"),
        ("Ida Berg quietly leads Acme.", "Ida Berg", "leads", "Acme"),
    ],
    f"{IMAGE}.md": [(f"{name} uses Oslo", name, "uses", "Oslo") for name in ODD_NAMES],
}
