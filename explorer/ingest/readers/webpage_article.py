"""Finds the article in a saved web page. When in doubt, text is kept."""

import re
from typing import Any

from lxml import etree

_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "toolbar"})
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?|cookies?|consent|share|sharing"
    r"|social|advert|advertisement|ads?|promo|popup|modal|newsletter|subscribe|related|recommended|pagination|pager"
    r"|toc|noprint|editsection|catlinks|printfooter|skip|sr-only|visually-hidden|hash-link|headerlink|dropdown"
    r"|cite-backlink|portlet|site-header|topbar|comments)(?:$|[\s_-])",
    re.IGNORECASE,
)
_ARTICLE_CHARACTERS = 100
_CONTAINERS = frozenset({"div", "ul", "ol", "table", "td", "section", "aside", "p", "header"})


def text_of(element: Any) -> str:
    return "".join(element.itertext()).strip()


def article_of(root: Any) -> Any:
    """The element that holds the content, with the furniture inside it marked as unseen."""
    prose, linked = _measure(root)
    content = root
    for query in ("//main | //*[@role='main']", "//article | //*[@itemprop='articleBody']"):
        best = max(root.xpath(query), key=lambda element: prose.get(element, 0), default=None)
        if best is not None and prose.get(best, 0) > (0.3 if content is root else 0.6) * prose[content]:
            # One of several articles side by side is a post in a thread or a feed.
            peers = [peer for peer in best.getparent().findall("article") if prose.get(peer, 0) > 0]
            content = best if len(peers) < 2 else best.getparent()
    headline = next((heading for heading in root.iter("h1") if heading in prose), None)
    if headline is not None and content.find(".//h1") is None and prose[headline]:
        headline.tail = None
        heading = etree.Element("h1")
        heading.text = text_of(headline)
        heading.tail, content.text = content.text, None
        content.insert(0, heading)
    around_headline = set(headline.iterancestors()) if headline is not None and prose[headline] else set()
    for element in content.iterdescendants(etree.Element):
        if element not in prose or element in around_headline or prose[element] > 0.5 * prose[content]:
            continue
        is_menu = (
            content is root and prose[root] > _ARTICLE_CHARACTERS and _is_menu(element, prose[element], linked[element])
        )
        if is_menu or _is_furniture(element, content is root, prose[element], linked[element]):
            element.set("data-unseen", "1")
    return content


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


def _is_furniture(element: Any, whole_page: bool, prose: int, linked: int) -> bool:
    tag, classes = element.tag, element.get("class", "")
    if tag in ("nav", "dialog", "noscript") or element.get("role") in _FURNITURE_ROLES:
        return True
    if tag in ("header", "footer", "aside"):
        return linked > prose or (
            whole_page and (tag != "header" or linked > 0) and element.getparent().tag != "section"
        )
    if tag == "sup":
        return "reference" in classes
    if re.fullmatch("h[1-6]|code|tr|th|section", tag) or "token" in classes:
        return False
    # An id is often made from a heading's words, as in "related-parties", so there the name is not enough.
    by_id = _FURNITURE_NAME.search(element.get("id", "")) and tag in _CONTAINERS and (linked > prose or prose < 200)
    by_class = _FURNITURE_NAME.search(classes) and (linked * 4 > prose or prose < 400 or "comments" in classes)
    return bool(by_id or by_class)


def _is_menu(element: Any, prose: int, linked: int) -> bool:
    """A run of short links with next to nothing between them, and no heading to introduce it."""
    if element.tag not in _CONTAINERS or linked <= 4 * prose:
        return False
    previous = element.getprevious()
    if previous is not None and re.fullmatch("h[1-6]|p", str(previous.tag)):
        return False
    links = sum(1 for _ in element.iter("a"))
    return links >= 3 and linked < 30 * links
