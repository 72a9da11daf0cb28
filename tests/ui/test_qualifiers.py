from explorer.ui.shell.state import Selection
from tests.stores.dated import ACQUIRED, IMRE, NORA, OWNS, dated_graph


def test_the_window_shows_values_their_history_and_what_is_past(launch, tmp_path):
    opened = launch().open(dated_graph(tmp_path))
    relations = {relation.key: relation for relation in opened.canvas.scene.relations}
    assert opened.canvas.scene.ended.sum() == 1

    def details(key):
        opened.state.selection.set(Selection(relation=relations[key]))
        opened.settle()
        return set(opened.window.panels["inspector"].feed.texts())

    assert {"↓  owns 82% (since 2021)", "owns 51% (since 2019)", "51%, since 2019"} <= details(OWNS)
    assert "Found by an LLM · Confidence 0.80" in details(ACQUIRED)

    opened.state.select(IMRE, NORA)
    opened.do("tie")
    assert "↑  leads (chief executive, 2013 – 2021, past)" in opened.window.panels["paths"].feed.texts()
