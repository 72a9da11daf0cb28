"""The parties of an English paper: from its preamble, its caption, its cover or its signatures."""

import re
from collections.abc import Iterator

from explorer.lang.card_rules import AGREEMENTS, ISSUED, ISSUER, SENDER, Side, outside_brackets, with_reach
from explorer.lang.definitions import abbreviates
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.tokens import is_common
from explorer.lang.en.vocabulary import HEADS, JOBS, WELL_KNOWN
from explorer.lang.en.words import LEGAL_FORMS
from explorer.lang.found import ORGANIZATION, PERSON
from explorer.lang.quantities import any_of
from explorer.text import words

_COVER, _OPENING, _PREAMBLE, _CLOSING = 6_000, 30_000, 3_000, 1_500

_DESCRIPTION = 200
_SPELT_OUT = (
    "Corporation|Aktiengesellschaft|L\\.L\\.C|L\\.L\\.P|L\\.P|N\\.A|S\\.p\\.A|S\\.r\\.l|S\\.?A\\.?S|K\\.K|P\\.C"
)
_LEGAL = rf"(?![a-z]{{5}})(?i:{any_of(form.removesuffix('.') for form in LEGAL_FORMS)}|{_SPELT_OUT})(?![\w-])\.?"
_NEVER_IN_NAME = (
    r"(?i:and|between|among|by|with|having|whose|dated|an|a(?= )|is|as|on|in|this|whereas"
    r"|hereinafter|effective)(?![\w.&-])"
)
_WORD = (
    rf"(?!{_NEVER_IN_NAME}|{_LEGAL})"
    r"(?:(?:[A-Z]\.)+(?!\w)|(?:St|Dr|Mrs?|Ms|Jr|Bros|No)\.|[a-z][\w-]*\.(?:com|net|org)\b"
    r"|(?:[a-z]{1,3}-?)?[A-ZÀ-Þ\d]\w*(?:[&'’./+!-]\w+)*)"
)
_LINK = r" +(?:(?:of|the|for|de|du|la|van|von|&|(?i:(?<=bank )and(?= trust))|\([A-Z][\w. ]{1,20}\)(?= +[A-Z])) +){0,2}"
_PARTNERS = rf"(?:{_WORD}, (?=(?:[A-Z][a-z]+, ){{0,2}}[A-Z][a-z]+ & )){{0,3}}"
_WORDS = rf"(?!\d+ (?!.{{0,40}}{_LEGAL})){_PARTNERS}{_WORD}(?:{_LINK}{_WORD}){{0,9}}"
_ENDING = rf"(?:(?:,? +(?:& +|\([A-Z]\w+\) +)?|,){_LEGAL})"
_NAME = rf"(?P<name>{_WORDS}(?:{_ENDING}+(?: +of(?: +{_WORD}){{1,3}})?)?)"
_FIRM = rf"(?<![\w.&-])(?P<name>{_WORDS}(?:{_ENDING}+|(?<= Company| COMPANY)))"
_ANY_NAME = re.compile(rf"(?<![\w.&-]){_NAME}")
_HAS_LEGAL_FORM = re.compile(rf"[ ,]{_LEGAL}")

