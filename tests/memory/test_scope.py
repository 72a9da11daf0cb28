"""A follow-up stays with the documents under discussion."""

import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from explorer import Filter, Workspace
from explorer.cli.commands import app


def contract(title, seller, law, *clauses):
    return "\n\n".join(
        [
            f"# {title}",
            f'This {title} is made on March 5, 2024 between {seller} (the "Seller") and Norvik Ltd (the "Buyer").',
            f"## Law\n\nThe laws of {law} govern this agreement.",
            *clauses,
        ]
    )


GOLF = contract(
    "Supply Agreement",
    "Kestrel Golf Inc.",
    "Kansas",
    "## Exit\n\nEither side may end it by a letter.",
    "## Money\n\nThe payment terms are thirty days.",
)
FILES = {
    "golf.md": GOLF,
    "sent/golf.md": GOLF.replace("\n\n", "\n\n\n"),
    "bank.md": contract(
        "Loan Agreement",
        "Calloway Bank LLC",
        "Ohio",
        "## Termination\n\nIt can be terminated, and how it is terminated is by notice.",
    ),
    "people.md": "Ida Berg leads Kestrel Golf Inc. The canteen serves herring on Fridays.",
}
FIRST, FOLLOW_UP = "What law governs the Kestrel Golf agreement?", "And how can it be terminated?"


def citing(document):
    return lambda request: "So it says " + re.search(rf"(\[\d+\]) {document}", request.prompt)[1]


@pytest.fixture(scope="module")
def graph(make_graph):
    return make_graph("scope", FILES, vectors=False)


@pytest.fixture
def deals(graph, tmp_path, server, llm):
    with Workspace(shutil.copy(graph, tmp_path)) as opened:
        server.reply(citing("golf.md"))
        opened.chats.ask("c", FIRST, llm, memory="buffer")
        yield opened


def files(answer):
    return {source.quote.document for source in answer.sources}


def test_a_follow_up_stays_until_the_scope_is_removed(deals, server, llm):
    assert deals.chats.scope("c") == ("golf.md",)
    assert deals.chats.prepare("c", FOLLOW_UP, llm).found.question == FOLLOW_UP
    server.reply("NOT FOUND", citing("golf.md"), citing("bank.md"))
    for question in (FOLLOW_UP, "And who may end it?"):
        answer = deals.chats.ask("c", question, llm, anyway=True).answer
        assert (answer.scope, files(answer)) == (("golf.md",), {"golf.md"})
    assert "Searched only the documents under discussion: golf.md." in answer.search_warnings
    assert "What law governs" in server.chats[-1].prompt
    answer = deals.chats.ask("c", "How can the agreement be terminated?", llm, scope=()).answer
    assert answer.scope == () and deals.chats.scope("c") == ("bank.md",)


def test_which_questions_stay(deals, llm):
    staying = ["What are the payment terms?", "Can Kestrel Golf Inc. assign it?", "What about warranties?"]
    staying += [
        "How can the agreement be terminated?",
        "А как его расторгнуть?",
        "它如何终止？",
        "Does it mention Calloway Bank LLC?",
    ]
    leaving = ["What about Calloway Bank LLC?", "What about the loan agreement?", "Which contracts can be terminated?"]
    leaving += [
        "Is it so in any other agreement?",
        "What does the canteen serve?",
        "And in 2019?",
        "Main themes?",
        FIRST,
    ]
    scopes = {question: deals.chats.prepare("c", question, llm).scope for question in staying + leaving}
    assert scopes == dict.fromkeys(staying, ("golf.md",)) | dict.fromkeys(leaving, ())
    assert deals.chats.prepare("c", FOLLOW_UP, llm, within=Filter(paths=("bank.md",))).scope == ()


def test_talk_of_a_firm_takes_in_the_files_that_name_it(deals, server, llm):
    server.reply(citing("golf.md"))
    deals.chats.ask("firm", "Who buys from Kestrel Golf Inc.?", llm, anyway=True)
    preview = deals.chats.prepare("firm", "And who leads it?", llm)
    assert "people.md" in files(preview) and "bank.md" not in preview.scope and preview.scope


def test_copies_are_one_source_and_are_held_back_together(deals, llm):
    preview = deals.assistant.prepare("What are the payment terms?", llm)
    assert preview.text.count("thirty days") == 1 and "same text in sent/golf.md" in preview.text
    assert preview.sources[0].copies == ("sent/golf.md",)
    unticked = [preview.sources[0].quote.passage]
    assert "thirty days" not in deals.assistant.prepare("Payment terms, as sent", llm, unticked=unticked).text
    assert "sent/" not in deals.assistant.prepare("Payment terms?", llm, within=Filter(paths=("golf.md",))).text


def test_a_date_filter_sends_no_undated_file(deals, llm):
    dated = Filter(since="2024-01-01")
    found = deals.search("canteen herring payment terms", within=Filter(since="2024-01-01", undated=True))
    assert found.hits[-1].undated
    preview = deals.assistant.prepare("Payment terms?", llm, within=dated, found=found, anyway=True)
    assert "Fridays" not in preview.text and any("undated files" in warning for warning in preview.warnings)


def test_the_command_shows_the_scope_and_drops_it(deals, server):
    def scope(*more):
        words = ["ask", FOLLOW_UP, "-w", deals.location, "--chat", "c", *server.flags(), "--dry-run", "--json", *more]
        return json.loads(CliRunner().invoke(app, words).stdout)["scope"]

    assert (scope(), scope("--all-documents")) == (["golf.md"], [])


def test_a_forgotten_source_leaves_the_scope_and_the_copies(deals, server, llm):
    server.reply(citing("golf.md"))
    deals.chats.ask("c", "And who may end it?", llm, anyway=True)
    deals.forget(*deals.sources())
    assert deals.chats.scope("c") == () and "golf.md" not in repr(deals.chats.read("c"))
