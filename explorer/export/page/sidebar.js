// The outline of the documents, and the legend.
const MOST_ROWS_OPEN = 45;

const roots = nodes.filter((node) => node.above < 0 && node.role !== "entity" && node.role !== "tag").sort(inReadingOrder);
const hasOutline = roots.some((node) => node.below.length > 0);
const hasOutlineFirst = hasOutline && nodes.filter(isPart).length >= nodes.length / 2;
const branches = new Map();

function branch(node) {
  const toggle = element("span", { className: "toggle", ariaHidden: "true" });
  const row = element("div", { className: "row" }, toggle, dot(typeColors.get(node.type), node.role), named(nameOf(node)));
  const item = element("li", { role: "treeitem", tabIndex: -1, ariaSelected: "false", ariaLabel: nameOf(node), node }, row);
  if (node.below.length) item.ariaExpanded = "false";
  row.onclick = ({ target }) => {
    setOpen(item, target !== toggle || item.ariaExpanded === "false");
    item.focus();
    if (target !== toggle || !node.below.length) go(picked(node), { keepsFocus: true });
  };
  branches.set(node, item);
  return item;
}

// A branch is built when it is first opened.
function setOpen(item, isOpen) {
  if (!item.node.below.length) return;
  if (item.children.length < 2) item.append(element("ul", { role: "group" }, item.node.below.map(branch)));
  item.ariaExpanded = String(isOpen);
  item.lastChild.hidden = !isOpen;
}

function setTabStop(item) {
  for (const other of byId("outline").querySelectorAll("[tabindex='0']")) other.tabIndex = -1;
  item.tabIndex = 0;
}

function steerOutline(event) {
  const item = event.target;
  const rows = [...byId("outline").querySelectorAll("[role=treeitem]")].filter((row) => row.offsetParent);
  const step = (by) => rows[rows.indexOf(item) + by]?.focus();
  const action = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    Home: () => rows[0].focus(),
    End: () => rows.at(-1).focus(),
    ArrowRight: () => (item.ariaExpanded === "true" ? step(1) : setOpen(item, true)),
    ArrowLeft: () => (item.ariaExpanded === "true" ? setOpen(item, false) : branches.get(nodes[item.node.above])?.focus()),
    Enter: () => item.firstChild.click(),
  }[event.key];
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
}

function showOutline() {
  if (!hasOutline) return;
  const tree = element("ul", { role: "tree", ariaLabel: words.outline, onkeydown: steerOutline }, roots.map(branch));
  tree.addEventListener("focusin", ({ target }) => setTabStop(target));
  byId("outline").replaceChildren(tree);
  setTabStop(tree.firstChild);
  // As many whole levels as make a short list.
  for (let level = roots, rows = roots.length; level.length; ) {
    const next = level.flatMap((node) => node.below);
    if ((rows += next.length) > MOST_ROWS_OPEN) break;
    for (const node of level) setOpen(branches.get(node), true);
    level = next;
  }
}

function markInOutline(node) {
  for (const item of byId("outline").querySelectorAll("[aria-selected=true]")) item.ariaSelected = "false";
  const chain = node ? [...ancestors(node), node] : [];
  if (!branches.has(chain[0])) return;
  for (const above of chain.slice(0, -1)) setOpen(branches.get(above), true);
  const [item, panel] = [branches.get(node), byId("sidebar")];
  item.ariaSelected = "true";
  setTabStop(item);
  // Only the panel scrolls: on a phone, the page must stay on the details.
  const offset = item.getBoundingClientRect().top - panel.getBoundingClientRect().top;
  if (item.offsetParent && (offset < 0 || offset > panel.clientHeight - 40)) panel.scrollTop += offset - panel.clientHeight / 3;
}

function choice(choices, chosen, choose) {
  const button = ([value, label]) => {
    const onclick = ({ target }) => {
      for (const other of target.parentElement.children) other.ariaPressed = String(other === target);
      choose(value);
    };
    return element("button", { ariaPressed: String(value === chosen), onclick }, label);
  };
  return element("div", { className: "switch" }, choices.map(button));
}

const typeSample = (type) => dot(typeColors.get(type), nodes.find((node) => node.type === type).role);

function showLegend() {
  const filter = (off, key, mark, label, count) => {
    const onchange = () => {
      if (!off.delete(key)) off.add(key);
      refresh();
    };
    const box = element("input", { type: "checkbox", checked: !off.has(key), onchange });
    return element("label", { className: "row" }, box, mark, named(label), aside(figure(count)));
  };
  const themeRow = (number) => {
    const [first, ...others] = themeNames(number);
    return element("li", {}, link(address("theme", number), "row theme", dot(about.themes[number][1]), named(first, " ", aside(others.join(" · ")))));
  };
  const colourBy = (byTheme) => {
    view.byTheme = byTheme;
    byId("legend").className = byTheme ? "by-theme" : "by-type";
    network.redraw();
  };
  const themes = [...about.themes.keys()].filter((number) => about.themes[number][0]);
  const sections = [
    [words.colour, themes.length ? [choice([[false, words.type], [true, words.theme]], view.byTheme, colourBy)] : []],
    [words.types, tally(nodes, "type").map(([type, count]) => filter(view.offTypes, type, typeSample(type), term(type), count))],
    [words.lines, tally(edges, "kind").map(([kind, count]) => filter(view.offKinds, kind, sample(kind), words[kind], count))],
    [words.themes, themes.length ? [list(themes, themeRow, 12)] : []],
  ];
  byId("legend").replaceChildren(...present(sections.map(([heading, rows]) => rows.length > 0 && [element("h2", {}, heading), rows])));
  colourBy(view.byTheme);
}

function showSidebar() {
  const open = (isOutline) => {
    byId("outline").hidden = !isOutline;
    byId("legend").hidden = isOutline;
  };
  byId("tabs").replaceChildren(...(hasOutline ? [choice([[true, words.outline], [false, words.legend]], hasOutlineFirst, open)] : []));
  open(hasOutlineFirst);
  showOutline();
  showLegend();
}

function printedLegend() {
  const entry = (mark, text) => element("span", {}, mark, text);
  const types = tally(view.nodes, "type").map(([type]) => entry(typeSample(type), term(type)));
  const mainThemes = tally(view.nodes, "theme").filter(([number]) => number >= 0).slice(0, 12);
  const themes = mainThemes.map(([number]) => entry(dot(about.themes[number][1]), themeNames(number)[0]));
  return [view.byTheme ? themes : types, tally(view.edges, "kind").map(([kind]) => entry(sample(kind), words[kind].toLowerCase()))];
}
