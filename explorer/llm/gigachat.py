"""GigaChat, through its official SDK."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from explorer.errors import InputError, MissingExtraError
from explorer.llm.connections import Connection
from explorer.llm.failures import refusal, timed_out
from explorer.llm.keys import find_key, usual_variable
from explorer.llm.line import Line
from explorer.llm.network import client_for
from explorer.llm.protocol import Delta, Finish, Json, ModelInfo, Request, tool_arguments, without_unset
from explorer.messages import Message
from explorer.model.answer import ChatMessage, ToolCall, Usage
from explorer.settings import app_folder

if TYPE_CHECKING:
    from gigachat import GigaChatSyncClient

_FINISHES: dict[str, Finish] = {"length": "cut_off", "blacklist": "refused", "error": "interrupted"}
_UNSUPPORTED = ("top_k", "min_p", "presence_penalty", "frequency_penalty", "seed", "stop")
_EFFORTS = ("low", "medium", "high")

# A client keeps its 30-minute token between requests.
_clients: dict[str, "GigaChatSyncClient"] = {}


class GigaChat:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def chat_url(self) -> str:
        return f"{self._connection.address}/chat/completions"

    def body(self, request: Request) -> Json:
        settings = self._connection
        # It takes no temperature of 0; its own way to say "no chance" is a top_p of 0.
        greedy = settings.temperature == 0
        return without_unset(
            {
                "model": settings.model,
                "messages": [_message(message) for message in request.messages],
                "stream": True,
                "max_tokens": settings.reply_tokens,
                "temperature": None if greedy else settings.temperature,
                "top_p": 0 if greedy else settings.top_p,
                "repetition_penalty": settings.repeat_penalty,
                "reasoning_effort": settings.reasoning_effort if settings.reasoning_effort in _EFFORTS else None,
                "functions": [tool._asdict() for tool in request.tools],
                "function_call": "auto" if request.tools else None,
            }
        )

    def stream(self, request: Request, line: Line) -> Iterator[Delta]:
        unsupported = [name for name in _UNSUPPORTED if getattr(self._connection, name) not in (None, ())]
        if self._connection.reasoning_effort not in ("", *_EFFORTS):
            unsupported.append("reasoning_effort")
        if unsupported:
            yield Delta(
                warning=Message("GigaChat does not take these settings: {settings}.", settings=list(unsupported))
            )
        call, state = None, ""
        with self._client() as client:
            if line.hung_up:
                return
            for chunk in client.stream(self.body(request)):
                for choice in chunk.choices[:1]:
                    delta, reason = choice.delta, choice.finish_reason
                    call, state = delta.function_call or call, delta.functions_state_id or state
                    finish = _FINISHES.get(reason, "complete") if reason else None
                    yield Delta(delta.content or "", delta.reasoning_content or "", finish=finish)
                if chunk.usage:
                    yield Delta(usage=Usage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens, 1))
        if call:
            yield Delta(calls=(ToolCall(call.name, tool_arguments(call.arguments), state),))

    def models(self) -> list[ModelInfo]:
        with self._client() as client:
            return [ModelInfo(model.id_) for model in client.get_models().data]

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        with self._client() as client:
            rows = client.embeddings(list(texts), model=self._connection.model).data
        return [row.embedding for row in sorted(rows, key=lambda row: row.index)]

    @contextmanager
    def _client(self) -> Iterator["GigaChatSyncClient"]:
        try:
            from gigachat import GigaChatSyncClient
            from gigachat.exceptions import ResponseError
            from gigachat.settings import Settings
        except ImportError as error:
            raise MissingExtraError.of(Message("GigaChat support"), "gigachat") from error

        connection, key, from_environment = self._connection, find_key(self._connection), Settings()
        is_own_server = bool(usual_variable(connection))
        if not key and not is_own_server:
            raise InputError("This server needs its own key: save one with the connection, or set key_variable.")
        if not (key or from_environment.access_token or from_environment.user):
            raise InputError(
                "GigaChat needs an authorization key: save one with the connection, or set GIGACHAT_CREDENTIALS."
            )
        # The SDK takes these from the environment unless they are given.
        no_others = {} if is_own_server else dict.fromkeys(("access_token", "user", "password"), "")
        auth_url = connection.auth_url or from_environment.auth_url
        authority = connection.ca_bundle_file or from_environment.ca_bundle_file or ""
        options = {
            "base_url": connection.address,
            "auth_url": auth_url,
            "credentials": key,
            "scope": connection.scope or from_environment.scope,
            "ca_bundle_file": authority,
            "timeout": connection.timeout,
        }
        with _our_turn(connection):
            if (identity := json.dumps(options)) not in _clients:
                client = GigaChatSyncClient(**without_unset(options | no_others), max_retries=0)
                # The SDK has no setting for a proxy, so it is handed HTTP clients that are ready.
                shared: dict[str, Any] = {"ca_bundle_file": authority, "timeout": connection.timeout}
                if not (from_environment.verify_ssl_certs or authority):
                    shared["verify"] = False
                client._client_instance = client_for(connection.address, base_url=connection.address, **shared)
                client._auth_client_instance = client_for(auth_url, **shared)
                _clients[identity] = client
            try:
                yield _clients[identity]
            except ResponseError as error:
                raise refusal(connection, error.status_code, error.content, error.headers, key) from None


@contextmanager
def _our_turn(connection: Connection) -> Iterator[None]:
    """A personal account allows one request at a time, be it from the window, a command or the MCP server."""
    try:
        with FileLock(app_folder("config") / "gigachat.lock", connection.timeout, thread_local=False):
            yield
    except Timeout:
        raise timed_out(connection) from None


def _message(message: ChatMessage) -> Json:
    """Its functions differ from OpenAI's tools: one call a message, arguments as an object, results as JSON."""
    if message.answers:
        result = json.dumps({"result": message.content}, ensure_ascii=False)
        return {"role": "function", "name": message.answers.name, "content": result}
    written: Json = {"role": message.role, "content": message.content}
    for call in message.calls[:1]:
        written["function_call"] = {"name": call.name, "arguments": call.arguments or {}}
        written["functions_state_id"] = call.id or None
    return without_unset(written)
