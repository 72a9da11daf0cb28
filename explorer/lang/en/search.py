"""English words that search needs. `search_words.py` says what each is for."""

from explorer.lang.search_words import SearchWords
from explorer.lang.word_lists import listed

_ORDINALS = {"1": "first|1st", "2": "second|2nd", "3": "third|3rd", "4": "fourth|4th"}

SEARCH = SearchWords(
    article=r"(?:Article|ARTICLE|Section|SECTION|Clause|CLAUSE|Item|ITEM|Note|NOTE) (?:\d+[A-C]?(?:\.\d+)*|[IVXL]+)\b"
    r"(?=[\s.:—–-]*(?:[A-Z]|$))",
    before_year="fy ?'?|cy|q[1-4] ?'",
    quarters={
        number: rf"(?<![a-z])q{number}(?!\d)|\b{number}q(?![a-z])|\b(?:{words})[ -](?:fiscal )?quarter\b"
        for number, words in _ORDINALS.items()
    },
    period=r"\b(?:fiscal|fy|years?|quarters?|quarterly|periods?|end(?:ed|ing)?)\b",
    latest=r"\b(?:latest|most recent|newest|last (?:quarter|report|filing|year))\b",
    over_time=r"\bover (?:time|the (?:\w+ )?(?:years|quarters|periods))\b|\btrends?\b|\bhistorical\w*|\bevol\w+"
    r"|\b(?:across|each|every|previous|prior|past|earlier|preceding|other) (?:\w+ )?(?:years?|quarters?|periods?"
    r"|reports?|filings?)\b",
    kinds={
        "contract": r"\b(?:contract|agreement)\b",
        "amendment": r"\b(?:amendment|addendum)\b",
        "invoice": r"\binvoice\b",
        "report": r"\b(?:report|filing|10-?[kq]|8-?k|20-?f)s?\b",
        "notice": r"\b(?:notice|press release)\b",
        "letter": r"\bletter\b",
        "mail": r"\be-?mail\b",
        "minutes": r"\bminutes\b",
        "ruling": r"\b(?:ruling|judge?ment)\b",
    },
    paper=r"\b(?:contract|agreement|document|file|report|filing|form|10-?[kq]|8-?k)s?\b",
    leads_up="a|an|the|its|their|of|in|for|by|to|at|as|on|from|with|and|under|between|among|during",
    filler=listed("""
        according also answer anything based between calculate describe discuss discussion explain give if into much
        many must not outline provide question regarding said say so such summarise summarize talk then think under
        using whether
    """),
    for_example=r", (?:including|such as|for example)\b",
    nested=r"\b(?:the|an?) (?:\w+ ){1,2}(?:that|which|whom?|whose)\b",
    asks_when=r"\bwhen\b|\b(?:what|which) (?:date|day|year)\b|\bhow long\b",
    duration=r"\b(?:days|weeks|months|years?|anniversary)\b",
    asks_amount=r"\bhow (?:much|many)\b|\bwhat (?:amount|percent\w*|share|price)\b",
    asks_who=r"\bwho(?:m|se)?\b",
)
