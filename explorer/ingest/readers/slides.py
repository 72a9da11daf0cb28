"""The order in which people read the shapes of a slide. A file has them in the order in which they were made."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

Content = TypeVar("Content")

_OVERHANG = 0.12
"""Boxes are drawn larger than their text, so neighbours overlap by up to this share of their size."""
_LABEL_WIDTH = 0.7


class Box(NamedTuple):
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0

    def span(self, across: bool) -> tuple[float, float]:
        start, size = (self.left, self.width) if across else (self.top, self.height)
        return start + _OVERHANG * size, start + (1 - _OVERHANG) * size

    def meets(self, other: "Box") -> bool:
        return (
            self.left <= other.left + other.width
            and other.left <= self.left + self.width
            and self.top <= other.top + other.height
            and other.top <= self.top + self.height
        )


class Placed(NamedTuple, Generic[Content]):
    """A label, such as "Owner:", is read with what stands to its right."""

    box: Box
    content: Content
    is_label: bool = False


def reading_order(shapes: Sequence[Placed[Content]]) -> list[Content]:
    """Down each column in turn, wherever shapes stand in columns. Otherwise from the top, and then from the left."""
    if len(shapes) <= 1:
        return [shape.content for shape in shapes]
    columns, bands = _cut(shapes, across=True), _cut(shapes, across=False)
    if len(columns) > 1 and (len(bands) == 1 or not _labels_the_next(columns)):
        parts = columns
    elif len(bands) > 1:
        parts = bands if len(columns) > 1 else _with_columns_joined(bands)
    else:
        return [shape.content for shape in sorted(shapes, key=lambda shape: (shape.box.top, shape.box.left))]
    return [content for part in parts for content in reading_order(part)]


def _cut(shapes: Sequence[Placed[Content]], across: bool) -> list[list[Placed[Content]]]:
    """The groups that clear gaps divide them into."""
    groups: list[list[Placed[Content]]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=lambda shape: shape.box.span(across)[0]):
        start, end = shape.box.span(across)
        if start > reach:
            groups.append([])
        groups[-1].append(shape)
        reach = max(reach, end)
    return groups


def _labels_the_next(columns: list[list[Placed[Content]]]) -> bool:
    """Whether the first column is of dates, numbers or captions, one for each row."""
    first, second = (max(shape.box.width for shape in column) for column in columns[:2])
    is_level = len(columns[0]) == len(columns[1]) == len(_cut([*columns[0], *columns[1]], across=False))
    return is_level and (first < _LABEL_WIDTH * second or all(shape.is_label for shape in columns[0]))


def _with_columns_joined(bands: list[list[Placed[Content]]]) -> list[list[Placed[Content]]]:
    """Bands that go on in the same columns are one, between the shapes that span them."""
    joined = [bands[0]]
    for band in bands[1:]:
        if len(_cut(joined[-1], across=True)) > 1 and len(_cut([*joined[-1], *band], across=True)) > 1:
            joined[-1] = [*joined[-1], *band]
        else:
            joined.append(band)
    return joined
