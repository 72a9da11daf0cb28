"""Real Ollama and llama.cpp servers with a tiny model, each on a free loopback port.

Import the fixtures `real_ollama` and `real_llama_cpp` into a test module or a conftest; each gives a `Connection`.
By hand, `python -m tests.llm.real_servers [ollama|llama.cpp]` prints the flags for `ask` and serves until stopped.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from explorer.llm.connections import Connection
from tests.llm.gguf_model import gguf_file

MODEL = "smollm2"
CHATML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"


@contextmanager
def ollama_server():
    model, port = gguf_file(), _free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as home:
        own = {"HOME": home, "USERPROFILE": home, "OLLAMA_MODELS": str(Path(home, "models"))}
        environment = os.environ | own | {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
        environment |= _own_ggml()
        recipe = Path(home, "Modelfile")
        recipe.write_text(f'FROM "{model}"\nTEMPLATE """{CHATML}"""\nPARAMETER num_thread 1\n', encoding="utf-8")
        with _serving(["ollama", "serve"], f"{url}/api/version", environment):
            subprocess.run(["ollama", "create", MODEL, "-f", recipe], env=environment, check=True, capture_output=True)
            yield Connection(provider="ollama", model=MODEL, base_url=url, context_length=2048, max_tokens=48)


@contextmanager
def llama_cpp_server():
    port = _free_port()
    url = f"http://127.0.0.1:{port}"
    command = ["llama-server", "--model", str(gguf_file()), "--alias", MODEL, "--ctx-size", "2048", "--parallel", "1"]
    # On a busy machine, threads that wait for each other are far slower than one.
    with _serving(
        [*command, "--threads", "1", "--host", "127.0.0.1", "--port", str(port)], f"{url}/health", os.environ
    ):
        yield Connection(provider="openai", model=MODEL, base_url=f"{url}/v1", context_length=2048, max_tokens=48)


@pytest.fixture(scope="module")
def real_ollama():
    _need("ollama")
    with ollama_server() as connection:
        yield connection


@pytest.fixture(scope="module")
def real_llama_cpp():
    _need("llama-server")
    with llama_cpp_server() as connection:
        yield connection


def _own_ggml():
    """In a conda environment shared with llama.cpp, Ollama's backend links to the wrong ggml and crashes."""
    library = Path(shutil.which("ollama") or "").resolve().parent.parent / "lib" / "ollama" / "libggml-base.so.0"
    return {"LD_PRELOAD": str(library)} if library.exists() else {}


def _need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _serving(command, ready_url, environment):
    with tempfile.TemporaryFile() as log:
        server = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 120
            while not _is_ready(ready_url):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command[0]} did not start:\n{log.read().decode(errors='replace')[-2000:]}")
                time.sleep(0.05)
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                family = [*server.children(recursive=True), server]
                server.terminate()
                for process in psutil.wait_procs(family, timeout=3)[1]:
                    process.kill()


def _is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    start = llama_cpp_server if sys.argv[1:] == ["llama.cpp"] else ollama_server
    with suppress(KeyboardInterrupt), start() as llm:
        print(f"--llm {llm.provider} --model {llm.model} --base-url {llm.base_url}", flush=True)
        while True:
            time.sleep(60)
