"""Finds registration numbers, accounts, phones, addresses and years of birth. A wrong check digit gives nothing."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, cast

from explorer.lang import ANY, LANGUAGES, language_of, sieve
from explorer.model.identifiers import Identifier, Scheme, Trait
from explorer.model.parsed import Block
from explorer.text import HAN, fold

EMAIL = r"(?<![a-zA-Z0-9_.+'-])[a-zA-Z0-9][a-zA-Z0-9_.+'-]{0,63}@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+"
_EMAIL = re.compile(EMAIL)
_SPELT_EMAIL = re.compile(r"<([\w.+-]+ at [\w-]+(?:\.[\w-]+)+)>")
_EDGE = rf"[^\W\d_{HAN}]"
LABEL = re.compile(
    rf"(?=[^\W\d])(?<!{_EDGE})"
    rf"(?:{'|'.join(f'(?P<{kind}>{label})' for kind, label in ANY.identity.labels.items())})(?!{_EDGE})",
    re.IGNORECASE,
)
_AFTER_LABEL = re.compile(
    rf"(?:[\s:：№#.,/|=—–)（）-]|\((?![\d+])|(?:{ANY.identity.label_words}|{'|'.join(ANY.identity.labels.values())})"
    rf"(?!{_EDGE})){{0,16}}",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?:[A-Z]{2,3} ?)?\d[\dA-Z]{0,21}(?:[ -]\d{1,9}){0,4}(?![\da-z])")
_DIGITS = re.compile(r"\d(?:[ ()-]{0,3}\d){4}|\d\.\d{3}\.\d")
_REACH = 100
_SLASH = re.compile(r" ?/ ?")
_PHONE = re.compile(r"\+? ?\(?\d(?:[ .()–-]{0,3}\d){6,14}(?!\d)")
_INTERNATIONAL_PHONE = re.compile(rf"\+(?<![\d+].)(?=\d){_PHONE.pattern}")
_SELF_EVIDENT: dict[Scheme, re.Pattern[str]] = {
    "iban": re.compile(r"[A-Z]{2}\d\d(?: ?[\dA-Z]{4}){2,7}(?: ?[\dA-Z]{1,3})?"),
    "lei": re.compile(r"[\dA-Z]{18}\d\d"),
    "uscc": re.compile(r"[159Y][1-9]\d{6}[\dA-Z]{10}"),
    "isin": re.compile(r"[A-Z]{2}[\dA-Z]{9}\d"),
}
_CODE = re.compile(r"(?<![A-Za-z\d])(?:[A-Z]{2}\d\d(?= [\dA-Z]{4} )|(?=\d*[A-Z])[\dA-Z]{12,34}(?![A-Za-z\d]))")
_REGISTER = re.compile(r"HR[AB](?<!\w...) ?\d{3,6}(?: B)?\b")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_BIRTH = re.compile(rf"(?<![a-z\d])(?=\w){ANY.identity.birth}", re.IGNORECASE)
_POSTAL = [(re.compile(f"[{own.script.letters}]"), re.compile(own.words.identity.postal_address)) for own in LANGUAGES]
_LIBRARY = {"inn": "ru.inn", "ogrn": "ru.ogrn", "uscc": "cn.uscc", "ein": "us.ein", "vat": "vatin"}
_UNCHECKED = {"company_number": re.compile(r"[A-Z]{0,3}\d{5,15}[A-Z]?"), "cik": re.compile(r"\d{4,10}")}


class Requisite(NamedTuple):
    start: int
    end: int
    value: Identifier | Trait

    @property
    def kind(self) -> str:
        return self.value[0]


def find_requisites(text: str, blocks: Sequence[Block] = (), name_ends: Mapping[int, int] = {}) -> list[Requisite]:
    """In the order of the text. `name_ends` are by the names' starts: one may stand between a label and its value."""
    phone_regions = language_of(text[:2_000]).words.identity.phone_regions
    found = [*_addresses(text), *_in_columns(text, blocks, phone_regions)]
    for label in _near(LABEL, _DIGITS, text):
        start = _skipped(text, label.end())
        start = _skipped(text, name_ends[start]) if start in name_ends else start
        if label.lastgroup != "born":
            regions = (*language_of(label[0]).words.identity.phone_regions, *phone_regions)
            found += _value(text, start, cast(Scheme, label.lastgroup), regions)
    for code in _CODE.finditer(text):
        found += _self_evident(text, code.start())
    for phone in _INTERNATIONAL_PHONE.finditer(text):
        found += _value(text, phone.start(), "phone", ())
    found += (Requisite(*m.span(), Identifier("company_number", _compact(m[0]))) for m in _REGISTER.finditer(text))
    for birth in _near(_BIRTH, _YEAR, text):
        found.append(Requisite(*birth.span(), Trait("born", _YEAR.findall(birth[0])[0])))
    kept: list[Requisite] = []
    for requisite in sorted(found, key=lambda one: (one.start, -one.end)):
        if not kept or kept[-1].end <= requisite.start:
            kept.append(requisite)
    return kept


