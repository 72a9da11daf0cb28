"""Names as forms, contracts and letters write them: what clings to a name, and what may stand inside one."""

import re
from collections.abc import Iterator, Sequence

from explorer.lang.en import vocabulary as v
from explorer.lang.en.lexicon import lexicon
from explorer.lang.en.tokens import Line, is_common, is_plain
from explorer.lang.word_lists import listed

Bounds = tuple[int, int]

_GREETINGS = listed("Thanks Thanx Dear Dearest Cheers Regards Sincerely Sorry Congratulations Attn Attention")
_FIELDS = listed("""By Name Title Date Dated Its Phone Tel Telephone Fax Facsimile Email E-mail Attn Attention Address
    Signature Signatory Authorized Authorised Print Printed Witness Sent Subject Regards Thanks Esq M.D. Ph.D. PhD
    MBA CPA""")
_PARTS = listed("""annex appendix article attachment clause exhibit floor item level note paragraph part room rule
    schedule section subsection suite""")
_PART_NUMBER = re.compile(r"\d[\d.]*[A-Za-z]?|[A-Z](?:-?\d+|\.)?|[IVX]+\.?")
_STREETS = listed("Street Avenue Road Drive Boulevard Circle Parkway Floor")
_WAYS = _STREETS | listed("St St. Ave Rd Dr. Blvd Pkwy Lane Way Place Plaza Square Court Terrace Highway Crescent Loop")
_WAYS |= listed("Trail Cove Ct Row Close Wharf")
_INCOTERMS = listed("FOB F.O.B. FCA F.C.A. CIF CFR EXW DAP DDP")
_KINDS_OF_FIRM = listed("Corporation Company Partnership Trust")
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d]")
_HOUSE_NUMBER = re.compile(r"\d{1,5}[A-Za-z]?")
_FIRM_ENDINGS = v.LEGAL_FORMS | listed("Company Sons Partners Associates")
_PARTNERS = re.compile(r"(?:CC?,){1,5}CaC{1,2}(?:,?C)?")
_INVERTED = re.compile(r"(?:^|(?<=;))(p{0,2}C),(C[CI]?\.?)(?=$|[;(])")
_WITH_PORTFOLIO = listed("Minister Secretary Commissioner Spokesman Spokeswoman Head Director President Professor")
_PORTFOLIO = re.compile(r"(?:iC)?it?C(?:,?a?C){0,6}")


def is_legal_form(word: str) -> bool:
    return word in v.LEGAL_FORMS or word.upper() in _IN_CAPITALS


_IN_CAPITALS = frozenset(form.upper() for form in v.LEGAL_FORMS if len(form) > 2)


def pieces(line: Line, first: int, end: int) -> Iterator[Bounds]:
    """A run of capitalised words without the greeting before it, a form's labels after it, and references."""
    words = line.words
    if words[first] in _INCOTERMS or (words[first] in _GREETINGS and (not first or line.tags[first - 1] in ",;.R")):
        first += end - first > 1 or words[first] in _GREETINGS
    if line.word(first - 1).lower() in ("a", "an") and words[end - 1] in _KINDS_OF_FIRM:  # "a Delaware Corporation"
        end = next((i for i in range(end - 1, first, -1) if lexicon().places.get(line.text(first, i)) == "region"), end)
    if end - first == 2 and _POSTCODE.fullmatch(line.text(first, end)):
        return
    end -= end - first > 2 and (words[end - 1], line.word(end)) == ("Head", "of")
    for index in range(first, end):
        word = words[index]
        if word.lower().removesuffix("s") in _PARTS and index == first and _PART_NUMBER.fullmatch(line.word(index + 1)):
            if index + 2 < end and not is_legal_form(words[end - 1]):
                yield from pieces(line, index + 2, end)
            elif is_legal_form(words[end - 1]):
                break
            return
        if word in ("Retired", "Former") and _is_personal(words[first:index]):
            end = index
            break
        is_field = word in _FIELDS and index > first and (line.word(end) == ":" or _is_personal(words[first:index]))
        if is_field and _FIELDS.issuperset(words[index:end]):
            end = index
            break
        if word in _STREETS and index + 1 < end and line.text(index + 1, end) in lexicon().places:
            yield from [(first, index + 1), (index + 1, end)][word == "Floor" or _is_house(line, first, index + 1) :]
            return
    if first < end and not _is_house(line, first, end):
        yield first, end


