"""LangFuse and Telegram's Bot API on loopback, each as strict as its documentation."""

import json
import queue
import re
import threading
from base64 import b64encode
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from explorer import Cancelled, Services, TelegramBot

PATIENCE = 60
PUBLIC_KEY, SECRET_KEY, TOKEN = "pk-lf-1234", "sk-lf-5678", "4242:AAE-s3cret_token"
IDA, KARL, STRANGER = 1001, 5_000_000_002, 1003


class Refused(Exception):
    def __init__(self, status, why, retry_after=0):
        self.status, self.why, self.retry_after = status, why, retry_after


def require(condition, why, status=400):
    if not condition:
        raise Refused(status, why)


class _Fake:
    """`troubles` holds (end of a path, `Refused`), each met once. `heard` is every byte of every request's body."""

    def __init__(self):
        self.troubles, self.heard = deque(), b""
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                fake.heard += body
                pause = 0
                try:
                    if fake.troubles and self.path.endswith(fake.troubles[0][0]):
                        raise fake.troubles.popleft()[1]
                    status, reply = fake.handle(self.command, self.path, self.headers, body)
                except Refused as refusal:
                    status, reply, pause = refusal.status, fake.explain(refusal), refusal.retry_after
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Retry-After", str(pause))
                    self.end_headers()
                    self.wfile.write(json.dumps(reply).encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()


@dataclass
class Observation:
    trace: str
    id: str
    parent: str
    name: str
    attributes: dict
    fault: str

    def __getitem__(self, name):
        return self.attributes[f"langfuse.{name}"]


def _plain(value):
    [(kind, inner)] = value.items()
    return (
        [_plain(each) for each in inner["values"]] if kind == "arrayValue" else int(inner) if "int" in kind else inner
    )


class FakeLangFuse(_Fake):
    """Where the real one would silently repair or double a span, this one refuses it."""

    TYPES = (
        "span",
        "generation",
        "event",
        "embedding",
        "agent",
        "tool",
        "chain",
        "retriever",
        "guardrail",
        "evaluator",
    )

    def __init__(self, monkeypatch):
        super().__init__()
        monkeypatch.setenv("LANGFUSE_SECRET", SECRET_KEY)
        self.version = "4.2.0"
        self.spans, self.datasets, self.items, self.scores, self.run_items = [], {}, {}, {}, []

    def add(self, **settings):
        usual = {"url": self.url, "public_key": PUBLIC_KEY, "key_variable": "LANGFUSE_SECRET", "on": True}
        return Services().add("langfuse", **usual | settings)

    @property
    def roots(self):
        return [span for span in self.spans if not span.parent]

    def explain(self, refusal):
        return {"message": refusal.why}

    def handle(self, method, path, headers, body):
        route = f"{method} {path.removeprefix('/api/public/')}"
        if route == "GET health":
            return 200, {"version": self.version, "status": "OK"}
        expected = "Basic " + b64encode(f"{PUBLIC_KEY}:{SECRET_KEY}".encode()).decode()
        require(headers["Authorization"] == expected, "Invalid credentials.", 401)
        if route == "GET projects":
            return 200, {"data": [{"id": "p1", "name": "Audit"}]}
        if route == "POST otel/v1/traces":
            require(headers["Content-Type"] == "application/x-protobuf", "Invalid content type")
            require(headers["x-langfuse-ingestion-version"] == "4", "The legacy path is slow")
            return 200, self._take_spans(body)
        require(headers["Content-Type"] == "application/json", "Invalid content type")
        given, is_old = json.loads(body), self.version.startswith("3.")
        if route == "POST v2/datasets":
            self._check(given, {"name"}, {"description", "metadata"})
            return 200, {"id": self.datasets.setdefault(given["name"], f"ds{len(self.datasets)}"), **given}
        if route == "POST dataset-items":
            self._check(given, {"datasetName"}, {"id", "input", "expectedOutput", "metadata"})
            require(given["datasetName"] in self.datasets, "Dataset not found", 404)
            require(self.items.get(given["id"], given)["datasetName"] == given["datasetName"], "The id is taken", 409)
            self.items[given["id"]] = given
            return 200, given
        if route == "POST scores":
            require(isinstance(given, dict if is_old else list | dict), "Invalid request data")
            for score in given if isinstance(given, list) else [given]:
                self._take_score(score, is_old)
            return (202, {"message": "Accepted"}) if isinstance(given, list) else (200, {"id": given["id"]})
        require(route == "POST dataset-run-items" and is_old, "Not found", 404)
        self._check(given, {"runName", "datasetItemId", "traceId"}, {"observationId", "runDescription", "metadata"})
        require(given["datasetItemId"] in self.items, "Dataset item not found", 404)
        self.run_items.append(given)
        return 200, given

    def _check(self, given, needed, optional):
        require(needed <= given.keys() <= needed | optional, f"Invalid request data: {sorted(given)}")

    def _take_score(self, score, is_old):
        optional = {"id", "observationId", "dataType", "environment", "comment"} | (set() if is_old else {"timestamp"})
        self._check(score, {"name", "value", "traceId"}, optional)
        require(isinstance(score["value"], float | int) and score["dataType"] == "NUMERIC", "Invalid value")
        require(is_old or datetime.fromisoformat(score["timestamp"]).tzinfo, "A timestamp needs its offset")
        require(self.scores.get(score["id"], score).get("timestamp") == score.get("timestamp"), "A second score")
        self.scores[score["id"]] = score

    def _take_spans(self, body):
        resources = ExportTraceServiceRequest.FromString(body).resource_spans
        taken = []
        for span in (span for each in resources for scope in each.scope_spans for span in scope.spans):
            require(len(span.trace_id) == 16 and len(span.span_id) == 8, "Invalid id")
            require(10**18 < span.start_time_unix_nano <= span.end_time_unix_nano, "Invalid time")
            attributes = {pair.key: _plain(MessageToDict(pair.value)) for pair in span.attributes}
            ids = span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex()
            taken.append(Observation(*ids, span.name, attributes, span.status.message))
        require(len({span.id for span in self.spans + taken}) == len(self.spans + taken), "A span was sent twice")
        for span in taken:
            require(span["observation.type"] in self.TYPES, "Unknown type")
            [root] = [each for each in taken if each.trace == span.trace and not each.parent]
            require(span.parent in ("", root.id), "No such parent")
            if "langfuse.experiment.id" in root.attributes:
                require(span["experiment.item.root_observation_id"] == root.id, "Not the item's root")
                require(span["experiment.item.id"] in self.items, "No such item")
                require(span["experiment.dataset.id"] in self.datasets.values(), "No such dataset")
        self.spans += taken
        return {}


class FakeTelegram(_Fake):
    """`sent` is a queue of the bot's messages."""

    STYLES = ("bold", "italic", "code", "expandable_blockquote")

    def __init__(self, monkeypatch):
        super().__init__()
        monkeypatch.setenv("BOT_TOKEN", TOKEN)
        self.sent, self.news, self.menus, self.typing = queue.Queue(), queue.Queue(), {}, set()
        self._updates, self._count, self._chats, self._arrived = [], 0, set(), threading.Condition()

    def add(self, **settings):
        usual = {"url": self.url, "users": (IDA, KARL), "key_variable": "BOT_TOKEN", "on": True}
        return Services().add("telegram", **usual | settings)

    def write(self, user, text, *, group=0, language="en"):
        chat = {"id": group or user, "type": "group" if group else "private"}
        sender = {"id": user, "is_bot": False, "first_name": f"User{user}", "language_code": language}
        with self._arrived:
            self._count += 1
            message = {"message_id": self._count, "date": 1_800_000_000, "chat": chat, "from": sender}
            self._updates.append({"update_id": self._count, "message": message | ({"text": text} if text else {})})
            self._chats.add(chat["id"])
            self._arrived.notify_all()

    def reply(self):
        return self.sent.get(timeout=PATIENCE)

    def ask(self, user, text, **options):
        self.write(user, text, **options)
        reply = self.reply()
        assert reply["chat_id"] == user
        return reply["text"]

    def told(self, words):
        """Wait for the news that holds these words."""
        while words not in (news := str(self.news.get(timeout=PATIENCE))):
            pass
        return news

    @contextmanager
    def serving(self, workspace, llm, **options):
        """The bot on a thread. Whatever stops it is its last news."""
        bot, stop = TelegramBot(workspace, llm, **options), threading.Event()

        def progress(_):
            if stop.is_set():
                raise Cancelled

        def run():
            try:
                bot.run(on_news=self.news.put, progress=progress)
            except Exception as error:
                self.news.put(error)

        (thread := threading.Thread(target=run)).start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def explain(self, refusal):
        later = {"parameters": {"retry_after": refusal.retry_after}} if refusal.retry_after else {}
        return {"ok": False, "error_code": refusal.status, "description": refusal.why} | later

    def handle(self, _, path, headers, body):
        called = re.fullmatch(r"/bot([^/]+)/(\w+)", path)
        require(called and hasattr(self, f"_{called[2].lower()}"), "Not Found", 404)
        require(called[1] == TOKEN, "Unauthorized", 401)
        given = {
            key: value if key in ("text", "action", "language_code") else json.loads(value)
            for key, value in parse_qsl(body.decode())
        }
        return 200, {"ok": True, "result": getattr(self, f"_{called[2].lower()}")(**given)}

    def _getme(self):
        return {"id": 4242, "is_bot": True, "first_name": "Audit", "username": "audit_bot"}

    def _setmycommands(self, commands, language_code=""):
        require(all(re.fullmatch("[a-z0-9_]{1,32}", each["command"]) for each in commands), "BOT_COMMAND_INVALID")
        require(re.fullmatch("([a-z]{2})?", language_code), "Bad Request: invalid language code specified")
        self.menus[language_code] = commands
        return True

    def _getupdates(self, offset=0, timeout=0, allowed_updates=()):
        """An update comes again until a higher offset confirms it."""
        with self._arrived:
            self._updates = [update for update in self._updates if update["update_id"] >= offset]
            self._arrived.wait_for(lambda: self._updates, min(timeout, 1))
            return self._updates[:100]

    def _sendchataction(self, chat_id, action):
        require(chat_id in self._chats and action == "typing", "Bad Request: chat not found")
        self.typing.add(chat_id)
        return True

    def _sendmessage(self, chat_id, text="", entities=(), link_preview_options=None):
        units = text.encode("utf-16-le")
        require(chat_id in self._chats, "Forbidden: bot can't initiate conversation with a user", 403)
        require(text.strip(), "Bad Request: message text is empty")
        require(len(units) <= 2 * 4096, "Bad Request: message is too long")
        require(len(entities) <= 100, "Bad Request: too many entities")
        styled = []
        for entity in entities:
            start, end = 2 * entity["offset"], 2 * (entity["offset"] + entity["length"])
            require(
                entity["type"] in self.STYLES and 0 <= start < end <= len(units), "Bad Request: can't parse entities"
            )
            styled.append((entity["type"], units[start:end].decode("utf-16-le")))
        self.sent.put({"chat_id": chat_id, "text": text, "styled": styled, "preview": link_preview_options})
        return {"message_id": 1, "date": 1_800_000_000, "chat": {"id": chat_id, "type": "private"}, "text": text}
