"""Every match: the query language, what is counted, and what is written for others."""

import csv
import json
import pickle
import re
import shutil
from itertools import product

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from explorer import Filter, Workspace
from explorer.cli.commands import app
from explorer.errors import InputError
from explorer.model.answer import ToolCall
from explorer.model.matches import QueryError
from explorer.query.find.matching import Matcher
from explorer.query.find.syntax import parse
from explorer.query.sources import Sources
from explorer.query.tools import run_tool


def matched(query, text):
    places = Matcher(parse(query)[0]).places(text)
    return places and [text[start:end] for start, end in places]


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("terminate", "Terminated; its TERMINATION, not determinate.", ["Terminated", "TERMINATION"]),
        ("=lease", "A Lease, leases and a release.", ["Lease"]),
        ("indemn*", "Indemnify, indemnitee; non-indemnified; condemn.", ["Indemnify", "indemnitee", "indemnified"]),
        ("Petrov~", "Petrov, Petrof, Pertov, Peters.", ["Petrov", "Petrof", "Pertov"]),
        ("Petrov~2", "Petroff, Peterson.", ["Petroff"]),
        ("Ковригин~", "Письмо Кавригиной.", ["Кавригиной"]),
        ("Газпром", "Долг Газпрома перед Газпромом.", ["Газпрома", "Газпромом"]),
        ("ёлка", "Елки и ё́лкой.", ["Елки", "ё́лкой"]),
        ('"change of control"', "Changes of\ncontrol. Control of change.", ["Changes of\ncontrol"]),
        ('"notice period"', "Give notice. Period one begins.", None),
        ('"Acme Inc agrees"', "Acme, Inc. agrees.", ["Acme, Inc. agrees"]),
        ('"chang* of contrl~"', "A changeover of control.", ["changeover of control"]),
        ("«срок аренды»", "В течение срока аренды.", ["срока аренды"]),
        ("e-mail", "An E-mail, and mail.", ["E-mail"]),
        ("C++", "C, C# and C++.", ["C++"]),
        ("revenue", "Revenue² rose; re\u00advenue fell; \u200brevenue_total.", ["Revenue", "re\u00advenue", "revenue"]),
        ("finance", "Its ﬁnances.", ["ﬁnances"]),
        ("IT", "It is the IT budget. IT DEPARTMENT", ["IT", "IT"]),
        ("Pawel Mueller", "Paweł Müller", ["Paweł", "Müller"]),
        ("Müller", "Mueller and Muller", ["Mueller", "Muller"]),
        ("台湾", "臺灣台湾，平台，湾区", ["臺灣", "台湾"]),
        ("北京大学", "在北京\n大学用Python。", ["北京\n大学"]),
        ("python", "他用Python分析。", ["Python"]),
        ("+74955550173", "Call 8 (495) 555-01-73 24 hours a day, not 555-01-99.", ["8 (495) 555-01-73"]),
        ("1250000", "Paid 1 250 000,00 and $1,250,000, not 11,250,000.", ["1 250 000", "1,250,000"]),
        ("7701122334", "ИНН7701122334", ["ИНН7701122334"]),
        ("ИНН7701122334", "ИНН7700000000", None),
        (
            "05.03.2024",
            "On March 5, 2024, 2024-03-05 and 2024年3月5日; not 03.05.2024.",
            ["March 5, 2024", "2024-03-05", "2024年3月5日"],
        ),
        ("a b OR c", "c", ["c"]),
        ("a (b OR c)", "c", None),
        ("a ИЛИ b", "b", ["b"]),
        ("a NOT b", "a b", None),
        ("a -b", "a c", ["a"]),
        ("NOT b", "a", []),
        ("NOT (a OR b) OR c", "a c", ["c"]),
        ("(a b) OR c", "a c", ["c"]),
        ("notice NEAR/2 terminate", "To terminate, give written notice.", ["terminate, give written notice"]),
        ("notice NEAR/1 terminate", "To terminate, give written notice.", None),
        ("(x OR y) NEAR/0 z NEAR/1 w", "y z q w", ["y z q w"]),
        ("a NEAR a", "a", None),
        ("x NEAR y", "x x q y y", ["x q y"]),
    ],
)
def test_what_a_query_matches(query, text, expected):
    assert matched(query, text) == expected


WORDS = st.lists(st.sampled_from(["cat", "cats", "Dog", "catalog", "bobcat", "fish"]), max_size=12)


