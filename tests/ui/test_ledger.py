from explorer.ui.features.ingest.ingestor import Ingestor
from tests.ui.assisting import words


def test_the_ledger_retry_watching_and_removing_a_folder(launch, write_folder):
    files = {"a.md": "Alice Mercer works at Pellam Audit.", "broken.pdf": b"%PDF-1.4 and no more"}
    folder, app = write_folder(files), launch()
    app.drop(folder)
    dialog = app.dialog()
    dialog.vectors.setChecked(False)
    app.press(dialog, "Build")
    assert app.banner() == "1 file could not be read in full."
    app.press(app.window.banner, "Show files")
    panel = app.window.panels["files"]
    [broken] = [document for document in app.shell.workspace.status() if document.path == "broken.pdf"]
    assert broken.reason in words(panel)
    assert [row.text(0) for row in panel.tree.rows()] == ["Not read in full", "broken.pdf", "a.md"]

    (folder / "broken.pdf").write_text("Olga Brandt lives in Berlin.")
    app.press(panel, "Retry")
    assert "Olga Brandt" in app.shown()
    assert app.shell.workspace.embedding_model() is None

    panel.watch.trigger()
    (folder / "a.md").unlink()
    app.until(lambda: "Alice Mercer" not in app.shown() and len(panel.tree.rows()) == 1)
    panel.watch.trigger()
    app.settle()

    app.shell.part(Ingestor).forget(folder.resolve())
    app.settle()
    assert "No files yet" in words(panel)
    assert not app.canvas.isVisible()


def test_cancel_keeps_the_workspace_sound_and_offers_to_continue(launch, write_folder):
    app = launch()
    app.drop(write_folder({f"{i}.md": f"Alice Mercer works at Pellam Audit since {1900 + i}." for i in range(40)}))
    dialog = app.dialog()
    dialog.vectors.setChecked(False)
    dialog.accept()
    app.until(lambda: app.window.activity.text.text().startswith("Reading files"))
    app.click(app.window.activity.cancel)
    assert app.banner() == "Stopped. What was read so far is kept."
    assert app.shell.workspace.check() == []
    app.press(app.window.banner, "Continue")
    assert app.state.counts.value.documents == 40


def test_another_embedding_model_is_offered_before_any_work(opened, tmp_path, monkeypatch):
    workspace = opened.shell.workspace
    model, revision = workspace.embedding_model(), workspace.revision()
    opened.do("settings")
    dialog = opened.dialog()
    assert dialog.model.text() == model
    (tmp_path / "other model").mkdir()
    dialog.model.setText(dialog_model := str(tmp_path / "other model"))
    opened.press(dialog, "Apply")
    offer = opened.dialog()
    assert offer.windowTitle() == "Switch the embedding model?"
    assert workspace.revision() == revision

    asked = []
    monkeypatch.setattr(Ingestor, "start", lambda self, paths, options: asked.append(options))
    opened.press(offer, "Embed again")
    assert [(options["embedding_model"], options["reembed"]) for options in asked] == [(dialog_model, True)]


def test_a_large_removal_waits_for_a_yes_and_a_folder_is_located(launch, workspace, write_folder, tmp_path):
    folder = write_folder({f"{i}.md": f"Alice Mercer works at Pellam Audit since {1900 + i}." for i in range(12)})
    workspace.ingest(folder, vectors=False)
    moved = write_folder({"0.md": "Olga Brandt lives in Berlin."}, "moved")
    app = launch().open(workspace.location)
    ingestor = app.shell.part(Ingestor)
    ingestor._remember("vectors", False)
    ingestor.relocate(folder, is_file=False)
    chooser = app.dialog()
    chooser.selectFile(str(moved))
    chooser.accept()
    app.settle()
    assert workspace.sources() == [moved] and "lacks 11 of its 12 documents" in app.banner()
    app.press(app.window.banner, "Remove…")
    assert len(workspace.status()) == 12
    app.press(app.dialog(), "Remove")
    assert len(workspace.status()) == 1 and "Olga Brandt" in app.shown()
