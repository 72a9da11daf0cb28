import shutil

from PySide6.QtWidgets import QApplication

from explorer.llm.connections import Connections
from tests.code.shop import FILES, SALE_LOG
from tests.core.graphs import analyse_in_this_process
from tests.ui.assisting import words


def test_a_pasted_log_leads_to_the_source_and_to_a_report(launch, make_graph, workspace, server, monkeypatch, tmp_path):
    analyse_in_this_process(monkeypatch)
    Connections().save(server.connection(name="desk", retries=0))
    app = launch()
    assert "defect" not in app.window.panels
    panel = app.open(make_graph("shop", FILES, profile="code", vectors=False)).panel("defect")
    QApplication.clipboard().setText(SALE_LOG.decode())
    app.press(panel, "Paste")
    app.settle()
    assert "4. discount\ndef discount(total, percent):\nsrc/shop/prices.py:22" in words(panel)
    assert {"discount", "Cart.total", "TestCart.test_sale"} <= set(app.shown())
    app.click(app.card(panel.feed, "4. discount"))
    app.settle()
    assert app.marked_in_source() == "def discount(total, percent):"

    server.reply("The total is too high [1].")
    app.press(panel, "Explain with an LLM…")
    app.settle()
    dialog = app.dialog()
    assert "Suspect 4: discount" in dialog.exact.toPlainText() and not server.chats
    dialog.accept()
    app.settle()
    assert app.panel("chat").transcript.views[-1].answer.citations[0].document == "src/shop/cart.py"

    app.open(shutil.copy(app.shell.location, tmp_path))
    assert "Which function is at fault?" in words(panel), "a log is not held against another workspace's code"
    app.open(workspace.location)
    assert not panel.isVisible()
