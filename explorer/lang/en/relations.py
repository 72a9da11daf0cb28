"""The English wordings of each relation.

A rule is `words: relations`. `+` lists the words' prepositions, and a verb with none takes a direct object. `/` lists
the nouns that must be the verb's object, as in "granted a loan to".
"""

import re

from explorer.lang.ends import Rule, rules_of
from explorer.lang.found import Phase
from explorer.lang.word_lists import listed

_ACTIVE = """
    work +at +for: works_at
    teach lecture +at: works_at
    employ: <works_at
    hire recruit: <works_at+ hired
    engage retain: hired
    join rejoin: works_at+ member_of+
    leave quit exit: works_at- member_of-
    resign retire step_down depart +from: works_at-
    withdraw +from: member_of-
    fire dismiss sack oust: <works_at-
    play +for: member_of
    sit serve +on: member_of
    serve +at: works_at
    serve +in +with: member_of
    lead head chair run manage govern rule command coach: leads
    found co-found cofound establish form set_up start: founded
    own co-own control hold: owns
    belong +to: <owns member_of
    acquire buy purchase take_over buy_out absorb: acquired
    sell divest sell_off spin_off: owns-
    dispose +of: owns-
    create write co-write author develop design build invent compose direct produce paint record: created
    publish release make manufacture launch: created
    use adopt: uses
    rely depend run +on: uses
    include contain comprise: <part_of
    consist +of: <part_of
    lie stand rise +in: located_in
    flow merge +into: part_of
    flow +through: located_in
    operate +in: operates_in
    die +in +at: died_in
    live reside settle grow_up +in: lives_in
    move emigrate relocate +to: lives_in+ located_in+
    study enrol enroll +at: studied_at
    graduate +from: studied_at-
    attend: studied_at took_part_in
    marry wed: spouse_of+
    divorce: spouse_of-
    partner collaborate team_up merge +with: partner_of
    supply: supplies
    supply deliver +to: supplies
    invest +in: invested_in
    fund finance back: invested_in
    lend loan: lent_to
    lend loan +to: lent_to
    sue: sued
    borrow +from: <lent_to
    owe: <lent_to
    owe +to: <lent_to
    meet: met
    meet +with: met
    star feature: <appears_in
    star appear act +in: appears_in
    compete participate fight +in +at: took_part_in
    win: took_part_in
"""
_WITH_OBJECT = """
    provide grant extend make issue give arrange advance /loan /credit /facility /financing /mortgage +to +for: lent_to
    receive obtain take take_out secure get /loan /credit /facility /financing /mortgage +from +with: <lent_to
    sign form enter_into conclude reach /contract /agreement /deal /partnership /alliance /venture +with: partner_of+
    have /contract /agreement /partnership /alliance +with: partner_of
    terminate end cancel /contract /agreement /partnership /alliance /cooperation +with: partner_of-
    have operate run open maintain own build /office /branch /factory /plant /store +in: operates_in
    have operate run open maintain own build /warehouse /operation /facility /site /depot /campus +in: operates_in
    earn receive hold obtain have complete /degree /doctorate /diploma /bachelor /master +from +at: studied_at-
    earn receive hold obtain have complete /phd /ph.d. /mba /ba /ma /b.a. /m.a. +from +at: studied_at-
    buy purchase source procure order /goods +from: <supplies
    sell provide ship /goods +to: supplies
    make /investment +in: invested_in
    serve hold /role /position +at +with: works_at
    take /stake +in: acquired
    pay spend /sum +for +on: acquired
    have retain /stake /shareholding /share +in +of: owns
    raise increase lift boost reduce cut lower /stake /shareholding /holding /interest /share +in +of: owns+
    file bring commence /suit /lawsuit /complaint /action /claim /proceeding +against: sued
"""
_PASSIVE = """
    base headquarter locate situate register incorporate list +in +at: located_in lives_in
    locate situate +on +within: located_in
    found establish form hold +in: located_in
    bear +in +at: born_in
    bear +to: <parent_of
    kill assassinate +in: died_in
    raise +in: lives_in
    educate train +at: studied_at
    marry +to: spouse_of
    divorce +from: spouse_of-
    fire dismiss sack oust remove +from: works_at-
    expel +from: member_of-
    relate +to: relative_of
    employ +at: works_at
    elect appoint name +to: member_of+
    sell +to: <acquired
    merge +into: part_of
    build base +on: uses
    write implement +in: uses
    power +by: uses
    affiliate +with: member_of
    sign +to: member_of
    release publish +on: <created
    perform sing +by: <created
"""
_NOUNS = """
    ceo president chairman chairwoman chairperson chair head leader chief boss governor mayor commander +of +at: leads
    chief_executive executive_officer managing_director general_director general_manager managing_partner +of +at: leads
    prime_minister premier chancellor king queen emperor empress ruler sultan duke rector editor-in-chief +of: leads
    director +of: leads created
    finance_director sales_director marketing_director technical_director +of +at: works_at
    vice_president deputy_director vice_chairman vice_chair vp evp svp +of +at +for +with: works_at
    controller comptroller cio cmo founding_partner senior_partner +of +at +for +with: works_at
    employee engineer manager analyst officer cfo cto coo +of +at +for +with: works_at
    accountant auditor lawyer counsel secretary treasurer +of +at +for +with: works_at
    professor lecturer researcher scientist editor executive consultant adviser advisor +of +at +for +with: works_at
    spokesman spokeswoman spokesperson journalist reporter designer tester +of +at +for +with: works_at
    economist coach teacher +of +at +for +with: works_at
    partner director developer +at: works_at
    founder co-founder cofounder +of: founded
    owner co-owner holder shareholder stockholder proprietor parent parent_company holding_company +of: owns
    shareholder stockholder +in: owns
    subsidiary division unit branch arm affiliate department imprint part component module tributary +of: part_of
    member +of: member_of
    guitarist drummer singer vocalist bassist frontman player captain +of +for +with: member_of
    author creator developer designer inventor writer composer producer maker manufacturer publisher +of: created
    album song single film novel book play opera painting poem story ep series game +by: <created
    capital suburb district county province region municipality neighborhood neighbourhood borough seat +of: located_in
    headquarters head_office +in: located_in
    citizen national +of: citizen_of
    native +of: born_in
    resident +of: lives_in
    graduate alumnus alumna student +of +at: studied_at
    wife husband spouse widow widower consort +of: spouse_of
    father mother parent +of: parent_of
    son daughter child +of: <parent_of
    brother sister half-brother half-sister cousin uncle aunt nephew niece relative sibling +of: relative_of
    grandson granddaughter grandfather grandmother son-in-law brother-in-law father-in-law +of: relative_of
    partner ally +of: partner_of
    supplier vendor contractor +of +to +for: supplies
    customer client +of: <supplies
    investor +in +of: invested_in
    lender creditor +of +to: lent_to
    user +of: uses
    board_member trustee +of +at: member_of
"""
_IRREGULAR = """bear:born teach:taught sit:sat lead:led run:ran set:set hold:held buy:bought take:took take:taken
    write:wrote write:written co-write:co-wrote co-write:co-written build:built make:made stand:stood grow:grew
    lend:lent meet:met fight:fought win:won sell:sold sing:sung lie:lying leave:left quit:quit
    give:gave give:given get:got pay:paid spend:spent bring:brought withdraw:withdrew withdraw:withdrawn spin:spun
    cut:cut have:had"""


