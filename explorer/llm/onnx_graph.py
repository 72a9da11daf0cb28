"""Writes an ONNX graph as bytes. The `onnx` package would too, but it cannot be installed beside fast-graphrag.

The field numbers are those of the ONNX protocol buffer schema.
"""

import struct
from typing import Any

from numpy.typing import NDArray

_ELEMENT_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
_IR_VERSION = 8
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}


def _varint(number: int) -> bytes:
    number &= (1 << 64) - 1
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*digits, number])


def _field(number: int, value: int | float | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    content = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _float_tensor(name: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _ELEMENT_TYPES["float32"])))


class OnnxGraph:
    """One float input, named `INPUT`, and one float output. Methods return the name of the value that they add."""

    INPUT = "input"

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def _new_name(self) -> str:
        return f"v{len(self._parts)}"

    def constant(self, array: NDArray[Any]) -> str:
        name = self._new_name()
        shape = b"".join(_field(1, size) for size in array.shape)
        tensor = shape + _field(2, _ELEMENT_TYPES[array.dtype.name]) + _field(8, name) + _field(9, array.tobytes())
        self._parts.append(_field(5, tensor))
        return name

    def apply(self, operator: str, *inputs: str | NDArray[Any], **attributes: int | float) -> str:
        """`operator` may begin with its domain, as in com.microsoft.Gelu."""
        domain, _, kind = operator.rpartition(".")
        node = b"".join(_field(1, value if isinstance(value, str) else self.constant(value)) for value in inputs)
        name = self._new_name()
        node += _field(2, name) + _field(4, kind) + _field(7, domain)
        for key, value in attributes.items():
            typed = _field(3, value) + _field(20, 2) if isinstance(value, int) else _field(2, value) + _field(20, 1)
            node += _field(5, _field(1, key) + typed)
        self._parts.append(_field(1, node))
        return name

    def model(self, output: str) -> bytes:
        ends = _field(2, "graph") + _field(11, _float_tensor(self.INPUT)) + _field(12, _float_tensor(output))
        sets = b"".join(_field(8, _field(1, domain) + _field(2, number)) for domain, number in _OPERATOR_SETS.items())
        return _field(1, _IR_VERSION) + sets + _field(7, b"".join([*self._parts, ends]))
