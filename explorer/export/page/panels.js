// The legend, the search box and the details. Text from documents only ever becomes text nodes.
const byId = (id) => document.getElementById(id);
const ROWS_AT_ONCE = 30;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

const heading = (text) => element("h3", {}, text);
const soft = (text) => element("p", { className: "soft" }, text);
const named = (text) => element("span", { className: "name", title: text }, text);

function dot(color) {
  const made = element("span", { className: "dot" });
  made.style.background = color;
  return made;
}

function row(onclick, ...children) {
  return element("button", { className: "row", onclick }, children);
}

function nodeRow(node) {
  return row(() => visit(node), dot(nodeColor(node)), named(node.name), element("small", {}, spaced(node.type)));
}

function list(items, asRow) {
  const rows = element("div", {}, items.slice(0, ROWS_AT_ONCE).map(asRow));
  const rest = items.slice(ROWS_AT_ONCE);
  if (rest.length) {
    const more = element("button", { className: "row link" }, `${words.more} (${figure(rest.length)})`);
    more.onclick = () => more.replaceWith(list(rest, asRow));
    rows.append(more);
  }
  return rows;
}

function quotation(number, start = 0, end = 0) {
  const [source, page, text] = about.quotes[number];
  const letters = [...text]; // Offsets count code points.
  const part = (from, to) => letters.slice(from, to).join("");
  const marked = end > start && element("mark", {}, part(start, end));
  const place = about.documents[source] + (page === null ? "" : `, ${words.page} ${page}`);
  return element("figure", {}, element("blockquote", {}, part(0, start), marked, part(end)), element("figcaption", {}, place));
}

function showDetails(focus, ...parts) {
  const close = focus && element("button", { className: "icon back", ariaLabel: words.close, onclick: showOverview }, "×");
  byId("details").replaceChildren(...[close, ...parts.flat()].filter(Boolean));
  byId("details").scrollTop = 0;
  setFocus(focus);
}

function showOverview() {
  const entitiesFirst = [...view.nodes].sort((a, b) => b.entity - a.entity);
  const answer = about.answer ? [heading(words.answer), element("p", { className: "prose" }, about.answer)] : [];
  const main = [heading(words.main), soft(words.hint), element("p", { className: "prose" }), list(entitiesFirst, nodeRow)];
  showDetails(null, answer, view.nodes.length ? main : soft(words.empty));
}

function showNode(node) {
  const ties = node.edges.filter(edgeShown).sort((a, b) => isStated(b) - isStated(a) || b.weight - a.weight);
  const far = (edge) => nodes[edge.from === node.id ? edge.to : edge.from];
  const tieRow = (edge) => {
    const arrow = edge.mutual ? "" : edge.from === node.id ? "→ " : "← ";
    const kind = element("small", { className: edge.kind }, arrow + verb(edge));
    return row(() => showEdge(edge), dot(nodeColor(far(edge))), named(far(edge).name), kind);
  };
  const counts = `${counted(node.mentions, words.mentions)} · ${counted(node.documents, words.documents)}`;
  showDetails(
    { centre: node, nodes: [...new Set([node, ...ties.map(far)])], edges: ties },
    element("p", { className: "kind" }, dot(typeColors.get(node.type)), spaced(node.type)),
    element("h2", {}, node.name),
    node.mentions > 0 && soft(counts),
    node.aliases.length > 0 && soft(`${words.aliases}: ${node.aliases.join(", ")}`),
    node.theme >= 0 && soft(`${words.theme}: ${about.themes[node.theme][0]}`),
    node.notes.map((note) => element("p", { className: "prose" }, note)),
    heading(words.quotes),
    node.quotes.length ? node.quotes.map((quote) => quotation(...quote)) : soft(words.noQuote),
    ties.length > 0 && [heading(words.lines), list(ties, tieRow)],
  );
}

