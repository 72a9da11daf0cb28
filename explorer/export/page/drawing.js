// vis-network pans, zooms, drags and draws the lines. Dots and labels are painted over them here, so that they stay
// legible at any zoom, and a selection changes no data.
const MOST_LINES = 3000;

const container = byId("graph");
const dots = new vis.DataSet();
const lines = new vis.DataSet();
options.interaction.hideEdgesOnDrag = options.interaction.hideEdgesOnZoom = edges.length > 2000;
const network = new vis.Network(container, { nodes: dots, edges: lines }, options);

const radius = (node, scale) => node.size * Math.sqrt(scale) * 0.75;
const courseOf = (edge) => network.body.edges[edge.id]?.edgeType;

function inkOf(element) {
  const style = getComputedStyle(element);
  const names = ["canvas", "ink", "soft", "fact", "faint", "denied", "accent"];
  return { font: style.fontFamily, ...Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()])) };
}

// A surface is the screen or a printed sheet: its size, its colours, and where the graph lies on it.
function surfaceOf(context, width, height, { position, scale }, ink) {
  const place = ({ x, y }) => [width / 2 + (x - position.x) * scale, height / 2 + (y - position.y) * scale];
  return { context, width, height, scale, ink, place };
}

function screenSurface(context) {
  const camera = { position: network.getViewPosition(), scale: network.getScale() };
  return surfaceOf(context, container.clientWidth, container.clientHeight, camera, view.ink);
}

function asLine(edge) {
  return {
    id: edge.id,
    from: edge.from,
    to: edge.to,
    color: { color: about.neutral, inherit: false },
    dashes: { denial: [6, 5], past: [1, 5] }[edge.kind] ?? false,
    arrows: { to: { enabled: isStated(edge) && !edge.mutual } },
    smooth: edge.bend !== 0 && { enabled: true, type: edge.bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(edge.bend) },
  };
}

function lineColor(edge, ink) {
  if (edge.kind === "denial") return about.denial;
  // The more lines there are, the paler each one is.
  const opacity = isFact(edge) ? 22 / Math.sqrt(view.nodes.length) : 7 / Math.sqrt(Math.min(view.edges.length, MOST_LINES));
  const alpha = Math.round(255 * Math.min(Math.max(opacity, 0.16), isFact(edge) ? 1 : 0.5));
  return (isFact(edge) ? ink.fact : ink.faint) + alpha.toString(16);
}

// Left alone, lines and arrows thin to nothing when zoomed out, and swell when zoomed in.
function styleLines({ scale, ink }) {
  const factor = Math.min(Math.max(scale, 0.55), 1.1) / scale;
  for (const node of view.nodes) network.body.nodes[node.id].options.size = radius(node, scale) / scale;
  for (const id of network.body.edgeIndices) {
    const style = network.body.edges[id].options;
    style.width = edges[id].width * factor;
    style.color.color = lineColor(edges[id], ink);
    style.arrows.to.scaleFactor = 0.5 * factor;
  }
}

function applyFilters() {
  // Each change below is drawn at once, before the nodes that come back are there.
  Object.assign(view, { nodes: [], edges: edges.filter(edgeShown), focus: null });
  lines.clear();
  dots.remove(dots.getIds().filter((id) => !nodeShown(nodes[id])));
  const present = new Set(dots.getIds());
  const missing = nodes.filter((node) => nodeShown(node) && !present.has(node.id));
  dots.add(missing.map(({ id, x, y, size }) => ({ id, x, y, size })));
  for (const { id } of missing) network.body.nodes[id].draw = () => ({});
  lines.add(view.edges.slice(0, MOST_LINES).reverse().map(asLine));
  view.nodes = nodes.filter(nodeShown);
  setFocus(view.wanted);
}

// The legend may hide a part of what is `wanted`, and bring it back.
function setFocus(wanted) {
  const focus = wanted && { ...wanted, nodes: wanted.nodes.filter(nodeShown), edges: wanted.edges.filter(edgeShown) };
  const drawn = new Set(view.edges.slice(0, MOST_LINES));
  const extra = (some) => (some?.edges ?? []).filter((edge) => !drawn.has(edge));
  const [gone, added] = [extra(view.focus), extra(focus)];
  if (gone.length) lines.remove(gone.map((edge) => edge.id));
  if (added.length) lines.add(added.map(asLine));
  Object.assign(view, { wanted, focus });
  network.redraw();
}

// What was last framed stays in view when the window changes size, until the reader moves the view.
let framed = [];
network.on("resize", () => queueMicrotask(() => frame(framed, false)));
for (const event of ["dragStart", "zoom"]) network.on(event, () => (framed = []));

