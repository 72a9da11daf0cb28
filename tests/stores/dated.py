"""Facts with dates, shares, sums and titles, written out so that no extractor decides what the tests see."""

from explorer.ingest.analyse import placed
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Name, Passage, form_id
from explorer.model.facts import Qualifiers, Statement
from explorer.model.graph import RelationKey
from explorer.store.sqlite import SqliteStore
from explorer.text import fold, stable_id
from tests.stores.evidence import fill

TYPES = {"Imre Kaldor": "person", "Nora Pellam": "person", "Halbrook": "organization", "Tessaly": "organization"}
IMRE, NORA, HALBROOK, TESSALY = (form_id(name, name) for name in TYPES)
OWNS, LEADS = RelationKey(IMRE, "owns", HALBROOK), RelationKey(NORA, "leads", TESSALY)
ACQUIRED = RelationKey(HALBROOK, "acquired", TESSALY)
OLD_STAKE, NEW_STAKE = Qualifiers(since="2019", share=51), Qualifiers(since="2021", share=82)
PRICE = Qualifiers(since="2021-05-04", amount=410_000_000, currency="USD")
TERM = Qualifiers(since="2013", until="2021", ended=True, title="chief executive")


def document(path, date, *said):
    """Each line is a passage, given as its text, its relation, and the statement's other fields."""
    text, passages, statements = "\n".join(line for line, _, _ in said), [], []
    for line, key, fields in said:
        start, end = text.index(line), text.index(line) + len(line)
        passages.append(Passage(stable_id(path, start), path, start, end, None, "", line))
        statements.append(Statement(key.source, key.type, key.target, start, end, **fields))
    named = {name: form_id(name, name) for name in TYPES if name in text}
    names = tuple(Name(form, fold(name), name, TYPES[name]) for name, form in named.items())
    mentions = tuple(Mention(form, text.index(name), text.index(name) + len(name)) for name, form in named.items())
    findings = placed(Findings(names, mentions, tuple(statements)), text, passages)
    return DocumentEvidence(Document(path, path, "indexed", date=date), text, (), tuple(passages), findings)


DATED = [
    document(
        "a-2019.txt",
        "2019-12-31",
        ("Imre Kaldor owned 51% of Halbrook in 2019.", OWNS, {"qualifiers": OLD_STAKE}),
        ("Nora Pellam has led Tessaly since 2013.", LEADS, {"qualifiers": Qualifiers(since="2013")}),
    ),
    document(
        "b-2022.txt",
        "2022-03-01",
        ("Halbrook belongs to Imre Kaldor.", OWNS, {}),
        ("Since 2021 Imre Kaldor owns 82% of Halbrook.", OWNS, {"qualifiers": NEW_STAKE}),
        ("Halbrook bought Tessaly for $410m.", ACQUIRED, {"qualifiers": PRICE, "origin": "llm", "confidence": 0.8}),
        ("Nora Pellam was chief executive of Tessaly until 2021.", LEADS, {"qualifiers": TERM._replace(since=None)}),
    ),
]


def dated_graph(folder):
    fill(SqliteStore(folder / "dated.graph", create=True), DATED).close()
    return folder / "dated.graph"
