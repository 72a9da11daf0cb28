// The names of nodes and relations, each where it covers no other.
const MOST_LABELS = 220;
const LINE_HEIGHT = 1.2;
const ALONG = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74];
// Widths and numbers of lines: a whole name, and its opening.
const WHOLE = [[150, 3], [210, 8]];
const BRIEF = [[150, 2], [110, 1]];

// Which parts of a surface are taken, in cells of a few pixels.
class Room {
  static CELL = 3;

  constructor(width, height) {
    this.columns = Math.ceil(width / Room.CELL);
    this.rows = Math.ceil(height / Room.CELL);
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  #rows(x, y, width, height) {
    const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - height / 2, y + height / 2].map((side) => Math.round(side / Room.CELL));
    if (left < 0 || top < 0 || right > this.columns || bottom > this.rows) return null;
    return Array.from({ length: bottom - top }, (_, row) => this.cells.subarray((top + row) * this.columns + left, (top + row) * this.columns + right));
  }

  isFree(...box) {
    return this.#rows(...box)?.every((row) => !row.includes(1));
  }

  take(...box) {
    this.#rows(...box)?.forEach((row) => row.fill(1));
  }
}

const measured = new Map();

function wrapped(context, text, widest, mostLines) {
  const key = [context.font, widest, mostLines, text].join();
  if (!measured.has(key)) {
    const rows = [""];
    for (const piece of text.match(/\s*(?:\p{sc=Han}|[^\s\p{sc=Han}]{1,24})/gu) ?? []) {
      if (rows.at(-1) && context.measureText(rows.at(-1) + piece).width > widest) rows.push(piece.trimStart());
      else rows[rows.length - 1] += piece;
    }
    const isCut = rows.splice(mostLines).length > 0;
    if (isCut) rows[mostLines - 1] += "…";
    measured.set(key, { rows, isCut, width: Math.max(...rows.map((row) => context.measureText(row).width)) + 6 });
  }
  return measured.get(key);
}

const precedence = (node) => (hasOutlineFirst && node.role === "document" ? 0 : isPart(node) ? 2 : 1);

// `front` are the nodes that stand out, and `behind` the faded ones.
function paintLabels({ context, width, height, scale, ink, place }, front, behind, covered) {
  const { focus } = view;
  const [room, labels] = [new Room(width, height), []];
  for (const box of covered) room.take(...box);
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 5, strokeStyle: ink.canvas });

  const write = (thing, text, size, color, spots) => {
    const tall = text.rows.length * size * LINE_HEIGHT + 1;
    const [x, y] = spots(text.width, tall).find((spot) => room.isFree(...spot, text.width, tall)) ?? [];
    if (x === undefined) return false;
    room.take(x, y, text.width, tall);
    context.fillStyle = color;
    const middle = (row) => y + (row - (text.rows.length - 1) / 2) * size * LINE_HEIGHT;
    text.rows.forEach((words, row) => context.strokeText(words, x, middle(row)));
    text.rows.forEach((words, row) => context.fillText(words, x, middle(row)));
    return labels.push({ thing, x, y, width: text.width, height: tall, text: text.rows.join(" ") });
  };

  const name = (node, color = ink.ink) => {
    const isMajor = color === ink.ink && (node === focus?.centre || node.size > 17);
    const size = isMajor ? 13.5 : 12;
    context.font = `${isMajor ? 600 : 400} ${size}px ${ink.font}`;
    const [[x, y], gap] = [place(node), radius(node, scale) + (node === focus?.centre ? 7 : 3)];
    // Away from its lines, if they mostly run one way.
    const slope = node.edges.slice(0, 12).reduce((sum, edge) => sum + Math.sign(farEnd(edge, node).y - node.y) * (isStated(edge) ? 3 : 1), 0);
    const spots = (wide, tall) => {
      const [down, aside, shift] = [(slope > 0 ? -1 : 1) * (gap + tall / 2), gap + wide / 2, wide / 2 - 6];
      const corners = [down, -down].flatMap((below) => [[shift, below], [-shift, below]]);
      const beside = [tall / 2, -tall / 2].flatMap((below) => [[aside, below], [-aside, below]]);
      return [[0, down], [0, -down], [aside, 0], [-aside, 0], ...corners, ...beside].map(([right, below]) => [x + right, y + below]);
    };
    const forms = (shapes) => shapes.map((shape) => wrapped(context, nameOf(node), ...shape));
    const whole = color === ink.ink && front.length <= 40 ? forms(WHOLE).filter((text) => !text.isCut) : [];
    // The opening of a test's or a section's name does not tell it from the others.
    const brief = forms(BRIEF).filter((text) => !text.isCut || !isPart(node));
    return [...whole, ...brief].some((text) => write(node, text, size, color, spots));
  };

  const nameLines = () => {
    const near = new Set(front);
    const isNamed = (edge) => (isStated(edge) || focus?.lit) && (near.has(edge.source) || near.has(edge.target)) && courseOf(edge);
    context.font = `400 11.5px ${ink.font}`;
    for (const edge of (focus ?? view).edges.filter(isNamed).slice(0, MOST_LABELS)) {
      const points = ALONG.map((along) => place(courseOf(edge).getPoint(along)));
      // On a short line, or one of several between two nodes, a label may stand beside it.
      const spots = (wide, tall) => {
        const beside = [[0, -tall / 2], [0, tall / 2], [wide / 2, 0], [-wide / 2, 0], [0, -tall], [0, tall]];
        return [[0, 0], ...(front.length <= 60 ? beside : [])].flatMap(([right, below]) => points.map(([x, y]) => [x + right, y + below]));
      };
      const color = edge.kind === "denial" ? ink.denied : focus?.lit ? ink.accent : ink.soft;
      write(edge, wrapped(context, verb(edge), 220, 2), 11.5, color, spots);
    }
  };

  // The main names may cover the smallest dots; in a crowd, all names may.
  const reserve = (node) => room.take(...place(node), 2 * radius(node, scale), 2 * radius(node, scale));
  front.filter((node, rank) => rank < 25 || radius(node, scale) > 4.5).forEach(reserve);
  if (!focus) front = [...front].sort((a, b) => precedence(a) - precedence(b));
  front.slice(0, 25).forEach((node) => name(node));
  if (front.length < 400) front.forEach(reserve);
  let left = MOST_LABELS * (focus || front.length < 150 ? 1 : Math.min(1, scale ** 1.5));
  for (const node of front.slice(25, 3 * MOST_LABELS)) if (left > 0 && name(node)) left--;
  if (focus || scale > 0.35 || front.length <= 60) nameLines();
  if (behind.length <= 40) {
    behind.forEach(reserve);
    for (const node of behind) name(node, `${ink.soft}b0`);
  }
  return labels;
}
