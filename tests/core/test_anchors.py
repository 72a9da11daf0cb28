"""A user's work stays with the thing that it was made for, and what cannot be placed is listed."""

import json
import shutil
from contextlib import suppress
from itertools import count, pairwise

import pytest
from typer.testing import CliRunner

from explorer import Cancelled, Workspace
from explorer.cli.commands import app
from explorer.edits.edit import Edit
from explorer.edits.spots import Spots
from explorer.errors import InputError
from explorer.ingest import pipeline
from explorer.ingest.readers.builder import Builder
from explorer.ingest.resolve import keys
from explorer.model.evidence import Document, DocumentEvidence, Findings, Mention, Name
from explorer.store.sqlite.database import Database
from tests.core.graphs import edges
from tests.core.test_corrections import CORRECTIONS, FILES, assert_corrected

BANKER = "Daniel Mercer works at Calder Bank. He joined after university.\n\nThe vault was rebuilt in the spring."
SAILOR = "Daniel Mercer works at Brightwater Marine. He sails on Sundays.\n\nThe harbour was dredged in the autumn."
CHANGES = {"rename": lambda edits, node: edits.rename(node, "Mine"), "reject": lambda edits, node: edits.reject(node)}


@pytest.fixture
def docs(tmp_path):
    return tmp_path / "docs"


@pytest.fixture
def namesakes(ingested):
    workspace = ingested({"v1.md": BANKER, "v2.md": SAILOR})
    workspace.edits.split("Daniel Mercer", documents=["v2.md"], name="The sailor")
    workspace.edits.note("The sailor", "Owes us a boat.")
    workspace.edits.rename("Daniel Mercer", "The banker")
    return workspace


def assert_apart(workspace):
    employers = {("The banker", "works_at", "Calder Bank"), ("The sailor", "works_at", "Brightwater Marine")}
    assert edges(workspace, "works_at") == employers
    assert [workspace.graph.node(name).note for name in ("The banker", "The sailor")] == ["", "Owes us a boat."]
    assert workspace.edits.unplaced() == [] and workspace.check() == []


def names(workspace):
    return {node.name for node in workspace.graph.top_nodes(1000, roles=["entity"])}


def stop_at(files):
    def stop(progress):
        if progress.stage == "read" and progress.done >= files:
            raise Cancelled

    return stop


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("path", ["a.txt", "korea.txt"])
@pytest.mark.parametrize("others", [{}, {"b.txt": "We wrote to KBC about the loan."}])
def test_a_shared_abbreviation_takes_no_correction(ingested, docs, change, path, others):
    workspace = ingested({"a.txt": "Kestrel Bay Capital (KBC) financed the deal.", **others})
    CHANGES[change](workspace.edits, "Kestrel Bay Capital")
    (docs / "a.txt").unlink()
    (docs / path).write_text("Korea Broadcasting Company (KBC) financed the deal.")
    [warning] = workspace.ingest(vectors=False).warnings
    assert names(workspace) == {"Korea Broadcasting Company"} and "could not be placed: 1." in warning
    assert [correction.missing for correction in workspace.edits.unplaced()] == [("Kestrel Bay Capital",)]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("first", ["Daniel J. Mercer", "Daniel A. Mercer", "Daniel T. Mercer"])
def test_a_new_namesake_takes_no_correction(ingested, change, first):
    plain = {"b.txt": "Daniel Mercer lives in Perth.", "c.txt": "Daniel Mercer lives in Leeds."}
    workspace = ingested({"a.txt": f"{first} works at Calder Bank.", **plain})
    CHANGES[change](workspace.edits, first)
    ingested({"d.txt": "Daniel R. Mercer works at Tessel Group."})
    mine = {("Mine", "works_at", "Calder Bank")} if change == "rename" else set()
    assert edges(workspace, "works_at") == mine | {("Daniel R. Mercer", "works_at", "Tessel Group")}
    assert ("Daniel Mercer" in names(workspace)) == (change == "rename")