@settings(max_examples=60, deadline=None)
@given(WORDS, st.sampled_from([" ", ", ", "\n", "-", " (", "/"]), st.integers(0, 3))
def test_matching_agrees_with_a_loop_over_the_words(words, gap, distance):
    text = gap.join(words)
    cats, dogs = ([at for at, word in enumerate(words) if word in own] for own in (("cat", "cats"), ("Dog",)))
    assert len(matched("cat", text) or []) == len(cats)
    assert len(matched('"cat dog"', text) or []) == sum(at + 1 in dogs for at in cats)
    assert bool(matched("cat NOT dog", text)) == bool(cats and not dogs)
    is_near = any(abs(cat - dog) <= distance + 1 for cat, dog in product(cats, dogs))
    assert bool(matched(f"dog NEAR/{distance} cat", text)) == is_near


@pytest.mark.parametrize(
    ("marked", "fault"),
    [
        ("a AND ▶(b OR c", "never closed"),
        ("a OR b▶) c", "closes nothing"),
        ('lease ▶"change of', "never closed"),
        ("lease▶» a", "closes nothing"),
        ("a ▶AND", "must follow “AND”"),
        ("a ▶OR OR b", "must follow “OR”"),
        ("▶OR b", "must stand before “OR”"),
        ("(▶AND b)", "must stand before “AND”"),
        ("a ▶()", "must follow “(”"),
        ("a ▶NEAR/x b", "takes a number"),
        ("(a b) ▶NEAR c", "Each side of NEAR"),
        ("a ▶NEAR NOT c", "Each side of NEAR"),
        ("▶*ation", "wildcard"),
        ("te▶*t", "wildcard"),
        ("te▶?t", "wildcard"),
        ("word▶~7", "~1 or ~2"),
        ('"a b"▶~5', "use NEAR/5"),
        ('a ▶"" b', "no word between"),
        ("▶!?", "no word to look for"),
        ("(" * 40 + "▶" + "(" * 500, "too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_query_is_told_where(marked, fault):
    with pytest.raises(QueryError, match=re.escape(fault)) as caught:
        parse(marked.replace("▶", ""))
    error, at = pickle.loads(pickle.dumps(caught.value)), marked.index("▶")
    assert error.start == at < error.end
    assert f"character {at + 1}: " in str(error) and marked[max(0, at - 5) : at + 2] in str(error)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*'()"«»*~=-| ', "a", "7", "北", "AND", "OR ", "NOT ", " NEAR/", "é", "\u0301"])))
def test_any_query_is_run_or_refused(parts):
    try:
        assert matched("".join(parts), "") in (None, [])
    except QueryError as error:
        assert 0 <= error.start <= error.end <= len("".join(parts))


def contract(seller, day, clause):
    return (
        f'# Supply Agreement\n\nThis Supply Agreement is made on {day} between {seller} (the "Seller") and '
        f'Norvik Shipping Ltd (the "Buyer").\n\n{clause}'
    )


PENALTY = "A penalty is due for each late day. Penalties are capped."
FILES = {
    "deals/a.md": contract("Kestrel Sports Inc.", "March 5, 2024", PENALTY),
    "deals/old/a copy.md": contract("Kestrel Sports Inc.", "March 5, 2024", PENALTY),
    "deals/b.md": contract("Calloway Metals LLC", "May 3, 2021", "=1+1 is the penalty."),
    "deals/c.md": contract("Pellam Tools LLC", "June 1, 2024", "Goods go by rail."),
    "notes.md": "# Risks\n\nAsk about the penalty. #legal\n\n# Lunch\n\nThe penalty shootout was dull.",
    "page.html": '<p>The gate opens at six.</p><p style="display:none">The walrus penalty.</p>',
    "deals/scan.pdf": b"%PDF-1.4 broken",
}


@pytest.fixture(scope="module")
def folder(make_graph):
    location = make_graph("matches", FILES, vectors=False)
    with Workspace(location) as opened:
        yield opened


def counts(found):
    return [(file.path, file.count) for file in found.documents]


def assert_finds(folder):
    found = folder.find("penalty", each=1)
    assert counts(found) == [
        ("deals/a.md", 2),
        ("deals/old/a copy.md", 2),
        ("notes.md", 2),
        ("deals/b.md", 1),
        ("page.html", 1),
    ]
    assert (found.total, found.count, found.searched, found.forms) == (5, 8, 6, {"penalty": 6, "penalties": 2})
    assert [document.path for document in found.unread] == ["deals/scan.pdf"]
    first, [match] = found.documents[0], found.documents[0].matches
    assert first.copies == ("deals/old/a copy.md",) and match.quote.text == "A penalty is due for each late day."
    assert folder.graph.text(first.path)[match.start : match.end] == match.words == "penalty"
    assert found.documents[-1].matches[0].hidden and not match.hidden
    assert found.facets == {
        "kind": {"contract": 3, "": 2},
        "year": {"2021": 1, "2024": 2, "": 2},
        "party": {"Norvik Shipping Ltd": 3, "Kestrel Sports Inc.": 2, "Calloway Metals LLC": 1, "": 2},
        "folder": {"deals": 2, "deals/old": 1, "": 2},
        "tag": {"legal": 1, "": 4},
    }
    assert counts(folder.find("NOT penalty", within=Filter(kinds=("contract",)))) == [("deals/c.md", 0)]
    assert counts(folder.find("penalty", within=Filter(tags=("legal",)))) == [("notes.md", 1)]
    recent = folder.find("penalty", within=Filter(since="2024-01-01", undated=True))
    assert [file.undated for file in recent.documents] == [False, False, True, True] and recent.unread
    strict = folder.find("penalty", within=Filter(since="2024-01-01"))
    assert strict.total == 2 and strict.warnings == ("Files with no date were left out: 2.",)
    assert not folder.find("penalty", within=Filter(paths=("*.md",))).unread


