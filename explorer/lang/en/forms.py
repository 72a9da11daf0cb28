"""The English words of tables, lists, registry extracts and signature blocks."""

from explorer.lang.form_words import FormWords
from explorer.lang.word_lists import listed

RANKS = listed("""acting assistant associate chief corporate deputy executive founding general global group independent
    interim international lead managing national non-executive presiding principal regional senior vice worldwide
    company division co""")
FUNCTIONS = listed("""accounting administration administrative affairs audit brand business chain commercial
    communications compliance consumer corporate counsel customer data design development digital engineering enterprise
    finance financial global government hr human information innovation international investment investor it legal
    logistics management manufacturing marketing merchandising operating operations people personnel planning policy
    procurement product products project public purchasing quality relations research resources retail risk sales
    security services strategic strategy supply sustainability talent tax technical technology treasury worldwide""")
_OF_LAW = "(?:incorporation|organi[sz]ation|formation|registration)"

FORMS = FormWords(
    labels={
        "share": r"(?:[\w ]*(?:%|percent(?:age)?)[\w ]*|(?:ownership|equity|effective|voting) (?:interest|share|stake)"
        "|stake|shareholding|ownership|share|holding)(?<!change)",
        "since": r"(?:[\w ]+ )?since|from|start(?: date)?|(?:date )?(?:appointed|elected|joined|notified)(?: on)?"
        r"|year (?:first )?elected[\w ]*|date of appointment|appointment date",
        "until": "until|to|end(?: date)?|(?:date )?(?:resigned|left|ceased)(?: on)?|date of resignation",
        "date": "date|year|period|term|(?:deal|closing|acquisition) date|date of (?:acquisition|purchase|the deal)",
        "amount": "amount|price|value|sum|consideration|(?:deal|contract|loan|purchase) (?:value|amount|price)",
        "role": r"role|(?:job )?title|post|office held|its|(?:present |current |principal )?(?:position"
        r"|occupation)[\w /]*",
        "company": "company|companies|organi[sz]ation|firm|(?:legal )?entity|legal|name of (?:the )?(?:company|entity)",
        "employer": "employer",
        "person": "employee|person|full name|staff|officer|executive officer|signature|signed by|by|print(?:ed)? name",
        "contact": "contact|contact person",
        "surname": "surname|last name|family name",
        "given": "first name|given name|forename",
        "name": "name|product|project|asset",
        "number": r"(?:company|registration) (?:number|no\.?)",
        "seat": r"headquarters|hq|registered (?:in|office(?: address)?)|[\w ]*jurisdiction[\w /]*"
        rf"|[\w /]* of {_OF_LAW}[\w /]*"
        r"|organi[sz]ed under [\w ]+|where incorporated|incorporated in",
        "place": "city|country|location|region|based in|address",
        "owner": "(?:name (?:and address )?of )?(?:beneficial |ultimate |main |majority )?(?:owner|(?:share"
        "|stock)holder)|owned by|holder",
        "leader": "ceo|chief executive(?: officer)?|(?:managing |general )?(?:director|manager)|head|president"
        "|chair(?:man|woman)?",
        "founder": "(?:co-?)?founder|founded by",
        "parent": "parent(?: company)?|part of",
        "subsidiary": "(?:name of )?subsidiar(?:y|ies)",
        "acquirer": "acquirer|acquired by",
        "buyer": "buyer|purchaser",
        "target": "target|acquired company",
        "supplier": "supplier|vendor",
        "customer": "customer|client",
        "lender": "lender|creditor",
        "borrower": "borrower|debtor",
        "plaintiff": "plaintiff|claimant",
        "defendant": "defendant|respondent",
        "investor": "investor",
        "partner": "partner",
        "author": "author|creator|developer|manufacturer",
        "member": "member of|membership|party|team",
        "birthplace": "birthplace|place of birth|born in",
        "citizenship": "citizenship|nationality",
        "residence": "(?:country of )?residence|lives in",
        "school": "alma mater",
        "spouse": "spouse",
        "uses": "uses|technology|technologies|stack",
    },
    captions={
        "part_of": r"\bsubsidiaries\b",
        "owns": r"\b(?:(?:share|stock)holders|beneficial owners|owners|ownership structure|with significant control)\b"
        r"(?!['’]| (?:equity|deficit|meeting|agreement|of record))",
        "member_of": r"\b(?:board of directors|board members|directors)\b(?! and)",
        "works_at": r"\b(?:officers|management|signatures|signed below by)\b",
    },
    introduces=r"\b(?:following|list|listed|below|as follows)\b",
    posts={
        "leads": "ceo|chief executive(?: officer)?|(?:managing|general) (?:director|manager|partner|member)|head"
        "|president|(?:executive )?chair(?:man|woman|person)?(?: of the board(?: of directors)?)?"
        "|principal executive officer",
        "member_of": "board member|(?:(?:lead|non-executive|independent) )*director|trustee|member of the board[\\w ]*",
        "owns": "(?:co-|beneficial |sole )?(?:owner|shareholder|stockholder)s?",
        "founded": "(?:co-?)?founders?",
    },
    job=r"\b(?:chief|officer|president|director|chair\w*|manager|counsel|secretary|treasurer|controller|[es]?vp|c[eftoim]o|head"
    r"|partner|engineer|accountant|analyst)\b",
    before_a_job=rf"(?:{'|'.join(sorted(RANKS | FUNCTIONS))}|former|sr\.?|exec\.?|authorized)[ -]",
    deputy=r"\b(?:vice president|[es]?vp)\b",
    not_yet=r"\b(?:nominee|nominated|candidate|proposed|elect|designate)s?\b",
    past=r"\b(?:former|resigned|retired|ceased)\b",
    percent="per ?cent",
    empty="n/?a|none|no|yes|unknown|tb[dc]|various|vacant|not .*|total.*|others?|all .*|free float|treasury.*",
    filler=r"/s/|\b(?:signed|approved|accepted|agreed|for|on behalf of|and|by|attest|active|resigned|mrs?|ms|dr|date)\b"
    r"|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]* \d\d?, \d{4}"
    r"|, an? [\w ]+ (?:corporation|company|partnership|trust)\b",
)
