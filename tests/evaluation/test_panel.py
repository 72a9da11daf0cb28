from PySide6.QtWidgets import QPushButton

from explorer.llm.connections import Connections
from explorer.ui.features.assistant.trace import TraceView
from explorer.ui.features.evaluation.comparison import Comparison
from tests.evaluation.models import capable
from tests.llm.fake_server import Say, Silence
from tests.ui.conftest import launch  # noqa: F401


def comparisons(panel):
    return panel.feed.widget().findChildren(Comparison)


def plan(app, file):
    app.do("evaluate")
    dialog = app.dialog()
    assert not dialog.confirm.isEnabled()
    dialog.file.setText(str(file))
    return dialog, app.window.panels["evaluation"]


def test_a_run_is_charted_and_its_failure_opens_at_the_source(launch, firms, questions_file):  # noqa: F811
    questions_file.write_text(questions_file.read_text() + "<b>oops</b>\n")
    app = launch().open(firms.location)
    dialog, panel = plan(app, questions_file)
    app.click(dialog.confirm)
    (retrieval,) = comparisons(panel)
    table = retrieval.table
    assert (table.verticalHeaderItem(0).text().strip(), table.item(0, 0).text()) == ("Keywords", "75")
    app.click(table.viewport(), at=table.visualItemRect(table.item(0, retrieval.measures.index("mrr"))).center())
    assert retrieval.chart.bars[0][:3] == ("Keywords", "100.0 (34…100)", 1)
    assert any("line 3" in text for text in panel.feed.texts())

    panel.only.setCurrentIndex(panel.only.findData("hybrid"))
    panel.only.activated.emit(0)
    assert panel.feed.texts().count("Who collects barometers?") == 1
    app.click(app.card(panel.feed, "Who collects barometers?"))
    assert "orvane.md" in panel.feed.texts()
    app.click(app.card(panel.feed, "He collects barometers"))
    assert "barometers" in app.marked_in_source()
    app.press(panel, "← All results")
    app.click(panel.remove)
    app.click(app.dialog().confirm)
    assert "No runs yet" in panel.feed.texts()
    assert firms.evaluations.runs() == []


def test_a_stopped_run_is_resumed_in_russian(launch, firms, questions_file, server):  # noqa: F811
    app = launch(language="ru").open(firms.location)
    Connections().save(server.connection(name="local"))
    server.default = capable
    server.reply(Say(calls=(("search", {"query": "Orvane"}),)), "Nobody [1]", capable, Silence())
    dialog, panel = plan(app, questions_file)
    dialog.strategies["agent"].setChecked(True)
    assert dialog.warning.isVisible()
    dialog.confirm.click()
    app.until(lambda: len(server.chats) == 4)
    app.click(app.window.activity.cancel)
    assert "Выполнено шагов: 7 из 8." in panel.feed.texts()
    assert app.banner() == ""

    app.click(panel.feed.widget().findChild(QPushButton))
    assert panel.card.run.finished
    assert comparisons(panel)[1].chart.bars[0].figure == "50,0 (9…91)"
    assert any("судит собственные" in text for text in panel.feed.texts())
    app.click(app.card(panel.feed, "признан неверным"))
    assert [step.action for step in panel.feed.widget().findChild(TraceView).steps] == ["search"]
    assert "I compared them." in panel.feed.texts()


def test_a_missing_file_is_an_error_and_not_a_run(launch, firms, tmp_path):  # noqa: F811
    app = launch().open(firms.location)
    dialog, panel = plan(app, tmp_path / "none.csv")
    app.click(dialog.confirm)
    assert "Cannot read" in app.banner()
    assert panel.new.isEnabled() and panel.card is None
