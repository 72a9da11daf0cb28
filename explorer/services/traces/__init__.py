"""Receivers of OpenTelemetry traces, and what they are sent."""

from explorer.services.traces.receiver import Receiver, Wait
from explorer.services.traces.spans import INPUT, OUTPUT, Attributes, Item, Role, Span, Trace, as_json

__all__ = ["INPUT", "OUTPUT", "Attributes", "Item", "Receiver", "Role", "Span", "Trace", "Wait", "as_json"]