@pytest.mark.parametrize("added", ["", "\n\nA line was added."])
@pytest.mark.parametrize("stop", [None, 0, 1])
def test_files_that_take_each_others_names_keep_their_people(namesakes, ingested, docs, monkeypatch, added, stop):
    (docs / "v1.md").unlink()
    files = {"v3.md": SAILOR + added, "v2.md": BANKER + added}
    if stop is not None:
        monkeypatch.setattr(pipeline, "_BATCH_CHARACTERS", 0)
        with pytest.raises(Cancelled):
            ingested(files, progress=stop_at(stop))
    assert_apart(ingested(files))


def test_an_ingest_that_dies_at_any_write_is_finished_by_the_next(namesakes, write_folder, docs, tmp_path, monkeypatch):
    class Death(BaseException):
        pass

    (docs / "v1.md").unlink()
    write_folder({"v3.md": SAILOR + " More.", "v2.md": BANKER + " More."})
    changing = Database.changing
    for fatal in count():
        writes = count()

        def dying(database, writes=writes, fatal=fatal, **options):
            if next(writes) == fatal:
                raise Death
            return changing(database, **options)

        with Workspace(shutil.copy(namesakes.location, tmp_path / f"{fatal}.graph")) as copy:
            with monkeypatch.context() as patch, suppress(Death):
                patch.setattr(Database, "changing", dying)
                copy.ingest(vectors=False)
            copy.ingest(vectors=False)
            assert_apart(copy)
        if next(writes) <= fatal:
            break
    assert fatal > 10


def test_namesakes_stay_apart_when_the_parent_folder_is_ingested(namesakes, tmp_path):
    namesakes.ingest(tmp_path, vectors=False)
    assert "docs/v2.md" in {document.path for document in namesakes.status()}
    assert_apart(namesakes)


@pytest.mark.parametrize(
    "edited",
    [f"A new opening line.\n\n{SAILOR}", SAILOR.replace("works at", "now works at"), SAILOR.replace("autumn", "fall")],
)
def test_namesakes_stay_apart_when_a_file_is_renamed_and_edited(namesakes, ingested, docs, edited):
    (docs / "v2.md").unlink()
    assert_apart(ingested({"old/sailor.md": edited}))


def test_a_file_is_known_again_after_an_absence(namesakes, ingested, docs):
    (docs / "v2.md").unlink()
    ingested({})
    assert [correction.kind for correction in namesakes.edits.unplaced()] == ["split", "note"]
    assert not namesakes.graph.node("The banker").note
    assert "Brightwater" not in repr(namesakes._store.records.find())
    ingested({"v2.md": "Daniel Mercer lives in Perth."})
    assert edges(namesakes, "lives_in") == {("The banker", "lives_in", "Perth")}
    assert_apart(ingested({"back.md": SAILOR}))


def test_a_file_that_was_unreadable_for_a_while_keeps_its_corrections(namesakes, ingested):
    assert len(ingested({"v2.md": ""}).edits.unplaced()) == 2
    assert_apart(ingested({"v2.md": SAILOR}))


def test_a_split_follows_a_file_that_is_cut_in_two(namesakes, ingested, docs):
    (docs / "v2.md").unlink()
    first, second = SAILOR.split("\n\n")
    assert_apart(ingested({"one.md": first, "two.md": second + " " + second.replace("harbour", "channel")}))


def respell_every_form(monkeypatch):
    form_id = keys.form_id
    monkeypatch.setattr(keys, "form_id", lambda block, key: form_id(f"new {block}", f"new {key}"))
    monkeypatch.setattr(pipeline, "ANALYSIS_VERSION", -1)
    keys.form_of.cache_clear()


@pytest.fixture
def fresh_forms():
    yield
    keys.form_of.cache_clear()


def test_every_correction_survives_new_forms(ingested, monkeypatch, fresh_forms):
    workspace = ingested(FILES)
    for correct in CORRECTIONS:
        correct(workspace.edits)
    workspace.edits.undo()
    before = workspace.graph.node("Perth").id
    respell_every_form(monkeypatch)
    assert ingested({}).graph.node("Perth").id != before
    workspace.edits.redo()
    assert_corrected(workspace)


def test_a_correction_outlives_the_documents_that_it_was_made_in(ingested, docs, monkeypatch, fresh_forms):
    workspace = ingested({"q1.txt": "Calder Bank owns Tessel Group."})
    workspace.edits.rename("Calder Bank", "Mine")
    (docs / "q1.txt").unlink()
    assert "Mine" in names(ingested({"q2.txt": "Nora Whitlock works at Calder Bank."}))
    respell_every_form(monkeypatch)
    assert "Mine" in names(ingested({}))


