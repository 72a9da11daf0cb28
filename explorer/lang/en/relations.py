"""The English wordings of each relation.

A rule is `words: relations`. `+` lists the words' prepositions, and a verb with none takes a direct object.
"""

from explorer.lang.ends import Rule, rules_of
from explorer.lang.word_lists import listed

_ACTIVE = """
    work +at +for: works_at
    teach lecture +at: works_at
    employ: <works_at
    hire recruit: <works_at hired
    engage retain: hired
    join: works_at member_of
    play +for: member_of
    sit serve +on: member_of
    serve +in +with: member_of
    lead head chair run manage govern rule command coach: leads
    found co-found cofound establish form set_up start: founded
    own co-own control hold: owns
    belong +to: <owns member_of
    acquire buy purchase take_over absorb: acquired
    create write co-write author develop design build invent compose direct produce paint record: created
    publish release make manufacture launch: created
    use adopt require: uses
    rely depend run +on: uses
    include contain comprise: <part_of
    consist +of: <part_of
    lie stand rise +in: located_in
    flow +into: part_of
    flow +through: located_in
    operate +in: operates_in
    die +in +at: died_in
    live reside settle grow_up +in: lives_in
    move emigrate relocate +to: lives_in located_in
    study enrol enroll +at: studied_at
    graduate +from: studied_at
    attend: studied_at took_part_in
    marry wed: spouse_of
    partner collaborate cooperate team_up merge +with: partner_of
    supply: supplies
    supply deliver +to: supplies
    invest +in: invested_in
    fund finance back: invested_in
    lend +to: lent_to
    borrow +from: <lent_to
    meet: met
    meet +with: met
    star feature: <appears_in
    star appear act +in: appears_in
    compete participate fight +in +at: took_part_in
    win: took_part_in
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
    relate +to: relative_of
    employ +at: works_at
    elect appoint +to: member_of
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
    ceo president chairman chairwoman chair head leader chief boss governor mayor commander +of +at: leads
    chief_executive executive_officer managing_director general_director general_manager managing_partner +of +at: leads
    prime_minister premier chancellor king queen emperor empress ruler sultan duke rector editor-in-chief +of: leads
    director +of: leads created
    finance_director sales_director marketing_director technical_director +of +at: works_at
    vice_president deputy_director +of +at: works_at
    employee engineer manager analyst officer cfo cto coo +of +at +for +with: works_at
    accountant auditor lawyer counsel secretary treasurer +of +at +for +with: works_at
    professor lecturer researcher scientist editor executive consultant adviser advisor +of +at +for +with: works_at
    spokesman spokeswoman spokesperson journalist reporter designer tester +of +at +for +with: works_at
    economist coach teacher +of +at +for +with: works_at
    partner director developer +at: works_at
    founder co-founder cofounder +of: founded
    owner co-owner shareholder proprietor parent parent_company holding_company +of: owns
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
    user +of: uses
    board_member trustee +of +at: member_of
"""
_IRREGULAR = """bear:born teach:taught sit:sat lead:led run:ran set:set hold:held buy:bought take:took take:taken
    write:wrote write:written co-write:co-wrote co-write:co-written build:built make:made stand:stood grow:grew
    lend:lent meet:met fight:fought win:won sell:sold sing:sung lie:lying"""


def _rules(table: str) -> dict[tuple[str, str], tuple[Rule, ...]]:
    rules: dict[tuple[str, str], tuple[Rule, ...]] = {}
    for row in table.strip().splitlines():
        wording, _, relations = row.partition(":")
        prepositions = [word[1:] for word in wording.split() if word[0] == "+"] or [""]
        meanings = rules_of(relations)
        for word in listed(wording.partition("+")[0]):
            for preposition in prepositions:
                rules[word, preposition] = rules.get((word, preposition), ()) + meanings
    return rules


ACTIVE, NOUN_RULES = _rules(_ACTIVE), _rules(_NOUNS)
PASSIVE = {
    (verb, "by"): tuple(Rule(rule.relation, not rule.reverse) for rule in rules)
    for (verb, preposition), rules in ACTIVE.items()
    if not preposition and verb != "join"
} | _rules(_PASSIVE)
ROLES = frozenset(noun for noun, _ in NOUN_RULES)


def _forms() -> dict[str, tuple[str, str]]:
    forms: dict[str, tuple[str, str]] = {}
    for verb in sorted({verb.partition(" ")[0] for verb, _ in (*ACTIVE, *PASSIVE)}):
        stem = verb.removesuffix("e")
        soft = verb[:-1] + "i" if verb[-1] == "y" and verb[-2] not in "aeo" else stem
        present = soft + "es" if verb[-1] == "h" or soft != stem else verb + "s"
        forms |= dict.fromkeys((verb, present), (verb, "v"))
        forms |= dict.fromkeys((soft + "ed", verb + verb[-1] + "ed"), (verb, "d"))
        forms |= dict.fromkeys((stem + "ing", verb + verb[-1] + "ing"), (verb, "g"))
    forms |= {form: (verb, "d") for verb, _, form in (entry.partition(":") for entry in _IRREGULAR.split())}
    del forms["found"], forms["stared"], forms["staring"]
    return forms


VERB_FORMS = _forms()
"""The dictionary form and the tag of each form of a verb that has a rule."""

STAKES = listed("stake share shareholding interest majority rest remainder percent % cent half control equity all")
"""`a 30% stake in Acme` stands for Acme."""

SITES = listed("office branch factory plant store warehouse operation facility site depot terminal campus")
"""`Acme has offices in Leeds` says where it operates."""

DEALS = listed("contract agreement deal partnership alliance")
DEGREES = listed("degree doctorate diploma bachelor master phd ph.d. mba ba ma b.a. m.a.")

BODIES = listed("board staff faculty team management council")
"""`the board of Acme` does too, after `a member of` or `chairman of`."""

PLACE_NOUNS = listed("""city town village state province county district region island municipality republic borough
    suburb country coast valley township parish prefecture canton department commune part north south east west centre
    center heart outskirts capital area""")

UNREAL = listed("""if whether unless suppose supposing assume assuming imagine allegedly reportedly supposedly possibly
    perhaps maybe probably apparently rumour rumours rumor rumors rumoured rumored alleged alleges allege allegation
    allegations claim claims claimed speculation speculated suspect suspects suspected doubt doubts doubted unclear
    believe believes believed think thinks hope hopes hoped expect expects expected predicts predicted almost nearly""")
"""What follows one of these in its clause is not asserted."""

CONDITIONS = listed("should had were provided")
"""At the start of a sentence these mean "if"."""

DENIALS = listed("deny denies denied denying refuted refutes untrue false")
KEEPS_TRUTH = listed("went continued continues began managed came helped")
"""`went on to found` states a fact, where `plans to found` does not."""

NOT_NOW = listed("prospective potential future proposed planned possible likely would-be next alleged")
