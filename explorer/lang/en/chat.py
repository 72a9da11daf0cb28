"""How people follow a question up, and speak of themselves, in English."""

from explorer.lang.protocol import ChatWords

_NOT = r"(?P<no>not |never |no longer )?"
_DO_NOT = r"(?P<no>(?:do |did |have )?(?:not|never) |no longer )?"
_JOBS = r"(?:er|or|ist|ian|[tu]ant|student|agent|architect|analyst|nurse|chef|lead|head|executive|ceo|cto|cfo)"
_JOB = rf"(?:[\w-]+ ){{0,2}}\w*{_JOBS}"

_PAPER = (
    "agreement|contract|lease|amendment|annex|addendum|invoice|filing|10-[kq]"
    "|(?:(?<=the )|(?<=this )|(?<=annual )|(?<=quarterly )|(?<=audit ))report"
    "|letter|memo|minutes|ruling|judge?ment|statute|charter|deed|policy|document|(?<!to )file|e-?mail"
)
_PAPERS = "agreements|contracts|leases|invoices|filings|letters|rulings|documents|files|e-?mails"

CHAT = ChatWords(
    points_back=r"\b(?:it|its|he|him|his|she|her|they|them|their|(?<!is )(?<!are )(?<!was )there|these|those|this"
    r"|(?:^|(?<=is )|(?<=was )|(?<=of )|(?<=did )|(?<=about )|(?<=does ))that|that(?=\W*$)"
    r"|the (?:same|latter|former))\b",
    same_of_another=r"^\W*(?:and )?(?:what|how) about\b",
    goes_on=r"^\W*(?:and|but|so|also|then)\b|\b(?:else|more)\b",
    paper=rf"\b(?:{_PAPER})\b",
    many_papers=rf"\b(?:(?:other|another|any|every|each|which)(?: [\w-]+)? (?:{_PAPER})"
    rf"|(?<!these )(?<!those )(?<!both )(?<!two )(?:{_PAPERS})|elsewhere|anywhere else|where else|whole folder)\b",
    about_us=r"who am i|(?:what(?: is|['’]s| are) )?my (?:name|job|employer|interests?|hobb(?:y|ies))"
    r"|who is my employer|(?:what|where|who|which languages?) (?:(?:do|did|am) )?i (?:work|live|study|like|speak|use"
    r"|from|go|meet|visit|interested in|working on|learning)(?: for| at)?|what do you (?:know|remember) about me"
    r"|what (?:did i (?:just )?(?:ask|say|tell you)|was my (?:first|last|previous) question"
    r"|did we (?:discuss|talk about))",
    reminder="do you (?:remember|know)|remind me",
    next_question="wh",
    first_person=r"\b(?:i|me|my|our|we)\b",
    speaker=r"i\b ?",
    implies_speaker="my |(?:please |you can |do not )?call me",
    quoted_speaker=r"\bi\b|\bmy\b",
    opener="and|but|so",
    joiner="and|but",
    asks=r"^(?:who|what|where|when|why|how|which|do|did|am i|is|are|can|should)\b",
    unreal=r"\b(?:if|suppose|imagine|pretend|assuming|wish|maybe|perhaps|translate|said|says|wrote|writes)\b",
    filler=r"\b(?:actually|really|also|still|now|currently|just|recently|already|anymore|any more|any longer|too"
    r"|very much|these days|yesterday|today|tomorrow|(?:last|next|this) (?:week|month|year)|by the way)\b",
    contractions=(
        (r"\bi['’]m\b", "I am"),
        (r"\bi['’]ve\b", "I have"),
        (r"\bi['’]ll\b", "I will"),
        (r"\bwon['’]t\b", "will not"),
        (r"n['’]t\b", " not"),
        (r"\bname['’]s\b", "name is"),
    ),
    greeting="hi|hello|hey|thanks|thank you|ok|no|yes|sorry",
    not_a_thing=r"(?:it|this|that|these|those|them|you|your|him|her|to|how|what|whether|why|who|when|where|which"
    r"|knowing|finding)\b",
    tail=r"since|because|for \d|when|which|who|that|where|while",
    negation="not",
    denial=r"\b(?:not|no|never|without|cannot|avoid)\b|n['’]t\b",
    secret=r"\b(?:pass(?:word|code|phrase)|pin(?: code| is)|cv[vc]|(?:api|secret|private|access) (?:key|token))\b",
    preposition="at|in|for",
    as_role="as",
    now="now",
    cues={
        "named": r"\bname|\bcalled",
        "works_at": r"\bwork|employ|company|\bfirm",
        "works_as": r"\bjob|\brole|profession",
        "lives_in": r"\blive|\bcity|\btown",
        "comes_from": r"\bfrom\b|\bborn|hometown",
        "studies_at": r"\bstud|universit|school",
        "interested_in": r"interest|\bhobb",
        "likes": r"\blike|\blove|prefer|favou?rite",
        "speaks": r"\bspeak|language",
        "uses": r"\bus(?:e|ing)\b|\btool",
        "worked_at": r"\bworked|former",
        "works_on": "working on|project",
        "learns": r"\blearn|\bstudying",
        "visited": r"\bvisit|\bwent|\btrip",
        "met": r"\bmeet|\bmet\b",
        "attended": "attend|took part",
        "bought": r"\bbuy|\bbought",
        "will_visit": r"\bgoing|\btrip|\bplan",
    },
    statements=(
        ("named", rf"(?:my name is|am called|(?:please |you can )?call me) {_NOT}(?P<x>.+)"),
        ("named", r"(?P<no>do not )call me (?P<x>.+)"),
        ("works_on", rf"(?:am )?{_DO_NOT}work(?:ing)? on (?P<x>.+)"),
        ("works_as", rf"(?:am )?{_DO_NOT}work(?:ing)? as (?:an? |the )?(?P<x>.+?)(?P<rest> (?:at|for) .+)?"),
        ("works_at", rf"(?:am )?{_DO_NOT}(?:work(?:ing)?|employed) (?:at|for|by) (?P<x>.+?)(?P<rest> as .+)?"),
        ("works_at", r"(?:(?:have )?joined|work in) (?P<named>.+)"),
        ("works_at", rf"my (?:employer|company) is {_NOT}(?P<x>.+)"),
        ("works_at", r"(?:have )?(?P<no>left|quit|resigned from) (?:my job at )?(?P<named>.+)"),
        ("worked_at", rf"(?:used to work|{_DO_NOT}worked) (?:at|for) (?P<x>.+)"),
        ("lives_in", rf"(?:am |have )?{_DO_NOT}(?:live in|living in|based in|moved to) (?P<x>.+)"),
        ("comes_from", rf"(?:am |was )?{_DO_NOT}(?:(?:come )?from|born in) (?P<named>.+)"),
        ("studies_at", rf"(?:am )?{_DO_NOT}study(?:ing)? at (?P<x>.+)"),
        ("interested_in", rf"(?:am )?{_NOT}(?:interested in|keen on) (?P<x>.+)"),
        ("interested_in", r"(?:have )?(?P<no>lost) interest in (?P<x>.+)"),
        ("likes", r"(?P<no>hate|dislike) (?P<x>.+)"),
        ("likes", rf"{_DO_NOT}(?:like|love|enjoy|prefer) (?P<x>.+)"),
        ("speaks", rf"{_DO_NOT}speak (?P<named>.+)"),
        ("uses", r"(?:have )?(?P<no>stopped|quit) using (?P<x>.+)"),
        ("attended", rf"(?:have )?{_DO_NOT}(?:attended|attend|took part in) (?P<x>.+)"),
        ("bought", rf"(?:have )?{_DO_NOT}(?:bought|buy) (?P<x>.+)"),
        ("uses", rf"(?:am )?{_DO_NOT}us(?:e|ing) (?P<x>.+)"),
        ("learns", rf"(?:am )?{_DO_NOT}(?:learning|study(?:ing)?) (?P<x>.+)"),
        ("visited", rf"(?:have )?{_DO_NOT}(?:visit(?:ed)?|went to|been to|was in|flew to|travell?ed to) (?P<named>.+)"),
        ("met", rf"(?:have )?{_DO_NOT}(?:met|meet)(?: with)? (?P<named>.+)"),
        ("will_visit", rf"(?:am|will) {_NOT}(?:(?:go|fly|travell?)(?:ing)? to|visit(?:ing)?) (?P<named>.+)"),
        ("works_as", rf"am {_NOT}(?:an?|the) (?!bit |little )(?P<x>{_JOB})(?P<rest> (?:at|for|of) .+)?"),
        ("named", rf"am {_NOT}(?P<person>.+)"),
    ),
)