_OPENER = re.compile(
    r"(?i)\b(?:between|among(?:st)?|(?:made|entered into|executed|given) by(?! and))\b|(?m:^(?:the )?parties:? *$)"
)
_SPEAKS_OF_ITSELF = re.compile(
    r"(?i)agreement|contract|amendment|addendum|lease|licen[cs]e|deed|memorandum|made|entered"
)
_RECITALS = re.compile(
    r"(?i)\bwhereas\b|\bw ?i ?t ?n ?e ?s ?s ?e ?t ?h|\br ?e ?c ?i ?t ?a ?l ?s?\b|\bnow,? therefore|\nbackground\b"
    r"|in consideration of|agrees? as follows|table of contents|\n(?:under )?this\b|\n[^\n]{0,120}\bby and between\b"
)
_NUMBERED = r"(?:(?!(?<!\n)[A-Z]\.)\(?(?:\d|[a-zA-Z]|[iv]{2,3})[.)] +)?"
# A word or two may describe the first party before its name: "between the architect, Ida Berg".
_FIRST_PARTY = re.compile(
    rf"(?i:[\s:,]|the (?:following|undersigned)(?: parties)?)*{_NUMBERED}(?:(?:[a-z]+ ){{1,2}}[a-z]+, |the )?{_NAME}"
)
_NEXT_PARTY = re.compile(
    rf"(?:(?P<and>(?i:\band\b)[\s,:-]*)|(?<=\))[,.]?\s+|;\s*|\n|(?<=\.),\s+){_NUMBERED}(?:the )?(?={_NAME})"
)
_DESCRIBED = re.compile(
    r"(?i),?\s*(?:\([^()]*\),?\s*)?(?:an?\s|(?:with|having) (?:its|an?|offices?|principal|registered)\b|whose\b"
    r"|(?:located|residing|domiciled|incorporated|organi[sz]ed|registered)\b|hereinafter\b)"
)
_A_FIRM = re.compile(
    r"(?i),?\s*(?:\([^()]*\),?\s*)?(?:is )?an? [\w ]{0,40}(?:corporation|company|partnership|trust|bank)"
)
_INDIVIDUAL = re.compile(
    r"(?i),?\s*(?:\([^()]*\),?\s*)?(?:an? (?:individual|natural person|resident|citizen)|residing)"
)
_SENTENCE_END = re.compile(r"(?:(?<=[)”\"])|(?<=[a-z]{4})|(?<=\d{4}))\.[”\"]?\s+(?=[A-Z])(?!(?i:and)\b)")
_QUOTED = r"(?:[\"“‘]|(?<!\w)')(?P<term>[^\"“”‘’'()\n]{1,40}?)[,.]?[\"”’']"
_CALLED = re.compile(
    r"\((?P<bracket>(?:[^()]|\([^()]*\))*)\)|(?i:hereinafter|referred to (?:herein )?as)(?P<phrase>[^()\n;]{1,80})"
)
_UNQUOTED = re.compile(
    r"(?:(?i:herein(?:after)?|referred to as|called|the),? +)+(?P<term>[A-Z][\w-]*(?: [A-Z]\w*){0,2})$"
)
_SHARED = re.compile(r"(?i)\b(?:collectively|jointly|each|individually|together(?! with))\b")
_NO_PARTY = re.compile(r"(?i)(?:.* )?(?:party|parties|agreement|contract|date|amendment|act|products?|services?)")
_LABELLED = re.compile(
    r"(?m)^(?P<role>(?i:party [a-d]|seller|buyer|purchaser|supplier|customer|client|contractor|consultant"
    r"|landlord|tenant|(?:service )?provider|vendor|reseller|manufacturer|sponsor|agent|carrier|shipper|sender"
    r"|lender|borrower|guarantor|employer|employee|distributor|(?:licens|less|franchis)(?:or|ee)))"
    rf"(?: \([^()]*\))? *[:|] *{_NAME}"
)
_SIGNED = re.compile(rf"{_FIRM}[ |]*(?:\n.{{0,80}}?)?(?:\bBy ?:|/s/)")
_CAPTION = re.compile(
    rf"(?m)^{_NAME}(?:,? et al\.?)?[\s,]+(?:an? [\w ]+,\s+)?(?P<role>(?i:plaintiff|defendant|appell(?:ant|ee)"
    r"|petitioner"
    r"|respondent|claimant))(?i:s?)\b"
)
_REGISTRANT = re.compile(rf"(?<![\w.&-]){_NAME}[\s|]*\((?i:exact name of)")
_LISTED = re.compile(rf"(?<![\w.&-]){_NAME},? \((?i:nyse|nasdaq|lse|asx|tsx|otc\w*|euronext|hkex)\b[^()]{{0,40}}:")
_OWN_TERM = r"[\"“](?:the )?(?:Company|Corporation|Group|Registrant|Issuer|[Ww]e)[,.]?[\"”]"
_THE_COMPANY = re.compile(
    rf"{_FIRM}(?:,? (?:an? |and its |together with its )[^()\n.]{{1,80}})?,? \([^()]{{0,120}}?{_OWN_TERM}[^"
    rf"()]{{0,120}}\)"
)
_ABOUT = re.compile(rf"(?m)^About {_NAME}$")
_BOARD_OF = re.compile(rf"(?i:\b(?:board|directors|shareholders|members) of (?!directors))(?:the )?{_NAME}")
_FIRM_LINE = re.compile(rf"(?m)^[ |]*{_FIRM}[ |]*$")
_VALEDICTION = re.compile(
    r"(?m)^(?i:(?:yours |very truly )?(?:sincerely|faithfully|truly|yours)|(?:best|kind) regards),?\s+"
    rf"(?:/s/ *)?{_NAME}"
)
_WE = r"\b(?:[Ww]e|[Oo]ur|us)\b"
_ISSUER_ROLES = (r"\b[Tt]he (?:Company|[Rr]egistrant)\b", _WE)


