"""Findings: their order, their sources as these change, and what a report lets out."""

import json
import shlex
from dataclasses import replace
from functools import partial

import pytest
from typer.testing import CliRunner

from explorer.cli.commands import app
from explorer.errors import InputError
from explorer.model.answer import Answer, Citation, Source
from explorer.model.findings import Pin
from explorer.model.graph import RelationKey
from explorer.model.paper import Line, picture, table
from explorer.workspace.quoting import quote_in
from tests.core.graphs import analyse_in_this_process
from tests.export.papers import words_of
from tests.gate.test_planted_secrets import workbook

OWNS, LEADS = "Ida Berg owns 60% of Norvik Holdings.", "Karl Quist leads Pellam Audit."
FILES = {
    "deal/register.txt": f"Extract from the register.\n\n{OWNS}\n\nNorvik Holdings acquired Pellam Audit.",
    "deal/news.txt": f"News of the week.\n\n{LEADS}",
}


@pytest.fixture
def folder(write_folder, monkeypatch):
    analyse_in_this_process(monkeypatch)
    return write_folder(FILES)


@pytest.fixture
def findings(workspace, folder):
    workspace.ingest(folder, vectors=False)
    return workspace.findings


@pytest.fixture
def memo(findings, tmp_path):
    def memo(**options):
        written = findings.report(tmp_path / "memo.html", **options)
        return words_of(written.file) + " ".join(written.left_out)

    return memo


def gists(findings):
    return [finding.gist for finding in findings.all()]


def key(workspace, source, type, target):
    return RelationKey(workspace.graph.node(source).id, type, workspace.graph.node(target).id)


def test_every_change_is_undone_and_redone_in_turn_with_corrections(workspace, findings):
    steps = [
        lambda: findings.add("register.txt", "ida berg  owns 60% of norvik holdings.", "Check it."),
        lambda: findings.add("deal/news.txt", LEADS),
        lambda: workspace.edits.rename("Pellam Audit", "Pellam"),
        lambda: findings.heading("Owners", before=1),
        lambda: findings.move(2, before=4),
        lambda: findings.write(1, title="The majority", note="Checked."),
        lambda: findings.remove(4, 2),
    ]
    states = [findings.all()]
    for step in steps:
        step()
        states.append(findings.all())
    assert [each.gist for each in states[-2]] == [LEADS, "Owners", "The majority"]
    assert [(each.number, each.note) for each in states[-1]] == [(1, "Checked.")]
    for state in reversed(states[:-1]):
        workspace.edits.undo()
        assert findings.all() == state
    for state in states[1:]:
        workspace.edits.redo()
        assert findings.all() == state
    assert workspace.check() == []


def test_bad_input_changes_nothing(workspace, findings, folder, tmp_path):
    with pytest.raises(InputError, match="no findings yet"):
        findings.report(tmp_path / "memo.md")
    findings.add("news.txt", LEADS)
    refused = {
        "does not have the words": lambda: findings.add("news.txt", OWNS),
        "No document": lambda: findings.add("ews.txt", LEADS),
        "quote cannot be empty": lambda: findings.add("news.txt", " "),
        "heading cannot be empty": lambda: findings.heading("\n"),
        "the number 9": lambda: findings.remove(1, 9),
        "the number 8": lambda: findings.add("news.txt", LEADS, before=8),
        "before itself": lambda: findings.move(1, before=1),
        "already": lambda: findings.pin(findings.all()[0].pin, once=True),
        r"\.docx, \.html or \.md": lambda: findings.report(tmp_path / "memo.pdf"),
        "No document matches": lambda: findings.report(tmp_path / "memo.md", excluded=["nothing"]),
    }
    for words, call in refused.items():
        with pytest.raises(InputError, match=words):
            call()
    (folder / "mine.md").write_text("Mine.")
    with pytest.raises(InputError, match="one of the workspace's documents"):
        findings.report(folder / "mine.md")
    assert gists(findings) == [LEADS] and len(workspace.edits.history()) == 1 and not list(tmp_path.glob("memo.*"))


