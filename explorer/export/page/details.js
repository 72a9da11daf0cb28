// What the details show. Each of these gives its `parts`, the `focus` in the graph, and the nodes to frame.
const MOST_PRINTED_FACTS = 60;
const MOST_PRINTED_ROWS = 600;

const kindLine = (...parts) => element("p", { className: "kind" }, parts);
const prose = (...parts) => element("p", { className: "prose" }, parts);
const listed = (heading, items, asRow, atOnce) => items.length > 0 && section(heading, figure(items.length), list(items, asRow, atOnce));
const tools = (...more) =>
  element("div", { className: "tools" }, location.hash.length > 1 && link("#", "home", `← ${words.home}`), more, copyButton(() => location.href, words.copyLink, ""));

function homeDetails() {
  if (about.lead) return leadDetails(about.lead);
  const subjects = about.subjects.map((number) => nodes[number]);
  if (subjects.length === 1) return { ...nodeDetails(subjects[0]), focus: { centre: subjects[0], nodes, edges }, framing: nodes };
  if (!nodes.length) return { parts: [title(words.empty)] };
  const main = subjects.length ? subjects : nodes.filter((node) => (hasOutlineFirst ? node.role === "document" : node.role === "entity"));
  const tags = nodes.filter((node) => node.role === "tag");
  const files = hasOutlineFirst ? [] : nodes.filter((node) => node.card);
  const parts = [
    title(words.home),
    element("p", { className: "soft on-screen" }, words.hint),
    element("div", { className: "on-screen" }, listed(words.main, main.length ? main : nodes, nodeRow, 12)),
    element("div", { className: "on-screen" }, listed(words.files, files, (file) => nodeRow(file, term(file.card.kind ?? file.type)), 12)),
    element("div", { className: "on-screen" }, listed(words.tags, tags, (tag) => nodeRow(tag, figure(mostTagged(tag))), 12)),
  ];
  const cast = about.cast.map((number) => nodes[number]);
  const focus = cast.length && cast.length < nodes.length && !hasOutlineFirst ? { nodes: cast, edges: edges.filter(isStated) } : null;
  return { parts, focus, framing: focus?.nodes ?? view.nodes };
}

function leadDetails(lead) {
  const lit = lead.edges.map((number) => edges[number]);
  const passage = ([cited, number, start, end]) => {
    const parts = split(number, start, end);
    const context = (parts[0] + parts[2]).trim() && element("details", {}, element("summary", {}, words.context), prose(marked(parts)));
    return element("li", { id: `passage-${cited}`, tabIndex: -1, value: cited }, quotation(number, ["", "", parts[1]]), context);
  };
  const passages = element(lead.answer ? "ol" : "ul", { className: "passages" }, lead.quotes.map(passage));
  const answer = [title(words.answer), prose(withCitations(lead)), soft(words.byModel), lead.quotes.length > 0 && section(words.passages, "", passages)];
  const parts = [
    lead.answer ? answer : [title(words.answering), lead.quotes.length ? passages : soft(words.noAnswer)],
    lit.length > 0 && section(words.lit, "", list(lit, (edge) => element("li", {}, statement(edge)))),
  ];
  const focus = lead.nodes.length ? { nodes: lead.nodes.map((number) => nodes[number]), edges: lit, lit: true } : null;
  return { parts, focus, framing: nodes.length > 25 && focus ? focus.nodes : nodes, isLeading: true };
}

function withCitations({ answer, quotes }) {
  const numbers = new Set(quotes.map(([cited]) => String(cited)));
  const cite = (piece) =>
    numbers.has(piece) ? element("button", { className: "cited", onclick: () => byId(`passage-${piece}`).focus() }, piece) : piece;
  return answer.split(/(\[\d+(?:\s*[,;]\s*\d+)*\])/).map((piece, place) => (place % 2 ? piece.split(/(\d+)/).map(cite) : piece));
}

const ownTags = (node) => node.edges.filter((edge) => edge.type === "tagged" && edge.source === node).map((edge) => edge.target);

function bearers(tag) {
  const own = tag.edges.filter((edge) => edge.type === "tagged" && edge.target === tag).map((edge) => edge.source);
  const all = new Set([...own, ...nodes.filter((node) => node.inherits.includes(tag.id))]);
  const file = (node) => (documentOf(node) ?? node).card?.file ?? "";
  return [...all].sort((a, b) => file(a).localeCompare(file(b)) || inReadingOrder(a, b));
}