def find_sides(text: str, kind: str) -> list[Side]:
    opening = text[:_OPENING]
    if kind in AGREEMENTS:
        labelled, preamble = _labelled(_LABELLED, opening[:_COVER]), _preamble(opening)
        sides = max(preamble, labelled, _introduced(opening[:_COVER]), key=lambda sides: min(len(sides), 2))
        signed = _signatories(text) if len(sides) < 2 and not preamble and not labelled else []
        return max(sides, signed, key=len)
    if kind == "ruling":
        return _labelled(_CAPTION, opening[:_COVER])
    if kind == "invoice":
        return _labelled(_LABELLED, opening[:_COVER])
    if kind == "letter":
        closing = _VALEDICTION.search(text, max(0, len(text) - _CLOSING))
        return [_side(text, *closing.span("name"))._replace(role=SENDER)] if closing else []
    return _issuer(text, kind)


def _side(text: str, start: int, end: int) -> Side:
    written = text[start:end]
    # The full stop after "Limited" ends a sentence, and the one after "Ltd" is part of the name.
    name = re.sub(r"(?<=\w{5})\.$", "", " ".join(written.split()))
    end -= written.endswith(".") and not name.endswith(".")
    pieces = [re.escape(piece) for piece in re.split(r"[\s,.]+", name) if piece]
    spelling = r"[\s,.]+".join(pieces) + (r"\.?" if name.endswith(".") else "")
    pattern = rf"(?<![\w-])(?=(?-i:[A-Z\d{re.escape(name[0])}]))(?i:{spelling})(?![\w-])"
    type = PERSON if _is_person(name) or _INDIVIDUAL.match(text, end) else ORGANIZATION
    if len(pieces) == 1:
        return Side(start, end, type, name, reach=end, short_names=(pattern,))
    bare = re.sub("(?i)^the | company$", "", _HAS_LEGAL_FORM.split(name)[0].rstrip(" ,&"))
    spellings = (pattern, _before_its_own(bare))
    return Side(start, end, type, name, reach=end, spellings=spellings, short_names=(_exactly(bare),))


def _before_its_own(short_name: str) -> str:
    """The "Acme" of "Acme Board" or "Acme CEO" is no part of a longer name."""
    return rf"{_exactly(short_name)}(?= (?:Board|CEO|CFO|Chairman|Chief)\b)"


def _exactly(term: str) -> str:
    """As it is written or in capitals. One that is written in capitals may have any letters after its first."""
    is_shouted = term.isupper() and len(term) > 4
    cases = f"{re.escape(term[0])}(?i:{any_of([term[1:]])})" if is_shouted else any_of({term, term.upper()})
    return rf"(?<![\w-])(?:{cases})(?![\w-])"


def _is_shared(word: str) -> bool:
    known = lexicon()
    return is_common(word) or word in known.given_names or word in known.surnames or word in known.places


def _is_firm(name: str) -> bool:
    return bool(_HAS_LEGAL_FORM.search(name)) or any(HEADS.get(word.title()) == ORGANIZATION for word in name.split())


def _is_person(name: str) -> bool:
    first, *rest = name.title().split()
    if _is_firm(name) or "&" in rest or not 1 <= len(rest) <= 3:
        return False
    return first in lexicon().given_names or first in ("Mr.", "Mrs.", "Ms.", "Dr.") or rest[0].endswith(".")


def _preamble(opening: str) -> list[Side]:
    """A cover page names the parties too, but only the preamble says what they are called."""
    best: list[Side] = []
    for opener in _OPENER.finditer(opening):
        before = opening[max(0, opener.start() - 400) : opener.end()]
        recital = before.lower().rfind("whereas")
        if not _SPEAKS_OF_ITSELF.search(before) or (recital >= 0 and "\n" not in before[recital:]):
            continue
        sides = list(_listed_after(opening, opener.end()))
        if best and not {side.name.casefold() for side in best} & {side.name.casefold() for side in sides}:
            continue
        best = max(best, sides, key=lambda sides: (min(len(sides), 2), _is_called(sides)))
        if _is_called(best):
            break
    return best


