import json

import pytest

from explorer.errors import Cancelled, InputError, ModelError
from explorer.ingest.refine_reply import Link, read_reply
from explorer.model.evidence import Passage
from explorer.model.facts import Qualifiers
from explorer.profile import Profile
from tests.firms import DOCUMENTS
from tests.llm.fake_server import Fail, Say

NOTHING = {"entities": [], "relations": []}
ADVICE = "The deal was advised by a small harbour notary."
NOTARY = {
    "entities": [
        {"name": "small harbour notary", "type": "organization", "description": "Adviser on the deal."},
        {"name": "Tarnwick Holdings", "type": "organization", "description": "The buyer."},
    ],
    "relations": [
        {"source": "small harbour notary", "type": "advised", "target": "Tarnwick Holdings", "quote": ADVICE},
        {
            "source": "Tarnwick Holdings",
            "type": "acquired",
            "target": "Orvane Logistics",
            "quote": "acquired Orvane Logistics",
        },
    ],
}


def about_the_notary(request):
    return NOTARY if "notary" in request.prompt else NOTHING


def read(text, reply, heading=""):
    reply = reply if isinstance(reply, str) else json.dumps(reply)
    return read_reply(reply, Passage("p", "a.md", 0, len(text), None, heading, text), Profile())


def relation(source, target, quote, type="owns"):
    return {"source": source, "type": type, "target": target, "quote": quote}


def graph_of(workspace):
    nodes = workspace.graph.top_nodes(1000)
    return set(nodes), set(workspace.graph.subgraph([node.id for node in nodes]).relations)


@pytest.fixture
def refiner(firms):
    return firms.refiner


class TestReplies:
    TEXT = "Acme owns  Bolt, they say. Rain fell all day."

    def test_a_quote_is_found_despite_spacing_and_case(self):
        [link] = read(self.TEXT, {"relations": [relation("Acme", "Bolt", "acme owns Bolt")]}).relations
        assert self.TEXT[slice(*link.quote)] == "Acme owns  Bolt, they say."

    @pytest.mark.parametrize(
        ("text", "claimed", "kept"),
        [
            (
                "In May 2021 Acme bought 60% of Bolt for $1.5 million.",
                {"since": "2021-05-01", "share": "60", "amount": 1500000, "ended": True, "title": "owner"},
                Qualifiers(since="2021-05", share=60, amount=1_500_000, currency="USD"),
            ),
            (
                "Acme владела 25,5% Bolt до 2020 года и продала их за 3 млн рублей.",
                {"until": "2020 год", "share": "25,5%", "amount": "3 млн рублей", "ended": True},
                Qualifiers(until="2020", ended=True, share=25.5, amount=3_000_000, currency="RUB"),
            ),
            (
                "Acme was the Managing Partner of Bolt.",
                {"since": "2019", "share": [1], "amount": "$5m", "title": "managing partner", "ended": "true"},
                Qualifiers(ended=True, title="Managing Partner"),
            ),
        ],
    )
    def test_a_qualifier_is_kept_only_as_its_quote_states_it(self, text, claimed, kept):
        [link] = read(text, {"relations": [relation("Acme", "Bolt", text) | claimed]}).relations
        assert link.qualifiers == kept
        assert Link.model_validate(link.model_dump(mode="json")) == link

    def test_a_claim_that_its_quote_takes_back_is_dropped(self):
        text = "Reports that Acme owns Bolt were wrong."
        assert read(text, {"relations": [relation("Acme", "Bolt", "Acme owns Bolt")]}).relations == []

    @pytest.mark.parametrize(
        "item",
        [
            relation("Acme", "Bolt", "Acme bought Bolt"),
            relation("Acme", "Bolt", "Rain fell all day."),
            relation("Acme", "Bolt", ""),
            relation("Acme", "Zenith", "Acme owns Bolt"),
            relation("Acme", "acme", "Acme owns Bolt"),
            {"source": "Acme", "target": ["Bolt"]},
            {"name": "Invented Ltd", "type": "organization"},
            {"name": "!!!"},
            "Acme",
        ],
    )
    def test_an_unfounded_or_malformed_item_is_dropped_alone(self, item):
        found = read(self.TEXT, {"relations": [item, relation("Bolt", "Acme", "Acme owns Bolt", "partOf")]})
        assert [link.type for link in found.relations] == ["part_of"] and found.dropped == 1

    def test_broken_json_loses_only_the_broken_item(self):
        found = read(self.TEXT, '{"entities": [{"name": "Bo"lt"}, {"name": "Acme", "type": "Organisation"},]}')
        assert [(e.name, e.type) for e in found.entities] == [("Acme", "organization")] and found.dropped == 1

    @pytest.mark.parametrize("reply", ["Sorry, I cannot.", "{}", '{"entities": "none"}', '{"entities": [1, 2]}'])
    def test_an_unreadable_reply_is_not_nothing_here(self, reply):
        with pytest.raises(ModelError):
            read(self.TEXT, reply)

    @pytest.mark.parametrize("type", ["владеет", "mentions", "`; DROP", None])
    def test_a_type_unfit_for_a_label_is_made_safe(self, type):
        [link] = read(self.TEXT, {"relations": [relation("Acme", "Bolt", "Acme owns", type)]}).relations
        assert link.type == ("drop" if type == "`; DROP" else "related")

    @pytest.mark.parametrize(
        ("text", "name", "written"),
        [
            ("Договор подписан с Ольгой Петровой.", "Ольга Петрова", "Ольгой Петровой"),
            ("陈伟创立了海澜公司。", "海澜公司", "海澜公司"),
            ("They hired Acme last May.", "Acme Ltd", "Acme"),
        ],
    )
    def test_a_dictionary_form_finds_its_mention(self, text, name, written):
        [entity] = read(text, {"entities": [{"name": name, "type": "organization"}]}).entities
        assert [text[slice(*span)] for span in entity.spans] == [written]


