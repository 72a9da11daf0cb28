"""The graph as a vector picture for a slide or a report: a title, whole names, labelled arrows and a legend."""

import cmath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import count
from typing import NamedTuple

from explorer.export.content import WORDS, Content
from explorer.export.lettering import LINE_HEIGHT, Room, text_size, text_width, wrapped
from explorer.export.tables import printable
from explorer.graph.palette import DENIAL, type_color
from explorer.model.graph import Node, Relation
from explorer.model.schema import is_directed
from explorer.model.wording import term_of

_SLIDE, _MARGIN = complex(1280, 720), 28
"""On a slide 13⅓ inches wide, a unit is ¾ of a point."""
_NAME, _LABEL, _NOTE, _TITLE = 14, 12.5, 13, 24
_NAME_WIDTH, _PADDING = 118, complex(14, 8)
_MOST_ARRANGED = 100
_GROWTH = (1, 1.08, 1.2, 1.35, 1.55, 1.8)
_ALONG = (0.5, 0.44, 0.56, 0.37, 0.63, 0.3, 0.7, 0.22, 0.78)
_INK, _SOFT, _FAINT, _LIT, _DENIED = "#1d2430", "#515b6b", "#c5cbd5", "#1f5fc4", "#c62f35"
_DASHES = {"denial": ' stroke-dasharray="6 4"', "past": ' stroke-dasharray="0.1 5" stroke-linecap="round"'}


class _Box(NamedTuple):
    lines: list[str]
    size: complex


class _Drawing(NamedTuple):
    """`labels` has the centre of each fact's label that found room."""

    at: dict[str, complex]
    labels: dict[Relation, complex]
    corners: list[complex]


def svg_picture(content: Content, slide: complex = _SLIDE) -> Iterator[str]:
    boxes = {node.id: _box(content.name(node), _font_size(node, content)) for node in content.nodes}
    heading, legend = _heading(content, slide.real), _legend(content, slide.real)
    frame = complex(2 * _MARGIN, 2 * _MARGIN + heading.height + legend.height)
    drawing = _draw(content, boxes, slide - frame)

    corners = drawing.corners or [0j]
    low = complex(min(z.real for z in corners), min(z.imag for z in corners))
    extent = complex(max(z.real for z in corners), max(z.imag for z in corners)) - low
    # The title and legend grow with the sheet, to be legible when it is fitted to a page.
    inner = slide - frame
    zoom = max(1.0, extent.real / inner.real, min(extent.imag / inner.imag, _GROWTH[-1]))
    sheet = complex(slide.real * zoom, max(slide.imag * zoom, extent.imag + frame.imag * zoom))
    scale = min(1.4, inner.real * zoom / (extent.real or 1), (sheet - frame * zoom).imag / (extent.imag or 1))
    shift = sheet / 2 + 0.5j * zoom * (heading.height - legend.height) - (low + extent / 2) * scale
    yield (
        "<!-- Made by GraphRAG Explorer -->\n"
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {sheet.real:.0f} {sheet.imag:.0f}" '
        f'width="{sheet.real:.0f}" height="{sheet.imag:.0f}" font-family="Arial, Helvetica, sans-serif">\n'
        f"<title>{_xml(content.title or WORDS[content.language]['graph'])}</title>\n"
        f'<rect width="{sheet.real:.0f}" height="{sheet.imag:.0f}" fill="#fff"/>\n'
    )
    lines = [_line(relation, content, drawing, boxes) for relation in reversed(content.relations)]
    labels = [_label(relation, content, at) for relation, at in drawing.labels.items()]
    nodes = [_node(node, content, drawing.at[node.id], boxes[node.id]) for node in content.nodes]
    yield _group(['<g text-anchor="middle">\n', *lines, *labels, *nodes, "</g>\n"], shift, scale)
    yield _group(heading.elements, _MARGIN * (1 + 1j) * zoom, zoom)
    yield _group(legend.elements, complex(_MARGIN * zoom, sheet.imag - (_MARGIN + legend.height) * zoom), zoom)
    yield "</svg>\n"


def _font_size(node: Node, content: Content) -> float:
    return _NAME + 3 if node.id in content.about else _NAME


def _box(name: str, size: float) -> _Box:
    lines = wrapped(name, size, _NAME_WIDTH * size / _NAME)
    return _Box(lines, text_size(lines, size) * (1.08 if size > _NAME else 1) + _PADDING)


