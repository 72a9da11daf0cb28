"""Spans as OTLP messages.

They are built directly, since the SDK's exporter would add headers and attributes from `OTEL_*` variables, which
were set for some other receiver.
"""

from collections.abc import Sequence
from importlib.metadata import version

from google.protobuf.message import DecodeError  # type: ignore[import-untyped,unused-ignore]
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, ArrayValue, InstrumentationScope, KeyValue
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1 import trace_pb2

from explorer.services.traces.spans import Attributes, Span, Trace
from explorer.settings import APP_NAME
from explorer.text import well_formed

PROTOBUF = "application/x-protobuf"
_LONGEST_VALUE = 100_000


def encoded(traces: Sequence[Trace], *, with_text: bool) -> bytes:
    spans = [_span(span, trace, with_text) for trace in traces for span in (trace.root, *trace.children)]
    release = version(APP_NAME)
    ours = trace_pb2.ResourceSpans(
        resource=Resource(attributes=_pairs({"service.name": APP_NAME, "service.version": release})),
        scope_spans=[trace_pb2.ScopeSpans(scope=InstrumentationScope(name=APP_NAME, version=release), spans=spans)],
    )
    message: bytes = ExportTraceServiceRequest(resource_spans=[ours]).SerializeToString()
    return message


def rejection(reply: bytes) -> tuple[int, str]:
    """How many spans a receiver refused under a status of success, and why."""
    try:
        partial = ExportTraceServiceResponse.FromString(reply).partial_success
    except DecodeError as error:
        raise ValueError("not OTLP") from error
    return partial.rejected_spans, partial.error_message


def _span(span: Span, trace: Trace, with_text: bool) -> trace_pb2.Span:
    common: Attributes = {"langfuse.trace.name": trace.root.name, "langfuse.observation.type": span.role}
    kinds = trace_pb2.Span.SpanKind
    return trace_pb2.Span(
        trace_id=bytes.fromhex(trace.id),
        span_id=bytes.fromhex(span.id),
        parent_span_id=b"" if span is trace.root else bytes.fromhex(trace.root.id),
        name=span.name,
        kind=kinds.SPAN_KIND_CLIENT if span.role == "generation" else kinds.SPAN_KIND_INTERNAL,
        start_time_unix_nano=span.start,
        end_time_unix_nano=span.end,
        attributes=_pairs(common | trace.shared | span.attributes | (span.text if with_text else {})),
        status=trace_pb2.Status(code=trace_pb2.Status.STATUS_CODE_ERROR, message=span.fault) if span.fault else None,
    )


def _pairs(attributes: Attributes) -> list[KeyValue]:
    return [KeyValue(key=key, value=_value(value)) for key, value in attributes.items() if value != ""]


def _value(value: str | int | float | bool | tuple[str, ...]) -> AnyValue:
    match value:
        case bool():
            return AnyValue(bool_value=value)
        case int():
            return AnyValue(int_value=value)
        case float():
            return AnyValue(double_value=value)
        case tuple():
            return AnyValue(array_value=ArrayValue(values=map(_value, value)))
    return AnyValue(string_value=well_formed(value[:_LONGEST_VALUE]))