def test_every_file_is_listed_with_counts_and_facets(folder):
    assert_finds(folder)
    assert folder.find("penalty NEAR late").forms == {"late": 2, "penalty": 2, "penalties": 2}
    assert "“or” was looked for as a word" in folder.find("rail or penalty").warnings[0]


def cells(file):
    return {sheet.title: [[cell.value for cell in row] for row in sheet.rows] for sheet in openpyxl.load_workbook(file)}


def test_the_spreadsheet_has_every_match_and_nothing_that_is_withheld(folder, tmp_path):
    written = folder.export_matches("penalty", out := tmp_path / "all.xlsx")
    book = cells(out)
    assert (written.total, len(book["Files"]), len(book["Matches"])) == (4, 1 + 4, 1 + 7)
    assert book["Not read"][1][0] == "deals/scan.pdf" and ["year", "2024", 2] in book["Facets"]
    assert "walrus" not in str(book) and "hidden text was withheld: 1" in str(book["Query"])
    assert {cell.data_type for row in openpyxl.load_workbook(out)["Matches"].rows for cell in row if cell.value} == {
        "s"
    }
    assert folder.export_matches("walrus", out).total == 0
    assert folder.export_matches("walrus", out, hidden_text=True).total == 1

    folder.export_matches(
        "penalty", out, within=Filter(since="2021-01-01", undated=True), hidden=["Kestrel Sports Inc."]
    )
    assert [row[0] for row in cells(out)["Files"][1:]] == ["deals/b.md"]
    assert not re.search(r"Kestrel|notes|scan\.pdf", str(cells(out)))
    folder.export_matches("penalty", out, within=Filter(tags=("legal",)))
    assert "shootout" not in str(cells(out))

    folder.export_matches("penalty", table := tmp_path / "all.csv", excluded=["old"])
    rows = list(csv.reader(table.read_text("utf-8-sig").splitlines()))
    assert [row[3] for row in rows if row[0] == "deals/b.md"] == ["'=1+1 is the penalty."]
    assert rows[-1][0] == "deals/scan.pdf" and rows[-1][-1] and "copy" not in str(rows)
    with pytest.raises(InputError, match="neither"):
        folder.export_matches("penalty", tmp_path / "all.txt")


def test_a_model_is_told_only_of_what_may_leave(folder):
    def told(within=None, **arguments):
        return Sources().render(run_tool(folder.assistant.library(within), ToolCall("find", arguments)), 4000).text

    text = told(query="penalty", limit=2)
    assert "4 of 6 files match, in 7 places." in text and "Ask with skip=2" in text and "deals/scan.pdf" in text
    assert "A penalty is due" in text and "deals/b.md: 1 matches" in told(query="penalty", skip=2)
    assert "0 of 6 files" in told(query="walrus")
    assert not re.search("deals|Kestrel", told(Filter(paths=("notes.md",)), query="penalty"))


def test_the_command(folder, tmp_path):
    def run(*words):
        return CliRunner().invoke(app, ["find", *words, "-w", folder.location])

    found = json.loads(
        run("penalty NOT shootout", "--since", "2022-01-01", "--json", "-o", str(tmp_path / "m.xlsx")).stdout
    )
    assert found["total"] == 3 and found["unread"][0]["state"] == "failed"
    assert [(file["path"], file["count"], file["undated"]) for file in found["documents"]][1:] == [
        ("deals/old/a copy.md", 2, False),
        ("page.html", 1, True),
    ]
    assert len(cells(tmp_path / "m.xlsx")["Files"]) == 1 + 2
    printed = run("penalty").stdout
    assert "5 of 6 files match, in 8 places." in printed and "A [penalty] is due" in printed and "scan.pdf" in printed
    assert isinstance(run("a AND (b").exception, QueryError)


def test_a_tag_of_the_users_own_is_a_facet(folder, tmp_path):
    with Workspace(shutil.copy(folder.location, tmp_path)) as own:
        own.edits.tag([own.views.node_of("deals/b.md")], "urgent")
        assert own.find("penalty").facets["tag"] == {"legal": 1, "urgent": 1, "": 3}
