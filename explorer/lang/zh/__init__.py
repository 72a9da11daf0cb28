"""Chinese."""

from explorer.lang.protocol import Language, Script, Words
from explorer.lang.zh.chat import CHAT
from explorer.lang.zh.conflicts import CONFLICTS
from explorer.lang.zh.forms import FORMS
from explorer.lang.zh.identity import IDENTITY, MAIL
from explorer.lang.zh.words import DOCUMENTS, GRAMMAR, NAMES, QUESTIONS
from explorer.text import HAN

LANGUAGE = Language(
    code="zh",
    script=Script(HAN, spaced=False, weight=3.0, llm_tokens=1.1),
    words=Words(GRAMMAR, NAMES, DOCUMENTS, QUESTIONS, CHAT, IDENTITY, MAIL, FORMS, CONFLICTS),
)
