import pytest

from tests.export.folder import FILES, THINGS, build


@pytest.fixture
def store(tmp_path_factory):
    store = build(tmp_path_factory.mktemp("workspace") / "test.graph", THINGS, FILES)
    yield store
    store.close()


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    from tests.export import browsers

    reader = getattr(browsers, request.param)()
    yield reader
    reader.driver.quit()


@pytest.fixture
def reader(browser):
    """Whatever a test does on a page, no request or error may come of it."""
    yield browser
    assert browser.value("faults") == []
