import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from explorer.errors import ModelError
from explorer.llm import embeddings, fast_encoder
from explorer.llm.embeddings import LocalEmbedder
from explorer.llm.fast_encoder import tokenizer_of
from explorer.llm.model_files import model_folder
from explorer.progress import silent
from explorer.settings import DEFAULT_EMBEDDING_MODEL

TEXTS = [
    "Who founded the company?",
    "  Завод «Северлит» выпускает\nчугунные трубы. ",
    "王建国在北京大学工作。",
    "A text longer than the model's window. " * 200,
    "",
]


@pytest.fixture(scope="module")
def embedder():
    return LocalEmbedder(DEFAULT_EMBEDDING_MODEL)


@pytest.fixture(scope="module")
def folder():
    return model_folder(DEFAULT_EMBEDDING_MODEL, silent)


@pytest.fixture(scope="module")
def reference(folder):
    return embeddings._TorchEncoder(folder).encode(TEXTS)


def test_vectors_agree_with_sentence_transformers(embedder, reference):
    vectors = embedder.embed(TEXTS)
    assert isinstance(embedder._encoder, fast_encoder.FastEncoder)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors * reference).sum(axis=1).min() > 0.995


def test_so_do_those_of_processors_that_need_7_bit_weights(folder, reference, monkeypatch):
    monkeypatch.setattr(fast_encoder, "largest_safe_weight", lambda: 63)
    assert (fast_encoder.FastEncoder(folder).encode(TEXTS) * reference).sum(axis=1).min() > 0.99


def test_a_vector_depends_on_its_text_alone(embedder):
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: embedder.embed([text])[0], TEXTS))
    assert np.array_equal(embedder.embed(TEXTS + TEXTS), alone + alone)
    assert len(embedder.embed([])) == 0
    assert np.isfinite(embedder.embed(["half a pair \ud83d"])).all()


@pytest.mark.parametrize(("pooling", "fast"), [("mean", True), ("max", False)])
def test_a_folder_with_another_kind_of_model(tmp_path, pooling, fast):
    import transformers
    from sentence_transformers import SentenceTransformer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "who", "founded", "the", "company"]
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape)).save_pretrained(tmp_path)
    transformers.BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(tmp_path)
    model = SentenceTransformer(str(tmp_path), local_files_only=True)
    model[1] = type(model[1])(32, pooling)
    model.save(str(tmp_path / "saved"))

    own = LocalEmbedder(str(tmp_path / "saved"))
    assert (own.embed(TEXTS) * model.encode(TEXTS, normalize_embeddings=True)).sum(axis=1).min() > 0.995
    assert isinstance(own._encoder, fast_encoder.FastEncoder) == fast


def test_a_folder_that_holds_no_model(tmp_path):
    with pytest.raises(ModelError, match="does not exist"):
        LocalEmbedder(str(tmp_path / "missing")).embed(["text"])
    (tmp_path / "config.json").write_text("{")
    with pytest.raises(ModelError, match="could not be loaded"):
        LocalEmbedder(str(tmp_path)).embed(["text"])


@pytest.fixture
def hub():
    """A model hub on loopback that has one tiny repository, acme/tiny."""
    files = {"config.json": b"{}", "model.safetensors": b"0" * 30_000}
    commit, requests = "a" * 40, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            name = self.path.partition("?")[0].rpartition("/")[2]
            if "/tree/" in self.path:
                entries = [{"type": "file", "path": path, "size": len(files[path]), "oid": commit} for path in files]
            else:
                entries = {"id": "acme/tiny", "sha": commit, "siblings": [{"rfilename": path} for path in files]}
            body = files.get(name, json.dumps(entries).encode())
            self.send_response(200 if "acme/tiny" in self.path else 404)
            for header, value in {
                "X-Repo-Commit": commit,
                "ETag": sha1(body).hexdigest(),
                "Content-Length": len(body),
            }.items():
                self.send_header(header, str(value))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_a_model_is_downloaded_once_and_quietly(hub, tmp_path):
    address, requests = hub
    script = """if True:
        import sys
        from explorer.errors import ModelError
        from explorer.llm.model_files import model_folder
        reports = []
        try:
            folder = model_folder(sys.argv[1], reports.append)
            print(sorted(file.name for file in folder.iterdir()), max((report.done for report in reports), default=0))
        except ModelError as error:
            print(error)
    """

    def fetch(name):
        settings = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path / "hub")}
        environment = os.environ | settings | {"HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        done = subprocess.run([sys.executable, "-c", script, name], capture_output=True, text=True, env=environment)
        assert done.stderr == ""
        return done.stdout.strip()

    assert "acme/absent could not be downloaded" in fetch("acme/absent")
    assert fetch("acme/tiny") == "['config.json', 'model.safetensors'] 30000"
    requests.clear()
    assert fetch("acme/tiny") == "['config.json', 'model.safetensors'] 0"
    assert requests == []


def test_a_library_that_does_not_fit_is_reported_and_not_worked_around(monkeypatch):
    tokenizer_of.cache_clear()
    monkeypatch.setattr("tokenizers.Tokenizer", object)
    with pytest.raises(ModelError, match="has no attribute"):
        LocalEmbedder(DEFAULT_EMBEDDING_MODEL).load()
