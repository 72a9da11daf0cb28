import json
import re
import tomllib
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from explorer import Filter, Workspace
from explorer.errors import InputError
from explorer.ingest.card.reading import read_card
from explorer.ingest.readers import read

OPENINGS = tomllib.loads(Path(__file__).with_name("cards.toml").read_text("utf-8"))
SUPPLY = """SUPPLY AGREEMENT No. SA-2041

This Supply Agreement (the "Agreement") is made as of the 4th day of May, 2021 by and between HARROW MILLS, INC., a
Delaware corporation with offices in Berlin and Munich (the "Supplier"), and Quenby Foods Ltd, a company registered in
England ("Buyer"). Each is a "Party".

WHEREAS, the Buyer signed a lease dated June 1, 2019.

"Territory" means Norway. Notwithstanding the term, Harrow Mills, Inc. shall deliver in the Territory.

The Supplier owns Esk Paper Ltd. The Buyer Products are sold by the Parties in the Territory.

IN WITNESS WHEREOF, the Parties have signed this Agreement.
"""
FILES = {
    "supply.txt": SUPPLY,
    "other.txt": 'LOAN AGREEMENT\n\nThis Loan Agreement is entered into between Tolley Bank plc (the "Lender") and Ida '
    'Berg, an individual (the "Borrower").\n\n"Territory" means Peru. The Borrower shall live in the Territory. The '
    "Territory is large.\n\nIN WITNESS WHEREOF\n\nDate: 2 March 2020\n\nDate: 5 March 2020\n",
    "amendment.txt": "AMENDMENT No. 1\n\nThis Amendment No. 1 to the Supply Agreement dated May 4, 2021 is "
    "made as of July "
    '9, 2022 between Harrow Mills, Inc. ("Harrow") and Quenby Foods Ltd ("Quenby"). The parties hereby agree '
    "as follows.",
    "stray.txt": "ADDENDUM\n\nThis Addendum to the Supply Agreement dated May 4, 2021 is made between Orrin Ltd "
    '("Orrin") and Vale Ltd ("Vale"). The parties hereby agree.',
    "report.txt": "FORM 10-K\n\nFor the fiscal year ended June 30, 2020\n\nOrlen & Finch\n\n(Exact name of "
    "registrant as "
    "specified in its charter)\n\nWe acquired Tamsin Labs Ltd. The Company appointed Nora Pellam as Chief Executive "
    'Officer. Paul Reed said: "We acquired Zorvik Ltd."\n',
    "договор.txt": "ДОГОВОР ЗАЙМА № 7\n\nг. Тверь «12» января 2023 г.\n\nАкционерное общество «Ладога», именуемое в "
    "дальнейшем «Займодавец», в лице директора Орлова Павла Ильича, и Котова Лидия Павловна, именуемая в дальнейшем "
    "«Заёмщик», заключили настоящий договор. Стороны вернут долг до 1 мая 2024 года.\n",
    "допсоглашение.txt": "Дополнительное соглашение № 2 к договору займа № 7 от 12.01.2023\n\nг. Тверь 03.02.2024\n\n"
    "Заёмщик обязуется вернуть долг.\n",
    "решение.txt": "РЕШЕНИЕ\n\nг. Казань Дело № А65-1200/2022 14 июня 2022 года\n\nАрбитражный суд в составе "
    "судьи Юсуповой "
    "А.Р. рассмотрел дело по иску ОБЩЕСТВА С ОГРАНИЧЕННОЙ ОТВЕТСТВЕННОСТЬЮ «БЕРЕГ» (ИНН 1655000000) к акционерному "
    "обществу «Ладога» о взыскании долга. ООО «Берег» просит взыскать долг по договору от 01.02.2020. "
    "Истец владеет ООО «Дельта».\n",
    "合同.txt": "采购合同\n\n合同编号：HL-2022-018\n\n甲方（需方）：海岚冷链有限公司\n\n"
    "乙方（供方）：青松包装股份有限公司\n\n"
    "乙方收购了远帆物流有限公司。\n\n签订日期：2022年3月8日\n",
    "отчёт.txt": "Годовой отчёт АО «Исеть»\n\nОбщество владеет ООО «Кама». Общество с ограниченной "
    "ответственностью «Аудит» владеет ООО «Ока».\n",
    "letter.txt": "Leeds, 3 April 2018\n\nDear Ms Quill,\n\nThe goods left on 1 April 2018.\n\nYours "
    "sincerely,\n\nPeter Ashdown\n",
    "wiki.md": "# Lisbon Agreement\n\nThe Lisbon Agreement was a treaty between Spain and Portugal, signed on "
    "10 April 1980.\n",
    "diary.md": "# Diary\n\n## 1 May 2021\n\nRain.\n\n## 2 May 2021\n\nSun.\n",
    "deadline.txt": "Deadline: 3 May 2021\n\nSend the forms.\n",
    "scan_20190817.txt": "Ordered pipes.",
    "plan 2020-01-01 to 2020-06-30.txt": "Lay pipes.",
    "2017-01-01 post.md": "---\ndate: 2016-12-30\n---\n\n5 May 2015\n\nHello.\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def papers(folder, tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("workspace") / "papers.graph") as workspace:
        workspace.ingest(folder, vectors=False)
        yield workspace


def card_of(workspace, path):
    return next(document for document in workspace.status() if document.path == path)


def facts(workspace):
    nodes = {node.id: node.name for node in workspace.graph.top_nodes(1_000)}
    return {(nodes[r.source], r.type, nodes[r.target]) for r in workspace.graph.subgraph(list(nodes)).relations}


@pytest.mark.parametrize(
    ("path", "kind", "date", "number", "parties"),
    [
        (
            "supply.txt",
            "contract",
            "2021-05-04",
            "SA-2041",
            {"Harrow Mills, Inc.": "Supplier", "Quenby Foods Ltd": "Buyer"},
        ),
        ("other.txt", "contract", "2020-03-05", None, {"Tolley Bank plc": "Lender", "Ida Berg": "Borrower"}),
        ("amendment.txt", "amendment", "2022-07-09", "1", {"Harrow Mills, Inc.": "", "Quenby Foods Ltd": ""}),
        ("report.txt", "report", "2020-06-30", None, {"Orlen & Finch": "issuer"}),
        (
            "договор.txt",
            "contract",
            "2023-01-12",
            "7",
            {"АО «Ладога»": "Займодавец", "Лидия Павловна Котова": "Заёмщик"},
        ),
        ("допсоглашение.txt", "amendment", "2024-02-03", "2", {}),
        ("решение.txt", "ruling", "2022-06-14", "А65-1200/2022", {"ООО «Берег»": "Истец", "АО «Ладога»": "Ответчик"}),
        (
            "合同.txt",
            "contract",
            "2022-03-08",
            "HL-2022-018",
            {"海岚冷链有限公司": "需方", "青松包装股份有限公司": "供方"},
        ),
        ("letter.txt", "letter", "2018-04-03", None, {"Peter Ashdown": "sender"}),
        ("wiki.md", None, None, None, {}),
        ("diary.md", None, None, None, {}),
        ("deadline.txt", None, None, None, {}),
        ("plan 2020-01-01 to 2020-06-30.txt", None, None, None, {}),
    ],
)
def test_the_card(papers, path, kind, date, number, parties):
    document = card_of(papers, path)
    assert (document.kind, document.date, document.number) == (kind, date, number)
    assert {party.name: party.role for party in document.parties} == parties


@pytest.mark.parametrize("name", OPENINGS)
def test_other_ways_to_open_a_paper(name, tmp_path):
    (tmp_path / "a.txt").write_text(OPENINGS[name]["text"], "utf-8")
    card = read_card(read(tmp_path / "a.txt"), "a.txt")
    assert [card["kind"], card["date"], card["number"]] == OPENINGS[name]["card"]
    assert {party.name: party.role for party in card.parties} == OPENINGS[name]["parties"]


def test_each_value_quotes_its_text(papers):
    for path in FILES:
        document, text = card_of(papers, path), papers.graph.text(path)
        for value in (*document.parties, *(value for value in document.card if value.basis == "text")):
            assert value.quote and text[value.start : value.end] == value.quote
    assert "4th day of May, 2021" in card_of(papers, "supply.txt").value("date").quote


def test_a_date_tells_where_it_came_from(papers):
    dates = {path: card_of(papers, path).value("date") for path in ("scan_20190817.txt", "2017-01-01 post.md")}
    assert [(date.value, date.basis) for date in dates.values()] == [
        ("2019-08-17", "file name"),
        ("2016-12-30", "header"),
    ]


@pytest.mark.usefixtures("in_process")
def test_the_properties_of_an_office_file_date_it_last(workspace, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["pipes", 3])
    book.properties.created = datetime(2014, 2, 3)
    (tmp_path / "in").mkdir()
    for name in ("stock.xlsx", "stock 2015-06-07.xlsx"):
        book.save(tmp_path / "in" / name)
    workspace.ingest(tmp_path / "in", vectors=False)
    assert [(d.date, d.value("date").basis) for d in workspace.status()] == [
        ("2015-06-07", "file name"),
        ("2014-02-03", "properties"),
    ]


def test_a_role_means_its_own_documents_party(papers):
    assert facts(papers) >= {
        ("Harrow Mills, Inc.", "owns", "Esk Paper Ltd"),
        ("Orlen & Finch", "acquired", "Tamsin Labs Ltd"),
        ("Nora Pellam", "leads", "Orlen & Finch"),
        ("ООО «Берег»", "owns", "ООО «Дельта»"),
        ("青松包装股份有限公司", "acquired", "远帆物流有限公司"),
    }
    assert [fact[2] for fact in facts(papers) if fact[:2] == ("АО «Исеть»", "owns")] == ["ООО «Кама»"]
    assert ("Orlen & Finch", "acquired", "Zorvik Ltd") not in facts(papers)


def test_roles_and_boilerplate_are_no_nodes_and_no_aliases(papers):
    spellings = {
        name for node in papers.graph.top_nodes(1_000, roles=["entity"]) for name in (node.name, *node.aliases)
    }
    junk = "Supplier Buyer Company We Agreement Parties Notwithstanding WHEREOF Займодавец Заёмщик Стороны 甲方 乙方"
    assert not [name for name in spellings if name.split()[-1] in junk.split() and not name.startswith("Lisbon")]


def test_a_defined_term_belongs_to_its_contract(papers):
    territories = [node for node in papers.graph.top_nodes(1_000) if node.name == "Territory"]
    assert [node.documents for node in territories] == [1, 1]
    assert not [pair for pair in papers.edits.suggestions() if pair[0].name == "Territory"]


def test_roles_tie_the_parties_to_each_other(papers):
    assert facts(papers) >= {
        ("Harrow Mills, Inc.", "supplies", "Quenby Foods Ltd"),
        ("Tolley Bank plc", "lent_to", "Ida Berg"),
        ("ООО «Берег»", "sued", "АО «Ладога»"),
        ("青松包装股份有限公司", "supplies", "海岚冷链有限公司"),
    }


def test_an_amendment_is_tied_to_the_contract_that_it_names(papers):
    amended = {(source.split()[0], target.split()[0]) for source, type, target in facts(papers) if type == "amends"}
    assert amended == {("AMENDMENT", "SUPPLY"), ("Дополнительное", "ДОГОВОР")}


def test_the_first_screen_is_the_cast(papers):
    parties = {party.node for document in papers.status() for party in document.parties}
    assert {node.id for node in papers.graph.top_nodes(len(parties), roles=["entity"])} == parties
    shown = papers.graph.nodes(papers.views.cast(60)).values()
    assert parties | {papers.graph.node("Nora Pellam").id} <= {node.id for node in shown}
    assert {node.role for node in shown} == {"entity", "document"}
    assert "Territory" not in {node.name for node in shown}


def test_around_gives_entities_and_their_documents(papers):
    around = papers.graph.nodes(papers.views.around([papers.graph.node("Esk Paper Ltd").id])).values()
    assert {"Harrow Mills, Inc.", "SUPPLY AGREEMENT No. SA-2041, 2021-05-04"} <= {node.name for node in around}
    assert {node.role for node in around} == {"entity", "document"}


def test_search_is_narrowed_by_kind_and_party(papers):
    def found(**narrowed):
        hits = papers.search("долг", mode="keyword", within=Filter(**narrowed)).hits
        return {hit.passage.document for hit in hits}

    assert found(kinds=("ruling", "amendment")) == {"решение.txt", "допсоглашение.txt"}
    assert found(parties=(papers.graph.node("Ладога").id,)) == {"решение.txt", "договор.txt"}


def test_an_export_has_the_card_but_not_a_hidden_name_from_it(papers, tmp_path):
    def exported(**options):
        papers.export(tmp_path / "out.json", **options)
        return (tmp_path / "out.json").read_text("utf-8")

    [supply] = [document for document in json.loads(exported())["documents"] if document["path"] == "supply.txt"]
    assert (supply["kind"], supply["date"], supply["date_from"]) == ("contract", "2021-05-04", "text")
    assert set(supply["parties"]) == {party.node for party in card_of(papers, "supply.txt").parties}
    assert not re.search("Исеть|Quenby", exported(hidden=["АО «Исеть»", "Quenby Foods Ltd"]))


@pytest.mark.usefixtures("in_process")
def test_a_correction_is_kept_through_a_new_reading_and_undone(workspace, write_folder):
    folder = write_folder({"a.txt": SUPPLY, "b.txt": "Ida Berg ordered pipes."})
    workspace.ingest(folder, vectors=False)
    workspace.edits.card("a.txt", date="2022-01", kind="annex", number="")
    workspace.edits.card("b.txt", date="2020-02-02", title="Order")
    workspace.edits.party("b.txt", "Ida Berg")
    workspace.edits.party("a.txt", "Quenby Foods Ltd", remove=True)
    (folder / "a.txt").write_text(SUPPLY + "\nMore text.\n")
    (folder / "b.txt").rename(folder / "c.txt")
    workspace.ingest(vectors=False)

    def cards():
        return [(d.title[:6], d.kind, d.date, d.number, len(d.parties)) for d in workspace.status()]

    assert cards() == [("SUPPLY", "annex", "2022-01", None, 1), ("Order", None, "2020-02-02", None, 1)]
    assert workspace.status()[0].value("date").basis == "user"
    assert workspace.search("deliver", mode="keyword", within=Filter(since="2022-01-15")).hits
    for _ in range(4):
        workspace.edits.undo()
    assert cards() == [("SUPPLY", "contract", "2021-05-04", "SA-2041", 2), ("c", None, None, None, 0)]
    assert workspace.check() == []


@pytest.mark.parametrize("change", [{"date": "2021-02-30"}, {"date": "May"}, {"kind": "poem"}, {"title": " "}, {}])
def test_a_bad_correction_is_refused(papers, change):
    with pytest.raises(InputError):
        papers.edits.card("supply.txt", **change)
    assert papers.edits.history() == []


def test_a_title_may_end_in_the_full_stop_of_its_date(ingested):
    text = "Договор поставки № 7 от 5 марта 2024 г.\n\nООО «Альфа» и ООО «Бета» заключили настоящий договор.\n"
    [document] = ingested({"a.txt": text}).status()
    assert document.title.startswith("Договор поставки № 7") and document.number == "7"