@pytest.mark.parametrize(("number", "holds"), [("7707083893", True), ("7736050003", False)])
def test_a_firm_of_the_same_name_and_another_number_takes_no_correction(ingested, docs, number, holds):
    workspace = ingested({"q1.txt": "ООО «Ромашка» (ИНН 7707083893) купило склад."})
    workspace.edits.rename("ООО «Ромашка»", "Mine")
    (docs / "q1.txt").unlink()
    assert ("Mine" in names(ingested({"q2.txt": f"Заём получило ООО «Ромашка» (ИНН {number})."}))) == holds


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        (("Sevled Group", "organization"), ("The Sevled Group", "organization"), True),
        (("Sevled Group", "concept"), ("Sevled Group", "organization"), True),
        (("Bergen", "location"), ("Bergen Port Authority", "organization"), False),
        (("Entire Agreement", "concept"), ("Agreement", "concept"), False),
    ],
)
def test_a_name_that_is_read_with_other_bounds(old, new, holds):
    text = "The Sevled Group signed the Entire Agreement with the Bergen Port Authority."

    def reading(form, words, type):
        mention = Mention(form, text.index(words), text.index(words) + len(words))
        findings = Findings((Name(form, "", words, type),), (mention,))
        return Spots(DocumentEvidence(Document("a.txt", "a", "indexed"), text, findings=findings))

    assert bool(reading("new", *new).matches(reading("old", *old).spot("old"), "old")) == holds


def test_a_saved_view_follows_its_nodes(namesakes, ingested, docs, monkeypatch, fresh_forms):
    def view(*shown):
        return {"positions": {namesakes.graph.node(name).id: [0, index] for index, name in enumerate(shown)}}

    namesakes.views.save("mine", view("Calder Bank", "The sailor", "v1", "v2"))
    respell_every_form(monkeypatch)
    (docs / "v1.md").unlink()
    ingested({"v3.md": SAILOR, "v2.md": BANKER})
    assert namesakes.views.saved()["mine"] == view("Calder Bank", "The sailor", "v2", "v3")


def test_an_item_is_not_taken_for_its_twin(ingested):
    plan = "# Plan\n\n## Monday\n\n- wait\n- pay\n\n## Friday\n\n- wait\n"
    workspace = ingested({"plan.md": plan})
    graph = workspace.graph
    workspace.edits.rename(min(graph.find("wait"), key=lambda node: graph.mentions(node.id)[0].start).id, "wait first")
    workspace.edits.rename("pay", "pay the rent")
    ingested({"plan.md": plan.replace("Monday\n\n- wait", "Tuesday\n")})
    assert {("Friday", "contains", "wait"), ("Tuesday", "contains", "pay the rent")} < edges(workspace, "contains")
    assert [correction.missing for correction in workspace.edits.unplaced()] == [("wait",)]


def test_an_unplaced_correction_is_placed_or_discarded_on_the_command_line(ingested):
    workspace = ingested(FILES)
    workspace.edits.relate("Peter Brandt", "owns", "Tessel Group")
    workspace.edits.note("Peter Brandt", "Call him.")
    ingested({"c.txt": "Peter Bland works at Norvik Holdings."})

    def run(*words):
        return CliRunner().invoke(app, ["edit", *words, "-w", workspace.location], catch_exceptions=False).stdout

    assert "2     Change the note on “Peter Brandt”. Not found: Peter Brandt" in run("unplaced")
    with pytest.raises(InputError, match="different nodes"):
        run("place", "1", "Tessel Group")
    run("place", "1", "Peter Bland")
    assert ("Peter Bland", "owns", "Tessel Group") in edges(workspace, "owns")
    with pytest.raises(InputError, match="No unplaced"):
        run("discard", "1")
    run("discard", "2")
    assert json.loads(run("unplaced", "--json")) == {"corrections": [], "findings": []}
    assert workspace.edits.redo().missing == ("Peter Brandt",)


