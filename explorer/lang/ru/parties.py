"""The parties of a Russian paper: from its preamble, its case caption or its letterhead."""

import re
from collections import Counter
from collections.abc import Iterator

from explorer.lang.card_rules import AGREEMENTS, ISSUED, ISSUER, SENDER, Side, outside_brackets, with_reach
from explorer.lang.found import ORGANIZATION, PERSON, Sentence
from explorer.lang.ru.identity import SPELT_OUT, short_form
from explorer.lang.ru.words import LEGAL_FORMS
from explorer.lang.spelling import stem

_LETTERHEAD, _COVER, _OPENING, _CLOSING = 40, 1_500, 8_000, 600

_INSTITUTION = (
    r"(?:(?:федеральн|государственн|муниципальн|бюджетн|каз[её]нн|автономн|\w*образовательн"
    r"|дошкольн)\w+\s+)+учреждени\w+"
)
_ABBREVIATED = "|".join(sorted(form.upper() for form in LEGAL_FORMS - {"ип"})) + "|[А-Я]{1,4}[БКА]О?У[ЗК]?"
_FORM = rf"(?<![\w-])(?P<form>(?i:{'|'.join(SPELT_OUT.values())}|{_INSTITUTION})|(?:{_ABBREVIATED})\b)"
# "Страховая компания" or "СК" may stand between the form and the name, but no other firm's form.
_TRADE = rf"(?:[\s|]+(?!(?:{_ABBREVIATED}|и|в|на|к|с|о|от)\b)[А-яЁё-]+){{0,3}}?"
_CORE = r"[«\"“](?P<core>[^«»\"“”\n]{1,80}(?:[«\"“](?=\w)[^«»\"“”\n]{1,60})?)[»\"”]"
_UNQUOTED = r"(?P<bare>[А-ЯЁA-Z][\w-]+(?: (?!ИНН|ОГРН|КПП|Место\b)[А-ЯЁA-Z][\w-]+){0,2})"
_FIRM = re.compile(rf"{_FORM}(?:{_TRADE}\s*{_CORE}| {_UNQUOTED})")
_WORD = r"[А-ЯЁ][А-яЁё-]+"
_INITIALS = r"[А-ЯЁ]\.\s?[А-ЯЁ]\."
_PATRONYMIC = r"[А-ЯЁ](?i:[а-яё]+(?:вич|ьич|вн|чн)[а-я]{0,2})\b"
_PERSON = re.compile(
    rf"\b(?:{_WORD} {_WORD} {_PATRONYMIC}|{_WORD} {_PATRONYMIC} {_WORD}|{_WORD} {_INITIALS}|{_INITIALS} ?{_WORD})"
)
_BODY = re.compile(
    r"\b(?i:администраци|министерств|департамент|управлени|комитет|инспекци|межрайонн|федеральн)[А-яё]+"
    r"(?: (?!к |о |об |в лице|именуем)[А-яЁё№\d.-]+){1,10}"
)
_SIGNATORY = re.compile(r"в лице[^,]*$|(?:представител|директор|судь)\w+ $", re.IGNORECASE)
_CALLED = re.compile(
    r"(?i:именуем\w+(?:\s+(?:в\s+дальнейшем|далее))?|(?:далее|в\s+дальнейшем)(?:\s+по\s+тексту|\s+именуем\w+)?)"
    r"[\s—–:,-]*[«\"“]?(?P<term>[А-яЁё][а-яёА-ЯЁ-]+(?: \d| [а-яё]+(?=[»\"”]))?)"
)
_PREAMBLE_END = re.compile(r"(?i)\bзаключил|о\s+нижеследующем|(?:вместе|совместно)\s+именуем|составили\s+настоящ")
_ONE_SIDE = re.compile(r"с\s+(?:одной|другой)\s+стороны")
_ISSUER_ROLES = ("Общество", "Компания", "Эмитент")
_THE_COMPANY = re.compile(
    rf"[^.\n]{{0,80}}?(?:далее|именуем\w+)[а-я ]{{0,25}}[\s—–:,-]*[«\"“]?(?:{'|'.join(_ISSUER_ROLES)})\b"
)
_ADDRESSEE = re.compile(r"(?im)^(?:кому\b|в\b|(?:\w+ому )?(?:директору|руководителю|президенту|председателю))")
_EMPOWERS = re.compile(r"[^\n]{0,400}\b(?:уполномочивает|доверяет)\b")
_ALSO_NAMED = re.compile(r"\s*\((?:(?:далее|сокращ\w+)[а-я ]{0,30}[\s—–:-]*)?")
_NO_PARTY = re.compile(r"(?i)сторон[аы]|договор|контракт|соглашение")
_CLAIM = re.compile(r"(?i)\bпо\s+(?:\w+\s+)?(?:иску|исковому\s+заявлению|заявлению)\b|\bисковое\s+заявление\b")
_BROUGHT = re.compile(r"\bобратил\w+\s+в\s[^\n]{0,150}?\sс\s+(?:иском|исковым\s+заявлением|заявлением)\b")
_BANKRUPTCY = re.compile(r"(?i)\bо\s+(?:несостоятельности|банкротстве)\b|\bо\s+признании\b(?=[^\n]{0,200}банкротом)")
_AGAINST = re.compile(r"(?i)\s(?:к|ответчику:?)\s")
_SUBJECT = re.compile(r"(?i)\s(?:об?\s+[а-я]+ии\b|треть[еи]\w*\s+лиц|при\s+участии|с\s+участием|установил)")
_LABEL = re.compile(
    r"(?m)^(?P<role>(?i:поставщик|покупатель|продавец|исполнитель|заказчик|плательщик|истец|ответчик|заявитель))"
    r"(?: \([^()]*\))? *[:|] *"
)


