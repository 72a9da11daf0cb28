import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import Cancelled, Workspace
from explorer.errors import InputError
from explorer.ingest import derive
from tests.core.graphs import analyse_in_this_process, contents, edges
from tests.core.test_sync import SENTENCES

FILES = {
    "a.txt": "Nora Whitlock works at Calder Bank. Calder Bank owns Tessel Group.",
    "b.txt": "Nora Whitlock lives in Perth. Norvik Holdings acquired Brightwater Ltd.",
    "c.txt": "Peter Brandt works at Norvik Holdings.",
}
CORRECTIONS = [
    lambda edits: edits.merge("Calder Bank", "Norvik Holdings"),
    lambda edits: edits.split("Nora Whitlock", documents=["b.txt"], name="Nora of Perth"),
    lambda edits: edits.rename("Calder Bank", "Calder-Norvik"),
    lambda edits: edits.retype("Tessel Group", "Shell Company"),
    lambda edits: edits.reject("Brightwater Ltd"),
    lambda edits: edits.note("Nora of Perth", "Not the banker."),
    lambda edits: edits.tag("Peter Brandt", "#suspect"),
    lambda edits: edits.relate("Peter Brandt", "owns", "Tessel Group"),
    lambda edits: edits.unrelate("Calder-Norvik", "Owns", "Tessel Group"),
]


def assert_corrected(workspace):
    assert edges(workspace, "works_at", "owns", "acquired", "lives_in", "tagged") == {
        ("Nora Whitlock", "works_at", "Calder-Norvik"),
        ("Peter Brandt", "works_at", "Calder-Norvik"),
        ("Nora of Perth", "lives_in", "Perth"),
        ("Peter Brandt", "tagged", "suspect"),
        ("Peter Brandt", "owns", "Tessel Group"),
    }
    assert workspace.graph.node("Tessel Group").type == "shell_company"
    assert workspace.graph.node("Nora of Perth").note == "Not the banker."
    assert workspace.graph.node("Norvik Holdings").name == "Calder-Norvik"
    assert workspace.check() == []


def test_undo_and_redo_are_exact(ingested):
    workspace = ingested(FILES)
    states = [contents(workspace)]
    for correct in CORRECTIONS:
        correct(workspace.edits)
        assert contents(workspace) != states[-1]
        states.append(contents(workspace))
    assert_corrected(workspace)
    for state in reversed(states[:-1]):
        workspace.edits.undo()
        assert contents(workspace) == state
    with pytest.raises(InputError, match="nothing to undo"):
        workspace.edits.undo()
    for state in states[1:]:
        workspace.edits.redo()
        assert contents(workspace) == state


def test_corrections_survive_edits_absence_and_restart(ingested, tmp_path):
    workspace = ingested(FILES)
    for correct in CORRECTIONS:
        correct(workspace.edits)
    ingested({name: f"A new opening line.\n\n{text}" for name, text in FILES.items()}, chunk_size=99)
    assert_corrected(workspace)
    for name in FILES:
        (tmp_path / "docs" / name).unlink()
    assert ingested({"empty.txt": ""}, yes=True).graph.top_nodes(9) == []
    ingested(FILES).close()
    with Workspace(workspace.location) as reopened:
        assert_corrected(reopened)


def test_relations_of_nodes_that_the_user_made_follow_a_merge(ingested):
    workspace = ingested(FILES)
    edits = workspace.edits
    edits.split("Nora Whitlock", documents=["b.txt"], name="Nora of Perth")
    edits.relate("Nora of Perth", "leads", "Tessel Group")
    edits.tag("Perth", "town")
    edits.tag("Tessel Group", "place")
    edits.merge("Peter Brandt", "Nora of Perth")
    edits.merge("place", "town")
    assert edges(workspace, "leads", "tagged") == {
        ("Peter Brandt", "leads", "Tessel Group"),
        ("Perth", "tagged", "place"),
        ("Tessel Group", "tagged", "place"),
    }


@pytest.mark.parametrize("stopped", [False, True])
def test_corrections_follow_files_that_are_moved(ingested, tmp_path, stopped):
    plan = "# Plan\n\n## Monday\n\n- wait\n\n## Friday\n\n- wait\n- pay\n\nWe thank Mr. Quill."
    workspace = ingested(FILES | {"plan.md": plan})
    graph, edits = workspace.graph, workspace.edits
    for correct in CORRECTIONS:
        correct(edits)
    edits.note("Plan", "A draft.")
    edits.rename("Monday", "Day one")
    edits.rename(max(graph.find("wait"), key=lambda node: graph.mentions(node.id)[0].start).id, "wait again")
    edits.relate("Quill", "owns", "pay")
    edits.reject("pay")
    edits.undo()

    (tmp_path / "docs/old").mkdir()
    for name in [*FILES, "plan.md"]:
        (tmp_path / "docs" / name).rename(tmp_path / "docs/old" / f"the {name}")
    if stopped:

        def stop(progress):
            if progress.stage == "read":
                raise Cancelled

        with pytest.raises(Cancelled):
            ingested({}, progress=stop)
    assert len(ingested({}).status()) == 4
    assert graph.node("Plan").note == "A draft."
    assert {("Day one", "contains", "wait"), ("Friday", "contains", "wait again")} < edges(workspace, "contains")
    assert ("Quill", "owns", "pay") in edges(workspace, "owns")
    edits.redo()
    assert_corrected(workspace)