def test_one_correction_reads_only_the_edits_near_it(ingested, monkeypatch):
    firms = [f"{initial}orwick Holdings" for initial in "BCDFGHLMNPRT"]
    workspace = ingested({f"{firm}.txt": f"{firm} owns a ship." for firm in firms})
    ids = [workspace.graph.node(firm).id for firm in firms]
    for owner, owned in pairwise(ids):
        workspace.edits.relate(owner, "owns", owned)
        workspace.edits.note(owned, "Seen.")
    read, validate = set(), Edit.model_validate
    monkeypatch.setattr(Edit, "model_validate", lambda value: read.add(value["number"]) or validate(value))
    workspace.edits.rename(ids[5], "Mine")
    assert len(read) == 4 and len(edges(workspace, "owns")) == len(firms) - 1


class TestPaidFindings:
    ADVICE = "The deal was advised by a small harbour notary."
    FILLER = " ".join(f"The clerk counted {n} crates of salted fish in the eastern shed." for n in range(9))
    TEXT = f"Tarnwick Holdings bought the pier. {FILLER} {ADVICE}\n"

    @pytest.fixture
    def refined(self, ingested, server):
        workspace = ingested({"deal.md": self.TEXT, "other.txt": "Rain fell all day."})
        notary = {"name": "small harbour notary", "type": "organization", "description": "The adviser."}
        advised = {"source": notary["name"], "type": "advised", "target": "Tarnwick Holdings", "quote": self.ADVICE}
        server.default = lambda r: (
            {"entities": [notary], "relations": [advised]} if "notary" in r.prompt else {"entities": []}
        )
        workspace.refiner.refine(server.connection())
        workspace.edits.rename("small harbour notary", "The notary")
        return workspace

    def quotes(self, workspace):
        [[hop], *_] = workspace.graph.paths("The notary", "Tarnwick Holdings")
        assert hop.relation.type == "advised" and workspace.refiner.lost() == {} and workspace.check() == []
        return [(quote.document, quote.text) for quote in hop.quotes]

    def test_they_outlive_other_passages_and_are_not_paid_for_again(self, refined, ingested, server):
        for size in (48, 90, 440):
            ingested({}, chunk_size=size, chunk_overlap=size // 4)
            assert self.quotes(refined) == [("deal.md", self.ADVICE)]
            assert refined.graph.node("The notary").description == "The adviser."
            assert refined.refiner.estimate(server.connection()).usage.requests == 0

    def test_the_cache_outlives_other_passages_while_it_is_undone(self, refined, ingested, server):
        refined.refiner.undo()
        assert "The notary" not in names(ingested({}, chunk_size=48, chunk_overlap=0))
        assert refined.refiner.refine(server.connection()).refined == 0 and self.quotes(refined)

    @pytest.mark.parametrize("stopped", [False, True])
    def test_they_follow_a_file_that_is_renamed_and_edited(self, refined, ingested, docs, server, stopped):
        (docs / "deal.md").unlink()
        files = {"new.txt": self.TEXT.replace("3 crates", "many crates")}
        if stopped:
            with pytest.raises(Cancelled):
                ingested(files, progress=stop_at(0))
        assert self.quotes(ingested(files)) == [("new.txt", self.ADVICE)]
        assert refined.refiner.estimate(server.connection()).usage.requests == 1

    def test_they_survive_a_slightly_different_reading_and_new_forms(self, refined, ingested, monkeypatch, fresh_forms):
        respell_every_form(monkeypatch)
        append = Builder._append

        def with_footnote_mark(builder, kind, text, *more, **named):
            append(builder, kind, text.replace("deal", "deal [4]"), *more, **named)

        monkeypatch.setattr(Builder, "_append", with_footnote_mark)
        assert self.quotes(ingested({})) == [("deal.md", self.ADVICE.replace("deal", "deal [4]"))]

    def test_one_whose_sentence_was_edited_is_dropped_and_listed(self, refined, ingested, server):
        ingested({"deal.md": self.TEXT.replace("was advised", "was not advised")})
        assert not edges(refined, "advised") and refined.refiner.lost() == {"deal.md": 1}
        assert "The adviser" not in repr(refined._store.records.find())
        refined.refiner.refine(server.connection())
        assert refined.refiner.lost() == {}
