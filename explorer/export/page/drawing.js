// vis-network pans, zooms, drags and draws the lines. Dots and labels are painted over them here, so that they stay
// legible at any zoom, labels never overlap, and a selection changes no data.
const { nodes, edges, about, options } = JSON.parse(document.getElementById("data").textContent);
const MOST_LINES = 3000;
const MOST_LABELS = 220;
const LONGEST_LABEL = 32;

const typeColors = new Map(Object.entries(about.types));
const view = { offTypes: new Set(), offKinds: new Set(), byTheme: false, focus: null, nodes: [], edges: [], ink: {} };
for (const node of nodes) node.edges = [];
edges.forEach((edge, id) => {
  edge.id = id;
  nodes[edge.from].edges.push(edge);
  nodes[edge.to].edges.push(edge);
});

const container = document.getElementById("graph");
const dots = new vis.DataSet();
const lines = new vis.DataSet();
options.interaction.hideEdgesOnDrag = options.interaction.hideEdgesOnZoom = edges.length > 2000;
const network = new vis.Network(container, { nodes: dots, edges: lines }, options);

const isFact = (edge) => edge.kind === "fact" || edge.kind === "past";
const isStated = (edge) => isFact(edge) || edge.kind === "denial";
const nodeShown = (node) => !view.offTypes.has(node.type);
const edgeShown = (edge) => !view.offKinds.has(edge.kind) && nodeShown(nodes[edge.from]) && nodeShown(nodes[edge.to]);
const nodeColor = (node) => (view.byTheme ? (about.themes[node.theme]?.[1] ?? about.neutral) : typeColors.get(node.type));
const radius = (node, scale) => Math.max(node.size * scale, node.size * Math.sqrt(scale) * 0.75);

function lineColor(edge) {
  if (edge.kind === "denial") return about.denial;
  // The more lines there are, the paler each one is.
  const opacity = isFact(edge) ? 22 / Math.sqrt(view.nodes.length) : 9 / Math.sqrt(Math.min(view.edges.length, MOST_LINES));
  const alpha = Math.round(255 * Math.min(Math.max(opacity, 0.16), isFact(edge) ? 1 : 0.6));
  return (isFact(edge) ? view.ink.fact : view.ink.faint) + alpha.toString(16);
}

function asLine(edge) {
  return {
    id: edge.id,
    from: edge.from,
    to: edge.to,
    width: edge.width,
    color: { color: lineColor(edge), inherit: false },
    dashes: { denial: [6, 5], past: [1, 5] }[edge.kind] ?? false,
    arrows: { to: { enabled: isStated(edge) && !edge.mutual, scaleFactor: 0.6 } },
    smooth: edge.bend !== 0 && { enabled: true, type: edge.bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(edge.bend) },
  };
}

function readInk() {
  const style = getComputedStyle(document.body);
  for (const name of ["canvas", "ink", "soft", "fact", "faint", "denied", "accent"]) {
    view.ink[name] = style.getPropertyValue(`--${name}`).trim();
  }
  view.font = style.fontFamily;
}

function applyFilters() {
  view.nodes = nodes.filter(nodeShown);
  view.edges = edges.filter(edgeShown);
  lines.clear();
  dots.remove(dots.getIds().filter((id) => !nodeShown(nodes[id])));
  const present = new Set(dots.getIds());
  const missing = view.nodes.filter((node) => !present.has(node.id));
  dots.add(missing.map(({ id, x, y, size }) => ({ id, x, y, size })));
  for (const { id } of missing) network.body.nodes[id].draw = () => ({});
  lines.add(view.edges.slice(0, MOST_LINES).reverse().map(asLine));
}

