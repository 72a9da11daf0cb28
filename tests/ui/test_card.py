from explorer import Workspace
from explorer.ui.widgets import Text

CONTRACT = (
    "SUPPLY AGREEMENT\n\nThis Supply Agreement is made on 4 May 2021 between Harrow Mills Ltd (the “Supplier”) and "
    "Quenby Foods Ltd (the “Buyer”).\n\nThe Supplier shall deliver to Norway. Ida Berg works at Harrow Mills Ltd.\n"
)


def test_the_cast_opens_and_a_card_is_shown_filtered_and_corrected(launch, write_folder, tmp_path):
    with Workspace(tmp_path / "a.graph") as workspace:
        workspace.ingest(write_folder({"a.txt": CONTRACT, "b.txt": "Nora Pellam lives in York."}), vectors=False)
    app = launch().open(tmp_path / "a.graph")
    assert set(app.shown()) == {"Harrow Mills Ltd", "Quenby Foods Ltd", "Ida Berg", "SUPPLY AGREEMENT, 2021-05-04"}

    files = app.panel("files")
    files.tree.setCurrentItem(files.tree.rows()[0])
    app.press(files.card, "Card…")
    dialog = app.dialog()
    assert (dialog.date.text(), dialog.kind.currentData()) == ("2021-05-04", "contract")
    assert any("made on 4 May 2021" in text.text() for text in dialog.findChildren(Text))
    dialog.date.setText("2020-13-45")
    app.press(dialog, "Save")
    assert dialog.isVisible() and "is no date" in dialog.fault.text()
    dialog.date.setText("2020-01-02")
    list(dialog.parties.values())[1].setChecked(False)
    app.press(dialog, "Save")
    app.until(lambda: len(app.shell.workspace.status()[0].parties) == 1)
    app.settle()
    assert "SUPPLY AGREEMENT, 2020-01-02" in app.shown()
    app.press(files.card, "Card…")
    assert "Corrected by you" in [text.text() for text in app.dialog().findChildren(Text)]
    app.dialog().reject()

    party = app.panel("filters").party
    party.activated.emit(party.findText("Harrow Mills Ltd"))
    app.settle()
    assert "Norway" in app.shown() and "York" not in app.shown()
