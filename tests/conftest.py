"""Fixtures for every area. No test touches the user's own settings, keyring or network."""

import os
import shutil
import subprocess
import sys

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def write_folder(tmp_path):
    """Writes {relative path: text or bytes} below one folder, and returns the folder."""

    def write(files, name="docs"):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


@pytest.fixture
def workspace(tmp_path):
    """An empty workspace."""
    from explorer import Workspace

    with Workspace(tmp_path / "test.graph") as opened:
        yield opened


@pytest.fixture(scope="session")
def samples_graph(tmp_path_factory, session_home):
    """The file of a workspace of the due-diligence samples, with vectors. Copy it before changing it."""
    from explorer import Workspace
    from explorer.settings import samples_folder

    file = tmp_path_factory.mktemp("samples") / "samples.graph"
    with Workspace(file) as opened:
        report = opened.ingest(samples_folder() / "due-diligence")
    assert not report.warnings
    return file


@pytest.fixture
def samples(samples_graph, tmp_path):
    """An open copy of the samples' workspace."""
    from explorer import Workspace

    with Workspace(shutil.copy(samples_graph, tmp_path / "samples.graph")) as opened:
        yield opened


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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("EXPLORER_TESTS_MUST_RUN"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here. {report.longrepr[-1]}"
    return report
