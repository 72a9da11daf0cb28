"""Fixtures for every area. No test touches the user's own settings, keyring or network."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.firms import DOCUMENTS

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    from explorer.llm.keys import USUAL_VARIABLES

    with pytest.MonkeyPatch.context() as patch:
        for variable in USUAL_VARIABLES.values():
            patch.delenv(variable, raising=False)
        patch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))
        yield


def _written(folder, files):
    folder.mkdir(exist_ok=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.fixture
def write_folder(tmp_path):
    """Writes {relative path: text or bytes} below one folder, and returns the folder."""
    return lambda files, name="docs": _written(tmp_path / name, files)


@pytest.fixture
def workspace(tmp_path):
    """An empty workspace."""
    from explorer import Workspace

    with Workspace(tmp_path / "test.graph") as opened:
        yield opened


@pytest.fixture
def in_process(monkeypatch):
    """Files are read in the test's own process, which spares each ingest the start of a child."""
    from tests.core.graphs import analyse_in_this_process

    analyse_in_this_process(monkeypatch)


@pytest.fixture(autouse=True)
def in_process_unless_reading_is_the_subject(request):
    if request.path.parent.name in {"dossier", "export", "gate", "graph", "llm", "memory", "retrieval", "stores"}:
        request.getfixturevalue("in_process")


@pytest.fixture(scope="session")
def make_graph(tmp_path_factory, session_home):
    """Ingests a folder, or files as `write_folder` takes them, and returns NAME.graph. Copy it before changing it."""
    from explorer import Workspace
    from tests.core.graphs import analyse_in_this_process

    def make(name, source, **options):
        root = tmp_path_factory.mktemp(name)
        with Workspace(root / f"{name}.graph") as opened, pytest.MonkeyPatch.context() as patch:
            analyse_in_this_process(patch)
            folder = _written(root / "docs", source) if isinstance(source, dict) else source
            assert not opened.ingest(folder, **options).warnings
        return root / f"{name}.graph"

    return make


@pytest.fixture(scope="session")
def samples_graph(make_graph):
    from explorer.settings import samples_folder

    return make_graph("samples", samples_folder() / "due-diligence")


@pytest.fixture(scope="session")
def firms_graph(make_graph):
    return make_graph("firms", DOCUMENTS, vectors=False)


@pytest.fixture
def samples(samples_graph, tmp_path):
    """An open copy of the workspace of the due-diligence samples, with vectors."""
    from explorer import Workspace

    with Workspace(shutil.copy(samples_graph, tmp_path)) as opened:
        yield opened


@pytest.fixture
def firms(firms_graph, tmp_path):
    """An open copy of a workspace of three short files, without vectors."""
    from explorer import Workspace

    with Workspace(shutil.copy(firms_graph, tmp_path)) as opened:
        yield opened


@pytest.fixture
def server():
    """A scripted LLM server."""
    from tests.llm.fake_server import FakeServer

    with FakeServer() as fake:
        yield fake


@pytest.fixture
def run(monkeypatch, capsys):
    """The command line in this process: exit code, standard output, standard error."""
    from explorer import cli

    monkeypatch.setattr(cli, "start_logging", lambda: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["graphrag-explorer", *map(str, words)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def command():
    """Runs the command line in its own process, as a user would."""

    def run(*words, env=None):
        return subprocess.run(
            [sys.executable, "-m", "explorer", *map(str, words)],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
        )

    return run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay in one process for their fixtures, and those of the stores for their one Neo4j."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(folder if folder == "stores" else f"{folder}.{item.path.stem}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("EXPLORER_TESTS_MUST_RUN"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here. {report.longrepr[-1]}"
    return report
