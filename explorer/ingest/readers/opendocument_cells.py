"""The values of an OpenDocument spreadsheet, as the other formats give them."""

import datetime
import re
from contextlib import suppress
from typing import Any

from explorer.ingest.readers.number_formats import in_full, shown_time
from explorer.ingest.readers.package import attribute

_DURATION = re.compile(r"PT(\d{1,9})H(\d{1,2})M(\d{1,2})[.\d]*S")
_NUMBER = re.compile(r"(\D*?)(\d(?:[\d\s.,'’]*\d)?)(\D*(?:[^\W\d]\d\D*)?)")
_MOST_DECIMALS = 15


def typed_value(cell: Any, shown: str) -> str | None:
    """A number, a date, an error or a formula with no value; None for text. `shown` follows the writer's country."""
    kinds = {value for key, value in cell.items() if key.endswith("value-type")}
    if "error" in kinds:
        return ""
    if "boolean" in kinds:
        return attribute(cell, "boolean-value").upper()
    if "time" in kinds and (found := _DURATION.fullmatch(attribute(cell, "time-value"))):
        return shown_time(datetime.timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=int(found[3])))
    with suppress(ValueError):
        if "date" in kinds:
            return shown_time(datetime.datetime.fromisoformat(attribute(cell, "date-value")))
        if kinds & {"float", "currency", "percentage"}:
            return _number(float(attribute(cell, "value")), shown, "percentage" in kinds)
    if not kinds and cell.find("{*}p") is None and (formula := attribute(cell, "formula")):
        return re.sub(r"^\w+:|\[\.|\]|(?<=:)\.", "", formula)
    return None


def _number(value: float, shown: str, is_percentage: bool) -> str:
    """The signs and units that are shown, around the value in full. A number that is shown scaled stays as shown."""
    found = _NUMBER.fullmatch(shown)
    if not found:
        return (
            shown if any(map(str.isalpha, shown)) and not any(map(str.isdigit, shown)) else _unless_coded(value, shown)
        )
    before, number, after = found.groups()
    digits = int(re.sub(r"\D", "", number))
    for size in (abs(value) * 100, abs(value)) if is_percentage or "%" in after else (abs(value),):
        decimals = next((n for n in range(_MOST_DECIMALS) if abs(size * 10**n - digits) <= 0.501), None)
        if decimals is not None:
            minus = "-" if value < 0 and not set(before + after) & set("(-−") else ""
            text = in_full(size, decimals)
            return f"{minus}{before}{text.zfill(len(number)) if number.isdecimal() else text}{after}"
    return shown


def _unless_coded(value: float, shown: str) -> str:
    """A telephone number or an account keeps its dashes."""
    return shown if re.search(r"\d\)? ?-\d", shown) else in_full(value)