def _draw(content: Content, boxes: dict[str, _Box], sheet: complex) -> _Drawing:
    """The sheet grows until every label has room. A large graph, or a tall tree, keeps its own layout."""
    start = {node: complex(*content.positions[node]) for node in boxes}
    is_tall = bool(content.placed) and _span([z.imag for z in start.values()]) > 1.5 * sheet.real
    if len(start) > _MOST_ARRANGED or is_tall:
        return _settled(content, boxes, {node: z * (1 if is_tall else 1.5) for node, z in start.items()})
    sizes = {node: box.size for node, box in boxes.items()}
    facts = sum(relation.is_fact for relation in content.relations)
    for growth in _GROWTH:
        drawing = _settled(content, boxes, content.on_a_sheet(sizes, _LABEL, sheet * growth))
        if len(drawing.labels) == facts:
            break
    return drawing


def _span(values: Sequence[float]) -> float:
    return max(values, default=0) - min(values, default=0)


def _settled(content: Content, boxes: dict[str, _Box], wanted: dict[str, complex]) -> _Drawing:
    """Each name takes the nearest free place, and each label a free place along its line."""
    room, at, labels = Room(), {}, {}
    for node, centre in wanted.items():
        spiral = (centre + cmath.rect(9 * turn**0.6, 2.4 * turn) for turn in count())
        at[node] = room.take(spiral, boxes[node].size + 4 + 4j) or 0j
    pairs = defaultdict(list)
    for relation in content.relations:
        if relation.is_fact:
            pairs[tuple(sorted((relation.source, relation.target)))].append(relation)
    for (one, other), facts in pairs.items():
        run = at[other] - at[one]
        # The labels of one pair stand one under another, and a little aside on an upright line.
        step = complex(36 * abs(run.imag) / (abs(run) or 1), 4 * round(_LABEL * LINE_HEIGHT / 4))
        step = complex(-step.real, step.imag) if run.real * run.imag > 0 else step
        for number, fact in enumerate(facts):
            offset = step * (number - (len(facts) - 1) / 2)
            places = (at[one] + run * along + offset + aside for aside in (0, 9j, -9j) for along in _ALONG)
            if (place := room.take(places, text_width(content.label(fact), _LABEL) + 6 + 1j * _LABEL)) is not None:
                labels[fact] = place
    return _Drawing(at, labels, room.corners)


