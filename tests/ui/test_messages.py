def test_the_russian_window_gives_errors_in_russian(launch, tmp_path):
    app = launch(language="ru")
    (tmp_path / "notes.graph").write_text("Not a database. " * 100)
    app.open(tmp_path / "notes.graph")
    assert app.banner().endswith("notes.graph — не проект GraphRAG Explorer. Файл не изменён.")


def test_the_russian_window_gives_a_stored_reason_in_russian(launch, write_folder):
    app = launch(language="ru")
    app.drop(write_folder({"a.md": "Alice Mercer works at Pellam Audit.", "broken.pdf": b"%PDF-1.4 and no more"}))
    dialog = app.dialog()
    dialog.vectors.setChecked(False)
    dialog.accept()
    app.settle()
    texts = app.panel("files").feed.texts()
    assert any(text.startswith("Файл повреждён или неполон (не читается структура PDF).") for text in texts)