function showEdge(edge) {
  const ends = [nodes[edge.from], nodes[edge.to]];
  const [source, target] = ends.map((node) =>
    element("h2", {}, element("button", { className: "link", onclick: () => visit(node) }, node.name)),
  );
  const history = edge.wording?.[language].history ?? [];
  showDetails(
    { nodes: ends, edges: [edge] },
    element("p", { className: "kind" }, element("span", { className: `line ${edge.kind}` }), words[edge.kind]),
    source,
    element("p", { className: `verb ${edge.kind}` }, `${edge.mutual ? "↕" : "↓"} ${verb(edge, "full")}`),
    target,
    soft(`${counted(edge.support, words.sentences)} · ${words.weight} ${figure(edge.weight)}`),
    history.length > 0 && [heading(words.earlier), ...history.map(soft)],
    heading(words.quotes),
    edge.quotes.length ? edge.quotes.map((number) => quotation(number)) : soft(words.noQuote),
  );
}

function showTheme(number) {
  const members = view.nodes.filter((node) => node.theme === number);
  const inside = view.edges.filter((edge) => nodes[edge.from].theme === number && nodes[edge.to].theme === number);
  showDetails(
    { nodes: members, edges: inside.slice(0, 1000) },
    element("p", { className: "kind" }, dot(about.themes[number][1]), words.theme),
    element("h2", {}, about.themes[number][0]),
    heading(counted(members.length, words.nodes)),
    list(members, nodeRow),
  );
  frame(members);
}

function visit(node) {
  if (view.offTypes.delete(node.type)) {
    refresh();
    showLegend();
  }
  showNode(node);
  const distance = (other) => Math.hypot(other.x - node.x, other.y - node.y);
  frame(view.focus.nodes.filter((other) => view.focus.nodes.length < 12 || distance(other) < 900));
}

