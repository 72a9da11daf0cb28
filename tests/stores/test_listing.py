"""Copies, undated files and other spellings, in each store."""

import pytest

from explorer import Filter, Workspace
from tests.retrieval import test_find

LEASE = "# Lease\n\nThe tenant pays the rent of the warehouse monthly.\n\n# Repairs\n\nThe landlord mends the roof."
FILES = {f"mail/{number:02}/lease.md": LEASE for number in range(40)} | {
    "lease.md": LEASE,
    "Harbour depot.md": LEASE.replace("\n\n", "\n\n\n"),
    "2024-03-01.md": "The rent of the garage rose. Call Paweł on +7 (495) 555-01-73.",
    "2024-05-01.md": "The rent of the office fell.",
    "2019-05-01.md": "The rent of the shed was paid.",
}


@pytest.fixture
def folder(location, write_folder):
    with Workspace(location) as opened:
        opened.ingest(write_folder(FILES), vectors=False)
        yield opened


def listed(result):
    return [(hit.passage.document, hit.date, len(hit.copies), hit.undated) for hit in result.hits]


def test_copies_are_one_hit_and_undated_files_follow_the_dated(folder, tmp_path):
    for mode in ("hybrid", "keyword"):
        found = folder.search("rent of the warehouse", mode=mode, k=4)
        assert listed(found)[0] == ("lease.md", None, 41, False)
        assert {hit.date for hit in found.hits[1:]} == {"2024-03-01", "2024-05-01", "2019-05-01"}
    assert {"lease.md", *found.hits[0].copies} == {path for path in FILES if not path[0].isdigit()}
    assert listed(folder.search("harbour depot", k=1)) == [("Harbour depot.md", None, 41, False)]
    assert listed(folder.search("roof", k=1, within=Filter(paths=("mail/3*",)))) == [
        ("mail/30/lease.md", None, 41, False)
    ]

    recent = Filter(since="2024-01-01", until="2024-12-31", undated=True)
    found = listed(folder.search("rent of the warehouse", within=recent))
    assert {hit[1:] for hit in found[:2]} == {("2024-03-01", 0, False), ("2024-05-01", 0, False)}
    assert found[2:] == [("lease.md", None, 41, True)]
    assert [hit.undated for hit in folder.search("rent of the warehouse", k=2, within=recent).hits] == [False, True]
    assert [hit.undated for hit in folder.search("rent of the warehouse", k=1, within=recent).hits] == [False]
    strict = folder.search("rent of the warehouse", within=Filter(since="2024-01-01"))
    assert len(strict.hits) == 2 and "Files with no date were left out: 42." in strict.warnings

    for question in ("84955550173", "Pawel", "1 March 2024"):
        assert listed(folder.search(question))[0][0] == "2024-03-01.md"

    (tmp_path / "docs/lease.md").write_text(LEASE + " The tenant paints it.")
    folder.ingest(vectors=False)
    assert {len(hit.copies) for hit in folder.search("warehouse").hits} == {0, 40}


def test_every_match_is_the_same_in_each_store(location, write_folder):
    with Workspace(location) as opened:
        opened.ingest(write_folder(test_find.FILES), vectors=False)
        test_find.assert_finds(opened)
