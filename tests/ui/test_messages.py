from tests.ui.assisting import words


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
    app.press(app.window.banner, "Показать файлы")
    assert "Файл повреждён или неполон (не читается структура PDF)." in words(app.window.panels["files"])
