import io
import json
import subprocess
import sys

import pytest

from explorer import Services
from explorer.errors import InputError, MissingExtraError
from explorer.services.traces import Receiver
from tests.services.fakes import PUBLIC_KEY, SECRET_KEY, TOKEN


def test_a_service_is_added_agreed_to_tested_and_removed(run, langfuse, memory_keyring, monkeypatch):
    add = "services", "add", "langfuse", "--url", langfuse.url, "--set", f"public_key={PUBLIC_KEY}", "--key"
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{SECRET_KEY}\nn\n"))
    code, _, said = run(*add)
    assert code == 1 and "No passage, answer or document's name" in said and langfuse.url in said
    assert Services().all() == [] and memory_keyring.held == {}

    monkeypatch.setattr("sys.stdin", io.StringIO(f"{SECRET_KEY}\n"))
    assert run(*add, "--yes")[:2] == (0, "Saved langfuse. It is on.\n")
    assert list(memory_keyring.held.values()) == [SECRET_KEY] and SECRET_KEY not in Services().path.read_text()
    assert "project “Audit”" in run("services", "test", "langfuse")[1] and langfuse.heard == b""
    assert run("services", "off", "langfuse")[0] == 0 and Services().on(Receiver) == []
    assert run("services", "on", "langfuse")[0] == 1 and run("services", "on", "langfuse", "-y")[0] == 0
    [listed] = json.loads(run("services", "list", "--json")[1])["services"]
    assert (listed["kind"], listed["on"], listed["remote"]) == ("langfuse", True, False)
    assert "--set document_text=" in run("services", "kinds")[1]
    assert run("services", "remove", "langfuse")[0] == 0 and Services().all() == [] and memory_keyring.held == {}


def test_consent_and_key_do_not_follow_a_change(memory_keyring):
    saved = Services()
    saved.add("otlp", key="s3cret", on=True)
    assert saved.change("otlp", key_header="x-api-key").on
    assert not saved.change("otlp", document_text=True).on and saved.get("otlp").key() == "s3cret"
    saved.change("otlp", on=True)
    moved = saved.change("otlp", url="http://127.0.0.1:4319")
    assert not moved.on and moved.key() == "" and memory_keyring.held == {}
    saved.change("otlp", key_variable="MINE")
    assert saved.change("otlp", url="").key_variable == ""


@pytest.mark.parametrize(
    ("kind", "settings", "fault"),
    [
        ("pager", {}, "no kind of service pager"),
        ("otlp", {"url": "http://me:pass@127.0.0.1"}, "no password"),
        ("otlp", {"key": "s3cret"}, "keyring is not available"),
        ("langfuse", {}, "public key"),
        ("langfuse", {"public_key": SECRET_KEY}, "That is the secret key"),
        ("telegram", {"users": ("@ida",)}, "users: Input should be a valid integer"),
        ("telegram", {"users": (-100123,)}, "greater than 0"),
    ],
)
def test_bad_settings_save_nothing(kind, settings, fault):
    with pytest.raises(InputError, match=fault):
        Services().add(kind, **settings)
    assert Services().all() == []


def test_what_a_later_release_saved_is_kept():
    saved = Services()
    saved.path.write_text(json.dumps({"services": {"p": {"kind": "pager"}, "o": {"kind": "otlp", "new": 1}}}))
    saved.add("telegram")
    assert [each.name for each in saved.all()] == ["o", "telegram"] and "pager" in saved.path.read_text()


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setattr("explorer.services.service.find_spec", lambda module: None)
    with pytest.raises(MissingExtraError, match=r"graphrag-explorer\[traces\]"):
        Services().add("otlp", on=True)


def test_a_failed_test_says_why_without_the_key(run, telegram, langfuse, monkeypatch):
    langfuse.add(public_key="pk-lf-other")
    assert "refused access (401)" in run("services", "test", "langfuse")[2]
    telegram.add()
    telegram.__exit__()
    code, _, said = run("services", "test", "telegram")
    assert code == 1 and "Cannot reach" in said and TOKEN not in said


def test_the_commands_and_the_window_start_without_any_of_it():
    code = (
        "import sys, explorer.cli.commands, explorer.workspace, explorer.ui.features.services.feature;"
        "print([m for m in sys.modules if m.startswith(('explorer.services', 'explorer.bot', 'telegram', 'opentel'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
