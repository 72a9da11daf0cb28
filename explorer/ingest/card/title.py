"""A document's title, its kind and its number."""

import re
from collections.abc import Iterator

from explorer.ingest.card.page import Line, Page
from explorer.lang import CAPITAL, SMALL, sieve
from explorer.lang.card_rules import CardRules
from explorer.model.card import CardValue
from explorer.model.parsed import Parsed

_LONGEST_TITLE, _SIGNS_WITHIN, _UNTITLED_WITHIN = 160, 30_000, 4_000
_NUMBER = r"[\s:：|]*(?P<number>(?=[^\s,;]{0,20}\d)[\w(（][\w()（）./:-]{0,39}(?<![./:-]))"
_IN_SMALL_LETTERS = re.compile(f"[{SMALL}]+ [{SMALL}]")
_ENDS_IN_CAPITALS = re.compile(f"[{SMALL}] ((?:[{CAPITAL}]+ )*[{CAPITAL}]{{5,}})$")
_CHECKBOX = re.compile(r"\[.?\]|[☐☑☒□✓✔✅]")


def title_and_kind(page: Page, rules: CardRules) -> list[CardValue]:
    """From the first line near the top that is some kind's title. With none, the kind alone, or nothing."""
    opening = page.text[:_SIGNS_WITHIN]
    for line in _title_lines(page):
        title = _as_title(line, rules)
        for rule in rules.kinds if title else ():
            if re.search(rule.title, title, re.IGNORECASE) and re.search(rule.signs, opening, re.IGNORECASE):
                span = line.start, line.start + len(line.text)
                return [page.value("title", title, *span), page.value("kind", rule.kind, *span)]
    for kind, pattern in rules.untitled_kinds:
        if found := sieve.search(re.compile(pattern, re.IGNORECASE), opening, 0, _UNTITLED_WITHIN):
            return [page.value("kind", kind, *found.span())]
    return []


def _title_lines(page: Page) -> Iterator[Line]:
    """A PDF may run its letterhead and its title into one line."""
    for line in page.top:
        yield line
        if shouted := _ENDS_IN_CAPITALS.search(line.text[-_LONGEST_TITLE:]):
            yield line._replace(text=shouted[1], start=line.start + len(line.text) - len(shouted[1]))


def _as_title(line: Line, rules: CardRules) -> str:
    text = re.sub(f"^(?:{rules.not_title})+", "", " ".join(line.text.split()), flags=re.IGNORECASE)
    title = re.split(rules.title_end, text, maxsplit=1, flags=re.IGNORECASE)[0].strip(" ,|")
    # A full stop after a figure ends a date or a number, and not a sentence.
    ends_as_sentence = re.search(r"(?<!\d)(?<!\d\w)(?<!\d \w)[.。;:：]$", text) and not title.isupper()
    is_prose = line.block.kind != "heading" and bool(ends_as_sentence or _IN_SMALL_LETTERS.match(title))
    is_listed = line.block.kind == "item" or title.count("|") > 1
    return "" if is_prose or is_listed or len(title) > _LONGEST_TITLE else title


def kind_by_form(parsed: Parsed, is_checklist_profile: bool) -> list[CardValue]:
    """For a document whose words claim no kind."""
    items = [block for block in parsed.blocks if block.kind == "item"]
    ticked = sum(bool(_CHECKBOX.match(parsed.text, item.start)) for item in items)
    if items and (is_checklist_profile or 2 * ticked > len(parsed.blocks)):
        return [CardValue("kind", "checklist")]
    return [CardValue("kind", "article", "header")] if parsed.date and parsed.title else []


def own_number(page: Page, rules: CardRules, title: CardValue | None) -> list[CardValue]:
    """The one in the title, before it goes on to name another document; or else one that is labelled."""
    found = None
    if title:
        cited = re.compile(rules.cites, re.IGNORECASE).search(page.text, title.start, title.end)
        found = number_after(rules.number_sign, page.text, title.start, cited.start() if cited else title.end)
    if not found and page.top:
        found = number_after(rules.number, page.text, 0, page.top[-1].block.end)
    return [page.value("number", found["number"], *found.span())] if found else []


def number_after(label: str, text: str, start: int, end: int) -> re.Match[str] | None:
    return re.compile(f"(?:{label}){_NUMBER}", re.IGNORECASE).search(text, start, end)
