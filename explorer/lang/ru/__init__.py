"""Russian."""

from explorer.lang.protocol import Language, Script, Words
from explorer.lang.ru.chat import CHAT
from explorer.lang.ru.conflicts import CONFLICTS
from explorer.lang.ru.endings import DECLENSION, name_forms
from explorer.lang.ru.forms import FORMS
from explorer.lang.ru.identity import IDENTITY, MAIL, given_name_first, region_path
from explorer.lang.ru.words import DOCUMENTS, GRAMMAR, NAMES, QUESTIONS, TO_LATIN

LANGUAGE = Language(
    code="ru",
    script=Script("А-яЁё", small="а-яё", capital="А-ЯЁ", llm_tokens=0.42, to_latin=TO_LATIN),
    words=Words(GRAMMAR, NAMES, DOCUMENTS, QUESTIONS, CHAT, IDENTITY, MAIL, FORMS, CONFLICTS),
    region_path=region_path,
    given_name_first=given_name_first,
    stemmer="russian",
    declension=DECLENSION,
    name_forms=name_forms,
    takes_latin_terms=True,
)
