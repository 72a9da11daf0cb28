"""The English words that give a learned fact its type, and those that take it back."""

import re

from explorer.lang.cue_words import OBJECT, SUBJECT, Cues, noun, verb
from explorer.lang.en.kinds import CERTAIN, is_region, key_of, own_votes
from explorer.lang.en.phrases import Stream, phrases_of
from explorer.lang.en.spans import named_in
from explorer.lang.en.tokens import Line, is_common
from explorer.lang.en.vocabulary import NATIONS
from explorer.lang.found import PERSON, Span
from explorer.lang.wording import Parse, Place, words

_S, _O = f"(?:the )?{SUBJECT}+", f"(?:the )?{OBJECT}+"
_HEAD = (
    r"(?<!vice )(?<!vice-)(?<!deputy )(?<!assistant )(?<!regional )(?<!division )(?<!group )\b(?:ceo|president"
    r"|chief executive(?: officer)?|chair(?:man|woman)?(?: of the board)?|managing director|head|leader)"
)
_MAKES = (
    r"buil(?:t|ds)|ma(?:de|kes)|produc(?:e|ing)|creat(?:e[sd]|ing)|design(?:s|ed)|develop(?:s|ed|ing)|work(?:s|ed)?"
)
_TITLE = re.compile(
    r"(?:(?:Land|Mar|Bur|Wald)grav(?:e|ine)|Gr[aä]f(?:in)?|Regent|Baronet|Seigneur|Dame|Elect(?:or|ress)|Viscountess"
    r"|Consort|Palatine|Dauphine?|Infant[ae])(?: (?:of|de|von) .+)?"
)
"""Noble titles that the rules take for one more person."""

_BEFORE_A_REMIT = re.compile(r"\b(?:president|officer|manager|director|leader)(?:,| for the) $", re.IGNORECASE)
_UNIT = r"(?<!and a )(?<!and the )\b(?:subsidiar(?:y|ies)|divisions?|units?|arm|branch|affiliates?|part of)\b"


def _verbs(parse: Parse) -> list[Place]:
    line = Line(parse.sentence)
    phrases, asides = phrases_of(Stream(line, named_in([line], ())[0]), parse)
    every = (phrase for own in (phrases, *(aside for _, aside in asides)) for phrase in own)
    return [(p.start - parse.sentence.start, p.end - parse.sentence.start) for p in every if p.kind == "V"]


def _is_no_name(text: str, name: Span) -> bool:
    return (name.type == PERSON and bool(_TITLE.fullmatch(name.name))) or _is_remit(text, name)


def _is_remit(text: str, name: Span) -> bool:
    """What follows the post in "Vice President, Consumer Health" is what it covers, and no employer."""
    is_ordinary = all(is_common(word) or is_region(word) or word in NATIONS for word in re.findall(r"\w+", name.name))
    return is_ordinary and _is_guessed(name) and bool(_BEFORE_A_REMIT.search(text, 0, name.start))


def _is_guessed(name: Span) -> bool:
    return sum(votes for kind, votes in own_votes(key_of(name.name)) if kind == name.type) < CERTAIN