def _rules(table: str) -> dict[tuple[str, str], tuple[Rule, ...]]:
    rules: dict[tuple[str, str], tuple[Rule, ...]] = {}
    for row in table.strip().splitlines():
        wording, _, relations = row.partition(":")
        prepositions = [word[1:] for word in wording.split() if word[0] == "+"] or [""]
        meanings = rules_of(relations)
        for word in listed(wording.partition("+")[0].partition("/")[0]):
            for key in (f"{word}{thing}" for thing in re.findall(r"/\S+", wording) or [""]):
                for preposition in prepositions:
                    rules[key, preposition] = rules.get((key, preposition), ()) + meanings
    return rules


ACTIVE, WITH_OBJECT, NOUN_RULES = _rules(_ACTIVE), _rules(_WITH_OBJECT), _rules(_NOUNS)
PASSIVE = {
    (verb, "by"): tuple(rule._replace(reverse=not rule.reverse) for rule in rules)
    for (verb, preposition), rules in ACTIVE.items()
    if not preposition and verb not in ("join", "rejoin", "leave", "quit", "exit")
} | _rules(_PASSIVE)
ROLES = frozenset(noun for noun, _ in NOUN_RULES)

TAKES_A_POST: dict[str, Phase] = {
    **dict.fromkeys(listed("serve work act reign rule remain employ"), ""),
    **dict.fromkeys(
        listed("appoint elect re-elect name make promote hire recruit join rejoin take_over start"), "starts"
    ),
    **dict.fromkeys(listed("resign retire step_down quit leave fire dismiss sack oust remove"), "ends"),
    **dict.fromkeys(("succeed", "replace"), "starts"),
}
"""Verbs that go with "as" and a post."""

