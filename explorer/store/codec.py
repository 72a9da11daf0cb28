"""Records to rows and back, by field name. Every store uses it, so a new field with a default needs no store code.

A field may hold text, a `Message`, a number, a bool, None, or tuples, sets, mappings and records of those. A value that
equals its default is not stored, which makes defaults a part of the format: add fields, but change no default.
"""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat
from operator import attrgetter, itemgetter
from types import NoneType, UnionType
from typing import Any, Generic, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from explorer.messages import Message, message_from_json, message_to_json

R = TypeVar("R")
Decoder = Callable[[Any], Any]

EXTRA = "extra"
_PLAIN = frozenset({str, int, float, bool, NoneType})
_REQUIRED = object()

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def encode(value: Any) -> Any:
    """As JSON holds it. A record becomes an object of the fields that differ from their defaults."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, Message):
        return message_to_json(value)
    if _is_record(type(value)):
        given = ((name, getattr(value, name), default) for name, default in _defaults(type(value)).items())
        return {name: encode(field) for name, field, default in given if field != default}
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(encode, value))
    return sorted(map(encode, value), key=to_json) if isinstance(value, set | frozenset) else value


def decode(kind: type[R], stored: Any) -> R:
    """A field that was not stored gets its default, and one that the record lacks is passed over."""
    decoders = _decoders(kind)
    return kind(**{name: decoders[name](value) for name, value in stored.items() if name in decoders})


def encode_all(kind: type[R], records: Sequence[R]) -> str:
    """Many records as one piece of JSON, with a list of values for each field."""
    columns = {}
    for name, default in _defaults(kind).items():
        values = list(map(attrgetter(name), records))
        if values.count(default) < len(values):
            columns[name] = values if _PLAIN.issuperset(map(type, values)) else list(map(encode, values))
    return to_json(columns)


def decode_all(kind: type[R], stored: str) -> list[R]:
    if not (found := json.loads(stored)):
        return []
    columns: list[Any] = []
    decoders = _decoders(kind)
    for name, default in _defaults(kind).items():
        if name not in found:
            columns.append(repeat(default))
        elif _PLAIN.issuperset(map(type, found[name])):
            columns.append(found[name])
        else:
            columns.append(map(decoders[name], found[name]))
    return list(map(kind, *columns))


class Codec(Generic[R]):
    """One kind of record as a row: the `columns` that a store queries by, then all other fields as JSON in `extra`.

    `joined` fields are kept elsewhere by the store, which gives them back at the head of a row. A column that holds
    a tuple is a list, or with `flat` the text of one. A `Message` in a column is its text there, and whole in `extra`.
    """

    def __init__(self, kind: type[R], columns: str, *, joined: str = "", flat: bool = False) -> None:
        self._kind, self.columns, self.joined = kind, columns.split(), joined.split()
        self.written = [*self.columns, EXTRA]
        defaults, hints = _defaults(kind), get_type_hints(kind)
        others = [name for name in defaults if name not in (*self.joined, *self.columns)]
        self._others = {name: defaults[name] for name in others}
        self._other_defaults = list(self._others.values())
        self._read_columns, self._read_others = _reader(self.columns), _reader(others)
        self._place = {name: index for index, name in enumerate((*self.joined, *self.columns, *others))}
        self._in_field_order = itemgetter(*map(self._place.__getitem__, defaults))
        lists = [name for name in self.columns if get_origin(hints[name]) is tuple]
        self._writers = [(self.columns.index(name), _flat_list if flat else encode) for name in lists]
        self._readers = [(self._place[name], _list_reader(hints[name], flat)) for name in lists]
        self._readers += [(self._place[name], bool) for name in self.columns if hints[name] is bool]
        self._extra_values = lru_cache(maxsize=1_000)(self._read_extra)

    def row(self, record: R) -> list[Any]:
        """The values of `written`."""
        row, others, extra = self._read_columns(record), self._read_others(record), {}
        if others != self._other_defaults:
            pairs = zip(self._others.items(), others, strict=True)
            extra = {name: encode(value) for (name, default), value in pairs if value != default}
        if Message in map(type, row):
            cells = zip(self.columns, row, strict=True)
            extra |= {name: encode(value) for name, value in cells if isinstance(value, Message)}
        for index, write in self._writers:
            row[index] = write(row[index])
        row.append(to_json(extra) if extra else "")
        return row

    def record(self, row: Sequence[Any]) -> R:
        """From the values of `joined` and `written`."""
        *values, extra = row
        for index, read in self._readers:
            values[index] = read(values[index])
        values += self._other_defaults
        if extra:
            for index, value in self._extra_values(extra):
                values[index] = value
        return self._kind(*self._in_field_order(values))

    def reader(self, name: str) -> Decoder:
        """Reads one field out of `extra`, for a caller that has no time for whole records."""
        place, default = self._place[name], self._others[name]
        return lambda extra: dict(self._extra_values(extra)).get(place, default) if extra else default

    def _read_extra(self, extra: str) -> list[tuple[int, Any]]:
        decoders = _decoders(self._kind)
        return [(self._place[n], decoders[n](value)) for n, value in json.loads(extra).items() if n in decoders]


def _reader(names: Sequence[str]) -> Callable[[Any], list[Any]]:
    if len(names) < 2:
        return lambda record: [getattr(record, name) for name in names]
    read = attrgetter(*names)
    return lambda record: list(read(record))


def _flat_list(values: tuple[Any, ...]) -> str:
    return to_json(encode(values)) if values else "[]"


def _list_reader(hint: Any, flat: bool) -> Decoder:
    read = _decoder(hint)
    return (lambda text: () if text == "[]" else read(json.loads(text))) if flat else read


def _is_record(kind: Any) -> bool:
    return hasattr(kind, "_fields") or dataclasses.is_dataclass(kind)


def _defaults(kind: Any) -> dict[str, Any]:
    """Every field, in order."""
    return _described(kind)[0]


def _decoders(kind: Any) -> dict[str, Decoder]:
    return _described(kind)[1]


@cache
def _described(kind: Any) -> tuple[dict[str, Any], dict[str, Decoder]]:
    if dataclasses.is_dataclass(kind):
        defaults = {field.name: _default_of(field) for field in dataclasses.fields(kind)}
    else:
        defaults = {name: kind._field_defaults.get(name, _REQUIRED) for name in kind._fields}
    hints = get_type_hints(kind)
    return defaults, {name: _decoder(hints[name]) for name in defaults}


def _default_of(field: dataclasses.Field[Any]) -> Any:
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return _REQUIRED if field.default is dataclasses.MISSING else field.default


def _decoder(hint: Any) -> Decoder:
    container, parts = get_origin(hint), get_args(hint)
    if hint in _PLAIN or hint is Message or container is Literal:
        return message_from_json
    if _is_record(hint):
        return lambda stored: decode(hint, stored)
    if container in (Union, UnionType):
        # At most one member can be more than plain, or the stored value would not tell which it is.
        [read] = {_decoder(part) for part in parts} - {message_from_json} or {message_from_json}
        return lambda stored: stored if type(stored) in _PLAIN else read(stored)
    if container is tuple and parts[-1] is not ...:
        readers = list(map(_decoder, parts))
        return lambda stored: tuple(read(item) for read, item in zip(readers, stored, strict=True))
    if container in (tuple, Sequence, list, set, frozenset):
        read_item, make = _decoder(parts[0]), tuple if container is Sequence else container
        return lambda stored: make(map(read_item, stored))
    if container in (dict, Mapping) and parts[0] is str:
        read_value = _decoder(parts[1])
        return lambda stored: {key: read_value(value) for key, value in stored.items()}
    raise TypeError(f"A field of type {hint} cannot be stored.")