// `focus` is null, or the nodes and edges that stand out, with the node at their `centre` if there is one.
function setFocus(focus) {
  const drawn = new Set(view.edges.slice(0, MOST_LINES));
  const extra = (some) => (some?.edges ?? []).filter((edge) => !drawn.has(edge));
  const [gone, added] = [extra(view.focus), extra(focus)];
  if (gone.length) lines.remove(gone.map((edge) => edge.id));
  if (added.length) lines.add(added.map(asLine));
  view.focus = focus;
  network.redraw();
}

// What was last framed stays in view when the window changes size, until the reader moves the view.
let framed = [];
network.on("resize", () => queueMicrotask(() => frame(framed, false)));
for (const event of ["dragStart", "zoom"]) network.on(event, () => (framed = []));

function frame(some, animation = { duration: 300 }) {
  if (!some.length) return;
  framed = some;
  const [xs, ys] = [some.map((node) => node.x), some.map((node) => node.y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [width, height] = [container.clientWidth * 0.86, container.clientHeight * 0.88];
  const scale = Math.min(1.3, width / (right - left + 1), height / (bottom - top + 1)) || 1;
  const still = nodes.length > 1500 || matchMedia("(prefers-reduced-motion)").matches;
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale, animation: !still && animation });
}

function nodeAt(pointer) {
  const scale = network.getScale();
  const gap = (node) => Math.hypot(node.x - pointer.x, node.y - pointer.y) * scale - radius(node, scale);
  let nearest = null;
  for (const node of view.nodes) if (gap(node) < (nearest ? gap(nearest) : 4)) nearest = node;
  return nearest;
}

// Which parts of the screen are taken, in cells of a few pixels.
class Room {
  static CELL = 4;

  constructor(width, height) {
    this.columns = Math.ceil(width / Room.CELL);
    this.rows = Math.ceil(height / Room.CELL);
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  take(x, y, width, height) {
    const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - height / 2, y + height / 2].map((side) =>
      Math.round(side / Room.CELL),
    );
    if (left < 0 || top < 0 || right > this.columns || bottom > this.rows) return false;
    for (let row = top; row < bottom; row++) {
      if (this.cells.subarray(row * this.columns + left, row * this.columns + right).includes(1)) return false;
    }
    for (let row = top; row < bottom; row++) this.cells.fill(1, row * this.columns + left, row * this.columns + right);
    return true;
  }
}

function paint(context) {
  const { focus, ink } = view;
  const scale = network.getScale();
  const origin = network.canvasToDOM({ x: 0, y: 0 });
  const [width, height] = [container.clientWidth, container.clientHeight];
  const onScreen = ({ x, y }) => [origin.x + x * scale, origin.y + y * scale];
  const inSight = (node) => {
    const [x, y] = onScreen(node);
    return x > -30 && y > -30 && x < width + 30 && y < height + 30;
  };
  const inPixels = (draw) => {
    context.save();
    context.translate(-origin.x / scale, -origin.y / scale);
    context.scale(1 / scale, 1 / scale);
    draw();
    context.restore();
  };
  const paintDots = (some) => {
    for (const node of [...some].reverse()) {
      context.beginPath();
      context.arc(...onScreen(node), radius(node, scale), 0, 2 * Math.PI);
      // In a crowd, nodes of no theme step back.
      context.fillStyle = nodeColor(node) + (view.byTheme && node.theme < 0 && some.length > 600 ? "60" : "");
      context.fill();
    }
  };

  if (focus) {
    inPixels(() => {
      paintDots(view.nodes.filter(inSight));
      context.globalAlpha = 0.82;
      context.fillStyle = ink.canvas;
      context.fillRect(0, 0, width, height);
    });
    for (const edge of [...focus.edges].reverse()) paintLine(context, edge);
  }
  inPixels(() => {
    const front = (focus ?? view).nodes.filter(inSight);
    paintDots(front);
    if (focus?.centre) {
      context.beginPath();
      context.arc(...onScreen(focus.centre), radius(focus.centre, scale) + 3, 0, 2 * Math.PI);
      Object.assign(context, { strokeStyle: ink.ink, lineWidth: 2 });
      context.stroke();
    }
    const room = new Room(width, height);
    for (const cover of container.parentElement.querySelectorAll("#zoom, #left-out")) {
      const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = cover;
      room.take(offsetLeft + offsetWidth / 2, offsetTop + offsetHeight / 2, offsetWidth, offsetHeight);
    }
    paintLabels(context, front, onScreen, room);
  });
}

