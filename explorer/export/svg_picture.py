"""The graph as a vector picture for a report: a title, labels that do not overlap, and a legend."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from html import escape

from explorer.export.content import Content, line_width
from explorer.export.tables import printable
from explorer.graph.palette import DENIAL, type_color
from explorer.model.graph import Relation
from explorer.model.schema import is_directed
from explorer.text import shortened

_INK, _FACT, _FAINT = "#1d2430", "#5b6575", "#c5cbd5"
_DOTTED = ' stroke-dasharray="0.1 5" stroke-linecap="round"'
_MARGIN = 40
_LONGEST_LABEL = 36
_CELL = 6


class _Labels:
    """Text that is written only where there is room."""

    def __init__(self) -> None:
        self._taken: set[tuple[int, int]] = set()
        self.elements: list[str] = []
        self.corners: list[complex] = []

    def reserve(self, centre: complex, width: float, height: float) -> bool:
        half = complex(width, height) / 2
        low, high = (centre - half) / _CELL, (centre + half) / _CELL
        columns, rows = range(round(low.real), round(high.real)), range(round(low.imag), round(high.imag))
        cells = {(column, row) for column in columns for row in rows}
        if free := self._taken.isdisjoint(cells):
            self._taken |= cells
            self.corners += (centre - half, centre + half)
        return free

    def write(self, text: str, size: float, color: str, around: complex, clearance: float = 0, side: int = 1) -> None:
        text = shortened(text, _LONGEST_LABEL)
        width = _width(text, size)
        down, aside = side * 1j * (clearance + size * 0.6 + 5), clearance + width / 2 + 6
        for offset in (down, -down, aside, -aside) if clearance else (0,):
            if self.reserve(around + offset, width, size * 1.2):
                at = around + offset + 0.35j * size
                # A halo of its own, since not every editor knows `paint-order`.
                self.elements.append(_text(text, at, size, "#fff", 'stroke="#fff" stroke-width="5" aria-hidden="true"'))
                self.elements.append(_text(text, at, size, color))
                return


def svg_picture(content: Content) -> Iterator[str]:
    at = {node: complex(*point) for node, point in content.positions.items()}
    labels = _Labels()
    for node_id, radius in content.radii.items():
        labels.reserve(at[node_id], 1.8 * radius, 1.8 * radius)
    for node in content.nodes:
        radius, side = content.radii[node.id], -1 if node.id in content.crowded_below else 1
        labels.write(node.name, 11 + radius / 4, _INK, at[node.id], radius, side)
    lines = [_line(relation, content, at, labels) for relation in content.relations]

    corners = [*labels.corners, *at.values()] or [0j]
    left, top = min(z.real for z in corners), min(z.imag for z in corners)
    width, height = max(max(z.real for z in corners) - left, 520), max(z.imag for z in corners) - top
    # The title and legend grow with the picture, to be legible when it is fitted to a page.
    zoom = max(1.0, width / 1200)
    caption, caption_height = _caption(content, width / zoom)
    margin = _MARGIN * zoom
    above = caption_height * zoom + margin
    box = (left - margin, top - above, width + 2 * margin, height + above + margin)
    yield (
        "<!-- Made by GraphRAG Explorer -->\n"
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{" ".join(f"{side:.0f}" for side in box)}" '
        f'width="{box[2] / zoom:.0f}" height="{box[3] / zoom:.0f}" '
        'font-family="Segoe UI, Helvetica Neue, Noto Sans, Arial, sans-serif" stroke-linejoin="round">\n'
        f"<title>{_xml(content.title or 'Graph')}</title>\n"
        f'<rect x="{box[0]:.0f}" y="{box[1]:.0f}" width="{box[2]:.0f}" height="{box[3]:.0f}" fill="#fff"/>\n'
    )
    yield from reversed(lines)
    for node in reversed(content.nodes):
        yield _dot(at[node.id], content.radii[node.id], type_color(node.type), node.name)
    yield from ('<g text-anchor="middle">\n', *labels.elements, "</g>\n")
    yield f'<g transform="translate({left:.0f} {top - above + margin:.0f}) scale({zoom:.3f})">\n{caption}</g>\n</svg>\n'


def _line(relation: Relation, content: Content, at: dict[str, complex], labels: _Labels) -> str:
    start, end = at[relation.source], at[relation.target]
    control = (start + end) / 2 - 1j * (end - start) * content.bends[relation.key] * 1.4
    color = DENIAL if relation.negated else _FACT if relation.is_fact else _FAINT
    width, head = line_width(relation), ""
    if relation.is_fact:
        labels.write(content.label(relation), 11, color, (start + end) / 4 + control / 2)
    if relation.is_fact and is_directed(relation.type, content.schema):
        heading = (end - control) / (abs(end - control) or 1)
        tip = end - heading * (content.radii[relation.target] + 1)
        end = tip - heading * (6 + 2 * width)
        wing = 1j * heading * (2.5 + width)
        head = f'<path d="M{_xy(tip)}L{_xy(end + wing)}L{_xy(end - wing)}Z" fill="{color}"/>'
    dashes = ' stroke-dasharray="6 4"' if relation.negated else _DOTTED if relation.qualifiers.ended else ""
    course = f"M{_xy(start)}Q{_xy(control)} {_xy(end)}"
    return f'<path d="{course}" fill="none" stroke="{color}" stroke-width="{width:.1f}"{dashes}/>{head}\n'


def _caption(content: Content, width: float) -> tuple[str, float]:
    """The title, the legend and what was left out, with their height."""
    parts, x, y = [], 0.0, 0.0
    if content.title:
        parts.append(
            _text(content.title, 8j, min(22, 22 * width / _width(content.title, 23)), _INK, 'font-weight="600"')
        )
        y = 36
    for type, _ in Counter(node.type for node in content.nodes).most_common():
        if x and x + _width(type, 13) + 16 > width:
            x, y = 0, y + 22
        parts += _dot(complex(x + 6, y), 6, type_color(type), type), _text(type, complex(x + 17, y + 4), 13, _FACT)
        x += _width(type, 13) + 36
    if content.nodes_over_limit or content.relations_over_limit:
        y += 24
        note = f"Left out: {content.nodes_over_limit:,} nodes and {content.relations_over_limit:,} relations."
        parts.append(_text(note, complex(0, y + 4), 13, _FACT))
    if content.is_redacted:
        y += 24
        parts.append(_text("Some content was withheld.", complex(0, y + 4), 13, _FACT))
    return "".join(parts), y + 36


def _dot(at: complex, radius: float, color: str, name: str) -> str:
    place = f'cx="{at.real:.1f}" cy="{at.imag:.1f}" r="{radius:.1f}"'
    return f'<circle {place} fill="{color}" stroke="#fff"><title>{_xml(name)}</title></circle>\n'


def _text(text: str, at: complex, size: float, color: str, more: str = "") -> str:
    place = f'x="{at.real:.1f}" y="{at.imag:.1f}"'
    return f'<text {place} font-size="{size:.1f}" fill="{color}" {more}>{_xml(text)}</text>\n'


def _width(text: str, size: float) -> float:
    return size * sum(1.0 if unicodedata.east_asian_width(c) in "WF" else 0.7 if c.isupper() else 0.57 for c in text)


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _xml(text: str) -> str:
    return escape(printable(text))