def test_findings_join_the_same_graph_marked_by_origin(firms, refiner, server, llm):
    server.default, tarnwick = about_the_notary, firms.graph.node("Tarnwick Holdings")
    before = {link.type: link for link in firms.graph.relations([tarnwick.id]).relations}
    report = refiner.refine(llm)
    assert (report.refined, report.relations, report.failures) == (3, 2, [])
    notary = firms.graph.node("small harbour notary")
    assert (notary.type, notary.origin, notary.description) == ("organization", "llm", "Adviser on the deal.")
    assert firms.graph.node("Tarnwick Holdings") == tarnwick._replace(description="The buyer.")
    after = {link.type: link for link in firms.graph.relations([tarnwick.id]).relations}
    assert (after["advised"].source, after["advised"].origin) == (notary.id, "llm")
    assert [quote.text for quote in firms.graph.evidence(after["advised"].key)] == [ADVICE]
    assert after["acquired"] == before["acquired"]
    assert firms.check() == []


def test_the_profile_shapes_the_prompt_and_types_a_term(workspace, write_folder, server):
    workspace.ingest(
        write_folder({"a.md": "We test with Frost Line. It is said that Frost Line is slow."}),
        profile="checklist",
        vectors=False,
    )
    refiner, before = workspace.refiner, graph_of(workspace)
    assert workspace.graph.node("Frost Line").type == "concept"
    server.reply({"entities": [{"name": "Frost Line", "type": "product"}]})
    refiner.refine(server.connection())
    profile = workspace.settings().profile
    assert all(words in server.chats[0].prompt for words in (profile.domain, *profile.example_questions, "product"))
    assert workspace.graph.node("Frost Line")[2:6] == ("product", "entity", (), 2)
    refiner.undo()
    assert graph_of(workspace) == before


def test_nothing_is_paid_for_twice_and_it_can_be_undone(firms, refiner, server):
    server.default, llm, plain = about_the_notary, server.connection(), graph_of(firms)
    estimate = refiner.estimate(llm)
    assert (estimate.passages, estimate.cached, estimate.usage.requests, server.requests) == (3, 0, 3, [])
    refiner.refine(llm)
    refined = graph_of(firms)
    assert refiner.estimate(llm).usage.prompt_tokens == 0 < estimate.usage.prompt_tokens
    assert refiner.refine(llm).cached == 3 and graph_of(firms) == refined != plain
    refiner.undo()
    assert graph_of(firms) == plain
    refiner.refine(llm)
    assert graph_of(firms) == refined and len(server.chats) == 3

    server.default = NOTHING
    assert refiner.refine(llm.changed(model="another")).refined == 3 and graph_of(firms) == plain