def _introduced(cover: str) -> list[Side]:
    """With no "between", as in a letter agreement: the first paragraph that says what two firms are called, or one."""
    alone: list[Side] = []
    for paragraph in re.finditer(r"(?m)^[^\n(]*\(.*", cover):
        plain = " " * paragraph.start() + outside_brackets(paragraph[0])
        names = [_side(cover, *found.span("name")) for found in _ANY_NAME.finditer(plain) if _is_legal(cover, found)]
        sides: list[Side] = []
        for side in with_reach(names, paragraph.end()):
            terms = _terms(cover[side.end : min(side.reach, side.end + 2 * _DESCRIPTION)])
            if (terms or _A_FIRM.match(cover, side.end)) and not _is_among(side.name, sides):
                sides.append(_called(side, terms))
        if len(sides) > 1:
            return sides
        alone = alone or [side for side in sides if side.role]
    return alone


def _is_legal(text: str, found: re.Match[str]) -> bool:
    """Whether it is a name in law: with a legal form, or said to be a company or an individual."""
    is_described = bool(_A_FIRM.match(text, found.end()) or _INDIVIDUAL.match(text, found.end()))
    is_described = is_described or bool(_is_person(found["name"]) and _CALLED.match(text, found.end() + 1))
    is_a_kind = text.endswith((" a ", " an "), 0, found.start())
    return bool(is_described or _HAS_LEGAL_FORM.search(found["name"])) and not is_a_kind and _may_be_party(text, found)


def _is_called(sides: list[Side]) -> bool:
    return any(side.roles or len(side.short_names) > 1 for side in sides)


def _listed_after(text: str, start: int) -> Iterator[Side]:
    stop = _RECITALS.search(text, start, start + _PREAMBLE)
    end = stop.start() if stop else min(len(text), start + _PREAMBLE)
    plain = " " * start + outside_brackets(text[start:end])
    first = _FIRST_PARTY.match(text, start, end)
    sides = [_side(text, *first.span("name"))] if first and _may_be_party(text, first) else []
    is_last = False
    for joint in _NEXT_PARTY.finditer(text, sides[0].end if sides else start, end):
        name_start, name_end = joint.span("name")
        if plain[name_start] == " " or (sides and name_start < sides[-1].end):
            continue
        if is_last and _SENTENCE_END.search(plain, sides[-1].end - 1, name_start + 1):
            break
        called = _terms(text[name_end:end], at_once=True)
        is_named = bool(sides) and (bool(_terms(text[sides[-1].end : name_start])) or sides[-1].end + 8 > name_start)
        has_legal_form = bool(_HAS_LEGAL_FORM.search(joint["name"]))
        is_described = bool(_DESCRIBED.match(text, name_end))
        if joint["and"] and (not is_last or (is_named and "\n" in joint["and"])):
            fits = has_legal_form or is_named or (is_described and (bool(sides) or _is_firm(joint["name"])))
        else:
            fits = (has_legal_form and (is_described or bool(called) or not is_last)) or (is_named and bool(called))
            fits = fits and (is_named or bool(joint["and"]) or is_described)
        if fits and _may_be_party(text, joint) and not _is_among(joint["name"], sides):
            sides.append(_side(text, name_start, name_end))
            is_last = is_last or bool(joint["and"])
    if len(sides) == 3 and text[sides[0].end : sides[1].start] == " and " and not _is_firm(sides[0].name):
        sides[:2] = [_side(text, sides[0].start, sides[1].end)]  # "Smith and Jones Ltd" is one firm.
    if sides and (full_stop := _SENTENCE_END.search(plain, sides[-1].end - 1)):
        follows = re.match(r"(?i)hereinafter", text[full_stop.end() :])
        end = min(end, full_stop.end() + 80) if follows else full_stop.start() + 1
    return (_called(side, _terms(text[side.end : side.reach])) for side in with_reach(sides, end))


def _may_be_party(text: str, found: re.Match[str]) -> bool:
    """Everyday words are a post or a role, unless something shows a firm or a person."""
    name = found["name"]
    if name.lower() == "company" or name.lower().endswith(" the company"):
        return False
    if _NO_PARTY.fullmatch(name) and not _DESCRIBED.match(text, found.end("name")):
        return False
    is_everyday = all(is_common(word) or word in JOBS for word in name.split()) or name.split()[0].title() in JOBS
    if not is_everyday or _is_firm(name) or _is_person(name) or _A_FIRM.match(text, found.end("name")):
        return True
    called = _terms(text[found.end("name") : found.end("name") + _DESCRIPTION])
    return any(name.casefold().startswith(f"{term.casefold()} ") for term in called)


def _is_among(name: str, sides: list[Side]) -> bool:
    return any(words(name) == words(side.name) for side in sides)


