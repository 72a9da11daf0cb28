import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from explorer.errors import InputError
from explorer.model.graph import Quote
from explorer.ui.features.reader.find_bar import find_all
from explorer.workspace.page_images import Pdf, page_image, page_sizes
from tests.readers.files import at, pdf
from tests.ui.papers import PAGES, TERMINATION


def read(app, document, words=""):
    start = app.shell.workspace.graph.text(document).index(words)
    app.shell.show_quote(Quote(document, None, start, start + len(words), words))
    app.settle()
    return app.window.panels["source"]


def box_of(view, words):
    start = view.text.index(words)
    return view.boxes_on_screen((start, start + len(words)))[0].toRect()


def select(app, view, first, last):
    start, end = box_of(view, first), box_of(view, last)
    app.drag(view.viewport(), QPoint(start.left() + 1, start.center().y()), QPoint(end.right(), end.center().y()))


def test_a_pdf_fits_scrolls_and_is_found_in_selected_and_cited(desk):
    reader = read(desk, "deals/golf.pdf", TERMINATION)
    view = reader.pages
    assert view.isVisible() and view.widths()[0] > 850 and view.horizontalScrollBar().maximum() == 0
    assert reader.header.page.text() == "17" and desk.marked_in_source() == TERMINATION
    assert view.viewport().rect().contains(box_of(view, TERMINATION))
    assert 0 < len(view.sheets) < 8, "only the pages near the one in sight are rendered"

    select(desk, view, "Either party", "ninety days")
    desk.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "Either party may terminate the sponsorship on ninety days"
    desk.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().text().endswith("ninety days” (deals/golf.pdf, p. 17)")

    desk.click(view.viewport(), at=box_of(view, "Sports Inc. agrees").topLeft() + QPoint(5, 4))
    assert any("Kestrel Sports" in text for text in desk.window.panels["inspector"].feed.texts())
    assert view.isVisible() and view.horizontalScrollBar().maximum() == 0
    desk.keys("Esc", "PgDown", "PgDown", "PgDown")
    assert view.page in (18, 19)

    reader.header.page.setFocus()
    desk.keys("Ctrl+A")
    desk.type("4\r")
    assert view.page == 4
    desk.keys("Ctrl+F")
    desk.type("TRAVEL  is paid")
    assert reader.finder.tally.text() == f"3 of {PAGES - 2}"
    desk.keys("Return", "Return", "Shift+Return")
    assert reader.finder.tally.text().startswith("4 of") and view.index_of(view.match[0]) == 4
    assert view.viewport().rect().contains(view.boxes_on_screen(view.match)[0].toRect())
    desk.keys("Esc", "Ctrl++", "Ctrl++")
    assert not view.matches and view.horizontalScrollBar().maximum() > 0
    desk.keys("Ctrl+0", "End")
    assert view.horizontalScrollBar().maximum() == 0 and view.page == PAGES

    assert read(desk, "old.zip/lease.pdf", "nine years").pages.isVisible()
    assert desk.marked_in_source() == "nine years"


def test_a_pdf_of_two_thousand_pages_is_drawn_only_where_it_is_read(launch, workspace, write_folder):
    pages = [at(72, 300, f"Lot {number} is sold.") if number % 500 == 0 else "" for number in range(1, 2001)]
    workspace.ingest(write_folder({"lots.pdf": pdf(*pages)}), vectors=False)
    app = launch().open(workspace.location)
    reader = read(app, "lots.pdf", "Lot 1500")
    assert (reader.pages.page, len(reader.pages.sizes), app.marked_in_source()) == (1500, 2000, "Lot 1500")
    assert 0 < len(reader.pages.sheets) < 8


