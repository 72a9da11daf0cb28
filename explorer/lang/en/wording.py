"""The English words for when, how much and whether at all."""

import re

from explorer.lang.en.quantities import find_dates, find_shares, find_sums
from explorer.lang.wording import Wording, lead, words

_PART_OF_YEAR = (
    r"(?: (?:early|late|about|around|mid-?|the year|the (?:spring|summer|autumn|fall|winter|start|beginning|end|middle"
    r"|(?:first|second|third|fourth|last) (?:quarter|half)) of)| (?:mon|tues|wednes|thurs|fri|satur|sun)day,?)?"
)
_AT = rf"(?:in|on|at|during|throughout|as of|as at|effective(?: as of| on| from)?){_PART_OF_YEAR}"
_ABOUT = r"(?: (?:approximately|about|around|roughly|some|a total of|an aggregate of|an estimated|a reported))?"
_LEAVES = "left|leaving|quit|quitting|resigned|resigning|retired|retiring|stepped down|stepping down|divorced|divorcing"
_HOLDING = r"stakes?|shares?|shareholding|holding|interests?|equity|stock|capital|units|voting rights|votes|ownership"
_THE_REST = (
    rf"the (?:(?:remaining|other|residual)(?: [\d.]+ ?(?:%|per ?cent))?(?: (?:minority|voting|equity|ordinary))?"
    rf"(?: (?:{_HOLDING}))?(?<!other)(?<!remaining)|rest|remainder|balance)"
    rf"(?: of (?:the|its) (?:\w+ )?(?:{_HOLDING}|company))?"
)
_HOLDERS = r"(?:(?:the|M[rs]s?\.?|Dr\.?) )?§+\.?(?:,? (?:and )?§+\.?)*"
_RUMOUR = r"rumou?rs?|allegations?|speculation|suggestions?|suspicions?|accusations?|theory|myth"
_UNTRUE = (
    "false|wrong|untrue|incorrect|inaccurate|mistaken|erroneous|unfounded|baseless|groundless|unproven|unconfirmed"
    "|unsubstantiated|unverified|fake|fabricated|premature|a (?:lie|hoax|myth|mistake|fabrication)|without (?:merit"
    "|basis)"
)

