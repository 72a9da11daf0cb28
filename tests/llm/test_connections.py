import pickle

import numpy as np
import pytest

from explorer.errors import InputError, ModelError
from explorer.llm.checking import check_connection, list_models
from explorer.llm.connections import Connection, Connections
from explorer.llm.keys import find_key, remove_connection, save_connection
from explorer.llm.remote_embeddings import remote_embedder
from tests.llm.fake_server import MODEL, Fail, embedding


def test_connections_are_saved_by_name_and_the_first_is_the_default(server):
    first, second = server.connection(name="Домашний", stop=("END",), temperature=None), server.connection(name="b")
    assert Connections().default() is None
    Connections().save(first)
    Connections().save(second)
    assert Connections().all() == [second, first]
    assert Connections().default() == first == pickle.loads(pickle.dumps(first))
    Connections().remove(first.name)
    assert Connections().default() is None
    with pytest.raises(InputError, match="Saved: b"):
        Connections().get(first.name)


def test_a_later_release_s_setting_is_passed_over():
    Connections().path.write_text('{"connections": [{"name": "a", "novelty": 1}]}')
    assert Connections().all() == [Connection(name="a")]


@pytest.mark.parametrize("damage", ["{oops", "[]", '{"connections": [{"provider": "other"}]}'])
def test_a_damaged_file_is_named_and_never_overwritten(server, damage):
    saved = Connections()
    saved.path.write_text(damage)
    with pytest.raises(InputError, match=r"connections\.json"):
        saved.save(server.connection(name="a"))
    assert saved.path.read_text() == damage


@pytest.mark.parametrize(
    "settings",
    [
        {"base_url": "localhost:11434"},
        {"base_url": "http://host:port"},
        {"base_url": "https://me:secret@example.com"},
        {"temperature": "hot"},
        {"top_p": "nan"},
        {"name": "a:b"},
        {"max_tokens": 8192},
        {"key_variable": "sk-secret"},
        {"api_key": "sk-secret"},
    ],
)
def test_bad_settings_get_a_clear_error(settings):
    with pytest.raises(InputError) as raised:
        Connection(**settings)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("address", "remote"),
    [
        ("http://localhost:1", False),
        ("http://[::1]:1", False),
        ("http://192.0.2.7", True),
        ("http://localhost.example.com", True),
        ("http://127.0.0.1.example.com", True),
    ],
)
def test_only_loopback_is_local(address, remote):
    assert Connection(base_url=address).is_remote is remote


def test_a_key_stays_in_the_keyring_and_with_its_server(server, memory_keyring, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another")
    llm = server.connection("openai", name="work")
    save_connection(llm, "sk-mine")
    assert find_key(llm) == "sk-mine" and "sk-mine" not in Connections().path.read_text()
    assert find_key(llm.changed(base_url="https://other.example/v1")) == ""
    remove_connection(llm.name)
    assert find_key(llm) == ""


def test_without_a_keyring_a_variable_serves(server, monkeypatch):
    llm = server.connection(name="work", key_variable="WORK_KEY")
    with pytest.raises(InputError, match="environment variable"):
        save_connection(llm, "key")
    assert not Connections().all()
    with pytest.raises(InputError, match="WORK_KEY"):
        find_key(llm)
    monkeypatch.setenv("WORK_KEY", "key")
    assert find_key(llm) == "key"


def test_a_check_lists_models_and_tries_the_chosen_one(server, llm):
    server.models = [MODEL, "another"]
    checked = check_connection(llm)
    assert checked.ok and list(checked.models) == list_models(llm) == ["another", MODEL]
    assert check_connection(llm.changed(model="")).ok and len(server.chats) == 1
    server.reply(Fail(404, "no such model"))
    failed = check_connection(llm)
    assert not failed.ok and "no such model" in failed.message and failed.models


def test_a_check_finds_a_cloud_model_under_a_local_name(server):
    server.models, server.relayed = ["mine:latest"], {"mine:latest": "https://cloud.example"}
    checked = check_connection(server.connection(model="mine"))
    assert checked.connection.is_remote and "cloud.example" in checked.message
    assert not checked.connection.changed(model="other").is_remote


def test_remote_embeddings_are_unit_rows_in_order(server, llm):
    Connections().save(llm.changed(name="box"))
    texts = [f"text {number} " * (number + 1) for number in range(40)]
    vectors = remote_embedder("box:embed:latest").embed(texts)
    expected = np.array([embedding(text) for text in texts])
    assert vectors.dtype == np.float32
    assert np.allclose(vectors, expected / np.linalg.norm(expected, axis=1, keepdims=True))
    assert server.requests[-1].body["model"] == "embed:latest"


def test_a_text_too_long_to_embed_is_embedded_in_parts(server, llm):
    Connections().save(llm.changed(name="box"))
    server.longest_embedded = 100
    start, whole, end = remote_embedder("box:m").embed(["fish", "fish " * 30 + "boat " * 30, "boat"])
    assert whole @ start > 0.6 and whole @ end > 0.6


@pytest.mark.parametrize("spec", ["ibm-granite/granite", "plain", r"C:\models\mine", "C:/models", "/opt/a:b"])
def test_ordinary_model_names_are_not_remote(spec):
    assert remote_embedder(spec) is None


def test_an_embedder_needs_a_saved_connection():
    with pytest.raises(ModelError, match="No connection is named gone"):
        remote_embedder("gone:model").embed(["text"])
