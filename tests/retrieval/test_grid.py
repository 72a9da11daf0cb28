"""The review grid: its cells, its short values, and what is written and sent."""

import json
import shutil

import openpyxl
import pytest
from typer.testing import CliRunner

from explorer import Cancelled, Filter, Workspace
from explorer.cli.commands import app
from explorer.errors import InputError
from explorer.lang.tokens import name_key
from explorer.model.graph import Quote
from explorer.model.grid import Cell
from explorer.query.grid.judging import judged
from explorer.query.grid.offers import Offer
from explorer.query.grid.values import value_in
from tests.gate.test_prompts import sent

LAW, AUDIT = "governing law?", "Can the books be audited?"
PAYMENT = "The Buyer shall pay each invoice within thirty days.\n\nNotices must be given in writing."
LEASE = "This Lease is governed by the laws of Scotland."
FILES = {
    "deals/lease.md": f"# Lease\n\n{PAYMENT}\n\n{LEASE}\n\nThe Landlord may audit the books of the Tenant once a year.",
    "deals/supply.md": f"# Supply\n\n{PAYMENT}\n\n=Governing law: Nora Quist chose the laws of Norway.",
    "deals/order.md": f"# Order\n\n{PAYMENT}",
    "deals/scan.pdf": b"%PDF-1.4 damaged",
    "deals/terms.html": f"<p>{PAYMENT}</p><p style='display:none'>These terms are governed by the laws of Zembla.</p>",
    "ru/договор.md": "# Договор\n\nЗа просрочку Поставщик платит неустойку 0,1% в день.\n\nТовар передаётся на складе.",
}


@pytest.fixture(scope="module")
def deals_graph(make_graph):
    return make_graph("deals", FILES, vectors=False)


@pytest.fixture
def deals(deals_graph, tmp_path):
    with Workspace(shutil.copy(deals_graph, tmp_path)) as opened:
        yield opened


def states(column):
    return {path.split("/")[1].split(".")[0]: cell.state for path, cell in column.cells.items()}


def sheet(file, name="Grid"):
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(file)[name].rows]


def test_a_cell_has_the_documents_words_or_says_why_not(deals):
    law, audit, penalty = deals.grid.fill([LAW, AUDIT, " неустойка? ", LAW, ""]).columns
    assert states(law) == {
        "lease": "answer",
        "supply": "answer",
        "scan": "unread",
        "order": "blank",
        "terms": "blank",
        "договор": "foreign",
    }
    quote = law.cells["deals/lease.md"].quote
    assert quote.text == LEASE == deals.views.document(quote.document).text[quote.start : quote.end]
    assert [path for path, cell in audit.cells.items() if cell.quote] == ["deals/lease.md"]
    assert [cell.quote.text[-12:] for cell in penalty.cells.values() if cell.quote] == ["0,1% в день."]
    assert "Zembla" in deals.grid.fill([LAW], hidden_text=True).columns[0].cells["deals/terms.html"].quote.text


def test_each_document_is_asked_in_its_language_and_a_misspelling_is_pointed_out(deals):
    grid = deals.grid.fill(["invoice? | неустойка?", "invioce?"])
    assert states(grid.columns[0]) == dict.fromkeys(states(grid.columns[0]), "answer") | {"scan": "unread"}
    assert grid.warnings[-1] == "No document has these words, which may be misspelt: “invioce”."


def test_a_sentence_with_the_words_but_not_the_kind_of_value_is_doubtful(deals):
    when, who = deals.grid.fill(["When does the Buyer pay?", "Who gives notices?"]).columns
    assert (states(when)["order"], states(who)["order"]) == ("answer", "doubtful")


def test_the_rest_of_a_column_picks_the_sentence_and_casts_doubt_on_the_odd_one_out():
    def offer(text, score=5):
        return Offer(Quote("a", None, 0, len(text), text), f" {name_key(text)} ", score, 0.7, 0)

    usual = [
        [offer(f"The term of this agreement expires after {years} years."), offer("Fees are due.", 1)]
        for years in range(9)
    ]
    passing = offer("Badges go back to the porter when a visit expires.", 5.3)
    assert judged([[passing]])[0].state == "answer"
    *_, odd, mended = judged(
        [*usual, [passing], [passing, clause := offer("The term of this agreement expires in May.")]]
    )
    assert (odd.state, odd.quote) == ("doubtful", passing.quote) and mended == Cell("answer", clause.quote)


def test_rows_obey_the_filters_and_an_unread_file_is_not_judged_by_its_text(deals):
    def rows(**within):
        return [document.path for document in deals.grid.rows(Filter(**within)).documents]

    assert rows(paths=("ru",)) == ["ru/договор.md"]
    assert rows(tags=("none",)) == ["deals/scan.pdf"]
    assert rows(paths=("none",)) == []