def _is_house(line: Line, first: int, end: int) -> bool:
    """A numbered street is part of an address, and every town has its own Mill Lane."""
    number = line.word(first - 1)
    is_addressed = line.word(first - 2) == "at" and len(number) > 2 and line.word(end) == ","
    if line.words[end - 1] in ("Floor", "Suite") or (is_addressed and number.isdigit()):
        return line.word(end) == "," or end - first == 1
    last = end - 1 - (line.words[end - 1] in ("NE", "NW", "SE", "SW", "N.W.", "North", "South", "East", "West"))
    is_numbered = _HOUSE_NUMBER.fullmatch(number) or line.words[first] == "One"
    return bool(is_numbered) and last > first and line.words[last].title() in _WAYS


def undoubled(line: Line, first: int, end: int) -> str:
    """A signature is followed by the same name in print."""
    middle = (first + end) // 2
    is_doubled = end - first > 3 and line.text(first, middle).lower() == line.text(middle, end).lower()
    return line.text(middle if is_doubled else first, end)


def _is_personal(words: Sequence[str]) -> bool:
    return len(words) > 1 and (
        any(word in lexicon().given_names for word in words[:-1]) or not any(map(is_common, words))
    )


def firm_end(line: Line, first: int, end: int) -> int:
    """Where a firm's name ends if a number, a bracket or a list of partners lies inside it; else `end`."""
    words, tags = line.words, line.tags
    if is_legal_form(words[end - 1]) or words[end - 1] in v.MONTHS:
        return end
    inner = re.compile(r"(?:D|\((?:C{1,3}|[CF]\.?D|D)\))(C{1,4})").match(tags, end)
    if inner and (words[end] == "(" or words[end].isdigit()):
        *rest, last = words[inner.start(1) : inner.end()]
        # A year or a count between two names is no part of either, but a pier's or a fund's number is short.
        is_short = len(words[end]) < 3 and end - first == 1 and is_common(words[first]) and is_legal_form(last)
        is_generic = words[end] == "(" or is_short or all(v.HEADS.get(word) == "organization" for word in rest)
        is_firm = is_legal_form(last) or (
            v.HEADS.get(last) == "organization" and words[end] != "(" and len(words[end]) < 4
        )
        is_firm = is_firm or (line.word(inner.end()) == "," and is_legal_form(line.word(inner.end() + 1)))
        # In "Acme (UK) Birch Ltd" the bracket is too far from the legal form to be sure, unless plain words follow.
        return inner.end() if is_firm and is_generic and all(map(is_common, rest)) else end
    if end - first == 1 and (partners := _PARTNERS.match(tags, first)) and "&" in words[first : partners.end()]:
        stop = next((i + 1 for i in range(partners.end() - 1, first, -1) if words[i] in _FIRM_ENDINGS), end)
        is_surname = not (is_plain(words[first]) and words[first] not in lexicon().surnames)
        is_other = words[first] in v.WELL_KNOWN or words[first].isupper() or line.word(first - 1).lower() == "in"
        return stop if is_surname and not is_other and "&" in words[first:stop] else end
    return end


def inverted_names(line: Line) -> Iterator[tuple[int, int, str]]:
    """ "Ashdown, Peter" is one person where nothing else stands in the cell, or between semicolons."""
    for name in _INVERTED.finditer(line.tags) if ",C" in line.tags else ():
        surname, given, known = line.text(*name.span(1)), line.text(*name.span(2)), lexicon()
        first_name = line.words[name.start(2)]
        is_place = known.places.get(given) in ("region", "country") or known.places.get(surname) == "country"
        is_surname = surname not in _GREETINGS and (surname in known.surnames or not is_common(surname))
        if first_name.title() in known.given_names and is_surname and not is_place and first_name not in v.MONTHS:
            yield name.start(), name.end(), f"{given} {surname.title() if surname.isupper() else surname}"


def portfolio_end(line: Line, title: int) -> int:
    """In "Minister for Roads and Harbours Colin Yates", where the name begins. Without a name, `title`."""
    portfolio = _PORTFOLIO.match(line.tags, title + 1) if line.words[title] in _WITH_PORTFOLIO else None
    for index in range(title + 3, portfolio.end() - 1) if portfolio else ():
        if line.words[index] in lexicon().given_names and line.tags[index - 1 : index + 2] == "CCC":
            subjects = (word for word in line.words[title + 1 : index] if word.istitle())
            is_plain_words = all(word.endswith("s") or is_plain(word) for word in subjects)
            is_body = v.NOUNS.get(line.words[index - 1].lower()) == "organization"
            return index if is_plain_words and not is_body else title
    return title


def is_lettered(lines: Sequence[Line]) -> bool:
    """Whether "A." and "B." number the paragraphs, and are nobody's initials."""
    return {"A.", "B."} <= {line.word(0) for line in lines}
