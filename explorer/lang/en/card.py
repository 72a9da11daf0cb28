"""How English papers present themselves."""

import re
from collections.abc import Sequence

from explorer.lang.card_rules import DATE, CardRules, KindRule, Tie
from explorer.lang.en.parties import find_sides
from explorer.lang.en.quantities import find_dates
from explorer.lang.en.tokens import is_common
from explorer.lang.quantities import Date

_BINDS = r"\bhereby\b|\bhereinafter\b|\bwhereas\b|\bthis (?:[\w-]+ ){0,5}(?:agreement|contract|lease|deed|amendment)\b"
_BINDS += r"(?:[^.]{0,120}\b(?:is made|entered into|dated|between)\b| ?\()|\bshall\b[^\0]*?\bshall\b"
_AGREEMENT = "agreement|contract|lease|deed|indenture|guarant(?:y|ee)|memorandum of understanding|statement of work"
_AS_OF = (
    r"(?:[ ,:]+(?:as|of|on|at|this|the|effective|and|from|between the parties|for reference purposes"
    r"(?: only)?))*[\s,:]*"
)


def _dates(text: str) -> Sequence[Date]:
    """Papers repeat the day in figures: "this first (1st) day of May"."""
    return find_dates(re.sub(r"\(\d\d?(?:st|nd|rd|th)\)", lambda figures: " " * len(figures[0]), text))


