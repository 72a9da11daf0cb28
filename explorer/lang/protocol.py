"""What the rest of the program may ask of a language. Every word list is optional."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias, cast

from explorer.lang.conflict_words import ConflictWords
from explorer.lang.form_words import FormWords
from explorer.lang.found import Found, Sentence, Span
from explorer.lang.identity_words import IdentityWords, MailWords

if TYPE_CHECKING:
    from explorer.lang.card_rules import CardRules
    from explorer.lang.quantities import DateReader, Numbers, ShareReader, SumReader
    from explorer.lang.wording import Wording

Regex: TypeAlias = str
"""The source of a regular expression. Those of several languages are joined as alternatives."""


class Script(NamedTuple):
    """`letters`, `small` and `capital` go between the brackets of a character class."""

    letters: str
    small: str = ""
    capital: str = ""
    spaced: bool = True
    weight: float = 1.0
    """How much of a text one letter is, against a Latin one."""
    llm_tokens: float = 1.0
    """What a chat model spends on one letter."""
    to_latin: Mapping[str, str] = {}


class Declension(NamedTuple):
    """For a language whose names change with their grammatical case."""

    ending: Regex
    """Any case ending, at the end of a word. It must be valid JavaScript too."""
    even_stem: Callable[[str], str]
    """The same for all that the stemmer makes of one noun."""
    genitive: Callable[[str], str]
    """Of a word that may be a nominative with no ending; any other word is returned as it is."""


class Numerals(NamedTuple):
    """A way to number list items. `word_formats` maps Word's names for it to how each writes the number one."""

    one: str
    write: Callable[[int], str]
    word_formats: Mapping[str, str]


class Grammar(NamedTuple):
    abbreviations: Regex = ""
    """A full stop after one of these ends no sentence."""
    articles: frozenset[str] = frozenset()
    and_words: frozenset[str] = frozenset()
    unfinished: Regex = ""
    """Words that do not end a line which its writer meant to end."""
    copula: Regex = ""
    """What follows the subject of an opening sentence."""
    defines: Regex = ""
    """What follows a term that is being defined."""
    hyphenated: Regex = ""
    """Words whose hyphen stays when a line breaks there."""
    sample: tuple[str, ...] = ()
    """One sentence with names in it, to try a model on."""
    unrelated: tuple[str, ...] = ()
    """Sentences that have nothing in common with each other, nor with those of other languages."""


class NameWords(NamedTuple):
    """Sets hold folded words."""

    legal_forms: frozenset[str] = frozenset()
    leading_legal_forms: frozenset[str] = frozenset()
    joined_legal_forms: Regex = ""
    """Written onto the name with no space."""
    company_words: frozenset[str] = frozenset()
    """A company's name is often cut short before one of these."""
    honorifics: frozenset[str] = frozenset()
    generations: frozenset[str] = frozenset()
    long_initials: frozenset[str] = frozenset()
    same_letters: tuple[tuple[str, str], ...] = ()
    """Pairs that writers of a foreign name use alike."""
    minor_words: frozenset[str] = frozenset()
    """Left out of an abbreviation."""
    hereinafter: Regex = ""
    """Declares a short form."""
    in_short: Regex = ""
    """May stand before a short form in brackets, and declares nothing by itself."""
    same_person: Regex = ""
    """Shows that a sentence goes on about the person named before it."""


class DocumentWords(NamedTuple):
    """What programs and writers put around a text."""

    boilerplate: Regex = ""
    page_before: Regex = ""
    page_after: Regex = ""
    page_of: Regex = ""
    chapter: Regex = ""
    recitals: Regex = ""
    """All of the heading of a contract's recitals."""
    operative: Regex = ""
    """The words that end them."""
    tick: Regex = ""
    """The letter in a ticked checkbox."""
    numerals: tuple[Numerals, ...] = ()
    heading_style: Regex = ""
    untitled: Regex = ""
    """The opening of a title that a program made up."""
    default_title: Regex = ""
    """With a number after it, all of such a title."""
    default_sheet: Regex = ""
    sheet_error: Regex = ""
    keys: Mapping[str, tuple[str, ...]] = {}
    """In front matter and records: the names of `title`, `tags` and `date`."""
    glyph_twins: tuple[tuple[str, str], ...] = ()
    """Characters that fonts draw with one glyph: what a PDF gives, and what was meant."""
    accented: Regex = ""
    """Letters that a PDF may print apart from their accents."""
    ocr_sets: tuple[tuple[str, ...], ...] = ()
    """Tesseract's languages to try together, the main one first."""