def test_cells_come_one_by_one_and_the_run_can_be_stopped(deals):
    heard = []

    def stop(progress):
        if progress.done == 2:
            raise Cancelled("Cancelled.")

    with pytest.raises(Cancelled):
        deals.grid.fill([LAW], on_cell=lambda *cell: heard.append(cell), progress=stop)
    assert [(path, cell.state) for _, path, cell in heard] == [
        ("deals/lease.md", "answer"),
        ("deals/order.md", "blank"),
    ]


def test_a_question_is_embedded_once_for_all_documents(samples, monkeypatch):
    embedder, asked, question = samples.embedder(), [], "dividends?"
    embed = embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: asked.extend(texts) or embed(texts))
    grid = samples.grid.fill([question])
    assert len(grid.documents) > 10 and asked.count(question) == 1


def test_the_command_writes_text_as_text_and_withholds(deals, tmp_path):
    def run(*words):
        return CliRunner().invoke(app, ["grid", "-w", deals.location, *map(str, words)], catch_exceptions=False)

    (questions := tmp_path / "questions.txt").write_text(f"{LAW}\n\n=1+1\n", encoding="utf-8-sig")
    out = tmp_path / "grid.xlsx"
    assert "2 answered, 2 blank, 1 not read, 1 in another language" in run(questions, "-o", out).stdout
    header, lease, order, scan, supply, *_ = sheet(out)
    assert header == ["File", LAW, "=1+1"] and lease[:2] == ["deals/lease.md", LEASE] and order[1] is None
    assert scan[1] == "[Not read]" and supply[1].startswith("=Governing law")
    assert {cell.data_type for each in openpyxl.load_workbook(out) for row in each.rows for cell in row} <= {
        "s",
        "n",
        "inlineStr",
    }

    deals.grid.keep([LAW])
    written = json.loads(run("-o", out, "--hide", "Nora Quist", "--exclude", "lease.md", "--json").stdout)
    assert [row["cells"][0]["state"] for row in written["rows"]] == ["blank", "unread", "withheld", "blank", "foreign"]
    everything = repr([sheet(out, name) for name in openpyxl.load_workbook(out).sheetnames])
    assert [word for word in ("Quist", "Norway", "lease.md", "Scotland", "Zembla") if word in everything] == []
    with pytest.raises(InputError, match="xlsx"):
        run("-o", tmp_path / "grid.docx")
    with pytest.raises(InputError, match="no document to ask"):
        run("-o", out, "--in", "none")
    deals.grid.keep([])
    with pytest.raises(InputError, match="no questions"):
        run("-o", out)


def test_a_grid_of_an_earlier_text_is_neither_written_nor_sent(workspace, write_folder, tmp_path, server):
    workspace.ingest(write_folder({"a.html": f"<p>{LEASE}</p>"}), vectors=False)
    grid = workspace.grid.fill([LAW])
    workspace.ingest(write_folder({"a.html": f"<p>{PAYMENT}</p><p hidden>{LEASE}</p>"}), vectors=False)
    with pytest.raises(InputError, match="have changed"):
        workspace.grid.export(grid, tmp_path / "grid.xlsx")
    workspace.grid.add_values(grid, server.connection())
    assert not server.chats


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("new  york.", "New\nYork"),
        ("250,000", "250,000"),
        ("2.5 years", "2.5 years"),
        ("北京", "北京"),
        ("", ""),
        *((wrong, None) for wrong in ("5 years", "250", "000", "300", "York law", "Yes", "Yor", 5)),
    ],
)
def test_a_value_must_stand_in_its_quote(said, value):
    quote = Quote("a", 1, 0, 0, "In New\nYork, for 2.5 years, up to $250,000 or 300 000 roubles; 在北京仲裁")
    assert value_in(json.dumps({"value": said}), quote) == value


def test_values_are_checked_kept_and_sent_to_a_remote_model_only_with_consent(deals, server, tmp_path):
    grid, llm = deals.grid.fill([LAW, AUDIT]), server.connection()
    server.reply('{"value": "scotland"}', '{"value": "Sweden"}', '{"value": ""}')
    valued = deals.grid.add_values(grid, llm)
    cells = [(cell.state, cell.value) for column in valued.columns for cell in column.cells.values() if cell.quote]
    assert cells == [("answer", "Scotland"), ("answer", ""), ("doubtful", "")] and "dropped: 1" in valued.warnings[-1]
    assert deals.grid.estimate(grid, llm).usage.requests == 0 and deals.grid.add_values(grid, llm) == valued
    assert deals.grid.with_kept_values(grid.columns[0]) == valued.columns[0] and len(server.chats) == 3
    deals.grid.export(valued, out := tmp_path / "grid.xlsx")
    assert sheet(out)[1][1] == f"Scotland\n{LEASE}"

    server.requests.clear()
    deals.grid.keep([LAW])
    words = ["grid", "-w", deals.location, "-o", str(out), *server.flags(), "--model", "big-cloud"]
    refused = CliRunner().invoke(app, words, input="n\n")
    assert "answer was not yes" in str(refused.exception) and not server.chats
    assert CliRunner().invoke(app, [*words, "--yes", "--hide", "Nora Quist"]).exit_code == 0
    assert "scotland" in sent(server) and "norway" not in sent(server)
