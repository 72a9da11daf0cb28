"""Russian words that search needs. `search_words.py` says what each is for."""

from explorer.lang.search_words import SearchWords
from explorer.lang.word_lists import listed

_ORDINALS = {"1": r"перв\w+|i", "2": r"втор\w+|ii", "3": r"трет\w+|iii", "4": r"четв[её]рт\w+|iv"}

SEARCH = SearchWords(
    article=r"(?:Статья|СТАТЬЯ) \d+(?:[.-]\d+)*(?=\.|$| [А-ЯЁ])",
    quarters={
        number: rf"\b(?:{words}|{number}(?:-?[а-я]{{1,2}})?) ?(?:квартал\w*|кв\b)"
        for number, words in _ORDINALS.items()
    },
    period=r"\b(?:год[ауе]?|гг?|квартал\w*|период\w*)\b",
    latest=r"\b(?:последн|свеж|новейш)\w+ (?:\w+ )?(?:отч[её]т|квартал|год|редакци|верси)\w*",
    over_time=r"\bдинамик\w+|\bпо (?:годам|кварталам)\b|\bсо временем\b|\bменял\w+"
    r"|\b(?:кажд|предыдущ|прошл)\w+ (?:год|квартал|период|отч[её]т)\w*",
    kinds={
        "contract": r"\b(?:договор|контракт)\w{0,2}\b",
        "amendment": r"\bдоп\w*\.? ?соглашени\w+",
        "invoice": r"\bсч[её]т\w?\b",
        "report": r"\bотч[её]т\w*",
        "notice": r"\b(?:уведомлени|сообщени)\w+",
        "letter": r"\bписьм\w{1,2}\b",
        "minutes": r"\bпротокол\w*",
        "ruling": r"\bсуд\w{0,2}\b",
    },
    paper=r"\b(?:договор|контракт|документ|файл|отч[её]т)\w{0,2}\b",
    leads_up="в|во|за|по|на|у|с|со|из|и|между|для|согласно",
    filler=listed("""
        будет быть делать если именно каким каких какова каков каком какую ком кому могу могут может можно мной меня
        мой моя мое нужно ни но при сделать таких такой то чего чтобы этого
    """),
    for_example=r", (?:включая|например|в том числе)\b",
    nested=r", (?:\w{1,3} )?(?:котор\w+|чь\w+|чей)\b",
    asks_when=r"\bкогда\b|\bкак\w+ (?:числ|дат|год|срок)\w*",
    duration=r"\b(?:дн(?:я|ей)|недел\w+|месяц\w*|лет|года?)\b",
    asks_amount=r"\bсколько\b|\bкак\w+ (?:сумм|размер|дол[яюе]|цен)\w*",
    asks_who=r"\b(?:кто|кого|кому|кем)\b",
)
