import pytest

from explorer.errors import InputError
from explorer.ingest.extract.merger import Merger
from explorer.ingest.refine_reply import instructions
from explorer.lang.found import Fact, Span
from explorer.model.evidence import Name
from explorer.model.facts import Qualifiers
from explorer.model.schema import SCHEMA, label_of
from explorer.profile import load_profile
from tests.core.graphs import analyse_in_this_process

NAMES = {type: Name(type, type, type, type) for type in ("person", "organization", "location", "concept", "vessel")}


def merged(*facts, schema=SCHEMA):
    merger, span = Merger(schema, NAMES), Span(0, 1, "", "")
    for source, type, target, qualifiers in facts:
        merger.add_fact(Fact(span, type, span, 0, 9, qualifiers=Qualifiers(**qualifiers)), source, target)
    return [(s.subject, s.type, s.object, s.qualifiers) for s in merger.statements]


def test_every_type_has_both_labels_and_a_meaning():
    assert all(type.labels.keys() == {"en", "ru"} and type.meaning for type in SCHEMA.values())
    assert (label_of("works_at", "ru"), label_of("made_up", "ru")) == ("работает в", "made up")


@pytest.mark.parametrize(
    ("fact", "is_kept"),
    [
        ("person works_at organization", True),
        ("organization spouse_of person", False),
        ("location works_at person", False),
        ("person owns vessel", True),
        ("concept acquired organization", True),
        ("location made_up person", True),
    ],
)
def test_the_merger_checks_the_ends(fact, is_kept):
    assert bool(merged((*fact.split(), {}))) == is_kept


def test_a_type_keeps_only_its_own_qualifiers():
    ((*_, kept),) = merged(("person", "founded", "organization", {"since": "2001", "ended": True, "share": 5}))
    assert kept == Qualifiers(since="2001")


def test_a_sentence_counts_again_only_for_another_value():
    values = ({"share": 51, "since": "2019"}, {"share": 51}, {}, {"share": 82, "since": "2021"})
    kept = merged(*(("person", "owns", "organization", value) for value in values))
    assert [qualifiers.share for *_, qualifiers in kept] == [51, 82]
    assert len(merged(("person", "partner_of", "organization", {}), ("organization", "partner_of", "person", {}))) == 1


def test_a_profile_adds_a_type(tmp_path):
    file = tmp_path / "loans.toml"
    file.write_text('[relations.backs]\nlabels = { en = "stands surety for" }\ntargets = ["organization"]\n')
    schema = load_profile(file).relation_types
    assert label_of("backs", "ru", schema) == "stands surety for"
    assert len(merged(("person", "backs", "location", {}), ("person", "backs", "organization", {}), schema=schema)) == 1
    file.write_text("[relations.backs]\nsymetric = true\n")
    with pytest.raises(InputError, match="symetric"):
        load_profile(file)


def test_a_profiles_type_reaches_the_prompt_corrections_and_exports(workspace, write_folder, tmp_path, monkeypatch):
    analyse_in_this_process(monkeypatch)
    file = tmp_path / "feuds.toml"
    file.write_text(
        '[relations.rival]\nlabels = { en = "competes with" }\nmeaning = "is a rival of"\nsymmetric = true\n'
    )
    assert "rival (is a rival of)" in instructions(load_profile(file))
    text = "Ida Berg owned 51% of Acme Ltd in 2019 and 82% in 2021. Norvik AG grew."
    workspace.ingest(write_folder({"a.txt": text}), vectors=False, profile=file)
    workspace.edits.relate("Acme Ltd", "rival", "Norvik AG")
    workspace.export(tmp_path / "graph.graphml", "graphml")
    exported = (tmp_path / "graph.graphml").read_text(encoding="utf-8")
    assert "competes with" in exported
    assert "owns 82%" in exported
    workspace.edits.unrelate("Norvik AG", "rival", "Acme Ltd")
    assert "rival" not in workspace.graph.counts().relation_types
