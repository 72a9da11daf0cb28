"""A saved web page's menus and footers. A block goes for its tag or its links, never for its name alone."""

import re
from typing import Any

from lxml import etree

_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "toolbar"})
_MENU_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?|cookies?|share|sharing|social"
    r"|advert|advertisement|ads?|promo|related|recommended|pagination|pager|toc|catlinks|printfooter|dropdown"
    r"|portlet|site-header|topbar)(?:$|[\s_-])",
    re.IGNORECASE,
)
_ANCHOR_NAME = re.compile(r"editsection|hash-link|headerlink|cite-backlink|skip-?(?:link|to)|jump-link", re.IGNORECASE)
_ARTICLE_CHARACTERS = 100
_CONTAINERS = frozenset({"div", "ul", "ol", "table", "td", "section", "aside", "p", "header"})


def text_of(element: Any) -> str:
    return "".join(element.itertext()).strip()


def mark_furniture(root: Any) -> None:
    """Outside the element that the page calls its content, less proof is needed."""
    prose, linked = _measure(root)
    content = _content(root, prose)
    inside = set() if content is None else set(content.iter())
    headline = next((h1 for h1 in (root if content is None else content).iter("h1") if prose.get(h1)), None)
    if headline is None:
        headline = next((h1 for h1 in root.iter("h1") if prose.get(h1)), None)
    kept = {outer for core in (content, headline) if core is not None for outer in (core, *core.iterancestors())}
    for element, own in prose.items():
        if element in kept or own > 0.5 * prose[content if element in inside else root]:
            continue
        is_outside = element not in inside
        if _is_furniture(element, is_outside, own, linked[element]) or (
            is_outside and prose[root] > _ARTICLE_CHARACTERS and _is_menu(element, own, linked[element])
        ):
            element.set("data-unseen", "1")


def _content(root: Any, prose: dict[Any, int]) -> Any:
    marked = root.xpath("//main | //*[@role='main'] | //article | //*[@itemprop='articleBody']")
    best = max(marked, key=lambda element: prose.get(element, 0), default=None)
    return best if best is not None and prose.get(best, 0) > 0.3 * prose[root] else None


def _measure(root: Any) -> tuple[dict[Any, int], dict[Any, int]]:
    """For each visible element, the characters under it outside links and inside them."""
    prose: dict[Any, int] = {}
    linked: dict[Any, int] = {}
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.get("data-unseen"):
            if event == "start":
                walk.skip_subtree()
        elif event == "end":
            own = len((element.text or "").strip())
            own += sum(prose.get(child, 0) + len((child.tail or "").strip()) for child in element)
            in_links = sum(linked.get(child, 0) for child in element)
            is_link = element.tag == "a" and element.get("href")
            prose[element], linked[element] = (0, own + in_links) if is_link else (own, in_links)
    return prose, linked


def _is_furniture(element: Any, is_outside: bool, prose: int, linked: int) -> bool:
    tag = element.tag
    if tag in ("nav", "dialog", "noscript") or element.get("role") in _FURNITURE_ROLES:
        return True
    if tag == "footer" and is_outside and element.getparent().tag not in ("section", "article", "blockquote"):
        return True
    if tag in ("header", "footer", "aside"):
        return linked > (prose / 2 if is_outside else prose)
    if linked <= prose:
        return False
    if tag == "sup":  # A footnote's mark.
        return all(
            link.get("href", "").startswith("#") or "#cite" in link.get("href", "") for link in element.iter("a")
        )
    names = f"{element.get('class', '')} {element.get('id', '')}"
    return bool(_ANCHOR_NAME.search(names) or (_MENU_NAME.search(names) and _link_count(element) >= 2))


def _is_menu(element: Any, prose: int, linked: int) -> bool:
    """A run of short links with next to nothing between them."""
    return linked > 4 * prose and (links := _link_count(element)) >= 3 and linked < 30 * links


def _link_count(element: Any) -> int:
    """None are counted in what a heading or a paragraph introduces, or in a table of data: those links are content."""
    if element.tag not in _CONTAINERS or element.xpath("ancestor-or-self::table[1]//th"):
        return 0
    previous = element.getprevious()
    if previous is not None and re.fullmatch("h[1-6]|p", str(previous.tag)):
        return 0
    return sum(1 for _ in element.iter("a"))