CUES = Cues(
    {
        "work": (
            noun(rf"(?P<cue>{_HEAD})(?: and [\w ]{{3,25}})?(?: of| at|,) {_O}", "leads"),
            noun(rf"{_O}(?:['’]s)? (?P<cue>{_HEAD}),? {_S}", "leads"),
            verb(rf"\b(?P<cue>leads|heads|runs|chairs) {_O}", "leads", "holds"),
            verb(rf"\b(?P<cue>(?:led|headed|run|chaired) by) {_S}", "leads"),
            noun(rf"{_O}(?:['’]s)? (?P<cue>board)\b", "member_of"),
            verb(rf"\b(?:joined|came|moved)\b[^;]{{0,80}} (?P<cue>from) {_O}", phase="held"),
            noun(r"\b(?:member of|boards? of|trustee|politician|play(?:s|ed|ing)? for)\b(?!.*\bas\b)", "member_of"),
            noun(rf"{_HEAD}\b|\b(?:president|director|officer|manager|executive|partner|employee|professor|c[fot]o)\b"),
            noun(r"\bchair(?:man|woman)?\b"),
            verb(r"\b(?:(?:re)?join(?:ed|s|ing)|appointed|named|elected|hired|promoted|became)\b", phase="starts"),
            verb(r"\b(?:left|resigned|retired|stepped down|quit)\b", phase="ends"),
            verb(r"\b(?:has|have) (?:also )?(?:been|served|worked|held)\b|\b(?:is|serves|works|sits)\b", phase="holds"),
            verb(r"\b(?:was|served|worked|held|spent|taught)\b(?! (?:appointed|named|elected|hired))", phase="held"),
        ),
        "owns": (
            verb(rf"\b(?P<cue>sold|divested) (?:its [\w ]{{0,30}})?{_O}(?![^{SUBJECT}]*\bto {_S})", "owns", "ends"),
            verb(rf"\b(?P<cue>sold|sale of|transferred)\b[^{SUBJECT}]*\bto [^{SUBJECT};]{{0,50}}{SUBJECT}", "acquired"),
            verb(rf"{OBJECT}, [^{SUBJECT},]{{0,40}}{SUBJECT}+ (?:had )?(?P<cue>acquired|bought|purchased)", "acquired"),
            verb(r"\b(?:acquir(?:e[sd]?|ing)|b(?:ought|uys|uying)|purchas(?:ed|es|ing)|absorbed)\b", "acquired"),
            verb(r"\b(?:t(?:ook|ake[ns]|aking) (?:over|private|control)|(?:merged|folded) into)\b", "acquired"),
            verb(r"\b(?:acquisitions?|purchase|takeover|buyout)\b", "acquired"),
            verb(r"\b(?:invest(?:ed|s|ing)|funded|rais(?:e[sd]|ing)|backed|backing)\b", "invested_in"),
            noun(r"\b(?:invest(?:ments?|ors?)|funding|financing|series [a-f]|round)\b", "invested_in"),
            verb(rf"\b(?P<cue>acquisitions?|purchase|takeover) of {_O}", "acquired"),
            noun(_UNIT, "<part_of"),
            verb(r"\b(?:own(?:s|ing)|holds|control(?:s|led)|(?<!wholly.)(?<!majority.)owned|belong\w+)\b", "owns"),
            verb(r"\b(?:operate[sd]|own(?= \d)|consists of|comprises)\b"),
            noun(r"\b(?:owners?|ownership|proprietors?|parent|(?:share|stock)hold(?:ers?|ing))\b", "owns"),
            noun(r"\b(?:stakes?|interests? in|shares? (?:in|of)|brands?|portfolio|joint.venture|department of)\b"),
            noun(rf"\b(?:company|member) of {_S} group|\ban? {SUBJECT}+ company"),
        ),
        "founded": (
            verb(r"\b(?:(?:co-?)?found|establish|start|creat|form|launch|open)(?:ed|ing)\b|\bset up\b"),
            verb(r"\bto (?:(?:co-?)?found|establish|start|create|form|launch)\b"),
            noun(r"\b(?:co-?)?founders?\b"),
        ),
        "based": (noun(r"\b(?:based|headquarter(?:s|ed)|located|situated|(?:head|principal|registered) office)"),),
        "supplies": (
            verb(r"\b(?:suppl(?:y|ies|ied|ying)|provid(?:e[sd]?|ing)|s(?:ells|old|elling)|deliver(?:s|ed)|ships)\b"),
            verb(r"\b(?:buys|purchase[sd]|sources|ordered|awarded|contracted|manufacture[sd]|produce[sd]|serve[sd])\b"),
            verb(r"\b(?:hired|engaged|retained|commissioned|selected|chose|installed|deployed|us(?:e[sd]|ing))\b"),
            verb(rf"\b(?:{_MAKES})\b(?=[^;{OBJECT}]{{0,70}}\bfor\b)"),
            noun(r"\b(?:suppliers?|customers?|clients?|vendors?|(?:sub)?contract(?:s|ors?)?|providers?|users)\b"),
            noun(r"\b(?:sales to|deliveries|orders?|of [\w'’ ◆]{0,30}(?:sales|revenues?))\b"),
        ),
        "partners": (
            verb(r"\b(?:partner(?:ed|ing)|collaborat(?:e[sd]?|ing)|cooperat(?:e[sd]?|ing)|team(?:s|ed|ing))\b"),
            verb(r"\b(?:work(?:s|ed|ing)? (?:\w+ )?with|joined forces|joint(?:ly)?|together|co-\w+ed)\b"),
            verb(r"\b(?:signed|entered|reached|struck)\b[^;.]{0,50}\b(?:agreement|deal)"),
            noun(
                r"\b(?:partner(?:ship)?s?|collaborations?|co-?operation|alliances?|sponsor\w*|relationships?"
                r"|(?:agreements?|deals?)(?= with (?:the )?(?-i:[A-Z◆◇])))\b"
            ),
        ),
        "spouse": (
            verb(r"\b(?:marri(?:ed|es)|marry(?:ing)?|wed(?:ded)?)\b", phase="starts"),
            verb(r"\bdivorced\b", phase="ends"),
            noun(r"\b(?:wife|husband|spouse|widow(?:er)?|consort|marriage)\b"),
        ),
        "parent": (noun(r"\b(?:sons?|daughters?|child(?:ren)?|father|mother|parents|born (?:\w+ ){0,6}to)\b"),),
        "studied": (
            verb(r"\b(?:stud(?:ied|ies|ying)|graduat(?:ed|ing)|attended|educated|earned|received|completed|holds)\b"),
            noun(r"\b(?:graduate|alumn\w+|student|degrees?|diploma)\b"),
        ),
    },
    unreal=words(
        r"not(?! only|-for)|\w+n['’]t|never|no(?! longer)|neither|nor|nothing|without|will|would|shall|should|(?-i:may)"
        r"|might|could|can|must|plan(?:s|ned|ning)?(?= to| for)|planned|intends?|intended|intention|propos\w+|pending"
        r"|potential|possible|prospective|anticipated|attempt\w*|tr(?:y|ies|ied|ying) to|s(?:eeks?|ought|eeking)"
        r"|wants?|wanted|aims?|hop(?:es?|ed|ing)|consider(?:s|ed|ing)|negotiat\w+|in talks|(?:offer|bid)\w* (?:to|for)"
        r"|(?:agree[sd]?|agreement|option|right|deal|set|due|about|is|are|was|were) to(?= (?:acquire|buy|purchase|sell"
        r"|be |merge|join|become|take|invest))|fail\w+|refus\w+|declin\w+|reject\w+|abandon\w+|terminat\w+|cancel\w+"
        r"|to (?:acquire|buy|purchase|sell)|den(?:y|ies|ied)|nominee|nominated|candidate|instead of|rather than"
        r"|outside|announced(?= (?:our|its|the|an?) (?:acquisition|purchase|takeover))"
        # Whether any of the holding is left is not said.
        r"|sold(?= (?!its|their|our)[^;,]{0,30}\b(?:shares|stake|investment) (?:of|in)\b)"
    ),
    failed=re.compile(
        r"\b(?:(?<!a )(?<!the )failed|fell through|collapsed|was (?:blocked|abandoned|called off))\b"
        r"|^ (?:will|would|is expected)\b",
        re.IGNORECASE,
    ),
    clause_start=re.compile(r";|\b(?:but|while|whereas|although|which|who|because)\b"),
    find_verbs=_verbs,
    is_no_name=_is_no_name,
    is_guessed=_is_guessed,
)
