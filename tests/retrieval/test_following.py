"""An open workspace keeps its cards and their words in step with each change."""

from explorer import Workspace
from tests.retrieval.papers import FILES

QUESTIONS = [f"What law governs the {firm} agreement?" for firm in ("Harlow Castings", "Verrill", "Norland Mills")]


def seen(workspace):
    return workspace.status(), [workspace.search(question).hits for question in QUESTIONS]


def test_cards_follow_changes_as_a_new_reader_sees_them(workspace, write_folder):
    first, second = FILES["contracts/a.md"], FILES["contracts/b.md"]
    folder = write_folder({"a.md": first, "b.md": second})
    states = []
    for change in (
        lambda: None,
        lambda: write_folder({"b.md": "Draft.\n\n" + second, "copy of a.md": first}),
        lambda: workspace.edits.rename("Verrill Textiles Ltd", "Norland Mills Ltd"),
        lambda: (folder / "a.md").unlink(),
    ):
        change()
        workspace.ingest(folder, vectors=False)
        with Workspace(workspace.location) as new:
            assert seen(workspace) == seen(new) not in states
            states.append(seen(new))
    assert [party.name for party in workspace.status()[0].parties] == ["Norland Mills Ltd", "Oakhaven Retail Inc."]