// Of a tag's bearers, the items are what a reader counts.
function mostTagged(tag) {
  const all = bearers(tag);
  return all.filter((node) => node.role === "item").length || all.length;
}

const documentOf = (node) => (isPart(node) ? ancestors(node).findLast((above) => above.role === "document") : undefined);
const whereIs = (node) => present([documentOf(node)]).map(nameOf);

function ancestors(node) {
  const chain = new Set();
  for (let above = nodes[node.above]; above && !chain.has(above); above = nodes[above.above]) chain.add(above);
  return [...chain].reverse();
}

function taggedLists(tag, tagged) {
  const note = (node) => {
    const giver = ownTags(node).includes(tag) ? null : ancestors(node).findLast((above) => ownTags(above).includes(tag));
    return giver ? filled(words.through, { name: nameOf(giver) }) : whereIs(node).join();
  };
  return tally(tagged, "type").map(([type]) =>
    listed(`${words.tagged}: ${term(type)}`, tagged.filter((node) => node.type === type), (node) => nodeRow(node, note(node)), 100),
  );
}

const table = (rows) => element("dl", {}, rows.map(([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)]));

function cardOf({ file, kind, date, number, parties }) {
  const party = ([name, role, node]) => element("div", {}, nodes[node] ? nodeLink(nodes[node]) : name, role && aside(` ${term(role)}`));
  const fields = { kind: kind && term(kind), date, number, parties: parties.length > 0 && parties.map(party), file };
  return table(Object.entries(fields).map(([name, value]) => [words[name], value]));
}

function nodeDetails(node) {
  const ties = [...node.edges].sort((a, b) => isStated(b) - isStated(a) || b.weight - a.weight);
  const others = ties.filter((edge) => !isStated(edge) && !["contains", "tagged"].includes(edge.type));
  const tagged = node.role === "tag" ? bearers(node) : [];
  const tags = [...new Set([...ownTags(node), ...node.inherits.map((number) => nodes[number])])];
  const aliases = node.role === "entity" ? spellingsOf(node).filter((name) => name !== nameOf(node)) : [];
  const tieRow = (edge) => nodeRow(farEnd(edge, node), `${edge.mutual ? "" : edge.source === node ? "→ " : "← "}${verb(edge, "full")}`, addressOf(edge));
  const childRow = (child) => nodeRow(child, [term(Object.fromEntries(child.fields).status ?? child.type), ...ownTags(child).map(nameOf)].join(" "));

  const facts = listed(words.facts, ties.filter(isStated), (edge) => factRow(edge, node), 15);
  const contents = listed(words.contents, node.below, childRow, 100);
  const quoted = node.quotes.map(([number, start, end]) => quotation(number, node.role === "entity" ? split(number, start, end) : split(number)));
  const quotes = quoted.length > 0 && section(words.quotes, someOf(quoted.length, node.mentions), quoted);
  const parts = [
    tools(link(address("path", node.key), "", words.pathTo)),
    kindLine(dot(typeColors.get(node.type), node.role), term(node.type)),
    title(nameOf(node)),
    node.above >= 0 && soft(ancestors(node).map((above, depth) => [depth > 0 && " › ", nodeLink(above)])),
    tags.length > 0 && element("p", { className: "tags" }, tags.map((tag) => [nodeLink(tag), " "])),
    node.card && cardOf(node.card),
    node.fields.length > 0 && table(node.fields.map((field) => field.map(term))),
    node.role === "entity" && node.mentions > 0 && soft(`${counted(node.mentions, words.mentions)} · ${counted(node.documents, words.documents)}`),
    aliases.length > 0 && soft(`${words.aliases}: ${aliases.join(", ")}`),
    node.numbers.length > 0 && soft(node.numbers.join(", ")),
    node.notes.map((note) => prose(note)),
    taggedLists(node, tagged),
    // A term is told by what is said of it, and a person or a firm by its facts.
    node.type === "concept" ? [quotes, facts] : [facts, contents, quotes],
    listed(words.ties, others, tieRow, 15),
    node.theme >= 0 && section(words.theme, "", link(address("theme", node.theme), "", themeNames(node.theme).join(" · "))),
  ];
  const inherited = tagged.flatMap((bearer) => bearer.edges.filter((edge) => edge.type === "contains" && edge.target === bearer && bearer.inherits.includes(node.id)));
  const focus = { centre: node, nodes: [...new Set([node, ...ties.map((edge) => farEnd(edge, node)), ...tagged])], edges: [...ties, ...inherited] };
  const closest = [node, ...node.below, ...tagged, ...endsOf(ties.filter(isStated))];
  const near = focus.nodes.filter((other) => focus.nodes.length < 12 || Math.hypot(other.x - node.x, other.y - node.y) < 900);
  return { parts, focus, framing: new Set(closest).size > 2 && closest.length < 60 ? closest : near, name: nameOf(node) };
}

