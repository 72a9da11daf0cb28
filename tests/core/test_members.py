"""One file, many documents."""

import os
from email.message import EmailMessage
from functools import partial

import pytest

from explorer import Cancelled, Filter, Workspace
from explorer.ingest import documents, pipeline
from explorer.ingest.readers import long_text, plain
from explorer.ingest.workers import analyse_files
from explorer.model.parsed import Parsed
from tests.core.graphs import contents, edges
from tests.readers.files import at, pdf, zipped

LEASE = pdf(at(72, 72, "Tessel Group leases the boathouse."))


def message(subject, text, **attachments):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = subject, "ida@example.org", "Fri, 15 Mar 2024 10:00:00 +0300"
    mail.set_content(text)
    for name, data in attachments.items():
        mail.add_attachment(data, maintype="application", subtype="octet-stream", filename=name.replace("_", "."))
    return b"From - Fri Mar 15 10:00:00 2024\n" + mail.as_bytes() + b"\n"


DEAL = message("Re: the deal?", "Calder Bank owns Marlowe Optics.", lease_pdf=LEASE)
LUNCH = message("Lunch", "Nora Whitlock visited Leeds.")
NEWS = message("News", "Peter Whitlock lives in Perth.")


@pytest.fixture
def folder(ingested, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/mail.mbox").write_bytes(DEAL + LUNCH)
    return tmp_path / "docs"


def paths(workspace):
    return [document.path for document in workspace.status()]


def assert_as_if_fresh(workspace, folder):
    with Workspace(folder.parent / "fresh.graph") as fresh:
        fresh.ingest(folder, vectors=False)
        assert contents(workspace) == contents(fresh)
    assert workspace.check() == []


def test_messages_and_attachments_are_documents(workspace, folder):
    assert workspace.ingest(folder, vectors=False).problems == ()
    box, lunch, deal, lease = workspace.status()
    assert deal.path.startswith("mail.mbox/2024-03-15 Re the deal ") and lease.path == f"{deal.path}/lease.pdf"
    assert [d.container for d in (box, lunch, deal, lease)] == ["", "mail.mbox", "mail.mbox", deal.path]
    assert lease.date == "2024-03-15" and ("Re: the deal?", "contains", "lease") in edges(workspace, "contains")
    for within in ("mail.mbox", "*.pdf", deal.path):
        hit = workspace.search("boathouse", mode="keyword", within=Filter(paths=(within,))).hits[0]
        assert (hit.passage.document, hit.passage.page) == (lease.path, 1)
    assert workspace.source_file(lease.path) == folder / "mail.mbox"
    assert workspace.source_bytes(lease.path) == LEASE and workspace.source_bytes("mail.mbox") == DEAL + LUNCH
    assert workspace.source_bytes(f"{lunch.path}/lease.pdf") is None


def test_only_the_messages_that_changed_are_read(workspace, folder):
    workspace.ingest(folder, vectors=False)
    _, lunch, deal, lease = paths(workspace)
    (folder / "mail.mbox").write_bytes(NEWS + DEAL)
    report = workspace.ingest(folder, vectors=False)
    assert (report.read, report.unchanged, report.removed) == (2, 2, 1)
    assert {deal, lease} < set(paths(workspace)) and lunch not in paths(workspace)
    (folder / "mail.mbox").write_bytes(DEAL.replace(b"Subject:", b"Status: RO\nSubject:").replace(b"\n", b"\r\n"))
    workspace.ingest(folder, vectors=False)
    assert paths(workspace) == ["mail.mbox", deal, lease]
    assert_as_if_fresh(workspace, folder)
    (folder / "mail.mbox").unlink()
    (folder / "note.txt").write_text("The mailbox is gone.")
    assert workspace.ingest(folder, vectors=False).removed == 3 and paths(workspace) == ["note.txt"]


def test_corrections_follow_a_container_that_moved_and_grew(workspace, folder):
    workspace.ingest(folder, vectors=False)
    workspace.edits.rename("lease", "The boathouse lease")
    (folder / "mail.mbox").unlink()
    (folder / "2024.mbox").write_bytes(NEWS + DEAL + LUNCH)
    workspace.ingest(folder, vectors=False)
    assert ("Re: the deal?", "contains", "The boathouse lease") in edges(workspace, "contains")
    assert all(path.startswith("2024.mbox") for path in paths(workspace))


def test_an_archive_and_a_folder_take_each_others_place(workspace, folder):
    (folder / "papers").write_bytes(zipped({"a.txt": "First.", "b.txt": "Second."}))
    workspace.ingest(folder, vectors=False)
    (folder / "papers").unlink()
    (folder / "papers").mkdir()
    (folder / "papers/a.txt").write_text("First.")
    workspace.ingest(folder, vectors=False)
    assert [(d.path, d.container) for d in workspace.status()][4:] == [("papers/a.txt", "")]
    (folder / "papers/a.txt").unlink()
    (folder / "papers").rmdir()
    (folder / "papers").write_bytes(zipped({"a.txt": "First."}))
    workspace.ingest(folder, vectors=False)
    assert_as_if_fresh(workspace, folder)


def test_a_member_is_retried_alone(workspace, folder, monkeypatch):
    from explorer.ingest.readers import pdf as reader

    with monkeypatch.context() as patch:
        patch.setattr(reader, "read", lambda source: Parsed(state="needs_ocr", reason="Install Tesseract."))
        (problem,) = workspace.ingest(folder, vectors=False).problems
    assert problem.path.endswith(".eml/lease.pdf")
    report = workspace.ingest(folder, vectors=False, retry=True)
    assert (report.problems, report.read, report.unchanged) == ((), 3, 1)


def test_a_stop_in_the_middle_of_a_mailbox(workspace, folder, monkeypatch):
    def stop(progress):
        if progress.stage == "read":
            raise Cancelled

    monkeypatch.setattr(pipeline, "_BATCH_CHARACTERS", 1)
    with pytest.raises(Cancelled):
        workspace.ingest(folder, vectors=False, progress=stop)
    assert len(paths(workspace)) == 1
    (folder / "mail.mbox").write_bytes(LUNCH)
    workspace.ingest(folder, vectors=False)
    assert_as_if_fresh(workspace, folder)


def crashing_on_pdf(job, settings, tell):
    def crash_or_tell(sign):
        tell(sign)
        if isinstance(sign, documents.Entry) and sign.path.endswith(".pdf"):
            os._exit(139)

    return documents.read_and_analyse(job, settings, crash_or_tell)


def test_a_member_that_brings_down_its_parser_costs_only_itself(workspace, folder, monkeypatch):
    (folder / "mail.mbox").write_bytes(NEWS + DEAL + LUNCH)
    monkeypatch.setattr(pipeline, "analyse_files", partial(analyse_files, analyser=crashing_on_pdf))
    report = workspace.ingest(folder, vectors=False)
    assert report.read == 5 and [("lease.pdf" in d.path, "crashed" in d.reason) for d in report.problems] == [
        (True,) * 2
    ]


def test_a_very_long_text_is_read_in_parts_that_lose_nothing(ingested, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "MAX_TEXT_BYTES", 1_500)
    monkeypatch.setattr(long_text, "PART_CHARACTERS", 700)
    pages = [f"Запись {number} внесена в журнал, и больше ничего не случилось.\n\n" for number in range(30)]
    text = "\f".join([*pages, "Calder Bank owns Marlowe Optics.\n"])
    (folder := tmp_path / "docs").mkdir()
    (folder / "log.txt").write_bytes(text.replace("\n", "\r\n").encode("cp1251"))
    assert not workspace.ingest(folder, vectors=False).problems

    parts = [f"log.txt/log, part {number}.txt" for number in (1, 2, 3)]
    assert paths(workspace) == ["log.txt", *parts]
    assert "".join(map(workspace.graph.text, parts)).replace("\f", "") == text.replace("\f", "")
    [(_, quote)] = workspace.graph.facts(types=["owns"])
    assert (quote.document, quote.page, quote.text) == (parts[-1], 31, "Calder Bank owns Marlowe Optics.")

    with (folder / "log.txt").open("ab") as file:
        file.write(b"\r\nNora Whitlock visited Leeds.\r\n")
    assert workspace.ingest(folder, vectors=False).unchanged == 2