def _terms(description: str, at_once: bool = False) -> list[str]:
    """What the first bracket or "hereinafter" that has any calls the party. `at_once` wants it next to the name."""
    for found in _CALLED.finditer(description):
        if at_once and description[: found.start()].strip(" ,"):
            break
        said = _SHARED.split(found["bracket"] or found["phrase"] or "")[0] or ""
        if not re.search(_QUOTED, said) and re.search(r"(?i)\b(?:its|their) (?:affiliates|subsidiaries)", found[0]):
            said = found[0]
        terms = [match["term"] for match in re.finditer(_QUOTED, said)]
        if not terms and (bare := _UNQUOTED.match(said.strip(" ,."))):
            terms = [bare["term"]]
        elif not terms and said.istitle() and said.isalpha() and is_common(said) and said not in lexicon().places:
            terms = [said]  # British papers set a role in bold, with no quotation marks.
        if terms := [re.sub("(?i)^the ", "", term.strip()) for term in terms if not _NO_PARTY.fullmatch(term)]:
            return terms
    return []


def _called(side: Side, terms: list[str]) -> Side:
    """A term made from the party's name is a short name, and any other is a role."""
    short_names, roles, role = list(side.short_names), list(side.roles), ""
    letters = "".join(words(side.name))
    for term in filter(words, terms):
        own = words(term)
        is_role = term.lower() in ("company", "corporation", "bank", "fund", "trust", "group", "university")
        if (
            not is_role
            and (own[0] in letters or "".join(own) in letters or abbreviates(term, side.name))
            and len(term) > 2
        ):
            short_names.append(_exactly(term))
        elif term.lower() in ("we", "you"):
            roles.append(_WE if term.lower() == "we" else r"\b[Yy]our?\b")
        elif term.lower() not in ("us", "our", "your"):
            roles.append(rf"(?:\b[Tt]he )?{_exactly(term)}")
            role = role or term
    return side._replace(role=side.role or role, short_names=tuple(short_names), roles=tuple(roles))


def _labelled(pattern: re.Pattern[str], text: str) -> list[Side]:
    by_role: dict[str, Side] = {}
    for found in pattern.finditer(text):
        role = found["role"].title()
        side = _side(text, *found.span("name"))._replace(role=role, reach=found.end())
        by_role.setdefault(role, side._replace(roles=(rf"(?:\b[Tt]he )?{_exactly(role)}",)))
    return list(by_role.values())


def _signatories(text: str) -> list[Side]:
    sides: list[Side] = []
    for signature in re.finditer(r"\bBy ?:|/s/", text):
        for found in _SIGNED.finditer(text, max(0, signature.start() - 200), signature.end()):
            if not _is_among(found["name"], sides) and _may_be_party(text, found):
                sides.append(_side(text, *found.span("name")))
    return sides[:4]


def _issuer(text: str, kind: str) -> list[Side]:
    """Any paper that calls a firm "the Company" is that firm's own."""
    cover = text[:_COVER]
    defined = _THE_COMPANY.search(cover) if re.search(_OWN_TERM, cover) else None
    found = defined
    if kind in ISSUED:
        searches = [(_REGISTRANT, cover), (_LISTED, text[:_OPENING]), (_THE_COMPANY, cover), (_FIRM_LINE, cover)]
        searches += [(_ABOUT, text)] if kind in ("report", "notice") else []
        searches += [(_BOARD_OF, cover[:1000]), (re.compile(_FIRM), cover[:1000])]
        found = next((match for pattern, part in searches if (match := pattern.search(part))), None)
    if not found:
        return []
    if found.re is _ABOUT:  # A release may have the name in law only in its small print.
        found = re.search(rf"\b(?P<name>{re.escape(found['name'])}{_ENDING}+)", text) or found
    side = _side(text, *found.span("name"))._replace(
        type=ORGANIZATION, role=ISSUER, reach=found.end(), roles=_ISSUER_ROLES
    )
    first = re.split("[ .,]", re.sub("(?i)^the ", "", side.name))[0]
    if len(first) > 3 and (first.title() in WELL_KNOWN or not _is_shared(first.title())):
        # A company's own papers call it by its first word, whatever its subsidiaries are named.
        short_names = (*side.short_names, rf"{_exactly(first)}(?!\.\w| &| and [A-Z])")
        side = side._replace(short_names=short_names, spellings=(*side.spellings, _before_its_own(first)))
    terms = _terms(defined[0]) if defined and _is_among(defined["name"], [side]) else []
    # With no "the", that word ends other firms' names.
    return [_called(side, [term for term in terms if term != "Company"])]
