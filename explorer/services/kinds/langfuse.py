"""LangFuse: traces over OTLP, and datasets and scores through its public API."""

from base64 import b64encode
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import Field

from explorer.batches import batches
from explorer.errors import InputError
from explorer.messages import Message
from explorer.services.service import ServiceFailure
from explorer.services.traces import Item, Receiver, Trace, Wait
from explorer.text import stable_id

if TYPE_CHECKING:
    import httpx

_SCORES_AT_ONCE = 100
_PARTLY_TAKEN = 207


class LangFuse(Receiver):
    kind = "langfuse"
    title = Message("Traces and datasets to LangFuse")
    default_address = "https://cloud.langfuse.com"
    key_title = Message("Secret key")
    key_use = "required"

    public_key: str = Field(default="", pattern=r"^[A-Za-z0-9_-]*$", title=Message("Public key"), description="pk-lf-…")

    def model_post_init(self, context: Any) -> None:
        if self.public_key.startswith("sk-"):
            raise InputError("That is the secret key. The public key begins with pk-.")
        if not self.public_key:
            raise InputError("{name} needs the project's public key (public_key).", name=self.name)

    @property
    def traces_url(self) -> str:
        return self._url("otel/v1/traces")

    @property
    def project(self) -> str:
        return f"{self.address} {self.public_key}"

    def headers(self) -> dict[str, str]:
        pair = b64encode(f"{self.public_key}:{self.key()}".encode()).decode()
        return {"Authorization": f"Basic {pair}", "x-langfuse-ingestion-version": "4"}

    def probe(self) -> Message:
        with self.client(headers=self.headers()) as client:
            name = self.accepted(client.get(self._url("projects"))).json()["data"][0]["name"]
        return Message("The keys are those of the project “{name}”.", name=name)

    def save_dataset(self, name: str, items: Sequence[Item], wait: Wait) -> str:
        """LangFuse replaces a dataset by its name and an item by its id, so this can be repeated."""
        with self.client(headers=self.headers()) as client:
            dataset: str = self._create(client, "v2/datasets", {"name": name}, wait).json()["id"]
            for item in items:
                body: dict[str, Any] = {"datasetName": name, "id": item.id, "input": item.question}
                if item.answers:
                    body["expectedOutput"] = item.answers if item.answers[1:] else item.answers[0]
                if item.documents:
                    body["metadata"] = {"documents": item.documents}
                self._create(client, "dataset-items", body, wait)
        return dataset

    def send(self, traces: Sequence[Trace], wait: Wait | None = None) -> None:
        """Scores go first: after a failure they can be sent again, while spans would be there twice."""
        if wait:
            self._save_scores(traces, wait)
        super().send(traces, wait)

    def _save_scores(self, traces: Sequence[Trace], wait: Wait) -> None:
        with self.client(headers=self.headers()) as client:
            release = self.accepted(client.get(self._url("health"))).json()["version"]
            if release.startswith("3."):
                self._save_one_by_one(client, traces, wait)
                return
            # A score replaces an earlier one only if both the id and the time are the same.
            dated = [score | {"timestamp": trace.scored} for trace in traces for score in _scores(trace)]
            for batch in batches(dated, _SCORES_AT_ONCE):
                reply = self._create(client, "scores", batch, wait)
                if reply.status_code == _PARTLY_TAKEN:
                    count, why = reply.json()["rejected"], reply.json()["errors"][0]["message"]
                    raise ServiceFailure("Scores that it refused: {count:,}. {why}", count=count, why=why[:400])

    def _save_one_by_one(self, client: "httpx.Client", traces: Sequence[Trace], wait: Wait) -> None:
        """Version 3 takes no lists, and learns of an experiment from a request and not from the spans."""
        for trace in traces:
            for score in _scores(trace):
                self._create(client, "scores", score, wait)
            run, item = (trace.shared[f"langfuse.experiment.{name}"] for name in ("name", "item.id"))
            link = {"runName": run, "datasetItemId": item, "traceId": trace.id}
            self._create(client, "dataset-run-items", link, wait)

    def _create(self, client: "httpx.Client", path: str, body: object, wait: Wait) -> "httpx.Response":
        return self.accepted(self.post(client, self._url(path), wait, json=body))

    def _url(self, path: str) -> str:
        return f"{self.address.partition('/api/public')[0]}/api/public/{path}"


def _scores(trace: Trace) -> list[dict[str, Any]]:
    target = {"traceId": trace.id, "observationId": trace.root.id, "dataType": "NUMERIC", "environment": "experiment"}
    return [
        {"id": stable_id(trace.id, name, length=32), "name": name, "value": value, **target}
        for name, value in trace.scores.items()
    ]


KIND = LangFuse
