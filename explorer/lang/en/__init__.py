"""English."""

from explorer.lang.en.chat import CHAT
from explorer.lang.en.conflicts import CONFLICTS
from explorer.lang.en.forms import FORMS
from explorer.lang.en.identity import IDENTITY, MAIL, is_everyday
from explorer.lang.en.regions import region_path
from explorer.lang.en.words import DOCUMENTS, GRAMMAR, NAMES, QUESTIONS
from explorer.lang.protocol import Language, Script, Words

LANGUAGE = Language(
    code="en",
    script=Script("A-Za-z", small="a-z", capital="A-Z", llm_tokens=0.24),
    words=Words(GRAMMAR, NAMES, DOCUMENTS, QUESTIONS, CHAT, IDENTITY, MAIL, FORMS, CONFLICTS),
    region_path=region_path,
    is_everyday=is_everyday,
    stemmer="english",
    prose=r"\b[a-z]+ (?:[a-z]+ |[A-Z]\w+.*[.!?]$)|\b[a-z]+ed\b",
    name_forms=lambda word: {word, word + "s", word + "es"},
    tagger="dslim/distilbert-NER",
)
