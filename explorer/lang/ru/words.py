"""Russian words that sentences, names, readers and search need. `protocol.py` says what each list is for."""

from explorer.lang.protocol import DocumentWords, Grammar, NameWords, Numerals, QuestionWords
from explorer.lang.word_lists import lettered, listed

LEGAL_FORMS = listed("ооо оао зао пао ао нао ано нко фгуп гуп муп фгбу ип тоо")
TO_LATIN = dict(zip("абвгдезийклмнопрстуфыэіїєґ", "abvgdeziiklmnoprstufieiieg", strict=True)) | {
    "ж": "zh", "х": "h", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "sh", "ю": "iu", "я": "ia", "ъ": "", "ь": "",
}  # fmt: skip

GRAMMAR = Grammar(
    abbreviations="гг|ул|им|см|См|рис|стр|ст|тыс|проф|акад|напр|англ|лат|пос|св|Дж",
    and_words=listed("и"),
    defines=r"[—–-]\s*это\b",
    hyphenated=r"кое-.*|из-(?:за|под)|(?:как\w*|к[то]\w+|ч[тье]\w+|где|куда|вс[её]|почему)-(?:то|либо|нибудь|таки)",
    sample=("Компания открыла офис в Москве.",),
    unrelated=("Почему зимой замерзает река?", "Скрипач дал концерт в старом театре."),
)

NAMES = NameWords(
    legal_forms=LEGAL_FORMS,
    leading_legal_forms=LEGAL_FORMS,
    company_words=listed("холдинг групп"),
    generations=listed("младший старший"),
    long_initials=listed("дж"),
    same_letters=(("э", "е"),),
    minor_words=listed("и по при в на для с о"),
    hereinafter="далее",
    in_short=r"сокр\.|сокращённо",
)

DOCUMENTS = DocumentWords(
    boilerplate=r"все права защищены|^отправлено с (?:моего )?i|^(?:страница|стр\.) \d+(?: из \d+)?$"
    r"|^(?:содержание|оглавление)$",
    page_before=r"стр\.?|страница",
    page_of="из",
    chapter=r"(?:Глава|ГЛАВА|Раздел|РАЗДЕЛ|Часть|ЧАСТЬ)\s+(?:\d+|[IVXLC]+)(?:$|[.:]|\s+[^\sa-zа-я])",
    tick="[хХ]",
    numerals=(Numerals("а", lettered("абвгдежзиклмнопрстуфхцчшщыэюя"), {"russianLower": "а", "russianUpper": "А"}),),
    heading_style="заголовок",
    untitled="без (?:имени|названия)",
    default_title="презентация|документ|слайд",
    default_sheet="Лист",
    sheet_error=r"Н/Д\b|(?:ДЕЛ/0|ССЫЛКА|ЗНАЧ|ЧИСЛО|ПУСТО)!|ИМЯ\?",
    keys={"title": ("заголовок",), "tags": ("теги",), "date": ("дата",)},
    checklist_headers={
        "article": ("статья", "статьи"),
        "layer": ("слой", "слои", "уровень"),
        "set": ("набор", "наборы", "набор тестов", "тестовый набор", "сет", "группа"),
        "test": ("тест", "тесты", "тест кейс", "название теста", "проверка", "проверки"),
        "tags": ("теги", "тег", "тэги", "метки"),
    },
    accented="[иИеЕ]",
    ocr_sets=(("rus", "eng"),),
)

QUESTIONS = QuestionWords(
    function_words=listed("""
        а бы был была были было в во все всех вы где да для до есть же за зачем здесь и из или их к как какая какие
        какой какое каковы ко когда кого кто ли мне мы на назови о об от по пожалуйста почему про расскажи с сколько со
        такое тут у чем что это этих этой этом этот эти я
    """),
    broad=r"\b(?:тем[ыау]?|темах|тематик\w+|обзор\w*|о чем|про что|резюм\w+|кратк\w+|вкратце|суть"
    r"|(?:главн|основн)\w+ (?:иде|мысл)\w+)\b",
    whole_words=listed("""
        главные основные ключевые общие важные самые центральные сделай напиши изложи опиши выдели обсуждаются
        затрагиваются встречаются поднимаются говорится идет речь перечисли покажи содержание документы документах
        файлы папка папке папки коллекция коллекции корпус тексты материалы заметки архив база целом всей всего
    """),
    source="источник",
    points_at_source=r"\b(?:перв|втор|обо)\w+ (?:источник|фрагмент)",
    file_headers={
        "question": ("вопрос", "вопросы"),
        "answer": ("ответ", "ответы"),
        "documents": ("документы", "документ", "файлы", "файл"),
    },
)