function paintLine(context, edge) {
  const line = network.body.edges[edge.id];
  if (!line) return;
  const { color } = line.options;
  const usual = color.color;
  if (edge.kind !== "denial") color.color = isFact(edge) ? view.ink.fact : `${view.ink.faint}b0`;
  line.draw(context);
  line.drawArrows(context);
  color.color = usual;
}

function paintLabels(context, front, onScreen, room) {
  const { focus, ink } = view;
  const scale = network.getScale();
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 5.5, strokeStyle: ink.canvas });
  const write = (text, size, weight, color, [x, y], clearance, side) => {
    context.font = `${weight} ${size}px ${view.font}`;
    const width = context.measureText(text).width + 10;
    const [down, aside] = [side * (clearance + size / 2 + 5), clearance + width / 2 + 2];
    const corners = [down, -down].flatMap((below) => [[width / 2 - 8, below], [8 - width / 2, below]]);
    const offsets = clearance ? [[0, down], [0, -down], [aside, 0], [-aside, 0], ...corners] : [[0, 0]];
    const spot = offsets.find(([right, below]) => room.take(x + right, y + below, width, size + 5));
    if (!spot) return false;
    context.fillStyle = color;
    context.strokeText(text, x + spot[0], y + spot[1]);
    context.fillText(text, x + spot[0], y + spot[1]);
    return true;
  };
  const name = (node) => {
    const letters = [...node.name];
    const text = letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : node.name;
    const major = node === focus?.centre || node.size > 17;
    return write(text, major ? 13 : 12, major ? 600 : 400, ink.ink, onScreen(node), radius(node, scale) + 1, node.side);
  };
  const nameLines = () => {
    const near = new Set(front);
    const stated = (focus ?? view).edges.filter((edge) => isStated(edge) && (near.has(nodes[edge.from]) || near.has(nodes[edge.to])));
    for (const edge of stated.slice(0, MOST_LABELS)) {
      const course = network.body.edges[edge.id]?.edgeType;
      const color = edge.kind === "denial" ? ink.denied : ink.soft;
      if (course) [0.5, 0.38, 0.62].some((along) => write(verb(edge), 11, 400, color, onScreen(course.getPoint(along)), 0));
    }
  };

  // The main names may cover the smallest dots; in a crowd, all names may.
  const reserve = (node) => room.take(...onScreen(node), 2 * radius(node, scale), 2 * radius(node, scale));
  front.filter((node, rank) => rank < 25 || radius(node, scale) > 4.5).forEach(reserve);
  const few = focus && front.length <= 10 && scale > 0.8;
  if (few) nameLines();
  front.slice(0, 25).forEach(name);
  if (front.length < 400) front.forEach(reserve);
  let left = MOST_LABELS * (focus ? 1 : Math.min(1, scale ** 1.5));
  for (const node of front.slice(25, 3 * MOST_LABELS)) if (left > 0 && name(node)) left--;
  if (!few && (focus || scale > 0.35)) nameLines();
}

network.on("beforeDrawing", () => {
  // Left alone, lines thin to nothing when zoomed out and swell when zoomed in.
  const scale = network.getScale();
  const factor = Math.min(Math.max(scale, 0.55), 1.3) / scale;
  for (const id of network.body.edgeIndices) network.body.edges[id].options.width = edges[id].width * factor;
});
network.on("afterDrawing", paint);
for (const event of ["dragging", "dragEnd"]) {
  network.on(event, ({ nodes: dragged }) => dragged.forEach((id) => Object.assign(nodes[id], network.getPosition(id))));
}