function edgeDetails(edge) {
  const history = edge.wording?.[language].history ?? [];
  const others = between(edge.source, edge.target).filter((other) => other !== edge && isStated(other));
  const parts = [
    tools(),
    kindLine(sample(edge.kind), words[edge.kind]),
    title(nodeLink(edge.source), element("span", { className: `verb ${edge.kind}` }, ` ${edge.mutual ? "↕" : "↓"} ${verb(edge, "full")} `), nodeLink(edge.target)),
    edge.marks && soft(edge.marks[language]),
    history.length > 0 && section(words.earlier, "", history.map((value) => soft(value))),
    edge.quotes.length ? section(words.quotes, someOf(edge.quotes.length, edge.support), edge.quotes.map((number) => evidenceOf(edge, number))) : soft(words.noQuote),
    listed(words.samePair, others, factRow),
  ];
  return { parts, focus: { nodes: endsOf([edge]), edges: [edge, ...others] }, name: claimOf(edge) };
}

function themeDetails(number) {
  const members = nodes.filter((node) => node.theme === number);
  const inside = edges.filter((edge) => edge.source.theme === number && edge.target.theme === number);
  const name = themeNames(number).join(" · ");
  const parts = [tools(), kindLine(dot(about.themes[number][1]), words.theme), title(name), listed(words.main, members, nodeRow)];
  return { parts, focus: { nodes: members, edges: inside.slice(0, 1000) }, name };
}

function pathStartDetails(start) {
  const name = filled(words.pathFrom, { name: nameOf(start) });
  const goals = nodes.filter((node) => node !== start && node.role === start.role);
  return { parts: [tools(), title(name), soft(words.pickGoal), listed(words.main, goals, nodeRow, 12)], framing: view.nodes, name };
}

function pathDetails(start, goal) {
  const found = paths(start, goal);
  const name = `${nameOf(start)} … ${nameOf(goal)}`;
  const shown = found.map((path, place) => section(filled(words.path, { number: place + 1 }), counted(path.length, words.steps), list(path, factRow)));
  const parts = [tools(), kindLine(words.paths), title(name), found.length ? shown : soft(words.noPath)];
  return { parts, focus: { nodes: [...new Set([start, goal, ...endsOf(found.flat())])], edges: [...new Set(found.flat())], lit: true }, name };
}

function searchDetails(query) {
  const found = matches(query);
  const count = found.length ? filled(words.found, { count: figure(found.length) }) : words.noMatch;
  const row = (node) => nodeRow(node, [term(node.type), ...whereIs(node)].join(" · "));
  byId("status").textContent = count;
  const parts = [view.pathFrom && kindLine(filled(words.pathFrom, { name: nameOf(view.pathFrom) })), title(count), list(found, row, 500)];
  return { parts, focus: found.length ? { nodes: found, edges: [] } : null, isLeading: true };
}

const printedBranch = (node) => element("li", {}, nameOf(node), " ", aside(ownTags(node).map(nameOf).join(" ")), element("ul", {}, node.below.map(printedBranch)));

// On paper nothing can be clicked, so a view that has no quotes of its own gets the outline, or those of the relations in sight.
function printedFacts() {
  if (hasOutlineFirst && !view.focus && nodes.length <= MOST_PRINTED_ROWS) return section(words.outline, "", element("ul", { className: "outline" }, roots.map(printedBranch)));
  const shown = (view.focus ?? view).edges;
  const facts = shown.some(isStated) ? shown.filter(isStated) : shown.filter((edge) => edge.kind !== "near" && edge.quotes.length);
  // Nodes are numbered by importance.
  const first = facts.sort((a, b) => a.from + a.to - b.from - b.to).slice(0, MOST_PRINTED_FACTS);
  return facts.length > 0 && section(words.lines, someOf(first.length, facts.length), list(first, factRow, MOST_PRINTED_FACTS));
}
