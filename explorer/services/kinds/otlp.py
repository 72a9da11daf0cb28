"""Any receiver of OTLP over HTTP, such as the OpenTelemetry Collector or Jaeger."""

import time

from pydantic import Field

from explorer.messages import Message
from explorer.services.traces import Receiver, Span, Trace

_PATH = "/v1/traces"


class Otlp(Receiver):
    kind = "otlp"
    title = Message("Traces to an OpenTelemetry receiver")
    default_address = "http://127.0.0.1:4318"

    key_header: str = Field(
        default="",
        pattern=r"^[A-Za-z0-9_-]*$",
        title=Message("Header for the key"),
        description=Message("Only if it is not a bearer token"),
    )

    @property
    def traces_url(self) -> str:
        return self.address.removesuffix(_PATH) + _PATH

    def headers(self) -> dict[str, str]:
        if not (key := self.key()):
            return {}
        return {self.key_header: key} if self.key_header else {"Authorization": f"Bearer {key}"}

    def probe(self) -> Message:
        now = time.time_ns()
        self.send([Trace(Span("connection test", "span", now, now))])
        return Message("{address} took a test span.", address=self.traces_url)


KIND = Otlp
