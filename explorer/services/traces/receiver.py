"""A service that takes traces over OTLP/HTTP."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from explorer.messages import Message
from explorer.services.service import Service, ServiceFailure
from explorer.services.traces.spans import Item, Trace

if TYPE_CHECKING:
    import httpx

Wait = Callable[[float], None]
"""Lets so many seconds pass. It is called before every request, and may raise `Cancelled`."""

_BUSY = (429, 502, 503, 504)
_MOST_TRIES, _LONGEST_PAUSE = 4, 65
_SECONDS_FOR_AN_ANSWER = 4


class Receiver(Service):
    needs: ClassVar[Mapping[str, str]] = {"opentelemetry.proto": "traces"}

    document_text: bool = Field(
        default=False,
        title=Message("Also send the text of documents"),
        description=Message("Prompts, passages, answers and file names"),
    )

    @property
    def sends(self) -> Message:
        if self.document_text:
            return Message(
                "Every question and answer, with the whole prompts: passages, file names and the chat's memory. "
                "Also question sets with their reference answers, and scores."
            )
        return Message(
            "Every question that is asked or evaluated, with the model's name, the kinds of step, times, token counts "
            "and scores. No passage, answer or document's name."
        )

    @property
    def traces_url(self) -> str:
        raise NotImplementedError

    @property
    def project(self) -> str:
        """Tells one store of traces from another, so that none is sent a run twice."""
        return self.address

    def headers(self) -> dict[str, str]:
        raise NotImplementedError

    def save_dataset(self, name: str, items: Sequence[Item], wait: Wait) -> str:
        """Returns its id there. Empty if this receiver keeps no datasets."""
        return ""

    def send(self, traces: Sequence[Trace], wait: Wait | None = None) -> None:
        """With no `wait` somebody is waiting for an answer, so there is one short try."""
        from explorer.services.traces.otlp import PROTOBUF, encoded, rejection

        content = encoded(traces, with_text=self.document_text)
        with self.client(headers=self.headers(), **({} if wait else {"timeout": _SECONDS_FOR_AN_ANSWER})) as client:
            reply = self.post(client, self.traces_url, wait, content=content, headers={"Content-Type": PROTOBUF})
            self.accepted(reply)
            if reply.headers.get("content-type", "").startswith(PROTOBUF):
                rejected, why = rejection(reply.content)
            else:  # LangFuse replies in JSON. A web page, such as a sign-in form, fails here.
                partial = (reply.json() if reply.content else {}).get("partialSuccess") or {}
                rejected, why = int(partial.get("rejectedSpans", 0)), partial.get("errorMessage", "")
        if rejected:
            raise ServiceFailure("Spans that it refused: {count:,}. {why}", count=rejected, why=why[:400])

    def post(self, client: "httpx.Client", url: str, wait: Wait | None, **request: Any) -> "httpx.Response":
        """Again if the server is busy, after as long as it asks."""
        from explorer.llm.failures import retry_after

        if wait is None:
            return client.post(url, **request)
        pause = 0.0
        for tried in range(_MOST_TRIES):
            wait(pause)
            reply = client.post(url, **request)
            pause = retry_after(reply.headers.get("retry-after", "")) or 2**tried
            if reply.status_code not in _BUSY or pause > _LONGEST_PAUSE:
                break
        return reply