def test_corrections_do_not_pass_to_a_copy_that_was_there_before(ingested, tmp_path):
    workspace = ingested({"first.txt": "The same.", "second.txt": "The same."})
    workspace.edits.reject("first")
    (tmp_path / "docs/first.txt").unlink()
    assert ingested({}, chunk_size=99).graph.node("second").role == "document"


def test_a_new_correction_ends_the_redo_list(ingested):
    edits = ingested(FILES).edits
    edits.reject("Perth")
    edits.undo()
    edits.rename("Perth", "Perth, Scotland")
    assert [correction.kind for correction in edits.history()] == ["rename"]


def test_suggestions_are_answered_by_merge_or_dismiss(ingested):
    workspace = ingested({"a.txt": "Edith Marlowe and Edgar Marlowe met.", "b.txt": "Dr. E. Marlowe lives in Leeds."})
    first, second = workspace.edits.suggestions()
    workspace.edits.dismiss(first[0].id, first[1].id)
    assert [{node.id for node in pair} for pair in workspace.edits.suggestions()] == [{node.id for node in second}]
    workspace.edits.merge(second[0].id, second[1].id)
    assert workspace.edits.suggestions() == []


@pytest.mark.parametrize(
    ("correct", "message"),
    [
        (lambda edits: edits.rename("Nora Whitlok", "X"), "Similar: “Nora Whitlock”"),
        (lambda edits: edits.rename("Perth", " "), "cannot be empty"),
        (lambda edits: edits.merge("Perth", "perth"), "two different"),
        (lambda edits: edits.merge("Perth", "b"), "Only entities"),
        (lambda edits: edits.retype("Perth", "x`) DETACH"), "cannot be a type"),
        (lambda edits: edits.split("Perth", documents=["b.txt"]), "but not all"),
        (lambda edits: edits.split("Perth", documents=["a.txt"]), "not named in a.txt"),
        (lambda edits: edits.unrelate("Perth", "owns", "Calder Bank"), "no relation"),
    ],
)
def test_a_bad_correction_is_explained_and_not_kept(ingested, correct, message):
    edits = ingested(FILES).edits
    with pytest.raises(InputError, match=message):
        correct(edits)
    assert edits.history() == []


def test_namesakes_must_be_told_apart_by_id(ingested):
    edits = ingested(FILES).edits
    _, namesake = edits.split("Nora Whitlock", documents=["b.txt"]).nodes
    with pytest.raises(InputError, match=namesake):
        edits.reject("Nora Whitlock")


VERBS = ["merge", "split", "rename", "reject", "tag", "relate", "undo", "redo", "write", "write"]
STEP = st.tuples(st.sampled_from(VERBS), st.integers(0, 99), st.integers(0, 99))


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(STEP, min_size=6, max_size=14))
def test_any_mix_of_corrections_and_changes_equals_a_whole_replay(steps):
    texts = [*FILES.values(), *SENTENCES]
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        analyse_in_this_process(patch)
        patch.setattr(derive, "_BLOCKS_AT_ONCE", 3)
        folder = Path(scratch, "docs")
        folder.mkdir()
        for index, text in enumerate(texts[:5]):
            (folder / f"{index}.md").write_text(text, encoding="utf-8")
        with Workspace(Path(scratch, "kept.graph")) as kept:
            kept.ingest(folder, vectors=False)
            for verb, first, second in steps:
                ids = sorted(node.id for node in kept.graph.top_nodes(99, roles=["entity", "tag"])) or ["none"]
                a, b = ids[first % len(ids)], ids[second % len(ids)]
                arguments = {"merge": (a, b), "relate": (a, "owns", b), "reject": (a,), "undo": (), "redo": ()}
                with suppress(InputError):
                    if verb == "write":
                        (folder / f"{first % 6}.md").write_text(texts[second % len(texts)], encoding="utf-8")
                        kept.ingest(vectors=False)
                    elif verb == "split":
                        kept.edits.split(a, documents=[quote.document for quote in kept.graph.mentions(a, 1)])
                    else:
                        getattr(kept.edits, verb)(*arguments.get(verb, (a, f"word {second % 2}")))
            kept.copy_to(Path(scratch, "whole.graph"))
            with Workspace(Path(scratch, "whole.graph")) as whole:
                assert contents(kept) == contents(whole)
                assert kept.edits.history() == whole.edits.history()
