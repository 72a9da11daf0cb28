"""A scripted LLM server on loopback that speaks the Ollama, OpenAI and GigaChat protocols.

    with FakeServer() as server:
        server.reply("Ida Berg leads Acme [1].", Say("Too lo", finish="length"), Fail(429))
        workspace.ask("Who leads Acme?", server.connection("ollama"))
        assert "Acme" in server.chats[0].prompt

Chat requests take the scripted replies in turn, and then `server.default`. A reply may also be a function of the
`Received` request.

With `server.service` set, it is as strict as that service's documentation says that the real one is: see `_objection`.
"""

import json
import re
import select
import sys
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from explorer.llm.connections import Connection

MODEL = "fake-model"
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}
ROOTS = {"ollama": "", "openai": "/v1", "gigachat": "/giga/v1"}


@dataclass
class Say:
    """`finish` is the server's own word, or None for a stream that just ends. `calls` are (name, arguments).

    After the text, `error` is sent under status 200, or with `hang` the server is silent until the client hangs up.
    """

    text: str = ""
    reasoning: str = ""
    calls: tuple = ()
    finish: str | None = "stop"
    usage: tuple | None = (11, 7)
    error: str | dict = ""
    hang: bool = False
    pause: float = 0
    piece: int = 4


@dataclass
class Fail:
    status: int = 500
    message: str = "The server is unwell."
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Bytes as they are, each chunk written by itself."""

    chunks: list
    content_type: str = "text/event-stream"


class Silence:
    """Not even a status line, until the client hangs up."""


@dataclass
class Received:
    path: str
    headers: dict
    body: dict
    query: dict = field(default_factory=dict)

    @property
    def prompt(self):
        return "\n".join(message.get("content") or "" for message in self.body["messages"])


class FakeServer:
    def __init__(self, tls=None):
        self.default = "OK"
        self.models = [MODEL]
        self.relayed = {}
        self.service = ""
        self.reasoning_tokens = 0
        self.longest_embedded = 100_000
        self.vector_size = 32
        self.thoughts = []
        self.token_lifetime = 30 * 60
        self.requests = []
        self.most_at_once = 0
        self.hung_up = threading.Event()
        self._script = deque()
        self._at_once = 0
        self._lock = threading.Lock()
        self._closing = False
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.fake = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        self._http.shutdown()
        self._http.server_close()
        self._thread.join()

    def reply(self, *replies):
        self._script.extend(replies)

    def connection(self, provider="ollama", **settings):
        """GigaChat also needs GIGACHAT_CREDENTIALS to be set, to any base64 text."""
        own = {"provider": provider, "model": MODEL, "base_url": self.url + ROOTS[provider]}
        sign_in = {"auth_url": f"{self.url}/oauth", "key_variable": "GIGACHAT_CREDENTIALS"}
        return Connection(**own | (sign_in if provider == "gigachat" else {}) | settings)

    def flags(self, provider="ollama"):
        return ["--llm", provider, "--model", MODEL, "--base-url", self.url + ROOTS[provider]]

    @property
    def chats(self):
        return [request for request in self.requests if "messages" in request.body]

    def next_reply(self, request):
        with self._lock:
            reply = self._script.popleft() if self._script else self.default
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        reply = reply(request) if callable(reply) else reply
        with self._lock:
            self._at_once -= 1
        if isinstance(reply, dict):
            return Say(json.dumps(reply, ensure_ascii=False), piece=64)
        return Say(reply) if isinstance(reply, str) else reply


def _objection(fake, request):
    """How the service refuses this request, if it does."""
    messages, headers = request.body.get("messages", []), {name.lower() for name in request.headers}
    said = [message for message in messages if message["role"] == "assistant"]
    called = [message for message in said if "tool_calls" in message]
    if fake.service == "deepseek" and "tools" in request.body:
        returned = [message.get("reasoning_content") for message in called]
        if returned != fake.thoughts or any("reasoning_content" not in message for message in said):
            return Fail(400, "The reasoning_content in the thinking mode must be passed back to the API.")
    if fake.service == "gemini" and any(one["tool_calls"][0].get("extra_content") != SIGNATURE for one in called):
        return Fail(400, "Function call is missing a thought_signature in functionCall parts.")
    if fake.service == "azure" and not (request.path.startswith("/openai/") and "api-version" in request.query):
        return Fail(404, "Resource not found")
    if fake.service == "azure" and ("api-key" not in headers or "authorization" in headers):
        return Fail(401, "Access denied due to invalid subscription key or wrong API endpoint.")
    if fake.service == "dashscope" and len(request.body.get("input", ())) > 10:
        return Fail(400, "<400> InvalidParameter: batch size is invalid, it should not be larger than 10.")
    if fake.service != "deepseek" and any("reasoning_content" in message for message in said) and not fake.thoughts:
        return Fail(400, "messages: property 'reasoning_content' is unsupported")
    return None


def embedding(text, size=32):
    """Hashed words, so that texts which share words are near each other."""
    vector = [0.01] * size
    for word in text.lower().split():
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


class _Listener(ThreadingHTTPServer):
    daemon_threads = False

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        fake = self.server.fake
        if not self._admit({}):
            return
        if self.path == "/api/tags":
            self._json({"models": [{"name": name, "remote_host": fake.relayed.get(name)} for name in fake.models]})
        elif self.path.endswith(("/v1/models", "/openai/models")):
            listed = [{"id": name, "object": "model", "owned_by": "tests"} for name in fake.models]
            self._json({"object": "list", "data": listed})
        else:
            self._json({"error": "no such path"}, 404)

    def do_POST(self):
        fake = self.server.fake
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not (request := self._admit(json.loads(data) if data.startswith(b"{") else {})):
            return
        root = r"/openai/deployments/[^/]+" if fake.service == "azure" else ".*/v1"
        if self.path == "/oauth":
            expiry = int((time.time() + fake.token_lifetime) * 1000)
            self._json({"access_token": f"token-{len(fake.requests)}", "expires_at": expiry})
        elif re.fullmatch(f"/api/embed|{root}/embeddings", self.path):
            self._embed(request.body["input"])
        elif re.fullmatch(f"/api/chat|{root}/chat/completions", self.path):
            self._chat(self._within_length(request, fake.next_reply(request)))
        else:
            self._json({"error": "no such path"}, 404)

    def _admit(self, body):
        self.path, _, query = self.path.partition("?")
        request = Received(self.path, dict(self.headers), body, parse_qs(query))
        self.server.fake.requests.append(request)
        if objection := _objection(self.server.fake, request):
            return self._chat(objection)
        return request

    def _within_length(self, request, reply):
        """Reasoning counts towards the output length, also where the server does not show it."""
        limits = request.body | request.body.get("options", {})
        length = (
            limits.get("max_tokens") or limits.get("max_completion_tokens") or limits.get("num_predict", sys.maxsize)
        )
        return Say(finish="length") if length <= self.server.fake.reasoning_tokens else reply

    def _embed(self, texts):
        size = self.server.fake.vector_size
        if max(map(len, texts)) > self.server.fake.longest_embedded:
            if self.path.startswith("/giga"):
                return self._json({"status": 413, "message": "Request Entity Too Large"}, 413)
            return self._json({"error": "the input length exceeds the context length"}, 400)
        if self.path == "/api/embed":
            return self._json({"embeddings": [embedding(text, size) for text in texts]})
        rows = [
            {"object": "embedding", "index": index, "embedding": embedding(text, size), "usage": {"prompt_tokens": 1}}
            for index, text in enumerate(texts)
        ]
        return self._json({"object": "list", "data": rows[::-1]})

    def _chat(self, reply):
        ollama = self.path == "/api/chat"
        if isinstance(reply, Silence):
            self._await_hang_up()
        elif isinstance(reply, Fail):
            self._json({"error": reply.message if ollama else {"message": reply.message}}, reply.status, reply.headers)
        elif isinstance(reply, Raw):
            self._stream(reply.content_type, reply.chunks, 0.0005)
        elif ollama:
            lines = (json.dumps(part, ensure_ascii=False).encode() + b"\n" for part in _ollama_parts(reply))
            self._stream("application/x-ndjson", lines, reply.pause)
        else:
            fake = self.server.fake
            fake.thoughts += (
                [reply.reasoning] if reply.calls and (reply.reasoning or fake.service == "deepseek") else []
            )
            events = _events(reply, "gigachat" if self.path.startswith("/giga") else fake.service)
            self._stream("text/event-stream", events, reply.pause)
        if isinstance(reply, Say) and reply.hang:
            self._await_hang_up()

    def _stream(self, content_type, chunks, pause):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        try:
            for chunk in chunks:
                self.wfile.write(chunk)
                time.sleep(pause)
        except OSError:
            self.server.fake.hung_up.set()

    def _await_hang_up(self):
        while not self.server.fake._closing:
            if select.select([self.connection], [], [], 0.02)[0]:
                self.server.fake.hung_up.set()
                return

    def _json(self, value, status=200, headers=None):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(data)


def _pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def _ollama_parts(say):
    messages = [{"content": "", "thinking": piece} for piece in _pieces(say.reasoning, say.piece)]
    messages += [{"content": piece} for piece in _pieces(say.text, say.piece)]
    messages += [{"content": "", "tool_calls": [{"function": {"name": n, "arguments": a}}]} for n, a in say.calls]
    for message in messages:
        yield {"model": MODEL, "message": {"role": "assistant", **message}, "done": False}
    if say.error:
        yield {"error": say.error}
    elif say.finish and not say.hang:
        counts = dict(zip(("prompt_eval_count", "eval_count"), say.usage or (), strict=False))
        yield {"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": say.finish, **counts}


def _events(say, service):
    def event(choices, **more):
        part = {"object": "chat.completion.chunk", "created": 1, "model": MODEL, "choices": choices, **more}
        return b"data: " + json.dumps(part, ensure_ascii=False).encode() + b"\n\n"

    deltas = [{"reasoning_content": piece} for piece in _pieces(say.reasoning, say.piece)]
    deltas += [{"content": piece} for piece in _pieces(say.text, say.piece)]
    for index, (name, arguments) in enumerate(say.calls):
        if service == "gigachat":
            deltas.append({"function_call": {"name": name, "arguments": arguments}, "functions_state_id": "state-1"})
            continue
        written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        if service == "gemini":  # Each call comes whole, and only the first is signed.
            call = {"index": 0, "id": f"call-{index}", "function": {"name": name, "arguments": written}}
            deltas.append({"tool_calls": [call if index else call | {"extra_content": SIGNATURE}]})
            continue
        deltas.append({"tool_calls": [{"index": index, "id": f"call-{index}", "function": {"name": name}}]})
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": p}}]} for p in _pieces(written, 5)]
    yield b": keep-alive\n\n"
    for delta in deltas:
        yield event([{"index": 0, "delta": delta}])
    if say.error:
        error = say.error if isinstance(say.error, dict) else {"message": say.error}
        yield b"data: " + json.dumps({"error": error}).encode() + b"\n\n"
    elif say.finish and not say.hang:
        yield event([{"index": 0, "delta": {}, "finish_reason": say.finish}])
        if say.usage:
            names = ("prompt_tokens", "completion_tokens", "total_tokens")
            yield event([], usage=dict(zip(names, (*say.usage, sum(say.usage)), strict=True)))
        yield b"data: [DONE]\n\n"