WORDING = Wording(
    find_dates,
    find_sums,
    find_shares,
    since=lead(
        rf"(?:ever )?(?:since|from|between|(?:starting|beginning|commencing)(?: in| on| from)?"
        rf"|effective(?: as of| on| from)?|with effect from){_PART_OF_YEAR}"
    ),
    until=lead(rf"(?:until|till|through|up to|prior to|before){_PART_OF_YEAR}"),
    between=lead(f"between{_PART_OF_YEAR}"),
    left=lead(
        rf"(?:(?:and|but|before|until) (?:he |she |they |it )?(?:then |later )?(?:{_LEAVES}|sold (?:it|out))"
        rf"(?: it| the (?:company|firm|post|board))?|until (?:his|her|its|their) \w+) {_AT}"
    ),
    point=lead(_AT),
    dates_a_thing=lead("of|dated|ended|ending|by|due|than|after|the|an?|its|his|her|our"),
    price=lead(
        r"(?:for|paid|paying|spent|worth|valued at|totall?ing|at a (?:price|cost) of|in the (?:principal )?(?:amount"
        r"|sum) of|(?:for|at) (?:an? |the )?(?:[\w-]+,? ){0,4}(?:price|consideration|sum|value|amount|cash) of"
        rf"|in (?:an? )?(?:[\w-]+ ){{0,2}}(?:deal|transaction) (?:worth|valued at)){_ABOUT}|in an?(?= *\Z)"
    ),
    new_share=lead(
        rf"(?:to|with(?: an?)?|(?:with a|a) (?:stake|share|holding) of|and holds?|and owns?"
        rf"|representing(?: an?)?(?: approximate)?){_ABOUT}"
    ),
    bound=lead(r"(?:more|less|fewer) than|up to|at (?:least|most)|over|under|almost|nearly|from|by|above|below"),
    range_to=re.compile(rf",? (?:to|until|till|through){_PART_OF_YEAR} ?", re.IGNORECASE),
    since_after=re.compile(r" ?(?:[-–—]|to|until) ?(?:the )?(?:present|date|now)\b| onwards?\b", re.IGNORECASE),
    not_a_total=re.compile(
        r" ?(?:(?:in cash )?(?:per|an?|each|for each) (?:\w+ )?(?:share|unit|ton|barrel|year|month)|premium|discount"
        r"|(?:annual )?(?:interest rate|interest(?! in)|rate|growth|increase|rise|fall|drop)|in (?:revenue|sales"
        r"|debt))\b"
    ),
    share_of=re.compile(
        rf"[ -]*(?:(?:{_HOLDING}|of|in|the|all|its|outstanding|issued|and|voting|common|ordinary|share|indirect|direct"
        r"|controlling|majority|minority|economic|membership|owned)[ -]+){0,9}"
    ),
    former=words(r"former|erstwhile|one-?time|ex-\w+|retired(?= \w)(?! as| from)|ousted(?= \w)(?! as| from)"),
    formerly=words("formerly|previously|used to|once|at one time|until recently"),
    no_longer=words("no longer"),
    leaves=words(
        rf"{_LEAVES}|resign\w+|retire\w*|depart\w*|dismissed|fired|sacked|removed|replaced|succeeded|ceased|ended|sold"
        "|divested|terminated|until|served|worked|was|were|late"
    ),
    stake=words(rf"{_HOLDING}|part|portion"),
    control=words(r"all|entire|remaining|remainder|rest|majority|control(?:ling)?"),
    whole=words(r"all|entire|remaining|remainder|rest|(?<!of )(?:its|his|her|their|our)"),
    remainder=re.compile(
        rf"\b{_THE_REST} (?:(?:(?:is|are|being) )?(?:held|owned|retained) by|belong(?:s|ing)? to) {_HOLDERS}"
        r"(?= *[,;(]|\.?$| (?:through|since)\b)"
        rf"|(?:^|[,;] |\b(?:and|while|with) ){_HOLDERS} (?:hold|own|retain)(?:s|ing)? {_THE_REST}(?= *[,;(]|\.?$)",
        re.IGNORECASE,
    ),
    each=words("each|apiece"),
    respectively=words("respectively"),
    joiner=words("and|as well as"),
    breaks=words(
        r"after|before|following|when|while|whilst|where|whereas|because|although|though|but|which|who|whom|whose|that"
        r"|according to|despite|amid|ahead of|pursuant to|under"
    ),
    filler=words(
        "in cash|ownership|interest|stake|then|later|however|also|again|previously|formerly|earlier|subsequently"
        "|finally|meanwhile|back|only|now"
    ),
    condition=re.compile(
        r"\b(?:if|unless|in the event|subject to (?:\w+ ){0,2}approval|in no event)\b"
        r"|^(?:[^\w§]|\d)*(?:should|had|were|provided|where)\b|^(?:[^\w§]|\d)*(?:when|once)\b.*\b(?:will|shall)\b",
        re.IGNORECASE,
    ),
    hedge=words(
        rf"{_RUMOUR}|whether|some sa(?:y|id)|suppos(?:e|ing|edly)|assum(?:e|ing)|imagine|allege[sd]?|allegedly"
        rf"|alleging|reportedly"
        r"|purportedly|ostensibly|possibly|perhaps|maybe|probably|apparently|rumou?red|claim(?:s|ed|ing)?(?! against)"
        r"|speculated?|suspect(?:s|ed)?|doubt(?:s|ed)?|unclear|unconfirmed|believe[sd]?|thinks?|thought|hope[sd]?"
        r"|expect(?:s|ed)?|predict(?:s|ed)|(?:almost|nearly)(?! [\d$€£])|falsely|wrongly|mistakenly|erroneously"
        r"|incorrectly|contrary to (?:\w+ ){0,2}(?:that)|according to (?:the )?(?:plaintiffs?|complaint|lawsuit"
        r"|indictment|prosecut\w+)"
    ),
    opener=words("that(?! (?:of|year|month|week|day|time|same|date|period|point)\\b)"),
    asserts=words(
        r"sa(?:y|ys|id|ying)|t(?:ell|ells|old)|wr(?:ites|ote)|reported|(?<=[§t] )reports|announc\w+|confirm\w*"
        r"|stat(?:e|es|ed|ing)|disclos\w+|reveal\w*|show(?:s|ed|n|ing)?|f(?:inds?|ound)|establish(?:es|ed)"
        r"|prov(?:e[sdn]?)|h(?:olds|eld)|ruled|determined|concluded|admit\w*|acknowledg\w+|conced\w+|not(?:e|es|ed"
        r"|ing)|add(?:s|ed|ing)|explain\w*|recall\w*|kn(?:ow|ows|own|ew)|learn\w*|discover\w*|emerged|turn(?:s|ed) out"
        r"|pointed out|indicate[sd]?|inform\w*(?<!ation)|notified|testified|certif(?:y|ies|ied)|declared|stress\w+"
        r"|emphasi[sz]\w+|records|recorded|warrants?|represents?|mean[st]?|fact|true|clear|undisputed|aware|given|now"
        r"|so|prior to|before|after|since|stop(?:s|ped)|ceased|began|begun|started|continue[sd]?"
    ),
    denies=words(rf"den(?:y|ies|ied|ying)|refut\w+|(?:is|was)(?: not|n['’]t) (?:true|the case)|{_UNTRUE}"),
    doubts=words(
        r"(?:not|\w+n['’]t)(?! true| the case| only)|no|never|nobody|nothing|none|neither|nor|cannot|hardly|without"
        r"|unable|fail\w*|declin\w+|refus\w+|yet to|(?-i:may)|might|could|would|should|must|will|tr(?:y|ies|ied)"
        r"|s(?:eeks?|ought)"
    ),
    resumes=re.compile(r";|\b(?:but|however|although|though|whereas|while|yet(?! to))\b"),
    retracts=re.compile(
        r"\b(?:show|say|suggest|prove|indicate)\w* otherwise\b|"
        rf"\b(?:is|are|was|were|been|proved?n?|proves|remains?|turn\w+ out|as|called (?:it|them|this))(?: to be)?"
        rf"(?: (?:\w+ly|later|since|all|also|quite))? (?:{_UNTRUE}|denied|dismissed|rejected|refuted|retracted"
        rf"|disproved)\b"
        r"|(?:\bnot|n['’]t|\bnever)(?: yet)?(?: been| be)? (?:true|confirmed|proved|proven|substantiated|verified"
        r"|borne out)\b|\b(?:claim|report|story|allegation|assertion|suggestion|rumou?r)s?,? (?:that "
        r"|which )?(?:[\w§]+ ){0,5}(?:denie[sd]|disputes?d?|rejects?|rejected|retracted|withdrew)\b|\bden(?:y|ies"
        r"|ied) (?:it|this|that)[^\w§]*$|\b(?:deal|transaction|sale|bid|merger|takeover"
        r"|acquisition) (?:\w+ ){0,2}(?:fell through|collapsed|failed|blocked|cancell?ed|abandoned|called off"
        r"|never (?:closed|happened))|,[\"”’]? (?:[\w§]+ ){1,5}(?:alleg(?:es?|ed)|claim(?:s|ed)?|believes?d?"
        r"|suspect(?:s|ed)?|(?:falsely|wrongly) \w+)[^\w§]*$"
        rf"|, (?:according to|or so) (?:\w+ ){{0,2}}(?:{_RUMOUR}|complaint|plaintiffs?|unconfirmed)",
        re.IGNORECASE,
    ),
)
