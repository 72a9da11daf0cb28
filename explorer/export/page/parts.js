// What the panels are built of. Text from documents only ever becomes text nodes.
const present = (parts) => parts.flat(Infinity).filter(Boolean);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

const title = (...parts) => element("h2", { tabIndex: -1 }, parts);
const soft = (...parts) => element("p", { className: "soft" }, parts);
const aside = (text, className = "") => element("small", { className }, text);
const named = (...parts) => element("span", { className: "name" }, parts);
const sample = (kind) => element("span", { className: `line ${kind}` });
const section = (heading, count, ...parts) => [element("h3", {}, heading, count && aside(` · ${count}`)), parts];
const someOf = (shown, count) => (shown < count ? filled(words.some, { shown, count: figure(count) }) : figure(shown));

function dot(color, role = "entity") {
  const made = element("span", { className: `dot ${role}` });
  made.style.color = color;
  return made;
}

const address = (kind, key) => `#${kind}=${encodeURIComponent(key)}`;
const addressOf = (thing) => address(thing.source ? "relation" : "node", thing.key);
// While a path is being asked for, a node that is picked is its other end.
const picked = (thing) => (view.pathFrom && !thing.source ? address("path", `${view.pathFrom.key}.${thing.key}`) : addressOf(thing));
// Not draggable, so that dragging selects the text.
const link = (href, className, ...parts) => element("a", { href, className, draggable: false }, parts);
const nodeLink = (node) => link(addressOf(node), "", nameOf(node));

function nodeRow(node, note = term(node.type), href = picked(node)) {
  return element("li", {}, link(href, "row", dot(nodeColor(node), node.role), named(nameOf(node), " ", aside(note))));
}

function list(items, asRow, atOnce = 30) {
  const shown = items.length > atOnce + 5 ? atOnce : items.length;
  const rows = element("ul", {}, items.slice(0, shown).map((item) => asRow(item)));
  if (shown === items.length) return rows;
  const more = element("button", { className: "more" }, filled(words.showAll, { count: figure(items.length) }));
  more.onclick = () => {
    for (const item of items.slice(shown)) rows.append(asRow(item));
    rows.children[shown].querySelector("a")?.focus();
    more.remove();
  };
  return [rows, more];
}

function copyButton(text, label = words.copy, hint = words.copyHint) {
  const button = element("button", { className: "copy", title: hint }, label);
  button.onclick = () => {
    // The newer clipboard interface is missing on a page that an intranet serves over plain HTTP.
    const field = element("textarea", { className: "unseen", value: text(), readOnly: true });
    button.after(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    button.focus();
    if (!isCopied) return;
    button.textContent = byId("status").textContent = words.copied;
    setTimeout(() => (button.textContent = label), 1500);
  };
  return button;
}

// A stored text in three parts. Offsets count code points.
function split(number, start = 0, end = 0) {
  const letters = [...about.quotes[number][2]];
  return [letters.slice(0, start), letters.slice(start, end), letters.slice(end)].map((part) => part.join(""));
}

const marked = ([before, mark, after]) => [before, mark && element("mark", {}, mark), after];

// `claim` is copied with the quote.
function quotation(number, parts = split(number), claim = "") {
  const [source, page] = about.quotes[number];
  const [file, date, node] = about.documents[source];
  const place = file + (page === null ? "" : `, ${words.page} ${page}`);
  const copied = () => `${claim && `${claim}\n`}“${parts.join("").replace(/\s+/g, " ").trim()}” (${place})`;
  const reference = element("cite", {}, node === null ? place : link(addressOf(nodes[node]), "", place), date && ` · ${date}`);
  return element("figure", {}, element("blockquote", {}, marked(parts)), element("figcaption", {}, reference, copyButton(copied)));
}

const claimOf = (edge) => `${nameOf(edge.source)} — ${verb(edge, "full")} — ${nameOf(edge.target)}`;
const evidenceOf = (edge, number) => quotation(number, split(number), claimOf(edge));

// A relation as a sentence. The node that is open is no link.
function statement(edge, open) {
  const end = (node) => (node === open ? nameOf(node) : nodeLink(node));
  return element("p", { className: "claim" }, end(edge.source), " ", link(addressOf(edge), `verb ${edge.kind}`, verb(edge, "full")), " ", end(edge.target));
}

function factRow(edge, open) {
  return element("li", { className: "proved" }, statement(edge, open), edge.quotes.slice(0, 1).map((number) => evidenceOf(edge, number)));
}
