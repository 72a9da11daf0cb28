// The exported graph, what the reader has made of it, and its words in the reader's language.
const { nodes, edges, about, options } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// `focus` is null, or the nodes and edges that stand out, with the node at their `centre` if there is one.
const view = { offTypes: new Set(), offKinds: new Set(), byTheme: false, focus: null, nodes: [], edges: [], labels: [] };

for (const node of nodes) {
  for (const field of ["aliases", "fields", "numbers", "notes", "quotes", "inherits", "edges", "below"]) node[field] ??= [];
}
edges.forEach((edge, id) => {
  const [source, target] = [nodes[edge.from], nodes[edge.to]];
  const key = [source.key, edge.kind === "denial" ? `not_${edge.type}` : edge.type, target.key].join(".");
  Object.assign(edge, { id, key, source, target });
  source.edges.push(edge);
  target.edges.push(edge);
});
const fileOf = (node) => node.card?.file.split("/").at(-1) ?? node.name;
const inReadingOrder = (a, b) => (a.offset ?? 0) - (b.offset ?? 0) || fileOf(a).localeCompare(fileOf(b));
for (const node of [...nodes].sort(inReadingOrder)) nodes[node.above]?.below.push(node);

const nodeByKey = new Map(nodes.map((node) => [node.key, node]));
const typeColors = new Map(Object.entries(about.types));
const isFact = (edge) => edge.kind === "fact" || edge.kind === "past";
const isStated = (edge) => isFact(edge) || edge.kind === "denial";
const isPart = (node) => node.role === "section" || node.role === "item";
const farEnd = (edge, node) => (edge.source === node ? edge.target : edge.source);
const endsOf = (some) => [...new Set(some.flatMap((edge) => [edge.source, edge.target]))];
const nodeShown = (node) => !view.offTypes.has(node.type);
const edgeShown = (edge) => !view.offKinds.has(edge.kind) && nodeShown(edge.source) && nodeShown(edge.target);
const nodeColor = (node) => (view.byTheme ? (about.themes[node.theme]?.[1] ?? about.neutral) : typeColors.get(node.type));

function tally(items, field) {
  const counts = new Map();
  for (const item of items) counts.set(item[field], (counts.get(item[field]) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

let language, words, terms;

function setLanguage(code) {
  language = Object.hasOwn(about.words, code) ? code : "en";
  words = about.words[language];
  terms = new Map(about.terms[language]);
}

const figure = (number) => number.toLocaleString(language);
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const counted = (number, forms) => `${figure(number)} ${forms[{ one: 0, few: 2 }[new Intl.PluralRules(language).select(number)] ?? 1]}`;
const term = (name) => terms.get(name) ?? name;
const nameOf = (node) => (node.role === "tag" ? "#" : "") + (node.names?.[about.script || language] ?? node.name);
const spellingsOf = (node) => [...new Set([node.name, ...Object.values(node.names ?? {}), ...node.aliases])];

function verb(edge, length = "brief") {
  const plain = edge.kind === "near" ? words.related : (edge.wording?.[language][length] ?? term(edge.type));
  return edge.kind === "denial" ? `${plain} (${words.denied})` : plain;
}

function themeNames(number) {
  const members = nodes.filter((node) => node.theme === number && node.names);
  const inScript = (name) => members.filter((node) => node.name === name).map(nameOf)[0] ?? name;
  return about.themes[number][0].split(" · ").map(inScript);
}