function tally(items, key) {
  const counts = new Map();
  for (const item of items) counts.set(item[key], (counts.get(item[key]) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function themeRow([label, color], number) {
  if (!label) return null;
  const [first, ...others] = label.split(" · ");
  const name = element("span", { className: "name", title: label }, first, element("small", {}, others.join(" · ")));
  return element("button", { className: "row theme", onclick: () => showTheme(number) }, view.byTheme && dot(color), name);
}

function showLegend() {
  const filter = (off, key, sample, label, count) => {
    const onchange = () => {
      if (!off.delete(key)) off.add(key);
      refresh();
    };
    const box = element("input", { type: "checkbox", checked: !off.has(key), onchange });
    return element("label", { className: "row" }, box, sample, named(label), element("small", {}, figure(count)));
  };
  const colouring = (byTheme, label) => {
    const onclick = () => {
      view.byTheme = byTheme;
      showLegend();
      showOverview();
    };
    return element("button", { ariaPressed: String(view.byTheme === byTheme), onclick }, label);
  };
  const types = tally(nodes, "type").map(([type, count]) =>
    filter(view.offTypes, type, !view.byTheme && dot(typeColors.get(type)), spaced(type), count),
  );
  const kinds = tally(edges, "kind").map(([kind, count]) =>
    filter(view.offKinds, kind, element("span", { className: `line ${kind}` }), words[kind], count),
  );
  const themes = about.themes.map(themeRow).filter(Boolean);
  const choice = element("div", { className: "switch" }, colouring(false, words.type), colouring(true, words.theme));
  const sections = [[words.colour, themes.length ? [choice] : []], [words.types, types], [words.lines, kinds], [words.themes, themes]];
  byId("legend").replaceChildren(...sections.flatMap(([title, rows]) => (rows.length ? [heading(title), ...rows] : [])));
}

function refresh() {
  view.focus = null;
  applyFilters();
  const share = (shown, all, forms) => (shown < all ? `${figure(shown)} / ` : "") + counted(all, forms);
  const parts = [share(view.nodes.length, nodes.length, words.nodes), share(view.edges.length, edges.length, words.relations)];
  byId("counts").textContent = [...parts, ...(view.edges.length > MOST_LINES ? [words.undrawn] : [])].join(" · ");
  showOverview();
}

function matches(query) {
  // A long word may lose its ending, so that one case of a name finds another.
  const stem = (word) => (word.length > 4 ? word.replace(new RegExp(about.endings), "") : word);
  const stems = folded(query).split(/\s+/).filter(Boolean).map(stem);
  const found = nodes.filter((node) => {
    node.spellings ??= folded([node.name, ...node.aliases].join("\n"));
    return stems.every((part) => node.spellings.includes(part));
  });
  const closeness = (node) => (folded(node.name) === folded(query)) + node.spellings.startsWith(stems[0]);
  return found.sort((a, b) => closeness(b) - closeness(a)).slice(0, 10);
}

function suggest(query) {
  const rows = (query ? matches(query) : []).map((node, index) =>
    Object.assign(nodeRow(node), { role: "option", tabIndex: -1, ariaSelected: String(index === 0) }),
  );
  byId("matches").replaceChildren(...(rows.length ? rows : [soft(words.noMatch)]));
  byId("matches").hidden = !query;
  byId("search").ariaExpanded = String(Boolean(query));
}

function steerMatches(event) {
  const rows = [...byId("matches").querySelectorAll("button")];
  const current = rows.findIndex((match) => match.ariaSelected === "true");
  const step = { ArrowDown: 1, ArrowUp: rows.length - 1 }[event.key];
  if (event.isComposing || !rows.length) return;
  if (event.key === "Enter") rows[current].click();
  if (step === undefined) return;
  event.preventDefault();
  rows.forEach((match, index) => (match.ariaSelected = String(index === (current + step) % rows.length)));
}

function setScheme(dark) {
  document.documentElement.dataset.scheme = dark ? "dark" : "light";
  readInk();
  lines.update(lines.getIds().map((id) => asLine(edges[id])));
  network.redraw();
}

function start() {
  document.documentElement.lang = language;
  for (const control of document.querySelectorAll("[data-name]")) control.title = control.ariaLabel = words[control.dataset.name];
  const search = Object.assign(byId("search"), { placeholder: words.search, onkeydown: steerMatches });
  search.oninput = search.onfocus = () => suggest(search.value.trim());
  search.onblur = byId("matches").onclick = () => suggest("");
  byId("matches").onmousedown = (event) => event.preventDefault();
  document.onkeydown = (event) => {
    if (event.key === "Escape") showOverview();
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.select();
    }
  };

  const zoom = (factor) => () => {
    framed = [];
    network.moveTo({ scale: network.getScale() * factor });
  };
  byId("zoom-in").onclick = zoom(1.5);
  byId("zoom-out").onclick = zoom(1 / 1.5);
  byId("fit").onclick = () => frame(view.nodes);
  network.on("click", ({ pointer }) => {
    const [node, edge] = [nodeAt(pointer.canvas), edges[network.getEdgeAt(pointer.DOM)]];
    network.unselectAll();
    if (node) showNode(node);
    else if (edge) showEdge(edge);
    else showOverview();
  });
  container.onmousemove = ({ offsetX: x, offsetY: y }) => {
    const node = nodeAt(network.DOMtoCanvas({ x, y }));
    container.style.cursor = node ? "pointer" : "";
    container.title = node?.name ?? "";
  };

  const [nodesLeft, edgesLeft] = about.leftOut;
  const left = [nodesLeft && counted(nodesLeft, words.nodes), edgesLeft && counted(edgesLeft, words.relations)].filter(Boolean);
  const missing = [left.length && `${words.leftOut} ${left.join(", ")}.`, about.withheld && words.withheld].filter(Boolean);
  Object.assign(byId("left-out"), { hidden: !missing.length, textContent: missing.join(" ") });

  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => setScheme(dark.matches);
  byId("scheme").onclick = () => setScheme(document.documentElement.dataset.scheme !== "dark");
  setScheme(dark.matches);
  // Where nearly everything is of one type, colouring by type would say nothing.
  const themed = nodes.filter((node) => node.theme >= 0).length;
  view.byTheme = themed > Math.min(nodes.length / 2, 300) && tally(nodes, "type")[0][1] > nodes.length * 0.7;
  showLegend();
  refresh();
  frame(view.nodes, false);
}

start();
