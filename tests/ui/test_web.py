import pytest
from PySide6.QtCore import QMimeData, QUrl

from explorer.ui.shell.window import dropped_sources
from tests.ui.assisting import app, ask, words  # noqa: F401
from tests.web.conftest import site  # noqa: F401
from tests.web.engines import Engine, grade, plan
from tests.web.site import article

# ruff: noqa: F811


@pytest.mark.parametrize(
    ("urls", "text", "sources"),
    [
        (["https://example.test/a b"], "A title", ["https://example.test/a%20b"]),
        ([], "http://example.test/a\nhttp://example.test/b", ["http://example.test/a", "http://example.test/b"]),
        (["mailto:ida@example.test"], "", []),
        ([], "See http://example.test/a", []),
    ],
)
def test_what_a_browser_drops(urls, text, sources):
    data = QMimeData()
    data.setUrls(list(map(QUrl, urls)))
    data.setText(text)
    assert dropped_sources(data) == sources


def test_a_dropped_link_is_read_and_a_web_source_is_marked_and_offered_for_saving(app, site, server):
    assert app.panel("chat").composer.web.isHidden()
    site.pages["/news"] = article("Auditors", "Pellam Audit hired Ida Berg.")
    app.window.dropped.emit([f"{site.url}/news"])
    dialog = app.dialog()
    assert dialog.add.isChecked() and not dialog.sitemap.isChecked()
    dialog.vectors.setChecked(False)
    app.press(dialog, "Build")
    assert app.banner().startswith("Up to date. Files read: 1") and app.node("Pellam Audit")

    engine = Engine(
        site, "searxng", [{"url": f"{site.url}/inside", "title": "Prices", "content": "Cod costs 7 euros."}]
    )
    chat = app.panel("chat")
    app.do("services")
    app.press(app.dialog(), "Close")
    app.until(chat.composer.web.isVisible)
    chat.composer.web.click()
    assert "Search queries go to 127.0.0.1" in words(chat.composer) and "text stays" not in words(chat.composer)
    server.reply(plan("web", "cod price"), grade(), "It costs 7 euros [1].")
    view = ask(app, "What does cod cost today?")
    assert engine.queries == ["cod price"] and f"From the web: {site.url}/inside" in words(view)
    view.export()
    offered = app.dialog()._answer
    assert offered.drew_on == (None,) and f"[1] web: {site.url}/inside" in offered.text
    app.press(app.dialog(), "Cancel")
    view._open_citation(1)
    app.press(app.dialog(), "Save into the workspace")
    assert "this computer or its network" in app.banner() and "/inside" not in [each.path for each in site.asked]