APPOINTS = listed("appoint elect re-elect name make promote")
"""These need no "as"."""

_VERBS = {verb.partition("/")[0] for verb, _ in (*ACTIVE, *PASSIVE, *WITH_OBJECT)} | TAKES_A_POST.keys()
PHRASAL = frozenset(verb for verb in _VERBS if " " in verb) | {"went on"}


def _forms() -> dict[str, tuple[str, str]]:
    forms: dict[str, tuple[str, str]] = {}
    for verb in sorted({verb.partition(" ")[0] for verb in _VERBS} - {"have"}):
        stem = verb.removesuffix("e")
        soft = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeou" else stem
        present = soft + "es" if verb[-1] == "h" or soft != stem else verb + "s"
        forms |= dict.fromkeys((verb, present), (verb, "v"))
        forms |= dict.fromkeys((soft + "ed", verb + verb[-1] + "ed"), (verb, "d"))
        forms |= dict.fromkeys((stem + "ing", verb + verb[-1] + "ing"), (verb, "g"))
    forms |= {form: (verb, "d") for verb, _, form in (entry.partition(":") for entry in _IRREGULAR.split())}
    forms["has"] = forms["have"] = "have", "v"
    del forms["found"], forms["stared"], forms["staring"]
    return forms


VERB_FORMS = _forms()
"""The dictionary form and the tag of each form of a verb that has a rule."""

FRACTIONS = listed("third one-third two-thirds quarter one-quarter three-quarters fifth one-fifth one-half")
STAKES = listed("""stake share shareholding interest majority rest remainder percent % cent half control equity all
    stock capital""") | {word.removesuffix("s") for word in FRACTIONS}
"""`a 30% stake in Acme` stands for Acme."""

ASSETS = listed("""asset business company firm subsidiary unit division operation brand right property land building
    site plant factory portfolio licence license patent bond note security option it them""")
"""Bought from a company, these do not make it a supplier."""

CLOSINGS = {
    "acquisition": "acquire",
    "purchase": "acquire",
    "takeover": "acquire",
    "sale": "sell",
    "divestiture": "sell",
}
"""`completed the sale of` says `sold`."""

CLUBS = listed(
    "party union association alliance league society club academy council committee coalition movement church"
)
"""Who joins or leaves one of these, or a board, is its member and not its employee."""

POSITIONS = listed("position post role office title job")

BODIES = listed("board staff faculty team management council")
"""`the board of Acme` does too, after `a member of` or `chairman of`."""

PLACE_NOUNS = listed("""city town village state province county district region island municipality republic borough
    suburb country coast valley township parish prefecture canton department commune part north south east west centre
    center heart outskirts capital area""")

KEEPS_TRUTH = listed("went continued continues began managed came helped used")
"""`went on to found` states a fact, where `plans to found` does not."""

NOT_NOW = listed("""prospective potential future proposed planned possible likely would-be next alleged purported
    supposed suspected rumoured rumored incoming designate elect nominee candidate""")
