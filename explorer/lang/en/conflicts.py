"""The English words that tell whether two sentences can both be true."""

from explorer.lang.conflict_words import CHAIRMAN, HEAD, ConflictWords

_HOLDERS = (
    r"officer|president|director|chair\w*|counsel|secretary|treasurer|manager|controller|founder|partner|chief|c\wo"
    "|[es]?vp"
)

CONFLICTS = ConflictWords(
    sole_posts={
        HEAD: r"chief executive(?: officer)?|ceo|general director|director[ -]general|managing director",
        CHAIRMAN: r"(?:(?:non-)?executive |board )?chair(?:man|woman|person)?(?: of the board(?: of directors)?)?",
        "president": "president",
        "general manager": "general manager",
        "chief financial officer": r"chief financial officer|cfo|financ(?:e|ial) director",
        "chief operating officer": "chief operating officer|coo",
        "chief technology officer": "chief techn(?:ology|ical) officer|cto",
        "chief accountant": "chief account(?:ant|ing officer)",
        "general counsel": "general counsel|chief legal officer",
        "treasurer": "treasurer",
        "company secretary": "(?:company|corporate) secretary",
    },
    chairs=r"\bchair(?:s|ed|ing)\b",
    shared_post=r"\b(?:co|joint|vice|deputy|assistant|associate|acting|interim|incoming|next|new|a|an|then)\b",
    unit=rf"[^,]+,(?![^,]*\b(?:{_HOLDERS})\b)[^,]+",
    ever_since=r"\bsince\b",
    begins=r"\b(?:since|became|appointed|named|elected|joined|took over|promoted)\b",
    still=r"\b(?:still|remains|remained|continues to)\b",
    never=r"\bnever\b|\bat (?:no|any) (?:time|point)\b|\bever\b",
    indirectly=r"\b(?:indirect(?:ly)?|through|via|beneficial(?:ly)?|ultimate(?:ly)?)\b",
)
