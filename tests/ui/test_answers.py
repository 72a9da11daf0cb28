from tests.ui.assisting import words


def test_an_answer_opens_highlighted_and_a_silent_document_is_named(opened):
    panel = opened.panel("question")
    panel.ask("Who owns the company that acquired Orvane Logistics?")
    opened.settle()
    opened.click(opened.card(panel.feed, "Viktor Lanskoy owns"))
    assert opened.marked_in_source() == "Viktor Lanskoy owns 82% of Tarnwick Holdings."

    panel.search_in("registry-extract.txt", "Is there an insurance requirement?")
    opened.settle()
    assert "No answer to this was found in" in words(panel) and panel.found.result.hits