def test_a_finding_follows_its_words_and_keeps_them_when_they_go(workspace, findings, folder, memo):
    def after(change):
        change()
        workspace.ingest(vectors=False, yes=True)
        [(quote, standing)] = findings.all()[0].standings.items()
        assert " ".join(quote.text.split()) == OWNS
        return quote.document, quote.start, standing

    findings.add("register.txt", OWNS)
    old, new = folder / "deal/register.txt", folder / "extract.txt"
    assert after(lambda: old.rename(new)) == ("extract.txt", 28, "same")
    assert "The file" not in memo()
    new.rename(old)
    assert after(lambda: old.write_text(OWNS.replace(" of", "\nof"))) == ("deal/register.txt", 0, "edited")
    assert "still has these words" in memo()
    assert after(lambda: old.write_text(OWNS.replace("60", "10"))) == ("deal/register.txt", 28, "changed")
    assert OWNS in memo() and "no longer has these words" in memo() and "has changed or is gone: 1" in memo()
    assert after(old.unlink) == ("deal/register.txt", 28, "gone")
    assert OWNS in memo() and "no longer among the documents" in memo()
    # Nothing tells any more what such a quote was about.
    assert OWNS not in memo(excluded=["news.txt"])
    assert findings.material(None, 0, 10, hidden_text=False).chains == ()
    assert after(lambda: old.write_text(FILES["deal/register.txt"])) == ("deal/register.txt", 28, "same")


def test_a_pinned_view_follows_its_nodes_and_tells_of_those_that_went(workspace, findings, folder, memo):
    ids = [workspace.graph.node(name).id for name in ("Ida Berg", "Norvik Holdings", "Karl Quist")]
    findings.pin(findings.pins().view("People", [*ids, workspace.views.node_of("deal/news.txt")]))
    (folder / "deal/news.txt").rename(folder / "week.txt")
    workspace.ingest(vectors=False)
    assert findings.all()[0].undrawn == 0 and "owns 60%" in memo() and "Karl Quist" in memo()
    workspace.edits.reject("Karl Quist")
    assert "Karl Quist" not in memo() and "a part of it is not drawn" in memo()


def test_forgetting_a_source_erases_its_quotes_and_keeps_the_users_words(workspace, findings, write_folder, memo):
    secret = write_folder({"tip.txt": "Zorvath Mining bribed the port.", "old.txt": "Quenbury paid twice."}, "tips")
    workspace.ingest(secret, vectors=False)
    tip, owns = (
        quote_in(workspace._store, "tip.txt", "Zorvath Mining bribed"),
        quote_in(workspace._store, "register.txt", OWNS),
    )
    findings.add("old.txt", "Quenbury paid twice.", "My own words.")
    findings.pin(Pin("timeline", "Events", (table(["What"], [[Line("Zorvath", (tip,))], [Line("Ida", (owns,))]]),)))
    findings.pin(findings.pins().found("Who is Zorvath?", [tip]))
    workspace.edits.undo()
    (secret / "old.txt").unlink()
    workspace.ingest(vectors=False, yes=True)
    workspace.forget(secret)
    workspace.edits.redo()
    assert [each.erased for each in findings.all()] == [True] * 3
    assert OWNS in memo() and "My own words." in memo() and "was erased" in memo()
    stored = json.dumps(workspace._store.records.find())
    assert "Zorvath" not in stored and "Quenbury" not in stored


def test_hidden_text_stays_out_even_after_its_file_has_gone(workspace, findings, folder, memo):
    (folder / "staff.xlsx").write_bytes(workbook(["Ida Berg", "Norvik", "clerk"], ["Olaf Rud", "Norvik", "embezzler"]))
    workspace.ingest(vectors=False)
    findings.add("news.txt", LEADS)
    findings.add("staff.xlsx", "embezzler", "So he steals.")
    for _ in range(2):
        assert "embezzler" not in memo() and "steals" not in memo() and "Findings that were withheld: 1" in memo()
        assert "embezzler" in memo(hidden_text=True) and "does not show it" in memo(hidden_text=True)
        (folder / "staff.xlsx").unlink(missing_ok=True)
        workspace.ingest(vectors=False, yes=True)


def test_a_withheld_source_takes_its_rows_and_pictures_along(workspace, findings, memo):
    owns, leads = quote_in(workspace._store, "register.txt", OWNS), quote_in(workspace._store, "news.txt", LEADS)
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>{}</text></svg>'
    rows = table(["What"], [[Line("Majority", (owns,))], [Line("Chief", (leads,))], [Line("Both", (owns, leads))]])
    pictures = picture(svg.format("Axis"), drawn_from=[leads]), picture(svg.format("Karl Quist"))
    findings.pin(Pin("dossier", "Firms", (rows, *pictures)), "Ask Karl Quist. Then write.")
    assert all(word in memo() for word in ("Majority", "Chief", "Both", "Axis"))
    for choice in ({"excluded": ["news.txt"]}, {"hidden": ["Karl Quist"]}):
        text = memo(**choice)
        assert "Majority" in text and "A part of this finding was withheld" in text and "Then write." in text
        assert [word for word in ("Chief", "Both", "Axis", "news.txt", "<text>Karl") if word in text] == []
    assert "Quist" not in text
    findings.pin(Pin("conflict", "They add up to 110%", (rows,)))
    assert "110%" in memo() and "110%" not in memo(excluded=["news.txt"])


