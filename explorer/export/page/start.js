// Each thing that the details show has an address, so that it can be linked to, and Back returns to it.
const search = byId("search");
const details = byId("details");
let shownAddress = null;

function detailsAt(hash) {
  const [[kind, key] = []] = new URLSearchParams(hash.slice(1));
  const [start, goal] = (key ?? "").split(".").map((end) => nodeByKey.get(end));
  const edge = kind === "relation" && start?.edges.find((own) => own.key === key);
  view.pathFrom = kind === "path" && !key.includes(".") && start;
  search.value = kind === "search" ? key : "";
  if (!kind) return homeDetails();
  if (kind === "node" && start) return nodeDetails(start);
  if (edge) return edgeDetails(edge);
  if (view.pathFrom) return pathStartDetails(start);
  if (kind === "path" && start && goal) return pathDetails(start, goal);
  if (kind === "theme" && about.themes[Number(key)]) return themeDetails(Number(key));
  if (kind === "search") return searchDetails(key);
  return { parts: [tools(), title(words.gone)], framing: view.nodes };
}

function show({ parts, focus = null, isLeading = false }) {
  details.replaceChildren(...present(parts));
  details.scrollTop = 0;
  document.body.classList.toggle("details-first", isLeading);
  setFocus(focus);
}

function showAddress({ keepsFocus = false, keepsFrame = false, animation } = {}) {
  shownAddress = location.hash;
  const shown = detailsAt(location.hash);
  const centre = shown.focus?.centre;
  if (centre && view.offTypes.delete(centre.type)) {
    refresh();
    showLegend();
  }
  show(shown);
  markInOutline(centre);
  document.title = [...new Set(present([shown.name, about.title || words.graph]))].join(" · ");
  if (!keepsFrame) frame(shown.framing ?? shown.focus?.nodes ?? [], animation);
  if (!keepsFocus) details.querySelector("h2").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function go(href, how) {
  if (href !== (location.hash || "#")) location.hash = href;
  showAddress(how);
}

function refresh() {
  applyFilters();
  const share = (shown, all, forms) => (shown < all ? `${figure(shown)} / ` : "") + counted(all, forms);
  const part = about.lead ? words.partFor : about.subjects.length ? words.partAround : words.part;
  const counts = [share(view.nodes.length, nodes.length, words.nodes), share(view.edges.length, edges.length, words.relations)];
  byId("counts").textContent = present([about.part && part, counts, view.edges.length > MOST_LINES && words.undrawn]).join(" · ");
}

function translate(code) {
  setLanguage(code);
  document.documentElement.lang = language;
  for (const each of document.querySelectorAll("[data-name]")) each.ariaLabel = words[each.dataset.name];
  for (const button of document.querySelectorAll("button[data-name]")) button.title = button.ariaLabel;
  search.placeholder = words.search;
  const other = Object.keys(about.words).find((each) => each !== language);
  Object.assign(byId("language"), { lang: other, textContent: about.words[other].name, onclick: () => translate(other) });
  const subjects = about.lead ? "" : about.subjects.map((number) => nameOf(nodes[number])).join(", ");
  byId("title").textContent = about.title = subjects || about.title;
  byId("title").textContent ||= words.graph;

  const [nodesLeft, edgesLeft] = about.leftOut;
  const what = present([nodesLeft && counted(nodesLeft, words.nodes), edgesLeft && counted(edgesLeft, words.relations)]).join(", ");
  byId("left-out").textContent = present([about.withheld && words.withheld, what && filled(words.leftOut, { what })]).join(" ");
  refresh();
  showSidebar();
  showAddress({ keepsFocus: true, animation: false });
}

function setScheme(dark) {
  document.documentElement.dataset.scheme = dark ? "dark" : "light";
  view.ink = inkOf(document.body);
  network.redraw();
}

function wireSearch() {
  search.oninput = () => {
    if (search.value.trim()) show(searchDetails(search.value.trim()));
    else if (location.hash.startsWith("#search=")) go("#", { keepsFocus: true });
    else showAddress({ keepsFocus: true, keepsFrame: true });
  };
  search.onkeydown = (event) => {
    const first = search.value.trim() && details.querySelector(".row");
    if (event.isComposing || !first || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") go(first.getAttribute("href"));
    else first.focus();
  };
  details.onkeydown = (event) => {
    const rows = [...details.querySelectorAll(".row")];
    const step = rows.includes(event.target) && { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    rows[rows.indexOf(event.target) + step]?.focus();
  };
}

function wireGraph() {
  byId("zoom-in").onclick = () => zoom(1.5);
  byId("zoom-out").onclick = () => zoom(1 / 1.5);
  byId("fit").onclick = () => frame(view.nodes);
  Object.assign(container.firstChild, { role: "application" }).dataset.name = "drawing";
  // vis-network knows + and − by Chromium's key codes alone.
  container.onkeydown = ({ key, ctrlKey, metaKey }) => {
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[key];
    if (factor && !ctrlKey && !metaKey) zoom(factor);
  };
  network.on("click", ({ pointer }) => {
    const thing = thingAt(pointer.DOM);
    network.unselectAll();
    if (thing) go(picked(thing), { keepsFrame: !view.pathFrom });
    else if (!view.pathFrom) go("#", { keepsFrame: true, keepsFocus: true });
  });
  container.onmousemove = ({ offsetX: x, offsetY: y, buttons }) => {
    const thing = !buttons && thingAt({ x, y });
    container.style.cursor = thing ? "pointer" : "";
    container.title = thing ? (thing.source ? claimOf(thing) : nameOf(thing)) : "";
  };
}

function wirePage() {
  onhashchange = () => location.hash !== shownAddress && showAddress();
  document.onclick = (event) => {
    const href = event.target.closest("a")?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // Back returns to the list that it was picked from.
    if (search.value.trim() && !view.pathFrom) location.hash = address("search", search.value.trim());
    go(href);
    if (view.pathFrom) search.focus();
  };
  document.onkeydown = (event) => {
    if (event.key === "Escape") go(search.value && !location.hash.startsWith("#search=") ? location.hash || "#" : "#");
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
      search.select();
    }
  };
  byId("print").onclick = () => print();
  onbeforeprint = () => {
    paintSheet(byId("sheet"));
    byId("sheet-legend").replaceChildren(...present(printedLegend()));
    byId("sheet-facts").replaceChildren(...present([!details.querySelector("figure") && printedFacts()]));
  };
  const dark = matchMedia("(prefers-color-scheme: dark)");
  // Printing switches the preference to light and back, which must not undo the reader's own choice.
  dark.onchange = () => setScheme(dark.matches);
  byId("scheme").onclick = () => {
    dark.onchange = null;
    setScheme(document.documentElement.dataset.scheme !== "dark");
  };
  setScheme(dark.matches);
}

function start() {
  document.body.classList.toggle("outline-first", hasOutlineFirst);
  // Where nearly everything is of one type, colouring by type would say nothing.
  const themed = nodes.filter((node) => node.theme >= 0).length;
  view.byTheme = themed > Math.min(nodes.length / 2, 300) && tally(nodes, "type")[0][1] > nodes.length * 0.7;
  wireSearch();
  wireGraph();
  wirePage();
  translate(navigator.language.split("-")[0]);
}

start();
