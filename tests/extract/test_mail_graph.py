"""A small archive, from its files to the graph."""

import pytest

from explorer import Workspace

DISCLAIMER = "This message from Quillon Legal LLP is confidential and intended solely for its addressee."
NEWS = """After some months of talks with the lenders, we can now say that Borrel
Shipping Ltd acquired Nathom Marine Ltd last week and will keep the staff."""
QUOTED = "\n".join(f"> {line}" for line in NEWS.split("\n"))
DANA, LEO = "Dana Forsyth <dana@norvex.example>", "Leo Marchetti <leo@calder.example>"


def message(sender, to, day, subject, body, *headers):
    head = [f"From: {sender}", f"To: {to}", f"Date: {day} May 2021 10:00:00 +0000", f"Subject: {subject}", *headers]
    return "\n".join([*head, "Content-Type: text/plain; charset=utf-8", "", body, "", DISCLAIMER, ""])


FIRST = message(
    DANA,
    LEO,
    3,
    "The deal",
    f"{NEWS}\n\nKind regards,\nDana\n\nDana Forsyth\nChief Financial Officer | Norvex\nT: +44 20 7946 0958",
    "Cc: mira.sandoval@norvex.example",
    "Message-ID: <1@norvex.example>",
)
FILES = {
    "inbox/first.eml": FIRST,
    "sent/first.eml": FIRST,
    "reply.eml": message(
        '"Marchetti, Leo" <leo@calder.example>',
        "DANA@norvex.example",
        4,
        "Re: The deal",
        f"Thanks Dana.\n\nOn Mon, 3 May 2021 at 10:00, {DANA} wrote:\n{QUOTED}\n\nLeo Marchetti\nCEO, Calder Bank plc",
        "In-Reply-To: <1@norvex.example>",
    ),
    "second.eml": message("D. Forsyth <dana@norvex.example>", LEO, 5, "Lunch", "Is noon good?"),
    "no-ids.eml": message(LEO, DANA, 6, "RE: Lunch", "It is."),
    "forward.eml": message(
        LEO,
        "Anna <a.k@calder.example>, Anna <anna77@post.example>",
        7,
        "Fwd: Price",
        "See below.\n\n---------- Forwarded message ---------\nFrom: Ivo Marrak <ivo@tessel.example>\n"
        f"Date: Thu, May 6, 2021 at 9:00 AM\nSubject: Price\nTo: {LEO}; Quill, Maria <mq@tessel.example>\n\nIt rose.",
    ),
    "russian.eml": message(
        "Громов Илья Петрович <gromov@vega.example>",
        LEO,
        8,
        "Счёт",
        "Счёт оплачен.\n\nС уважением,\nИлья Громов\nГенеральный директор ООО «Вега»\nтел. +7 495 123-45-67",
    ),
    "office-1.eml": message("Nora Pellam <info@ombra.example>", LEO, 9, "Offer", "We have one."),
    "office-2.eml": message("Nora Quist <info@ombra.example>", LEO, 10, "Order", "We need one."),
    "memo.txt": "To: Carl Whitby\nFrom: Paula Drennan, Controller\nDate: May 11, 2021\nSubject: Audit\n\nIt is over.",
}


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mail")
    for name, text in FILES.items():
        (folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / name).write_text(text, encoding="utf-8")
    with Workspace(folder / "mail.graph") as workspace:
        workspace.ingest(folder / "docs", vectors=False)
        yield workspace.graph


def relations(graph, type):
    around = graph.subgraph([node.id for node in graph.top_nodes(500)])
    names = {node.id: node.name for node in around.nodes}
    return {(names[r.source], names[r.target]): r for r in around.relations if r.type == type}


def test_who_wrote_to_whom_counts_each_message_once(graph):
    wrote = relations(graph, "wrote_to")
    assert {pair: relation.support for pair, relation in wrote.items()} == {
        ("Dana Forsyth", "Leo Marchetti"): 2,
        ("Dana Forsyth", "Mira Sandoval"): 1,
        ("Leo Marchetti", "Dana Forsyth"): 2,
        ("Leo Marchetti", "Anna"): 1,
        ("Ivo Marrak", "Leo Marchetti"): 1,
        ("Ivo Marrak", "Maria Quill"): 1,
        ("Илья Петрович Громов", "Leo Marchetti"): 1,
        ("Nora Pellam", "Leo Marchetti"): 1,
        ("Nora Quist", "Leo Marchetti"): 1,
        ("Paula Drennan", "Carl Whitby"): 1,
    }
    to_leo = wrote["Dana Forsyth", "Leo Marchetti"]
    assert [value.since for value in (*to_leo.history, to_leo.qualifiers)] == ["2021-05-03", "2021-05-05"]


def test_an_address_joins_spellings_and_parts_given_names(graph):
    assert graph.meant("dana@norvex.example").name == "Dana Forsyth"
    assert graph.meant("a.k@calder.example").id != graph.meant("anna77@post.example").id


def test_replies_are_tied_to_their_messages(graph):
    assert set(relations(graph, "replies_to")) == {("Re: The deal", "The deal"), ("RE: Lunch", "Lunch")}


def test_quotations_and_disclaimers_count_once(graph):
    assert relations(graph, "acquired")["Borrel Shipping Ltd", "Nathom Marine Ltd"].support == 1
    assert graph.node("Quillon Legal LLP").importance < graph.node("Carl Whitby").importance


def test_a_signature_gives_post_employer_and_phone(graph):
    posts = {pair: r.qualifiers.title for type in ("works_at", "leads") for pair, r in relations(graph, type).items()}
    assert posts == {
        ("Dana Forsyth", "Norvex"): "Chief Financial Officer",
        ("Leo Marchetti", "Calder Bank plc"): "CEO",
        ("Илья Петрович Громов", "ООО «Вега»"): "Генеральный директор",
    }
    assert graph.meant("+442079460958").name == "Dana Forsyth"
    assert graph.meant("8 495 123 45 67").name == "Илья Петрович Громов"
