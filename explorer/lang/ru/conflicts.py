"""The Russian words that tell whether two sentences can both be true."""

from explorer.lang.conflict_words import CHAIRMAN, HEAD, ConflictWords

CONFLICTS = ConflictWords(
    sole_posts={
        HEAD: r"(?:генеральн\w+ |ген\.? ?)?директор\w{0,2}|глав[аыеу]|главой|руководител\w{1,2}",
        CHAIRMAN: r"председател\w{1,2}(?: совета директоров)?",
        "chairman of the management board": r"председател\w{1,2} правления",
        "president": r"президент\w{0,2}",
        "chief financial officer": r"финансов\w+ директор\w{0,2}|финдиректор\w{0,2}",
        "chief technology officer": r"техническ\w+ директор\w{0,2}",
        "chief accountant": r"главн\w+ бухгалтер\w{0,2}|главбух\w{0,2}",
        "receiver": r"конкурсн\w+ управляющ\w+",
    },
    chairs=r"\bвозглав\w+ совет",
    shared_post=r"\b(?:вице|зам\w*|помощни\w+|врио|и\. ?о|обязанности|нов(?:ый|ым|ого)|тогдашн\w+|одн?и\w* из)\b",
    ever_since=r"\bс (?:\d|(?:янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек|начала|конца))",
    begins=r"\bс (?:\w+ ){0,2}\d{4}|\b(?:стал|назначен|избран|возглавил)а?\b",
    still=r"\b(?:по-прежнему|оста[её]тся|вс[её] ещ[её])\b",
    never=r"\bникогда\b|\bни разу\b",
    indirectly=r"\b(?:косвенн|бенефициар|опосредованн)\w+|\bчерез\b",
)
