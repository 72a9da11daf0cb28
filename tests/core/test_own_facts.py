import pytest

from explorer import Workspace
from explorer.errors import InputError
from explorer.model.facts import Qualifiers
from explorer.model.search import Filter
from tests.core.graphs import contents
from tests.learned import FILES as LEARNED
from tests.learned import learned_facts

REGISTER = "Viktor Lanskoy owns 82% of Tarnwick Holdings. Ida Berg lives in Bergen."
NOTE = "The rest went to his old partner in May 2019. It sails the northern star under a flag of convenience."
FILES = {"register.txt": REGISTER, "note.txt": NOTE}
REST = {"document": "note.txt", "quote": "The rest went to his old partner in May 2019."}
HERS, HIS = ("Ida Berg", "owns", "Tarnwick Holdings"), ("Viktor Lanskoy", "owns", "Tarnwick Holdings")


def facts(workspace, *types):
    names = {node.id: node.name for node in workspace.graph.top_nodes(1000)}
    return {
        (names[relation.source], relation.type, names[relation.target]): quote
        for relation, quote in workspace.graph.facts(types=types or ["owns"])
    }


def test_an_own_fact_reaches_every_query_and_undoes_exactly(ingested, tmp_path, server):
    workspace = ingested(FILES)
    before = contents(workspace)
    workspace.edits.relate(*HERS, **REST, share="18%", since="2019-05")
    quote = facts(workspace)[HERS]
    assert (quote.text, quote.origin, quote.qualifiers) == (REST["quote"], "user", Qualifiers("2019-05", share=18))
    assert len(workspace.graph.facts(types=["owns"], until="2018")) == 1
    assert [fact.quote for fact in workspace.graph.facts(within=Filter(paths=("note.txt",)))] == [quote]
    [hop] = workspace.graph.paths("Ida Berg", "Tarnwick Holdings")[0]
    assert hop.quotes == (quote,) and hop.relation.origin == "user"
    prompt = workspace.assistant.prepare("Who owns Tarnwick Holdings?", server.connection()).text
    assert "Ida Berg (owns 18% (since 2019-05)) Tarnwick Holdings, entered by the analyst" in prompt
    assert not workspace.check()

    after = contents(workspace)
    workspace.copy_to(tmp_path / "folder", store="fast-graphrag")
    with Workspace(tmp_path / "folder") as copy:
        assert contents(copy) == after
        copy.edits.undo()
        assert contents(copy) == before
    workspace.edits.undo()
    assert contents(workspace) == before
    workspace.edits.redo()
    assert contents(workspace) == after


def test_an_own_fact_goes_with_its_quote_when_that_is_withheld(ingested, tmp_path):
    workspace = ingested(FILES)
    workspace.edits.relate("Ida Berg", "lent_to", "Tarnwick Holdings", **REST, amount=7654321)
    for choice, leaves in (({}, True), ({"excluded": ["note.txt"]}, False)):
        workspace.export(tmp_path / "out.json", **choice)
        written = (tmp_path / "out.json").read_text("utf-8")
        assert ("lent_to" in written, "7654321" in written) == (leaves, leaves)


def test_own_nodes_and_facts_follow_their_words(ingested, tmp_path):
    workspace = ingested(FILES)
    [ship] = workspace.edits.add_node("note.txt", "northern star", "vessel", name="Northern Star").nodes
    assert [quote.text for quote in workspace.graph.mentions(ship)] == ["northern star"]
    workspace.edits.rename(ship, "MV Northern Star")
    owned = "Tarnwick Holdings", "owns", "MV Northern Star"
    workspace.edits.relate(*owned, document="note.txt", quote="It sails the northern star")

    (tmp_path / "docs/note.txt").unlink()
    ingested({"moved/later.txt": "A new opening.\n\n" + NOTE.replace("sails the", "sails  the")})
    quote = facts(workspace)[owned]
    assert (quote.document, quote.text) == ("moved/later.txt", "It sails  the northern star")
    assert not workspace.edits.unplaced()

    ingested({"moved/later.txt": NOTE.replace("It sails", "It sold")})
    [lost] = workspace.edits.unplaced()
    assert lost.kind == "fact" and owned not in facts(workspace)
    ingested({"moved/later.txt": NOTE})
    assert owned in facts(workspace) and not workspace.edits.unplaced() and not workspace.check()


def test_an_own_fact_follows_its_node_through_a_merge(ingested):
    workspace = ingested(FILES)
    workspace.edits.relate(*HERS, **REST, share=18)
    workspace.edits.merge("Viktor Lanskoy", "Ida Berg")
    assert {fact.quote.qualifiers.share for fact in workspace.graph.facts(types=["owns"])} == {18, 82}
    workspace.edits.undo()
    assert facts(workspace)[HERS].qualifiers.share == 18