CARD = CardRules(
    kinds=(
        KindRule("amendment", r"^(?:[\w-]+ ){0,3}(?:amendment|addendum|variation)\b", _BINDS),
        KindRule("annex", rf"^(?:annex|appendix|schedule|exhibit|attachment)\b.{{0,60}} to .*(?:{_AGREEMENT})"),
        KindRule("contract", rf"\b(?:{_AGREEMENT}|licen[cs]e|terms and conditions|purchase order)\b", _BINDS),
        KindRule("invoice", r"^(?:\w+ )?invoice\b", r"\b(?:total|amount|due)\b"),
        KindRule("minutes", r"^(?:[\w-]+ ){0,3}minutes(?: of\b|$|:| [—–-])"),
        KindRule(
            "report",
            r"\bform (?:10-?[kq]|8-?k|20-?f|6-?k)\b|^(?:.{0,60} )?(?:annual|quarterly|interim|current) report\b"
            r"|\bfinancial statements$|\b(?:reports|announces)\b.*\bresults\b",
            r"\b(?:shareholders?|stockholders?|per share|revenues?|registrant|directors)\b",
        ),
        KindRule("charter", r"^(?:[\w-]+ ){0,3}(?:by-?laws|articles of (?:association|incorporation))\b", r"\bshall\b"),
        KindRule("notice", r"^notice (?:of|to)\b"),
        KindRule(
            "ruling",
            r"\b(?:court|tribunal)\b|^(?:judge?ment|opinion|order)\b",
            r"(?m:^|, )(?:plaintiff|claimant|appellant|petitioner)s?\b[\s,]*(?:v\.?s?\.?|-? ?and ?-?|against)\s",
        ),
        KindRule(
            "extract",
            r"companies house|certificate of incorporation|^extract from the .*regist",
            r"company number|registered",
        ),
        KindRule(
            "law",
            r"\b(?:act|regulations?|directive|code|ordinance)\b",
            r"be it enacted|may be cited as|has adopted this",
        ),
    ),
    untitled_kinds=(
        ("contract", rf"\bthis (?:[\w-]+ ){{0,6}}(?:{_AGREEMENT})\b[^;]{{0,250}}?\b(?:between|among)\b"),
        (
            "contract",
            rf"(?m)^(?:[\w-]+ ){{0,4}}(?:{_AGREEMENT}),? (?:made|dated)\b[^;\n]{{0,150}}?\b(?:between|among)\b",
        ),
        ("notice", r"(?m)^(?:(?:press|news) release|for immediate release)"),
        ("letter", r"(?m)^dear [^\n]{2,60}[,:]"),
    ),
    not_title=r"(?:exhibit|ex-) ?[\d(][\w.()-]*|execution (?:version|copy)|confidential(?= *$)|[^\w(]+"
    r"|\(mark one\) ?\w?",
    title_end=r" (?:by and )?(?:between|among)\b| pursuant to\b| dated\b| \(| this\b",
    number=r"\b(?:contract|agreement|case|claim|invoice|order|reference|ref\.?|civil action) ?(?:no\b\.?|number|#)",
    number_sign=r"\bno\b\.?|\bnumber\b|#",
    find_dates=_dates,
    preamble_dates=(
        rf"\b(?:made|entered(?: into)?|executed|signed|concluded|is dated){_AS_OF}{DATE}",
        rf"\b(?:dated|effective|as of|this){_AS_OF}{DATE}",
        rf"{DATE},? \([^()]{{0,30}}(?:effective|agreement|execution) date",
    ),
    labelled_dates=(
        rf"\bdate of (?:this )?(?:report|issue|meeting|agreement|judgment)(?: \([^()]*\))?[\s:|]*{DATE}",
        r"(?m:^|\| |(?= date:) )(?:(?:effective|issue|invoice|agreement|meeting) )?(?:dated?|decided|published"
        rf"|issued){_AS_OF}(?:\| (?:(?-i:[A-Z])[\w.]*,? ){{1,3}}?|[| ]*){DATE}",
        rf"\bthis (?:[\w-]+ ){{0,4}}(?:{_AGREEMENT}) is (?:dated|made){_AS_OF}{DATE}",
        rf"(?:(?m:^)(?:signed|executed)|\bin witness whereof\b[^.\n]{{0,200}}?\b(?:as of|on|this)){_AS_OF}{DATE}",
        rf"/s/[^\n]{{0,60}}?{DATE}",
        rf"\bminutes of [^.]{{0,200}}?\bheld\b[^.]{{0,100}}?{DATE}",
        rf"(?m)^(?-i:[A-Z]{{3}})[\w ,.]{{0,40}}[,(–—-] ?{DATE}\)? ?(?:[/–—(]|-)",
    ),
    signatures=r"\bin witness whereof\b|\bby ?: ?/s/|(?m:^)(?:/s/|signed (?:and|on|this)\b)",
    cover_dates=(rf"\b(?:year|period|quarter|months) ended:? {DATE}",),
    before_dateline=r"(?:(?:[A-Z][\w.'-]*,? ){1,4}(?<=, ))?(?:[A-Z][a-z]+day,? )?",
    cites=rf"\b(?:to|amends|under|entered into|parties to) (?:the|that certain|an?) (?:[\w&-]+ ){{0,6}}?"
    rf"(?:{_AGREEMENT})\b",
    find_sides=find_sides,
    ties=(
        Tie("supplier|vendor|manufacturer", "supplies", "buyer|purchaser|customer|client|distributor|reseller|company"),
        Tie("lender", "lent_to", "borrower"),
        Tie("employee|executive", "works_at", "employer|company"),
        Tie("client|customer|company", "hired", "contractor|consultant"),
        Tie("plaintiff|claimant", "sued", "defendant|respondent"),
    ),
    obliges=r"\b(?:shall|will|must|(?-i:may)|agrees? to)\b",
    definition=r"[\"“](?P<term>[A-Z][^\"“”\n]{1,50}?)[,.]?[\"”]"
    r"(?= ?\)|,? (?:or|and) (?:\w+,? ){0,3}[\"“]|:? (?:shall |will )?(?:means?|ha(?:s|ve) the meaning"
    r"|refers? to|includes?)\b)",
    itself=rf"(?:this |the )?(?:{_AGREEMENT}|amendment|part(?:y|ies)|(?:sub)?sections?|articles?|clauses?|exhibits?"
    r"|schedules?|annex|appendix|attachments?|recitals?|items?|notes?|forms?|company|registrant)(?: (?:[\d"
    r"(][\w.()-]*|[a-z]|[ivx]+))?",
    is_everyday=is_common,
)
