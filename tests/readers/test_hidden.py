"""Text that a file holds but does not show, and text that it shows crossed out."""

from explorer.index_settings import IndexSettings
from explorer.ingest.analyse import analyse
from explorer.ingest.readers.builder import HIDDEN, PLAIN, Builder, Line, Look
from tests.readers.files import outline


def line(*runs):
    whole = Line()
    for text, look in runs:
        whole.add(text, look=look)
    return whole


def test_no_passage_mixes_hidden_and_shown_text():
    builder = Builder()
    builder.add("heading", "Terms", 2)
    builder.add("paragraph", line(("The price is ", PLAIN), ("secretly ", HIDDEN), ("fixed.", PLAIN)))
    with builder.hiding():
        builder.add("heading", "Secret plan", 1)
        builder.add("paragraph", "Sell in May. #secret")
    builder.add("paragraph", "Delivery is free.")
    evidence = analyse(builder.finish(), "a.docx", "", IndexSettings())
    document = evidence.document
    assert [evidence.text[slice(*span)] for span in document.hidden] == ["secretly\nSecret plan\nSell in May. #secret"]
    assert [(p.heading, p.text, p.tags, document.hides(p.start, p.end)) for p in evidence.passages] == [
        ("Terms", "The price is fixed.", (), False),
        ("Terms", "secretly", (), True),
        ("Secret plan", "Sell in May. #secret", ("secret",), True),
        ("Terms", "Delivery is free.", (), False),
    ]
    assert document.title == "a"


def test_hidden_cells_follow_their_table_with_its_header_and_first_column():
    builder = Builder()
    builder.row([Line("Name"), Line("City"), Line("Pay").concealed()], header=True)
    builder.row([Line("Ida"), Line("Oslo"), Line("90").concealed()])
    parsed = builder.finish()
    assert outline(parsed) == ["header: Name | City | ", "row: Ida | Oslo | ", "header: Name | Pay", "row: Ida | 90"]
    assert [block.hidden for block in parsed.blocks] == [False, False, True, True]


def test_struck_text_follows_its_paragraph_and_states_nothing():
    struck = Look(struck=True)
    builder = Builder()
    builder.add("paragraph", line(("Pay within ", PLAIN), ("30", struck), ("60 days.", PLAIN)))
    builder.add("paragraph", line(("Harwick Mills Ltd owns Orrel Yarns Ltd.", struck)))
    evidence = analyse(builder.finish(), "a.docx", "", IndexSettings())
    assert evidence.text == "Pay within 60 days.\n~~30~~\n~~Harwick Mills Ltd owns Orrel Yarns Ltd.~~"
    assert "owns" not in {statement.type for statement in evidence.findings.statements}