function cameraOn(some, width, height) {
  const [xs, ys] = [some.map((node) => node.x), some.map((node) => node.y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [across, down] = [width - Math.min(170, width / 3.5), height - Math.min(110, height / 4.5)];
  const scale = Math.min(2, across / (right - left + 1), down / (bottom - top + 1)) || 1;
  return { position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale };
}

function frame(some, animation = { duration: 300 }) {
  if (!some.length) return;
  framed = some;
  const still = nodes.length > 1500 || matchMedia("(prefers-reduced-motion)").matches;
  network.moveTo({ ...cameraOn(some, container.clientWidth, container.clientHeight), animation: !still && animation });
  network.redraw();
}

function zoom(factor) {
  framed = [];
  network.moveTo({ scale: network.getScale() * factor });
}

// Labels lie on top, then the dots that stand out, then the others, then the lines.
function thingAt(pointer) {
  const label = view.labels.find(({ x, y, width, height }) => Math.abs(pointer.x - x) < width / 2 && Math.abs(pointer.y - y) < height / 2);
  const { place, scale } = screenSurface();
  const gap = (node) => Math.hypot(place(node)[0] - pointer.x, place(node)[1] - pointer.y) - radius(node, scale);
  const nearest = (some, reach) => some.filter((node) => gap(node) < reach).sort((a, b) => gap(a) - gap(b))[0];
  return label?.thing ?? nearest(view.focus?.nodes ?? [], 1) ?? nearest(view.nodes, 5) ?? edges[network.getEdgeAt(pointer)];
}

function paintDots({ context, place, scale }, some) {
  for (const node of [...some].reverse()) {
    const [[x, y], size] = [place(node), radius(node, scale)];
    context.beginPath();
    if (node.role === "entity") context.arc(x, y, size, 0, 2 * Math.PI);
    else if (node.role === "tag") for (const [right, down] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) context.lineTo(x + 1.2 * size * right, y + 1.2 * size * down);
    else context.rect(x - 0.85 * size, y - 0.85 * size, 1.7 * size, 1.7 * size);
    // In a crowd, nodes of no theme step back.
    context.fillStyle = nodeColor(node) + (view.byTheme && node.theme < 0 && some.length > 600 ? "60" : "");
    context.fill();
  }
}

function paintLines({ context, place, scale }, some, restyle) {
  context.save();
  context.translate(...place({ x: 0, y: 0 }));
  context.scale(scale, scale);
  for (const edge of [...some].reverse()) {
    const line = network.body.edges[edge.id];
    if (!line) continue;
    restyle?.(edge, line.options);
    line.drawArrows(context);
    line.draw(context);
  }
  context.restore();
}

// In pixels, over the lines. Returns the labels.
function paint(surface, covered = []) {
  const { context, width, height, scale, ink, place } = surface;
  const { focus } = view;
  const inSight = (node) => place(node).every((at, axis) => at > -30 && at < (axis ? height : width) + 30);
  if (focus) {
    paintDots(surface, view.nodes.filter(inSight));
    context.fillStyle = `${ink.canvas}c8`;
    context.fillRect(0, 0, width, height);
    paintLines(surface, focus.edges, (edge, style) => {
      if (edge.kind !== "denial") style.color.color = focus.lit ? ink.accent : isFact(edge) ? ink.fact : `${ink.faint}b0`;
      if (focus.lit) style.width = 2.4 / scale;
    });
  }
  const front = (focus ?? view).nodes.filter(inSight);
  paintDots(surface, front);
  if (front.includes(focus?.centre)) {
    context.beginPath();
    context.arc(...place(focus.centre), radius(focus.centre, scale) * (focus.centre.role === "entity" ? 1 : 1.2) + 3, 0, 2 * Math.PI);
    Object.assign(context, { strokeStyle: ink.ink, lineWidth: 2 });
    context.stroke();
  }
  const lit = new Set(front);
  return paintLabels(surface, front, focus ? view.nodes.filter((node) => !lit.has(node) && inSight(node)) : [], covered);
}

// Paper has its own shape and is always light, so the screen's picture is not reused.
function paintSheet(canvas) {
  const [width, height, sharpness] = [860, view.nodes.length > 20 ? 700 : 520, 2.5];
  Object.assign(canvas, { width: width * sharpness, height: height * sharpness });
  const context = canvas.getContext("2d");
  const scale = network.getScale() * Math.min(width / container.clientWidth, height / container.clientHeight);
  const camera = framed.length ? cameraOn(framed, width, height) : { position: network.getViewPosition(), scale };
  const surface = surfaceOf(context, width, height, camera, inkOf(canvas));
  context.scale(sharpness, sharpness);
  context.fillStyle = surface.ink.canvas;
  context.fillRect(0, 0, width, height);
  styleLines(surface);
  paintLines(surface, view.edges);
  return paint(surface);
}

network.on("beforeDrawing", () => view.ink && styleLines(screenSurface()));
network.on("afterDrawing", (context) => {
  if (!view.ink || !container.clientWidth) return;
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = byId("zoom");
  const sharpness = context.canvas.width / container.clientWidth;
  context.save();
  context.setTransform(sharpness, 0, 0, sharpness, 0, 0);
  view.labels = paint(screenSurface(context), [[offsetLeft + offsetWidth / 2, offsetTop + offsetHeight / 2, offsetWidth, offsetHeight]]);
  context.restore();
});
for (const event of ["dragging", "dragEnd"]) {
  network.on(event, ({ nodes: dragged }) => dragged.forEach((id) => Object.assign(nodes[id], network.getPosition(id))));
}
