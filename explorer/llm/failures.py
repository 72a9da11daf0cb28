"""A server's failures, turned into sentences that say what to do."""

import json
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from socksio import SOCKSError

from explorer.llm.connections import Connection
from explorer.llm.keys import usual_variable
from explorer.llm.protocol import Json, NoToolsError, ServiceError, TooLongError
from explorer.messages import Message, sentences

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|(prompt|input).{0,20}too (long|large)|too many tokens|tokens limit"
    r"|range of input length",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(
    r"(not support|unsupported|unknown|unrecognized).{0,40}(tool|function)"
    r"|(tool|function).{0,40}(not supported|not permitted|requires)",
    re.IGNORECASE,
)
_TRANSIENT = frozenset({408, 429, 500, 502, 503, 504, 529})
_RATE_LIMIT = re.compile(r"rate_?limit|too_many_requests|throttling|resource_exhausted", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<[a-zA-Z!?]")


def refusal(
    connection: Connection, status: int, body: object, headers: Mapping[str, str] | None = None, key: str = ""
) -> ServiceError:
    """The error for an HTTP failure, or for an error object that came under status 200."""
    said = words_of(body, key)
    address, model = connection.address, connection.model
    its_words = Message("It said: {words}", words=said) if said else ""
    if status in (401, 403):
        variable = connection.key_variable or usual_variable(connection)
        fault = Message("The server at {address} refused access ({status}).", address=address, status=status)
        if connection.name:
            advice = Message("Check the connection's key.")
        elif variable:
            advice = Message("Put a valid key in {variable}.", variable=variable)
        else:
            advice = Message("Put its key in an environment variable, and name that with --set key_variable=NAME.")
        return ServiceError(sentences(fault, advice, its_words), status=status, said=said)
    if status == 413 or (status != 429 and _TOO_LONG.search(said)):
        fault = Message(
            "The request is too long for {model}. Set the context length to what it really has.", model=model
        )
        return TooLongError(sentences(fault, its_words), status=status, said=said)
    if _NO_TOOLS.search(said):
        fault = Message("{model} cannot call tools.", model=model)
        return NoToolsError(sentences(fault, its_words), status=status, said=said)
    if status == 404:
        fault = Message("The server at {address} has no such model or path (404).", address=address)
        advice = Message("Check the address and the model's name.")
        if connection.provider == "ollama" and model:
            advice = Message("Check the address and the model's name (ollama pull {model}).", model=model)
        return ServiceError(sentences(fault, advice, its_words), status=status, said=said)
    if 300 <= status < 400:
        fault = Message(
            "The server at {address} redirects elsewhere ({status}). Give the final address.",
            address=address,
            status=status,
        )
        return ServiceError(fault, status=status)
    if status == 200:
        fault = Message("The server at {address} failed.", address=address)
    else:
        fault = Message("The server at {address} failed ({status}).", address=address, status=status)
    wait = retry_after((headers or {}).get("retry-after", ""))
    later = Message("It asks to wait {seconds:.0f} s.", seconds=wait) if wait >= 1 else ""
    return ServiceError(
        sentences(fault, later, its_words), status=status, said=said, transient=status in _TRANSIENT, retry_after=wait
    )


def words_of(body: object, key: str) -> str:
    """What a server says of its failure, in short and without the key."""
    said = _message_in(body)
    return " ".join((said.replace(key, "***") if len(key) > 3 else said).split())[:400]


def status_in_stream(part: Json) -> int:
    """The status of a passing failure that an error under status 200 stands for; 200 for any other."""
    error = part["error"] if isinstance(part.get("error"), dict) else part
    codes = [str(error.get(name)) for name in ("code", "status", "type")]
    stated = next((status for status in _TRANSIENT if str(status) in codes), 200)
    return 429 if any(map(_RATE_LIMIT.search, codes)) else stated


def timed_out(connection: Connection) -> ServiceError:
    address = connection.address
    return ServiceError(Message("The server at {address} did not answer in time: it timed out.", address=address))


def retry_after(header: str) -> float:
    """Seconds to wait. The header holds either those or a date."""
    if re.fullmatch(r"\s*\d+(\.\d+)?\s*", header):
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except ValueError:
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


@contextmanager
def explained(connection: Connection) -> Iterator[None]:
    """Around any exchange with a server: nothing but a `ServiceError` comes of the network or of a strange reply."""
    address = connection.address
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        if is_distrust(error):
            root = (
                Message("the Russian Trusted Root CA")
                if connection.provider == "gigachat"
                else Message("its root certificate")
            )
            advice = Message("Give {root} as the connection's certificate file (ca_bundle_file).", root=root)
            raise ServiceError(
                sentences(Message("The certificate of {address} is not trusted.", address=address), advice)
            ) from error
        advice = (
            Message("Is Ollama running?")
            if connection.provider == "ollama"
            else Message("Check the address and the network.")
        )
        raise ServiceError(
            sentences(Message("Cannot connect to the LLM server at {address}.", address=address), advice)
        ) from error
    except httpx.TimeoutException as error:
        raise timed_out(connection) from error
    except (httpx.HTTPError, httpx.InvalidURL, SOCKSError) as error:
        raise ServiceError(
            Message("The connection to {address} broke: {cause}", address=address, cause=error), transient=True
        ) from error
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ServiceError(
            Message(
                "The reply from {address} is not in the {provider} protocol. Check the address and provider.",
                address=address,
                provider=connection.provider,
            )
        ) from error
    except OSError as error:
        raise ServiceError(
            Message(
                "Cannot set up a connection to {address}. Check the certificate file: {cause}",
                address=address,
                cause=error,
            )
        ) from error


def is_distrust(error: BaseException | None) -> bool:
    """Windows and macOS word it their own way."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _message_in(body: object) -> str:
    if isinstance(body, bytes):
        body = body.decode("utf-8", "replace")
    if isinstance(body, str):
        try:
            parsed = json.loads(body)
        except ValueError:
            return "" if _MARKUP.match(body) else body
        return _message_in(parsed) if isinstance(parsed, dict | list) else body
    if isinstance(body, list) and body:
        return _message_in(body[0])
    if isinstance(body, dict):
        inner = body.get("error") or body.get("message") or body.get("detail")
        return _message_in(inner) if inner else json.dumps(body, ensure_ascii=False)
    return ""
