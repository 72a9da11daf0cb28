// Finding nodes by name, and the paths between two of them.
const MOST_HOPS = 6;
const MOST_PATHS = 3;

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => folded(text).match(/\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}])+(?:\+\+|#(?![\p{L}\p{N}]))?/gu) ?? [];
// A long word may lose its ending, so that one case of a name finds another.
const stem = (word) => (word.length > 4 ? word.replace(new RegExp(about.endings), "") : word);

function matches(query) {
  const typed = wordsOf(query);
  const [phrase, stems] = [typed.join(" "), typed.map(stem)];
  const holds = (name) => typed.every((word) => name.includes(word));
  const begins = (name) => typed.every((word) => name.some((own) => own.startsWith(word)));
  // The closest kind of match comes first. One person's surname may be another's in an oblique case.
  const tests = [
    (node) => folded(nameOf(node)) === folded(query),
    (node) => node.wordings[0].join(" ") === phrase,
    (node) => node.type === "person" && holds(node.wordings[0]),
    (node) => node.wordings.some((name) => name.join(" ") === phrase),
    (node) => node.role === "entity" && node.wordings.some(holds),
    (node) => node.wordings.some(holds),
    (node) => node.wordings.some(begins),
    () => true,
  ];
  const found = nodes.filter((node) => {
    if (!typed.length) return nameOf(node).includes(query);
    node.wordings ??= [...spellingsOf(node), ...node.numbers, node.card?.file ?? ""].map(wordsOf);
    node.searched ??= node.wordings.flat().join(" ");
    return stems.every((part) => node.searched.includes(part));
  });
  const rank = new Map(found.map((node) => [node, typed.length ? tests.findIndex((test) => test(node)) : 0]));
  return found.sort((a, b) => rank.get(a) - rank.get(b));
}

const between = (one, other) => one.edges.filter((edge) => farEnd(edge, one) === other);

// What is stated or denied of the two comes first. A stated fact is a closer tie than being named together.
function paths(start, goal) {
  if (start === goal) return [];
  const found = between(start, goal).filter(isStated).map((edge) => [edge]);
  // Two names in a denial are also named together, and that must not pass for a tie.
  const denied = edges.filter((edge) => edge.kind === "denial").flatMap((edge) => between(edge.source, edge.target));
  const closed = new Set([...denied.filter((edge) => !isFact(edge)), ...(found.length ? between(start, goal) : [])]);
  while (found.length < MOST_PATHS) {
    const path = cheapestPath(start, goal, closed);
    // After a chain of facts, a looser path tells nothing new.
    if (!path || (found.some((known) => known.every(isFact)) && !path.every(isFact))) break;
    found.push(path);
    const next = farEnd(path[0], start);
    for (const edge of next === goal ? between(start, goal) : next.edges) closed.add(edge);
  }
  return found;
}

function cheapestPath(start, goal, closed) {
  const cost = (edge) => (isFact(edge) ? 1 : edge.kind === "near" ? 3 : 4) * (1 + 0.25 / (1 + edge.weight));
  // Anything is tied to anything through a hub.
  const toll = (node) => (node === goal ? 0 : 0.7 * Math.log(Math.max(node.edges.length, 2) / 2));
  const best = new Map([[start, { spent: 0, path: [] }]]);
  let frontier = new Map(best);
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    const reached = new Map();
    for (const [node, { spent, path }] of frontier) {
      for (const edge of node === goal ? [] : node.edges) {
        const far = farEnd(edge, node);
        const total = spent + cost(edge) + toll(far);
        if (closed.has(edge) || total >= (best.get(far)?.spent ?? Infinity)) continue;
        best.set(far, { spent: total, path: [...path, edge] });
        reached.set(far, best.get(far));
      }
    }
    frontier = reached;
  }
  return best.get(goal)?.path;
}