def _in_any_case(term: str) -> str:
    """A role or a term in any grammatical case, as it is written or in capitals."""

    def declined(word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return re.escape(word)
        # «Продавец» gives «Продавца», and «Заёмщик» is also written «Заемщик».
        root = re.sub("е(?=ц$)", "е?", re.sub("(?:[аоеяьы]|[иыо]й|ая|ое)$", "", word.lower())).replace("ё", "[её]")
        return rf"{word[0]}(?i:{root[1:]}(?:[аяуюеиыоь]|[оеёаяыи]м|[оеиы]й|[ое]в|[аяыи]х|[аяыи]ми|ого|ому|ую|ая|ое)?)"

    return rf"(?<![\w-]){' '.join(map(declined, term.split()))}(?![\w-])"


def find_sides(text: str, kind: str) -> list[Side]:
    opening = text[:_OPENING]
    if kind == "ruling":
        return _litigants(opening) or _labelled(opening) or _debtor(opening)
    if kind in (*AGREEMENTS, "invoice"):
        return _preamble(opening) or _labelled(opening)
    if kind == "letter":
        return _sender(text)
    if kind in ISSUED:
        return _issuer(opening)
    # Any paper that calls a firm «Общество» is that firm's own.
    firms = _FIRM.finditer(opening, 0, _COVER) if not kind else ()
    return [_with_own_roles(_firm(found), ISSUER) for found in firms if _THE_COMPANY.match(opening, found.end())][:1]


def _sender(text: str) -> list[Side]:
    """The firm of the letterhead or the one that empowers somebody, and otherwise whoever signs."""
    lines = (found for found in _FIRM.finditer(text, 0, _COVER) if text[: found.start()][-1:] in ("", "\n"))
    for found in lines:
        is_addressed = _ADDRESSEE.search(text, 0, found.start())
        if (found.start() < _LETTERHEAD and not is_addressed) or _EMPOWERS.match(text, found.end()):
            return [_with_own_roles(_firm(found), SENDER)]
    signed = list(_people(text, max(0, len(text) - _CLOSING), len(text)))
    return [side._replace(role=SENDER) for side in signed[-1:]]


def _firm(found: re.Match[str]) -> Side:
    """Its name is the short legal form and the words in quotation marks, however the paper spells it out."""
    form, core = short_form(" ".join(found["form"].split())), " ".join((found["core"] or found["bare"]).split())
    inner = re.sub('["“]', "«", core)
    name = f"{form} «{inner}»" if found["core"] else f"{form} {core}"
    letters = r"\s+".join(re.sub('[«"“]', '[«"“]', re.escape(word)) for word in core.split())
    forms = rf"(?<![\w-])(?:(?i:{SPELT_OUT.get(form, _INSTITUTION)})|{re.escape(form)})"
    quoted = rf"[«\"“](?i:{letters})[»\"”]" if found["core"] else rf"(?i:{letters})\b"
    spellings: tuple[str, ...] = (rf"{forms}{_TRADE}\s*{quoted}",)
    bracket = _ALSO_NAMED.match(found.string, found.end())
    short = _FIRM.match(found.string, bracket.end()) if bracket else None
    if short and short_form(short["form"]) == form:
        spellings += _firm(short).spellings
    return Side(*found.span(), ORGANIZATION, name, reach=found.end(), spellings=spellings)


def _people(text: str, start: int, end: int) -> Iterator[Side]:
    from explorer.lang.ru.rules import find

    for found in _PERSON.finditer(text, start, end):
        # The rules put the name in the nominative, and the words before it tell them its case.
        left = max(start, found.start() - 60)
        spans = find([Sentence(text[left : found.end()].replace("\n", " "), left)]).spans
        name = next((span.name for span in spans if span.type == PERSON and span.end > found.start()), found[0])
        yield Side(*found.span(), PERSON, name, reach=found.end(), spellings=(re.escape(found[0]),))


def _named(text: str, start: int, end: int) -> list[Side]:
    """Firms and people, but none in brackets and nobody who only signs for another."""
    plain = " " * start + outside_brackets(text[start:end])
    sides = [_firm(found) for found in _FIRM.finditer(text, start, end) if plain[found.start()] != " "]
    for person in _people(plain, start, end):
        is_in_firm = any(side.start <= person.start < side.end for side in sides)
        if not is_in_firm and not _SIGNATORY.search(plain, max(start, person.start - 120), person.start):
            sides.append(person)
    if not sides and (body := _BODY.search(plain)):
        from explorer.lang.ru.nominative import proper_name
        from explorer.lang.ru.tokens import tagged_lines

        (line,) = tagged_lines([Sentence(body[0][0].upper() + body[0][1:], 0)])
        name = proper_name(line, 0, len(line.tokens), ORGANIZATION)
        sides.append(Side(*body.span(), ORGANIZATION, name, reach=body.end(), spellings=(re.escape(body[0]),)))
    return sorted({side.name: side for side in reversed(sides)}.values())


def _as(side: Side, role: str) -> Side:
    role = role.capitalize() if role.isupper() and len(role) > 4 else role
    return side._replace(role=role, roles=(_in_any_case(role),))


def _preamble(text: str) -> list[Side]:
    stop = _PREAMBLE_END.search(text)
    called = _CALLED.finditer(text, 0, stop.start() if stop else _COVER * 2)
    terms = [found for found in called if not _NO_PARTY.fullmatch(found["term"])]
    sides, start = [], text.rfind("\n", 0, terms[0].start()) + 1 if terms else 0
    for term in terms:
        for one_side in _ONE_SIDE.finditer(text, start, term.start()):
            start = one_side.end()
        if named := _named(text, start, term.start()):
            sides.append(_as(named[0], term["term"]))
        # What follows a role, up to "and", tells who signs for that party.
        joint = re.compile(r",?\s+и\s+|\n|;").search(text, term.end())
        start = joint.end() if joint else term.end()
    if not sides and stop:
        sides = _named(text, text.rfind("\n", 0, stop.start()) + 1, stop.start())
    return list(with_reach(sides, stop.start() if stop else start))


def _litigants(text: str) -> list[Side]:
    plain = outside_brackets(text)
    for claim in (*_CLAIM.finditer(plain), *_BROUGHT.finditer(plain)):
        against = _AGAINST.search(plain, claim.end(), claim.end() + _COVER)
        subject = _SUBJECT.search(plain, against.end() if against else claim.end())
        if not against or not subject:
            continue
        if claim.re is _BROUGHT:
            claimants = _named(text, plain.rfind("\n", 0, claim.start()) + 1, claim.start())
        else:
            claimants = _named(text, claim.end(), against.start())
        defendants = _named(text, against.start(), min(subject.start(), against.end() + _COVER))
        if claimants and defendants:
            return [*_all_as(claimants, "истец"), *_all_as(defendants, "ответчик")]
    return []


def _debtor(text: str) -> list[Side]:
    case = _BANKRUPTCY.search(text)
    return _all_as(_named(text, case.end(), case.end() + _CLOSING // 3)[:1], "должник") if case else []


def _all_as(sides: list[Side], role: str) -> list[Side]:
    """Of two defendants, «ответчик» means neither."""
    roles = (_in_any_case(role), _in_any_case(role.capitalize())) if len(sides) == 1 else ()
    return [side._replace(role=role.capitalize(), roles=roles) for side in sides]


def _labelled(text: str) -> list[Side]:
    by_role: dict[str, Side] = {}
    for label in _LABEL.finditer(text):
        end = text.find("\n", label.end())
        for side in _named(text, label.end(), end if end > 0 else len(text))[:1]:
            by_role.setdefault(label["role"].capitalize(), _as(side, label["role"].capitalize()))
    return list(by_role.values())


def _issuer(text: str) -> list[Side]:
    """Of the firms on the cover, the one that the paper names most."""
    firms = [_firm(found) for found in _FIRM.finditer(text)]
    counts = Counter(stem(firm.name.lower()) for firm in firms)
    first = [firm for firm in firms if firm.start < _COVER]
    if not first:
        return []
    issuer = first[0] if first[0].start < _COVER / 3 else max(first, key=lambda firm: counts[stem(firm.name.lower())])
    return [_with_own_roles(issuer, ISSUER)]


def _with_own_roles(firm: Side, role: str) -> Side:
    """These words may also begin another firm's name."""
    words = (rf"{_in_any_case(word)}(?!\s+с\s+\w+\s+ответственностью|\s*[«\"“]\w)" for word in _ISSUER_ROLES)
    return firm._replace(role=role, roles=tuple(words))