class QuestionWords(NamedTuple):
    """A language written with spaces gives lists of words, and one without gives patterns to cut out."""

    function_words: frozenset[str] = frozenset()
    function_pattern: Regex = ""
    broad: Regex = ""
    """Asks for themes or a summary. Matched against folded text."""
    whole_words: frozenset[str] = frozenset()
    """A broad question that has only these besides is about the whole folder."""
    whole_pattern: Regex = ""
    open_ended: Regex = ""
    """Asks for a judgement, in words that the documents themselves would not use. Matched against folded text."""
    how_to: Regex = ""
    """Opens a question on how a thing is done. Matched against folded text."""
    source: Regex = ""
    """What a model may write before a source's number."""
    points_at_source: Regex = ""
    file_headers: Mapping[str, tuple[str, ...]] = {}
    """Of the columns `question`, `answer` and `documents` in a file of questions."""
    operators: Mapping[str, tuple[str, ...]] = {}
    """The words for AND, OR, NOT and NEAR in a query for every match, in capitals."""


class ChatWords(NamedTuple):
    """How people follow a question up, and speak of themselves. Matched in any letter case."""

    points_back: Regex = ""
    same_of_another: Regex = ""
    goes_on: Regex = ""
    paper: Regex = ""
    """A word for one document, such as "contract"."""
    many_papers: Regex = ""
    """Asks across documents, as "which contracts" and "any other agreement" do."""
    about_us: Regex = ""
    """A whole question about the user or the chat."""
    reminder: Regex = ""
    """May open such a question."""
    next_question: Regex = ""
    """After a comma, opens another question."""
    first_person: Regex = ""
    speaker: Regex = ""
    """The "I" that opens a clause, with the space after it."""
    implies_speaker: Regex = ""
    """Opens a clause about the speaker with no "I" before it."""
    own_job: Regex = ""
    """Tells that a job is the speaker's, with no "I"."""
    quoted_speaker: Regex = ""
    """Inside quotation marks, shows that someone else is speaking."""
    opener: Regex = ""
    """A conjunction that may open a clause."""
    joiner: Regex = ""
    """One that ends a clause with no comma."""
    asks: Regex = ""
    unreal: Regex = ""
    filler: Regex = ""
    contractions: tuple[tuple[Regex, str], ...] = ()
    greeting: Regex = ""
    not_a_thing: Regex = ""
    tail: Regex = ""
    """Opens what follows a value and is no part of it."""
    negation: Regex = ""
    preposition: Regex = ""
    denial: Regex = ""
    """Any word that turns a sentence into its opposite."""
    secret: Regex = ""
    """A word for a password or the like."""
    as_role: Regex = ""
    now: Regex = ""
    cues: Mapping[str, Regex] = {}
    """By relation: words of a question that calls for it."""
    statements: tuple[tuple[str, Regex], ...] = ()
    """Relations and their clauses, without the "I". The first that fits wins.

    The value is in the group `x`, or in `named` if it must be a name, or in `person`. The groups `no` and `not` deny
    it, and `rest` holds a job after an employer, or the reverse.
    """


class Words(NamedTuple):
    grammar: Grammar = Grammar()
    names: NameWords = NameWords()
    documents: DocumentWords = DocumentWords()
    questions: QuestionWords = QuestionWords()
    chat: ChatWords = ChatWords()
    identity: IdentityWords = IdentityWords()
    mail: MailWords = MailWords()
    forms: FormWords = FormWords()
    conflicts: ConflictWords = ConflictWords()


class Quantities(Protocol):
    """A language's `quantities.py`."""

    NUMBERS: "Numbers"
    find_dates: "DateReader"
    find_sums: "SumReader"
    find_shares: "ShareReader"


class Language(NamedTuple):
    """`code` is also the name of its folder, whose `__init__.py` holds this as `LANGUAGE`."""

    code: str
    script: Script
    words: Words
    stemmer: str = ""
    """Snowball's name for it."""
    declension: Declension | None = None
    prose: Regex = ""
    """Tells a sentence from a bare term, inside a document in another language."""
    takes_latin_terms: bool = False
    """Whether its rules read the Latin headings, cells and titles of its documents."""
    tagger: str = ""
    """The model that `--thorough` adds."""
    name_forms: Callable[[str], set[str]] = lambda word: {word}
    """Every way in which a folded word of a person's name may be inflected, and some in which it never is."""
    region_path: Callable[[str], str] = lambda name: ""
    """Of a country or a province, in English and wider part first: "united states/texas". Empty for other places."""
    is_everyday: Callable[[str], bool] = lambda word: False
    given_name_first: Callable[[str], str] = lambda name: name
    """A person's name in the nominative, put in the order in which the rules give names."""

    @property
    def quantities(self) -> Quantities:
        return cast(Quantities, import_module(f"explorer.lang.{self.code}.quantities"))

    def wording(self) -> "Wording":
        return cast("Wording", import_module(f"explorer.lang.{self.code}.wording").WORDING)

    def card_rules(self) -> "CardRules":
        """`CARD` in the folder's `card.py`, loaded at the first call."""
        return cast("CardRules", import_module(f"explorer.lang.{self.code}.card").CARD)

    def find(self, sentences: Sequence[Sentence], tagged: Sequence[Span] | None = None) -> Found:
        """Names, terms and facts, by `find` in the folder's `rules.py`. Its models load at the first call."""
        rules = import_module(f"explorer.lang.{self.code}.rules")
        found: Found = rules.find(sentences) if tagged is None else rules.find(sentences, tagged)
        return found
