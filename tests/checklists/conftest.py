import pytest

from tests.core.graphs import analyse_in_this_process


@pytest.fixture(autouse=True)
def quick_analysis(monkeypatch):
    analyse_in_this_process(monkeypatch)
