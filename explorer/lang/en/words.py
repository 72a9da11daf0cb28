"""English words that sentences, names, readers and search need. `protocol.py` says what each list is for."""

from explorer.lang.protocol import DocumentWords, Grammar, NameWords, QuestionWords
from explorer.lang.word_lists import listed

_FROM_RUSSIAN = listed("JSC PJSC OJSC CJSC OOO PAO")
LEGAL_FORMS = _FROM_RUSSIAN | listed("""
    Ltd LTD Limited Inc Incorporated LLC LLP LP PLC plc Plc Corp Co Co. GmbH AG KG SA S.A. NV N.V. BV B.V. AB ASA Oy SpA
    Pty Pte L.P. L.L.C. L.L.P. N.A. K.K. P.C. S.A.S. S.p.A. S.r.l. S.L. SARL Ltda Aktiengesellschaft
""")
"""As they are written. The rules know a company by one, and identity then leaves it out."""

GRAMMAR = Grammar(
    abbreviations="Mrs?|Ms|Dr|Prof|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Rev|Gov|Sen|Rep|Hon|No|Fig|Vol|Bros"
    "|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[Tt]el|vs|ca|cf|approx",
    articles=listed("a an the"),
    and_words=listed("and"),
    unfinished="from|with",
    copula=r"\s(?:is|was|are|were)\s",
    defines=r"(?:is|are) defined as\b|refers to\b",
    hyphenated="(?:self|well|non)-.*",
    sample=("Ida Berg founded Acme in 1998.",),
    unrelated=("How long should rice be boiled?", "The committee approved the annual budget on Tuesday."),
)

NAMES = NameWords(
    legal_forms=frozenset(form.replace(".", "").lower() for form in (*LEGAL_FORMS, "Corporation")),
    leading_legal_forms=frozenset(form.lower() for form in (*_FROM_RUSSIAN, "LLC", "LLP")),
    company_words=listed("""
        holdings holding group company industries technologies systems partners enterprises solutions labs
        international motors airlines airways electronics software logistics capital
    """),
    honorifics=listed("mr mrs ms miss dr prof professor sir dame rev"),
    generations=listed("jr sr ii iii iv"),
    minor_words=listed("of the and for in on at de to"),
    hereinafter="hereinafter",
    in_short="or",
    same_person=r"\b(?:s?he|hi[ms]|hers?|(?:him|her)self)\b|^(?:born|married|educated|aged|lives|worked|joined)\b",
)

DOCUMENTS = DocumentWords(
    boilerplate=r"all rights reserved|^copyright\b|^sent from my |^page \d+(?: of \d+)?$|^(?:table of )?contents$",
    page_before=r"page|p\.",
    page_of="of",
    chapter=r"(?:Chapter|CHAPTER|Part|PART)\s+(?:\d+|[IVXLC]+)(?:$|[.:]|\s+[^\sa-z])",
    recitals="recitals?|witnesseth|preamble|background|whereas",
    operative=r"^now,? therefore|\b(?:agree|is (?:hereby )?agreed) as follows",
    tick="[xX]",
    heading_style="heading",
    untitled=r"untitled|no title$|\(?anonymous|unknown(?: title)?$|none$|index$|layout \d|print$",
    default_title="presentation|document|slide|title|book|sheet",
    default_sheet="Sheet",
    sheet_error=r"N/A\b|(?:DIV/0|REF|VALUE|NUM|NULL)!|NAME\?",
    keys={"title": ("title", "headline", "subject"), "tags": ("tags", "tag", "keywords"), "date": ("date", "created")},
    accented="[aeiouygczAEIOUCSZ]",
    # A page that is mostly English may still quote Russian.
    ocr_sets=(("eng", "rus"),),
)

QUESTIONS = QuestionWords(
    operators={"AND": ("AND",), "OR": ("OR",), "NOT": ("NOT",), "NEAR": ("NEAR",)},
    function_words=listed("""
        a about all an and any are as at be been by can could did do does for from had has have here how i in is it its
        me my of on or our please s should tell than that the their them there these they this those to was we were what
        when where which who whom whose why will with would you your
    """),
    broad=r"\b(?:themes?|topics?|overview|summar\w+|gist|takeaways|big picture|(?:main|key) (?:ideas|points|subjects)"
    r"|about(?=\W*$))\b",
    whole_words=listed("""
        main key major central common recurring overall general important top biggest brief short briefly write provide
        across give list show us throughout appear come up cover discussed mentioned find found identify contain content
        everything whole entire most document docs file folder collection corpus workspace dataset data text material
        notes archive sources
    """),
    open_ended=r"\b(?:anything|something|risk\w*|flags?|concern\w*|worr\w+|suspic\w+|unusual|odd|strange|wrong"
    r"|problem\w*|issues?|weak\w*|threat\w*|danger\w*|interesting|important|notable|surpris\w+|stands? out|missing"
    r"|(?:in)?consisten\w+|contradict\w+|conflicts?|recommend\w*|advi[sc]e|attention|careful|(?:^|what )should"
    r"|here|these|this|documents?|files?|folder)\b",
    how_to=r"^\W*how (?:to|do|does|can|long|many|much)\b",
    source="source",
    points_at_source=r"\b(?:first|second|both) (?:source|passage)s?\b"
    r"|\b(?:in|to) (?:the|this) (?:source|passage|text)s?(?=\s*[,?]|$)",
    file_headers={
        "question": ("question", "questions", "query"),
        "answer": ("answer", "answers", "reference", "reference answer", "expected answer"),
        "documents": ("documents", "document", "files", "file"),
    },
)
