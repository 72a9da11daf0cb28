from explorer.model.graph import RelationKey
from explorer.store.protocol import Record
from explorer.store.sqlite import SqliteStore
from explorer.ui.shell.state import Selection
from tests.stores.dated import ACQUIRED, HALBROOK, IMRE, LEADS, NORA, OWNS, document
from tests.stores.evidence import fill

WORKS = RelationKey(NORA, "works_at", HALBROOK)
SAID = (
    ("Imre Kaldor owns Halbrook.", OWNS, {}),
    ("Halbrook swallowed Tessaly.", ACQUIRED, {"origin": "learned", "confidence": 0.75}),
    ("Tessaly answers to Nora Pellam.", LEADS, {"origin": "learned", "confidence": 0.85}),
    ("Nora Pellam is on Halbrook's payroll.", WORKS, {"origin": "learned", "confidence": 0.97}),
)


def test_doubtful_facts_can_be_hidden_confirmed_and_rejected(launch, tmp_path):
    store = fill(SqliteStore(tmp_path / "a.graph", create=True), [document("a.txt", None, *SAID)])
    store.records.put([Record("setting", "index", {"learned_facts": True})])
    store.close()
    app = launch().open(tmp_path / "a.graph")

    def drawn():
        app.settle()
        return {relation.key: relation for relation in app.canvas.scene.relations}

    app.state.selection.set(Selection(relation=drawn()[ACQUIRED]))
    app.settle()
    assert "Found by the model · Confidence 0.75" in app.window.panels["inspector"].feed.texts()
    app.state.select(IMRE)
    app.panel("filters").confidence.setValue(90)
    assert set(drawn()) == {OWNS, WORKS}

    review = app.panel("review")
    asked = [text for text in review.feed.texts() if " — " in text]
    assert asked == ["Halbrook — acquired — Tessaly", "Nora Pellam — leads — Tessaly"]
    app.press(review, "Confirm")
    assert set(drawn()) == {OWNS, WORKS, ACQUIRED}
    app.press(app.panel("review"), "Reject")
    app.panel("filters").confidence.setValue(0)
    assert set(drawn()) == {OWNS, WORKS, ACQUIRED}
    assert "Does the sentence say this?".upper() not in map(str.upper, app.panel("review").feed.texts())