def test_text_keeps_its_headings_lists_and_tables_and_has_an_outline(desk):
    reader = read(desk, "guides/harbour.md")
    view = reader.text
    assert [(block.kind, block.level) for block in view.blocks[:7]] == [
        *(("heading", 0), ("heading", 1)),
        *(("item", 1), ("item", 2), ("item", 1)),
        *(("header", 0), ("row", 0)),
    ]
    assert box_of(view, "Cranes").height() > box_of(view, "Lock").height()
    assert box_of(view, "Cranes").left() < box_of(view, "Lock").left() < box_of(view, "Oil").left()
    assert box_of(view, "Load").left() == box_of(view, "40 t").left()
    select(desk, view, "daily", "Oil")
    desk.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "daily\nOil"

    if reader.outline.isHidden():
        reader.commands["outline"].trigger()
    assert reader.outline.item(reader.outline.count() - 1).text().strip() == "People", "a bold line is a heading too"
    [item] = reader.outline.findItems("Berth 7", Qt.MatchFlag.MatchExactly)
    desk.click(reader.outline.viewport(), at=reader.outline.visualItemRect(item).center())
    assert 0 <= box_of(view, "Berth 7").top() < 40
    view.setFocus()
    desk.keys("End")
    desk.click(view.viewport(), at=box_of(view, "Alice Mercer").center())
    assert desk.state.selection.value.nodes == (desk.shell.workspace.graph.node("Alice Mercer").id,)

    read(desk, "guides/hidden.html", "walrus")
    assert "text that it does not show" in reader.note.words.text()
    assert [view.text[start:end] for start, end in view.concealed] == ["The gate code is walrus."]


def test_a_pdf_whose_file_is_gone_is_read_as_text(launch, workspace, write_folder):
    folder = write_folder({"a.pdf": pdf(at(72, 700, "The crane was sold in May."))})
    workspace.ingest(folder, vectors=False)
    (folder / "a.pdf").unlink()
    app = launch().open(workspace.location)
    reader = read(app, "a.pdf", "crane was sold")
    assert reader.text.isVisible() and app.marked_in_source() == "crane was sold"
    assert reader.note.words.text() == "a.pdf is no longer there."


def test_text_that_a_page_hides_is_not_copied_from_it(launch, workspace, write_folder):
    unseen = "1 g " + at(72, 120, "The reserve price is nine.") + "0 g "
    page = at(72, 100, "The crane is for sale.") + unseen + at(72, 140, "Bids close in May.")
    workspace.ingest(write_folder({"a.pdf": pdf(page)}), vectors=False)
    app = launch().open(workspace.location)
    reader = read(app, "a.pdf")
    app.window.show_panel("source", focus=True)
    app.keys("Ctrl+A", "Ctrl+C")
    assert " ".join(QApplication.clipboard().text().split()) == "The crane is for sale. Bids close in May."
    assert read(app, "a.pdf", "reserve price").text.isVisible() and not reader.pages.isVisible()


def test_stored_text_finds_its_ink_in_any_order_and_a_broken_pdf_is_explained():
    drawn = (
        at(320, 700, "Second column comes later.") + at(72, 760, "Running head") + at(72, 700, "First col-umn here.")
    )
    page, text = page_image(Pdf("a.pdf", pdf(drawn)), 0, 600), "First column here.\nSecond column comes later."
    placed = page.place(text)
    assert placed.keys() == {offset for offset, character in enumerate(text) if not character.isspace()}
    assert [placed[text.index(word)][0] < 0.5 for word in ("First", "here", "Second", "later")] == [
        True,
        True,
        False,
        False,
    ]
    left, top, right, bottom = (
        round(edge * size) for edge, size in zip(placed[0], [page.width, page.height] * 2, strict=True)
    )
    assert (
        min(min(page.pixels[y * page.stride + 3 * left : y * page.stride + 3 * right]) for y in range(top, bottom))
        < 100
    )
    assert page.place("Quiz of Zanzibar") == {}
    with pytest.raises(InputError, match="cannot be shown as pages"):
        page_sizes(Pdf("broken.pdf", b"%PDF-1.4 and no more"))


@pytest.mark.parametrize(
    ("typed", "found"),
    [("елка", ["Ёлка"]), ('"main" hall', ["“main”\nhall"]), ("(a+b)", ["(a+b)"]), ("[^", []), ("  ", [])],
)
def test_find_takes_what_a_keyboard_types(typed, found):
    text = "Ёлка in the “main”\nhall (a+b)"
    assert [text[start:end] for start, end in find_all(text, typed)] == found
