"""An office's network: its own certificate authority, and its proxy."""

import os
import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
import urllib.request
from functools import partial
from urllib.parse import urlsplit

import pytest

from explorer.errors import ModelError
from explorer.llm import gigachat, network
from explorer.llm.chat import Chat
from explorer.llm.protocol import Request
from explorer.model.answer import ChatMessage
from tests.llm.fake_server import ROOTS, FakeServer

HELLO = Request([ChatMessage("user", "Hello")])
each_client = pytest.mark.parametrize("provider", ["gigachat", "openai"])


@pytest.fixture(autouse=True)
def no_network_settings(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("SSL_CERT")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(gigachat, "_clients", {})
    network.trust.cache_clear()
    yield
    network.trust.cache_clear()


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not on PATH")
    folder = tmp_path_factory.mktemp("authority")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=tests -addext subjectAltName=IP:127.0.0.1"
    for command in (f"{request} -keyout key -out root.pem", "openssl rehash ."):
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    (folder / "root.der").write_bytes(ssl.PEM_cert_to_DER_cert((folder / "root.pem").read_text()))
    return folder


@pytest.fixture
def secure(authority):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(authority / "root.pem", authority / "key")
    with FakeServer(tls) as server:
        yield server


@each_client
def test_tls_is_verified_and_a_root_certificate_can_be_given(secure, authority, provider):
    with pytest.raises(ModelError, match=r"not trusted.*ca_bundle_file"):
        Chat(secure.connection(provider)).complete(HELLO)
    assert not secure.requests
    for name in ("missing.pem", "key"):
        with pytest.raises(ModelError, match="certificate file"):
            Chat(secure.connection(provider, ca_bundle_file=str(authority / name))).complete(HELLO)
    for name in ("root.pem", "root.der"):
        assert Chat(secure.connection(provider, ca_bundle_file=str(authority / name))).complete(HELLO).text == "OK"


@each_client
@pytest.mark.skipif(os.name == "nt" or os.uname().sysname == "Darwin", reason="Their stores are not OpenSSL's")
def test_the_systems_authorities_are_trusted(secure, authority, provider, monkeypatch):
    monkeypatch.setenv("SSL_CERT_DIR", str(authority))
    assert Chat(secure.connection(provider)).complete(HELLO).text == "OK"


@pytest.fixture
def socks(server):
    """A SOCKS 5 proxy that notes each host that it is asked for, and connects to the fake server instead."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            client.recv(64)
            client.sendall(b"\x05\0")
            proxy.hosts.append(client.recv(512)[5:-2].decode())
            client.sendall(b"\x05\0\0\x01" + bytes(6))
            with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as far:
                while data := (ready := select.select([client, far], [], [])[0][0]).recv(65536):
                    (far if ready is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.hosts = []
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@each_client
@pytest.mark.parametrize("scheme", ["socks", "socks5h"])
def test_a_socks_proxy_carries_all_but_local_requests(server, socks, monkeypatch, provider, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{socks.server_address[1]}")
    local = server.connection(provider)
    assert Chat(local).complete(HELLO).text == "OK" and not socks.hosts
    far = server.connection(provider, base_url=f"http://llm.test{ROOTS[provider]}")
    assert Chat(far).complete(HELLO).text == "OK" and socks.hosts == ["llm.test"]


@pytest.mark.parametrize(
    ("proxies", "expected"),
    [
        ({"https": "gate.test:3128"}, "http://gate.test:3128"),
        ({"https": "socks4://gate.test:1080", "socks": "socks://gate.test:1080"}, "socks5://gate.test:1080"),
        ({"socks": "http://gate.test:1080"}, "socks5://gate.test:1080"),
        ({"ftp": "http://gate.test:21"}, None),
    ],
)
def test_the_proxy_and_the_exceptions_of_the_systems_settings(monkeypatch, proxies, expected):
    exceptions = {"exclude_simple": True, "exceptions": ["*.office.test"]}
    monkeypatch.setattr(network, "getproxies", lambda: proxies)
    monkeypatch.setattr(
        network, "proxy_bypass", partial(urllib.request._proxy_bypass_macosx_sysconf, proxy_settings=exceptions)
    )
    urls = ["https://llm.test/v1", "https://gpu.office.test:8443/v1", "https://gpu/v1"]
    assert list(map(network.proxy_for, urls)) == [expected, None, None]
