import pytest

from explorer.workspace.clauses import clause_around, clause_from
from explorer.workspace.reading import reading_of


@pytest.mark.parametrize(
    ("line", "caption"),
    [
        ("2.3 Launch timing. Each party shall try.", "2.3 Launch timing"),
        ("8.9Survival of Certain Rights and Duties. They survive.", "8.9 Survival of Certain Rights and Duties"),
        ("7.2 U.S. Export Rules: both obey them.", "7.2 U.S. Export Rules"),
        (
            "5. Ответственность сторон и порядок разрешения споров",
            "5. Ответственность сторон и порядок разрешения споров",
        ),
        ("GOVERNING LAW. The law of Ohio governs.", "GOVERNING LAW"),
        ("7.2.4 The buyer agrees that the seller may leave.", None),
        ("1.9“Notice” means a letter.", None),
        ("2.5 million shares were sold.", None),
        ("3. | TERM | 17", None),
        ("HARROW MILLS, INC.", None),
        ("JOHN A. QUENBY", None),
        ("SELLER:", None),
    ],
)
def test_a_caption_is_told_from_a_sentence_a_signature_and_a_table_of_contents(line, caption):
    clause = clause_from(f"Before.\n{line}\nAfter.", 8)
    assert (clause.title if clause and clause.is_captioned else None) == caption


CONTRACT = """Terms
1.1 “Notice” means a letter by post.
6.4 The seller keeps the books for a year.
7.1 Taxes. Each pays its own.
7.2 Bribery. Both agree to this.
7.2.1 Nobody pays an official for anything at all.
Nor a relative.
7.3 The buyer may look at the ledgers.
"""


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("by post", "1.1 “Notice”"),
        ("the books", "6.4 · Terms"),
        ("its own", "7.1 Taxes"),
        ("relative", "7.2.1 · Bribery"),
        ("ledgers", "7.3 · Terms"),
        ("Terms", ""),
    ],
)
def test_a_place_is_named_by_its_clause_or_the_caption_above_it(words, place):
    assert clause_around(CONTRACT, CONTRACT.index(words), "Terms") == place


@pytest.mark.usefixtures("in_process")
def test_the_outline_has_clauses_under_headings(workspace, write_folder):
    text = "# Deal\n\n## Recitals\n\nNone.\n\n## Article 7\n\n## Duties\n\n7.1 Taxes. Each pays.\n\n## Signatures\n"
    workspace.ingest(write_folder({"a.md": text}), vectors=False)
    outline = reading_of(workspace.views.document("a.md")).outline
    assert [(mark.title, mark.level) for mark in outline] == [
        *(("Recitals", 1), ("Article 7 Duties", 1), ("7.1 Taxes", 2), ("Signatures", 1))
    ]
