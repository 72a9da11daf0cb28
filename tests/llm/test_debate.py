import json

import pytest

from explorer.errors import Cancelled, InputError
from explorer.llm.protocol import Request
from explorer.llm.tokens import request_tokens
from explorer.model.answer import ChatMessage, Stopped
from explorer.model.search import Filter
from tests.llm.fake_server import Fail, Say

CLAIM = "Orvane Logistics is independent"


def searches(*queries):
    return json.dumps({"queries": queries})


def citing(words, text):
    """A speech in which {} is the number of the source that has these words."""

    def reply(request):
        block = next(block for block in request.prompt.split("<source>\n")[1:] if words in block.split("</source>")[0])
        return text.format(block.split()[0])

    return reply


FOR = citing("founded Orvane", "Ingrid Halvorsen founded it in 2009 {}.")
AGAINST = citing("acquired Orvane", "Tarnwick Holdings acquired it in 2019 {}.")


def test_each_side_searches_and_is_checked_and_the_judge_reads_what_they_cite(firms, server):
    verdict = citing("acquired Orvane", "**Verdict:** it was acquired in 2018 {}.")
    first = [searches("Who founded Orvane Logistics?"), FOR, searches("Who collects barometers?"), AGAINST]
    server.reply(*first, searches(), "NOT FOUND", searches(), "It has an owner [9].", verdict)
    events, llm = [], server.connection()
    answer = firms.ask(CLAIM, llm, strategy="debate", on_event=events.append, k=2)
    assert server.chats[0].body == firms.assistant.prepare(CLAIM, llm, strategy="debate").body
    assert answer.flagged() == (
        "### For, round 1\nIngrid Halvorsen founded it in 2009 [1].\n\n"
        "### Against, round 1\nTarnwick Holdings acquired it in 2019 [not in the cited source] [2].\n\n"
        "### For, round 2\nNothing to add.\n\n### Against, round 2\nIt has an owner [9].\n\n"
        "### The judge\n**Verdict:** it was acquired in 2018 [2]."
    )
    pieces = [event.text for event in events if event.kind == "text"]
    assert "".join(pieces) == answer.text and len(pieces) > 20 and "reset" not in {event.kind for event in events}
    assert [(citation.number, citation.document) for citation in answer.citations] == [
        (1, "orvane.md"),
        (2, "tarnwick.md"),
    ]
    assert [warning.partition(":")[0] for warning in answer.warnings] == ["Against, round 1", "Against, round 2"]
    assert [step.action for step in answer.trace] == ["search_for"] * 2 + ["search_against"] * 2
    _, pro, _, contra, *_, judge = (request.prompt for request in server.chats)
    assert "He collects barometers" in contra and "He collects barometers" not in pro + judge
    assert "founded it in 2009 [1]" in contra and "2019 [not in the cited source]" in judge
    assert (answer.status, answer.usage.requests) == ("complete", 9)


def test_a_debate_ends_once_both_sides_are_silent_and_keeps_to_the_filter(firms, server):
    server.reply(searches("Daniel Mercer"), FOR, "no plan", "NOT FOUND", *[searches(), "NOT FOUND"] * 2, "Open [1].")
    within = Filter(paths=("orvane.md",))
    answer = firms.ask(
        "Орвейн (Orvane Logistics) независима", server.connection(), strategy="debate", rounds=5, within=within
    )
    assert answer.usage.requests == 9 and answer.text.endswith("### Судья\nOpen [1].")
    assert "### Против, раунд 1\nЭта сторона не нашла" in answer.text and "could not be read" in answer.warnings[0]
    assert not any("barometers" in request.prompt or "notary" in request.prompt for request in server.chats)


def test_with_no_evidence_nobody_speaks(firms, server):
    server.default = searches("volcano")
    answer = firms.ask("Zeppelins outfly hummingbirds", server.connection(), strategy="debate")
    assert (answer.status, answer.usage.requests) == ("not_found", 2)
    with pytest.raises(InputError, match="1 to 5 rounds"):
        firms.ask(CLAIM, server.connection(), strategy="debate", rounds=0)


def test_a_failure_or_a_stop_keeps_the_speeches_so_far(firms, server):
    def stop(event):
        if "Against" in event.text:
            raise Cancelled

    llm = server.connection(retries=0)
    server.reply(searches(), FOR, Fail(500), searches(), FOR, searches(), AGAINST)
    broken = firms.ask(CLAIM, llm, strategy="debate")
    assert broken.status == "interrupted" and broken.citations and "before its verdict" in broken.warnings[0]
    with pytest.raises(Stopped):
        firms.chats.ask("c", CLAIM, llm, strategy="debate", on_event=stop)
    [turn] = firms.chats.read("c")
    assert turn.answer.text.startswith(broken.text) and turn.answer.citations[0].document == "orvane.md"


def test_long_speeches_fit_a_small_window(firms, server, run):
    speech = Say("It carries fish [1]. " + "And so it goes on. " * 100, piece=500)
    server.default = lambda request: searches() if "Do not argue yet" in request.prompt else speech
    flags = ["--strategy=debate", "--rounds=3", "--set=context_length=2048", "--json"]
    code, out, _ = run("ask", CLAIM, "-w", firms.location, *server.flags(), *flags)
    assert code == 0 and json.loads(out)["answer"].count("###") == 7
    sizes = (request_tokens(Request([ChatMessage(**m) for m in each.body["messages"]])) for each in server.chats)
    assert max(sizes) <= server.connection(context_length=2048).prompt_tokens
