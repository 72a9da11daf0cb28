"""Who stands behind an address in a header."""

import re
from collections.abc import Iterator

from explorer.ingest.extract.requisites import EMAIL
from explorer.lang import ANY, SMALL, language_of
from explorer.lang.firms import firm_of
from explorer.lang.found import ORGANIZATION, PERSON, Span
from explorer.text import trimmed, words

POST = re.compile(rf"(?<![{SMALL}]){ANY.mail.post}(?![{SMALL}])", re.IGNORECASE)
_SHARED_BOX = re.compile(ANY.mail.shared_box)
_EMAIL = re.compile(EMAIL)
_ON_BEHALF = re.compile(rf".*\s{ANY.mail.on_behalf}\s+", re.IGNORECASE)
# After the name come its address, a remark, a list's name, or a path in Lotus Notes: Ida Berg/HOU/ACME@ACME.
_NAME_END = re.compile(rf"[<\[(（/|@]|\s[-–—]\s|\s{ANY.mail.via}\s|, (?:Ph\.? ?D|M\.?D|MBA|CPA|Esq)\b|\s[^\s/]+@")
_QUOTES = "\"'“”‘’ \n"
_ENTRY = r"(?:\"[^\"]*\"|<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|[^{0}])+"
_BY_SEMICOLONS = re.compile(_ENTRY.format(";；"))
_BY_COMMAS = re.compile(r"\s*(?:[^\s,<>@\"/]+, (?=[^,<>@\"/]+(?:[<\[]|$)))?" + _ENTRY.format(",，、"))
_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .,'’&?-])*")
_LONGEST_NAME = 6


def correspondents(text: str, start: int, end: int) -> Iterator[Span]:
    """In a list that a mail program has written out."""
    entries = _BY_SEMICOLONS if re.search("[;；]", text[start:end]) else _BY_COMMAS
    for entry in entries.finditer(text, start, end):
        if span := correspondent(text, *entry.span()):
            yield span


def correspondent(text: str, start: int, end: int) -> Span | None:
    """The display name, or else the address, which often spells the name out."""
    if sender := _ON_BEHALF.match(text, start, end):
        start = sender.end()
    address = _EMAIL.search(text, start, end)
    start = end - len(text[start:end].lstrip(_QUOTES))
    stop = min(cut.start() if (cut := _NAME_END.search(text, start, end)) else end, address.start() if address else end)
    written = text[start:stop].rstrip(_QUOTES + ",")
    if firm_of(whole := text[start : address.start() if address else end].rstrip(" <")).legal_form:
        return Span(start, start + len(whole), ORGANIZATION, whole)
    name, _, post = written.rpartition(",")
    written = name if name and POST.search(post) else written
    is_shared = address is not None and _is_shared(address[0].partition("@")[0])
    is_garbled = " at " in written or (" " not in written and text.startswith("@", stop))
    if _NAME.fullmatch(written) and not is_garbled and len(written.split()) <= _LONGEST_NAME:
        place = trimmed(text, start, start + len(written))
        if not _is_role(written):
            is_body = _is_shared(written) or (is_shared and " " not in written)
            return Span(*place, ORGANIZATION, written) if is_body else Span(*place, PERSON, _personal(written))
    if not address:
        return None
    parts = re.split("[._]", address[0].partition("@")[0].rstrip("0123456789"))
    is_name = 2 <= len(parts) <= 3 and all(part.replace("-", "").replace("'", "").isalpha() for part in parts)
    if is_name and not is_shared and min(len(parts[0]), len(parts[-1])) > 1:
        return Span(*address.span(), PERSON, _personal(" ".join(parts)))
    return Span(*address.span(), ORGANIZATION if is_shared else PERSON, address[0].lower())


def _is_shared(name: str) -> bool:
    return any(map(_SHARED_BOX.fullmatch, (name.lower(), *words(name))))


def _is_role(name: str) -> bool:
    """Every firm has its "Sales" and its "Chief Accountant", so only the address tells which is meant."""
    own = words(name)
    is_post = bool(POST.fullmatch(own[-1])) and (len(own) == 1 or all(map(language_of(name).is_everyday, own)))
    return is_post or all(map(_SHARED_BOX.fullmatch, own))


def _personal(written: str) -> str:
    """Given name first, and with capitals as usual."""
    surname, comma, given = (part.strip() for part in written.partition(","))
    if comma and given.lower().rstrip(".") not in ANY.names.generations:
        written = f"{given} {surname}"
    name = " ".join(re.sub(r"(?<=\w\w)[._](?=\w)|,", " ", written).split())
    name = name.title() if name.islower() or name.isupper() else name
    return language_of(name).given_name_first(name)