def is_label(text: str, start: int, end: int) -> bool:
    """Whether these words only label a number or an address that follows them."""
    value = _skipped(text, start)
    return value >= end and bool(_NUMBER.match(text, value) or _PHONE.match(text, value) or _EMAIL.match(text, value))


def identifiers_typed(text: str) -> list[str]:
    """The values that somebody who looks a number up may mean, however they spaced it."""
    regions = [region for language in LANGUAGES for region in language.words.identity.phone_regions]
    found = [*find_requisites(text), *(own for region in regions for own in _value(text, 0, "phone", [region]))]
    return list(dict.fromkeys([_compact(text), *(own.value.value for own in found if own.kind != "born")]))


def _near(pattern: re.Pattern[str], anchor: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Trying a long pattern at every letter is slow, so it is tried only around what it cannot do without."""
    start = end = 0
    for found in anchor.finditer(text):
        if found.start() - _REACH > end:
            yield from pattern.finditer(text, start, end)
            start = found.start() - _REACH
        end = found.end() + _REACH // 3
    yield from pattern.finditer(text, start, end)


def _skipped(text: str, start: int) -> int:
    between = _AFTER_LABEL.match(text, start)
    return between.end() if between else start


def _addresses(text: str) -> Iterator[Requisite]:
    for email in _EMAIL.finditer(text) if "@" in text else ():
        yield Requisite(*email.span(), Identifier("email", email[0].lower()))
    for spelt in _SPELT_EMAIL.finditer(text):
        yield Requisite(*spelt.span(1), Identifier("email", spelt[1].lower().replace(" at ", "@")))
    for letter, pattern in _POSTAL:
        for address in sieve.finditer(pattern, text) if letter.search(text) else ():
            parts = (address[part] or "" for part in ("town", "street", "house"))
            yield Requisite(*address.span(), Identifier("address", ", ".join(p.strip().lower() for p in parts if p)))


def _in_columns(text: str, blocks: Sequence[Block], phone_regions: Sequence[str]) -> Iterator[Requisite]:
    columns: list[list[str]] = []
    for block in blocks:
        if block.kind != "row":
            columns = [[str(label.lastgroup) for label in LABEL.finditer(text, *cell)] for cell in block.cells]
            continue
        for kinds, (start, end) in zip(columns, block.cells, strict=False):
            for kind in kinds:
                if kind != "born":
                    yield from _value(text[:end], start, cast(Scheme, kind), phone_regions)
                elif year := _YEAR.search(text, start, end):
                    yield Requisite(start, end, Trait("born", year[0]))


def _value(text: str, start: int, scheme: Scheme, phone_regions: Sequence[str]) -> Iterator[Requisite]:
    """The first that passes, since «ИНН/КПП» and «ОГРН/ИНН» have two."""
    if scheme == "phone":
        if phone := _PHONE.match(text, start):
            yield from _longest(phone, scheme, lambda written: _phone(written, phone_regions))
        return
    while number := _NUMBER.match(text, start):
        yield from _longest(number, scheme, lambda written: _checked(scheme, written))
        if not (slash := _SLASH.match(text, number.end())):
            return
        start = slash.end()


def _self_evident(text: str, start: int) -> Iterator[Requisite]:
    for scheme, shape in _SELF_EVIDENT.items():
        if (code := shape.match(text, start)) and not re.match(r"[A-Z\d]", text[code.end() : code.end() + 1]):
            yield from _longest(code, scheme, lambda written, scheme=scheme: _checked(scheme, written))  # type: ignore[misc]


def _longest(written: re.Match[str], scheme: Scheme, read: Callable[[str], str]) -> Iterator[Requisite]:
    """Another number may follow after a space."""
    ends = [len(written[0]), *(gap.start() for gap in reversed(list(re.finditer(" ", written[0]))))]
    for end in ends:
        if value := read(written[0][:end]):
            yield Requisite(written.start(), written.start() + end, Identifier(scheme, value))
            return


def _compact(written: str) -> str:
    return re.sub(r"[\s-]", "", fold(written).upper())


def _checked(scheme: Scheme, written: str) -> str:
    value = _compact(written)
    if not value.strip("0"):
        return ""
    if scheme in _UNCHECKED:
        return value if _UNCHECKED[scheme].fullmatch(value) else ""
    return value if import_module(f"stdnum.{_LIBRARY.get(scheme, scheme)}").is_valid(value) else ""


def _phone(written: str, regions: Sequence[str]) -> str:
    import phonenumbers

    for region in (None,) if written.startswith("+") else regions:
        try:
            number = phonenumbers.parse(written, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number) or (not region and phonenumbers.is_possible_number(number)):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return ""