@pytest.mark.parametrize(
    "bad",
    [Say(), Say(json.dumps(NOTARY), finish="length"), Say("No.", finish="content_filter"), Say("Prose"), Fail(400)],
)
def test_a_bad_reply_fails_its_passage_and_is_tried_again(refiner, server, bad):
    server.default, llm = NOTHING, server.connection("openai")
    server.reply(bad)
    report = refiner.refine(llm)
    assert ([failure.place for failure in report.failures], report.refined) == (["orvane.md"], 2)
    again = refiner.refine(llm)
    assert (again.refined, again.cached, again.failures) == (1, 2, [])


def test_a_server_that_refuses_everything_ends_the_run(refiner, server):
    server.reply(NOTHING, Fail(401))
    with pytest.raises(ModelError, match="is kept"):
        refiner.refine(server.connection())
    assert len(server.chats) == 2 and refiner.estimate(server.connection()).cached == 1


def test_what_was_done_before_a_cancel_reaches_the_graph(firms, refiner, server):
    def cancel(progress):
        if progress.done == 1:
            raise Cancelled

    server.reply({"entities": [{"name": "Ingrid Halvorsen", "description": "The founder."}]})
    with pytest.raises(Cancelled):
        refiner.refine(server.connection(), progress=cancel)
    assert firms.graph.node("Ingrid Halvorsen").description == "The founder."


def test_descriptions_and_summaries_are_withheld_with_an_unticked_passage(firms, refiner, server):
    server.default = lambda request: about_the_notary(request) if "format" in request.body else "The gist."
    refiner.refine(server.connection(), themes=True)
    for unticked in ([], [firms.search("notary").hits[0].passage.id]):
        server.reply(Say(calls=[("entity", {"name": "Tarnwick Holdings"}), ("themes", {})]))
        firms.ask("Who bought it?", server.connection(), strategy="agent", unticked=unticked)
        assert [words in server.chats[-1].prompt for words in ("The buyer.", "The gist.")] == [not unticked] * 2


def test_files_and_entities_can_be_chosen(refiner, server):
    llm = server.connection()
    assert refiner.estimate(llm, documents=["private"]).passages == 1
    assert refiner.estimate(llm, entities=["Tarnwick Holdings"]).passages == 2
    with pytest.raises(InputError, match="nowhere"):
        refiner.estimate(llm, documents=["nowhere/*"])


def test_the_cache_follows_a_passage_and_goes_with_it(workspace, write_folder, server):
    folder, store = write_folder(DOCUMENTS), workspace._store
    workspace.ingest(folder, vectors=False)
    server.default = about_the_notary
    workspace.refiner.refine(server.connection())

    (folder / "tarnwick.md").rename(folder / "moved.md")
    workspace.ingest(vectors=False)
    [[hop], *_] = workspace.graph.paths("small harbour notary", "Tarnwick Holdings")
    assert (hop.relation.type, [(quote.document, quote.text) for quote in hop.quotes]) == (
        "advised",
        [("moved.md", ADVICE)],
    )

    (folder / "moved.md").unlink()
    workspace.ingest(vectors=False)
    assert "notary" not in repr(store.records.find()) and len(server.chats) == 3


def test_theme_summaries_are_cached_and_go_with_any_of_their_passages(workspace, write_folder, server):
    folder, store = write_folder(DOCUMENTS), workspace._store
    workspace.ingest(folder, vectors=False)
    server.default = lambda request: NOTHING if "format" in request.body else "Of barometers and freight."
    refiner = workspace.refiner
    summarised = refiner.refine(server.connection(), themes=True).themes
    themes = workspace.graph.themes()
    assert [theme.summary for theme in themes] == ["Of barometers and freight."] * summarised != []
    assert refiner.refine(server.connection(), themes=True).usage.requests == 0

    for passage in workspace.graph.passages({theme.passages[-1] for theme in themes}).values():
        (folder / passage.document).unlink(missing_ok=True)
    workspace.ingest(vectors=False)
    assert "and freight" not in repr(store.records.find())