def test_a_correction_replaces_the_reading_until_the_sentence_changes(ingested):
    workspace = ingested(FILES)
    before = contents(workspace)
    workspace.edits.correct(*HIS, share=28, until="2020")
    assert facts(workspace)[HIS].qualifiers == Qualifiers(until="2020", ended=True, share=28)
    workspace.edits.correct(*HIS, new_type="part_of", reverse=True, until="")
    turned = "Tarnwick Holdings", "part_of", "Viktor Lanskoy"
    for _ in range(2):
        [(fact, quote)] = facts(workspace, "owns", "part_of").items()
        assert (fact, quote.qualifiers, quote.origin) == (turned, Qualifiers(share=28), "user")
        ingested({"register.txt": "Issued today. " + REGISTER})
    ingested({"register.txt": REGISTER.replace("82", "8.2")})
    assert {fact: q.qualifiers.share for fact, q in facts(workspace, "owns", "part_of").items()} == {HIS: 8.2}
    ingested(FILES)
    workspace.edits.undo()
    workspace.edits.undo()
    assert contents(workspace) == before


def test_a_confirmation_keeps_the_origin_and_lapses_with_the_words(ingested):
    workspace = ingested(FILES)
    workspace.edits.confirm(*HIS)
    ingested({"register.txt": REGISTER + " Nothing else is recorded."})
    assert (facts(workspace)[HIS].confirmed, facts(workspace)[HIS].origin) == (True, "rules")
    ingested({"register.txt": REGISTER.replace("82", "28")})
    assert not facts(workspace)[HIS].confirmed


def test_an_own_fact_brings_back_a_rejected_relation_and_one_sentence_can_be_withdrawn(ingested):
    workspace = ingested(FILES)
    workspace.edits.unrelate(*HIS)
    workspace.edits.relate(*HIS, **REST)
    workspace.edits.withdraw(*HIS, document="register.txt")
    assert [fact.quote.document for fact in workspace.graph.facts(types=["owns"])] == ["note.txt"]


def test_bad_input_is_refused_and_leaves_no_entry(ingested):
    workspace = ingested(FILES)
    edits = workspace.edits
    refusals = {
        "does not have the words": lambda: edits.relate(*HERS, document="note.txt", quote="She owns it."),
        "both a document and a quote": lambda: edits.relate(*HERS, document="note.txt"),
        "needs the quote": lambda: edits.relate(*HERS, share=18),
        "at most 100%": lambda: edits.relate(*HERS, **REST, share=118),
        "no plain number": lambda: edits.relate(*HERS, **REST, share="1,900"),
        "not a date": lambda: edits.relate(*HERS, **REST, since="2019-13"),
        "before it begins": lambda: edits.relate(*HERS, **REST, since="2019", until="2018"),
        "cannot have: amount": lambda: edits.relate(*HERS, **REST, amount=5),
        "two entities": lambda: edits.relate("Ida Berg", "contains", "Bergen", **REST),
        "No sentence states": lambda: edits.confirm(*HERS),
        "does not state": lambda: edits.confirm(*HIS, **REST),
        "change nothing": lambda: edits.correct(*HIS, share=82),
        "already read as a name": lambda: edits.add_node("register.txt", "Ida Berg", "location"),
    }
    for words, attempt in refusals.items():
        with pytest.raises(InputError, match=words):
            attempt()
    assert edits.history() == []


def test_the_fact_model_reads_past_the_users_work_and_leaves_it_in_place(ingested):
    workspace = ingested({**FILES, "en.txt": LEARNED["en.txt"] + " Tessel Bank Ltd owns 5% of Halden Steel Ltd."})
    stake = "Tessel Bank Ltd", "owns", "Halden Steel Ltd"
    workspace.edits.add_node("en.txt", "spare cash", "organization")
    workspace.edits.correct(*stake, share=6)
    workspace.ingest(learned_facts=True)
    assert facts(workspace)[stake].qualifiers.share == 6 and workspace.graph.node("spare cash")
    [bought] = learned_facts(workspace)
    workspace.edits.confirm(*bought)
    assert (facts(workspace, "acquired")[bought].confidence, workspace.edits.unplaced()) == (1, [])
    for _ in range(3):
        workspace.edits.undo()
    assert facts(workspace)[stake].qualifiers.share == 5 and learned_facts(workspace)[bought].confidence < 1


@pytest.mark.parametrize("ends", [("Ida Berg", "Karl Quist"), ("Karl Quist", "Ida Berg")])
def test_a_mutual_fact_is_the_same_either_way_round(ingested, ends):
    workspace, (first, second) = ingested({"a.txt": "Ida Berg met Karl Quist."}), ends
    workspace.edits.relate(first, "met", second, document="a.txt", quote="Ida Berg met Karl Quist.", since="2020")
    workspace.edits.correct(second, "met", first, since="2021")
    assert [fact.quote.qualifiers.since for fact in workspace.graph.facts()] == ["2021"]