def _line(relation: Relation, content: Content, drawing: _Drawing, boxes: dict[str, _Box]) -> str:
    """It bends to pass through its label."""
    start, end = drawing.at[relation.source], drawing.at[relation.target]
    run = (end - start) or 1
    label = (drawing.labels.get(relation, (start + end) / 2) - start) / run
    along = min(max(label.real, 0.25), 0.75)
    control = start + run * complex(0.5, label.imag / (2 * along * (1 - along)))

    def point(t: float) -> complex:
        return (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end

    half = boxes[relation.target].size / 2 + 1 + 1j
    inside, outside = 1.0, 0.0
    for _ in range(12):
        gap = point(middle := (inside + outside) / 2) - end
        is_inside = abs(gap.real) < half.real and abs(gap.imag) < half.imag
        inside, outside = (middle, outside) if is_inside else (inside, middle)
    tip, control = point(outside), start + (control - start) * outside
    kind, is_lit = content.kind(relation), relation.key in content.lead.facts
    color = DENIAL if relation.negated else _LIT if is_lit else _SOFT if relation.is_fact else _FAINT
    head = ""
    if relation.is_fact and is_directed(relation.type, content.schema):
        heading = (tip - control) / (abs(tip - control) or 1)
        base, wing = tip - heading * 9, 4j * heading
        head, tip = f'<path d="M{_xy(tip)}L{_xy(base + wing)}L{_xy(base - wing)}Z" fill="{color}"/>', base
    width = 2.6 if is_lit else 1.4 if relation.is_fact else 0.9
    course = f"M{_xy(start)}Q{_xy(control)} {_xy(tip)}"
    return f'<path d="{course}" fill="none" stroke="{color}" stroke-width="{width}"{_DASHES.get(kind, "")}/>{head}\n'


def _label(relation: Relation, content: Content, at: complex) -> str:
    text = content.label(relation)
    color = _DENIED if relation.negated else _LIT if relation.key in content.lead.facts else _SOFT
    return _rectangle(at, text_size([text], _LABEL), 'fill="#fff"') + _lines([text], at, _LABEL, color)


def _node(node: Node, content: Content, at: complex, box: _Box) -> str:
    is_subject = node.id in content.about
    look = _tinted(type_color(node.type), 2.5 if is_subject else 1.2)
    text = _lines(box.lines, at, _font_size(node, content), _INK, ' font-weight="bold"' if is_subject else "")
    return f"<g><title>{_xml(content.name(node))}</title>{_rectangle(at, box.size, look)}{text}</g>\n"


class _Caption(NamedTuple):
    elements: list[str]
    height: float


def _heading(content: Content, across: float) -> _Caption:
    width = (across - 2 * _MARGIN) / 1.08
    size = _TITLE if text_width(content.title, _TITLE) < width else 0.75 * _TITLE
    lines = [content.title] if size == _TITLE else wrapped(content.title, size, width / 2.2)
    rows = [_text(line, 1j * size * (0.8 + 1.2 * n), size, _INK, ' font-weight="bold"') for n, line in enumerate(lines)]
    return _Caption(rows, 1.2 * size * len(lines) + 12) if content.title else _Caption([], 0)


def _legend(content: Content, across: float) -> _Caption:
    """Types, kinds of lines, and what is not in the picture."""
    words, entries = WORDS[content.language], []
    for type, _ in Counter(node.type for node in content.nodes).most_common():
        sample = _rectangle(11 + 0j, 22 + 13j, _tinted(type_color(type), 1.2))
        entries.append((sample, term_of(type, content.language)))
    kinds = dict.fromkeys(map(content.kind, content.relations))
    # The two are drawn alike.
    for kind in (kind for kind in kinds if kind != "structure" or "near" not in kinds):
        color = {"denial": DENIAL, "near": _FAINT, "structure": _FAINT}.get(kind, _SOFT)
        sample = f'<path d="M0,0H22" stroke="{color}" stroke-width="1.6"{_DASHES.get(kind, "")}/>'
        entries.append((sample, words["ties" if kind == "near" else kind].lower()))
    notes = [words["part"] + "."] if content.is_part else []
    if content.nodes_over_limit or content.relations_over_limit:
        left_out = {"nodes": content.nodes_over_limit, "relations": content.relations_over_limit}
        notes.append(words["leftOut"].format(what=", ".join(_counted(n, words[k]) for k, n in left_out.items() if n)))
    notes += [words["withheld"]] if content.is_redacted else []
    elements, at = [], 24j
    for sample, text in [*entries, *(("", note) for note in notes)]:
        indent = 28 if sample else 0
        width = indent + text_width(text, _NOTE)
        if at.real and at.real + width > across - 2 * _MARGIN:
            at = 1j * (at.imag + 20)
        elements.append(_group([sample, _text(text, complex(indent, 0.35 * _NOTE), _NOTE, _SOFT)], at, 1))
        at += width + 18
    return _Caption(elements, at.imag)


def _counted(number: int, forms: Sequence[str]) -> str:
    if len(forms) == 2:
        return f"{number:,} {forms[0 if number == 1 else 1]}"
    last = 0 if 11 <= number % 100 <= 14 else number % 10
    return f"{number} {forms[0 if last == 1 else 2 if 2 <= last <= 4 else 1]}"


def _tinted(color: str, width: float) -> str:
    tint = bytes(round(255 - (255 - channel) * 0.14) for channel in bytes.fromhex(color[1:])).hex()
    return f'rx="6" fill="#{tint}" stroke="{color}" stroke-width="{width}"'


def _group(elements: Sequence[str], shift: complex, scale: float) -> str:
    return f'<g transform="translate({_xy(shift)}) scale({scale:.3f})">\n{"".join(elements)}</g>\n'


def _rectangle(centre: complex, size: complex, look: str) -> str:
    corner = centre - size / 2
    return (
        f'<rect x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{size.real:.1f}" height="{size.imag:.1f}" {look}/>'
    )


def _lines(lines: Sequence[str], centre: complex, size: float, color: str, more: str = "") -> str:
    first = centre + 1j * size * (0.35 - LINE_HEIGHT * (len(lines) - 1) / 2)
    return "".join(_text(line, first + 1j * size * LINE_HEIGHT * n, size, color, more) for n, line in enumerate(lines))


def _text(text: str, at: complex, size: float, color: str, more: str = "") -> str:
    return f'<text x="{at.real:.1f}" y="{at.imag:.1f}" font-size="{size:g}" fill="{color}"{more}>{_xml(text)}</text>\n'


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _xml(text: str) -> str:
    return escape(printable(text))