def test_a_fact_says_what_its_quote_says_and_whose_word_it_is(workspace, findings):
    workspace.edits.relate("Karl Quist", "works_at", "Norvik Holdings")
    workspace.edits.relate("Karl Quist", "owns", "Pellam Audit", document="news.txt", quote=LEADS, share=5)
    for ends in (
        "Ida Berg/owns/Norvik Holdings",
        "Karl Quist/works_at/Norvik Holdings",
        "Karl Quist/owns/Pellam Audit",
    ):
        findings.pin(findings.pins().fact(key(workspace, *ends.split("/"))))
    assert gists(findings) == [
        "Ida Berg — owns 60% — Norvik Holdings",
        "Karl Quist — works at — Norvik Holdings; entered by the analyst",
        "Karl Quist — owns 5% — Pellam Audit; entered by the analyst",
    ]
    assert [[quote.text for quote in each.standings] for each in findings.all()] == [[OWNS], [], [LEADS]]


def test_a_fact_that_is_corrected_later_is_marked_and_one_that_is_only_read_again_is_not(
    workspace, findings, folder, memo
):
    fact = "Ida Berg", "owns", "Norvik Holdings"
    findings.pin(findings.pins().fact(key(workspace, *fact)))
    findings.add("register.txt", OWNS)
    (folder / "deal/register.txt").write_text(f"A new line.\n\n{OWNS}")
    workspace.ingest(vectors=False)
    workspace.edits.confirm(*fact)
    for correct in (partial(workspace.edits.unrelate, *fact), partial(workspace.edits.correct, *fact, share=6)):
        assert "corrected" not in memo()
        correct()
        assert [each.outdated for each in findings.all()] == [True, False]
        assert "has been corrected or dropped" in memo() and "Findings to pin again" in memo()
        workspace.edits.undo()
    findings.write(1, note="Mine.")
    correct()
    findings.pin(findings.pins().fact(key(workspace, *fact)), once=True)
    renewed, _ = findings.all()
    assert "owns 6%" in renewed.gist and renewed.note == "Mine." and not renewed.outdated


def test_an_llms_answer_is_numbered_anew_and_goes_only_with_all_that_it_saw(workspace, findings, memo):
    owns, leads = quote_in(workspace._store, "register.txt", OWNS), quote_in(workspace._store, "news.txt", LEADS)
    citation = Citation(7, owns.document, None, owns.text, owns.start, owns.end, "")
    answer = Answer("Who?", "**Ida** does [7]. Nobody else.\n- Most of it [7][9]", citations=(citation,), model="m")
    answer = replace(answer, sources=(Source(7, owns), Source(8, leads)), warnings=("Doubt it.",))
    findings.pin(findings.pins().answer(answer))
    lines = [(line.text, len(line.quotes)) for block in findings.all()[0].pin.blocks for line in block.lines]
    assert lines == [("Ida does.", 1), ("Nobody else.", 0), ("Most of it", 1), ("Written by m. Doubt it.", 0)]
    assert "Ida does" in memo() and "Ida does" not in memo(excluded=["news.txt"])


def test_the_commands(workspace, findings, tmp_path):
    def run(line):
        return CliRunner().invoke(app, [*shlex.split(line), "-w", workspace.location], catch_exceptions=False).stdout

    assert run(f"findings add --document news.txt --quote '{LEADS}' --note 'Так сказано.'") == f"Finding 1: {LEADS}\n"
    run("findings fact 'Ida Berg' owns 'Norvik Holdings'")
    run("findings path 'Ida Berg' 'Pellam Audit'")
    run("findings view 'Norvik Holdings'")
    run("findings answer 'Who leads Pellam Audit?'")
    run("findings heading Владельцы")
    run("findings move 6 --before 1")
    run("findings write 3 --title Цепочка")
    run("findings remove 2")
    listed = json.loads(run("findings list --json"))["findings"]
    assert [each["kind"] for each in listed] == ["heading", "quote", "path", "view", "answer"]
    assert listed[1]["sources"] == [
        {"document": "deal/news.txt", "page": None, "quote": LEADS, "start": 19, "end": 49}
        | {"state": "same", "hidden": False}
    ]
    assert "3. Path: Цепочка\n    deal/register.txt" in run("findings list")
    run(f"report -o {shlex.quote(str(tmp_path / 'memo.docx'))} --title Справка")
    text = words_of(tmp_path / "memo.docx")
    assert text.index("Справка") < text.index("Владельцы") < text.index(LEADS) < text.index("Источники")
