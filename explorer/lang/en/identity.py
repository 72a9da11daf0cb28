"""English requisites and mail. `identity_words.py` says what each pattern is for."""

from explorer.lang.identity_words import IdentityWords, MailWords, either

_NUMBER = r"(?:number|no\b\.?|nr\b\.?|#)"
_STREET = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Place|Square|Parkway|Terrace|Court|Circle|Plaza"
    "|Row|Quay|Crescent|Close|Gardens"
)
_UNIT = r"(?:,? (?:(?i:suite|ste\.?|floor|unit|room) ?#?\w+|\w+ (?i:floor)|[NS][EW]|North|South|East|West)\b)*"

IDENTITY = IdentityWords(
    labels={
        "inn": r"INN|TIN|taxpayer (?:identification|id) number",
        "ogrn": r"OGRN(?:IP)?|PSRN|(?:primary|main) state registration number",
        "company_number": rf"(?:company|companies house|commercial register|trade register)(?: registration)? {_NUMBER}"
        rf"|(?<!vat )(?<!trademark )(?<!trade mark )(?<!vehicle )(?:registration|registered|reg\.?) {_NUMBER}|CRN"
        rf"|(?:registered|incorporated) in (?:[a-z&]+ ){{0,3}}[a-z]+[ ,(]*(?:(?:under|with)(?: the)? )?{_NUMBER}",
        "ein": r"F?EIN|(?:I\.?R\.?S\.? )?employer identification",
        "cik": "CIK|central index key",
        "lei": "LEI|legal entity identifier",
        "uscc": "USCC|unified social credit code",
        "vat": "VAT(?: reg(?:istration|\\.)?)?",
        "phone": r"(?:tele)?phone|tel|mobile|mob|cell|fax|facsimile|direct|call(?:ed)?|reached|(?-i:[TMPF])(?= ?:)",
        "born": r"born|(?:date|year) of birth|birth ?(?:date|year)|DOB",
    },
    label_words=rf"{_NUMBER}|id|code|is|of|at|on|him|her|me|us|line|e-?mail",
    phone_regions=("US", "GB"),
    postal_address=r"(?<![\w$.,-])(?P<house>\d{1,5}[A-Za-z]?(?:-\d{1,4})?),? "
    r"(?P<street>(?:[A-Z][\w'.]* |\d+[a-z]{2} ){1,4}?)"
    rf"(?=[A-Z])(?i:{_STREET})\b\.?{_UNIT}(?:[,\n] ?(?P<town>[A-Z][A-Za-z]+(?: [A-Z][a-z]+)?)\b(?! ?:))?",
    birth=r"(?:\bborn\b|\bb\.|\bdate of birth|\byear of birth|\bDOB\b)[^\n();]{0,40}?\b(?:1[5-9]|20)\d\d\b"
    r"|(?<=\()(?:\d{1,2} )?[a-z]{3,9} (?:\d{1,2}, )?(?:1[5-9]|20)\d\d(?= ?[–—-][^()]{0,20}\d{4}\))",
    requisites=either(r"""
        an? the is was are has had have having with whose which who of in at on under and or by be can may company
        corporation partnership private public limited liability incorporated registered organi[sz]ed existing
        established duly laws? state offices? principal place business address located situated based headquartered
        residing lives number no reached contacted e-?mail mail mailto suite floor unit account bank shares uses
    """),
    points_back="its|his|her|he|she|their",
    not_the_holder=r"\b(?:bank(?: name)? ?:|(?:account|banks?|held|registered|filed) (?:with|at|by)(?: the)?|c/o) ?",
    legal_forms={
        "ltd": r"ltd|limited",
        "llc": r"l\.?l\.?c|ooo",
        "inc": "inc|incorporated",
        "corp": "corp|corporation",
        "plc": r"p\.?l\.?c",
        "llp": r"l\.?l\.?p",
        "lp": r"l\.?p",
        "gmbh": "gmbh",
        "ag": "ag|aktiengesellschaft",
        "kg": "kg",
        "sa": r"s\.?a",
        "sas": r"s\.?a\.?s",
        "sarl": r"s\.?[aà]\.? ?r\.?l",
        "srl": r"s\.?r\.?l",
        "spa": r"s\.?p\.?a",
        "nv": r"n\.?v",
        "bv": r"b\.?v",
        "kk": r"k\.k",
        "ab": "ab",
        "asa": "asa",
        "oy": "oy",
        "pty": r"pty\.? (?:ltd|limited)",
        "pte": r"pte\.? (?:ltd|limited)",
        "joint-stock": "jsc",
        "joint-stock/public": "pjsc|pao",
        "joint-stock/open": "ojsc",
        "joint-stock/closed": "cjsc",
    },
)

MAIL = MailWords(
    fields={"from": "from", "to": "to", "cc": "b?cc", "date": "date|sent", "subject": "subject"},
    reply_prefix="re|aw|sv",
    forward_prefix="fwd?|wg",
    original="original message",
    forwarded="forwarded (?:message|by)|begin forwarded message",
    wrote="wrote|writes|schrieb|a [ée?]crit|escribi[óo?]",
    on_behalf="on behalf of",
    via="via",
    valediction=r"(?:(?:with )?(?:best|kind|warm|warmest|many) )?(?:regards|wishes|thanks)|best|cheers|thank you"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|all the best",
    disclaimer=r"this (?:e-?mail|message|communication|transmission)\b[^\n]{0,200}?"
    r"\b(?:confidential|privileged|intended (?:solely|only|for))|(?:not|unless you are) the intended recipient"
    r"|received this (?:e-?mail|message|communication) (?:in error|by mistake)|^(?:confidentiality notice|disclaimer)\b"
    r"|to unsubscribe|\bmailing list$",
    shared_box=either("""
        info office admin sales support help helpdesk contact mail hello team all everyone staff hr legal press
        accounts? accounting billing finance orders? services? marketing reception enquiries no-?reply do-?not-?reply
        reply notifications? alerts? news newsletter announce(?:ments?)? lists? bounces devel dev users postmaster
        daemon undisclosed recipients group dept department board committee
    """),
    post=either(r"""
        officer president director chair(?:man|woman|person)? manager counsel secretary treasurer controller [es]?vp
        c[eftoim]o partner founder head lead engineer analyst accountant auditor consultant associate assistant
        specialist administrator coordinator advis[eo]r attorney solicitor lawyer paralegal professor lecturer fellow
        researcher scientist statistician developer architect designer executive representative buyer trader owner
    """),
    unit=r"\b(?:department|dept|division|faculty|team|unit|school of|office of)\b",
    at_employer="at|of|for",
)


def is_everyday(word: str) -> bool:
    from explorer.lang.en.tokens import is_common

    return is_common(word)
