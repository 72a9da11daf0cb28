"""Findings in all three stores, and between two people."""

from explorer import Workspace
from tests.stores.test_two_people import at_desk  # noqa: F401


def test_findings_are_shared_on_a_server_and_copied_with_their_undo(at_desk, firms, tmp_path):  # noqa: F811
    [quote] = firms.graph.mentions(firms.graph.top_nodes(1, roles=["entity"])[0].id, 1)
    first = firms.findings.add(quote.document, quote.text, "From the file.").number
    with at_desk("olga") as empty:
        location = empty.location
    firms.copy_to(location)
    with at_desk("olga") as hers:
        assert hers.findings.all() == firms.findings.all()
        heading = hers.findings.heading("Hers", before=first).number
    with at_desk("ivan") as his:
        his.findings.write(heading, note="His note.")
        his.findings.heading("His", before=heading)
    with at_desk("olga") as hers:
        assert [each.gist for each in hers.findings.all()] == ["His", "Hers", quote.text]
        hers.edits.undo()
        assert [each.gist for each in hers.findings.all()] == [quote.text, "His"]
        hers.edits.redo()
        shared = hers.findings.all()
        hers.copy_to(tmp_path / "folder", store="fast-graphrag")
    with Workspace(tmp_path / "folder") as folder:
        assert folder.findings.all() == shared and shared[1].note == "His note."
        folder.findings.remove(first)
        folder.copy_to(tmp_path / "back.graph")
    with Workspace(tmp_path / "back.graph") as back:
        assert back.findings.all() == shared[:2]
        back.edits.undo()
        assert back.findings.all() == shared
