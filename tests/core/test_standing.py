from explorer.ingest.checklist import Checklist
from explorer.ingest.chunk import chunk
from explorer.ingest.gist import gist
from explorer.ingest.readers.builder import Builder, Line
from explorer.ingest.structure import outline
from explorer.profile import Profile


def passages_of(*blocks, size=120):
    """A tuple is a row, and opens a table if it follows none. Text after "?" is hidden."""
    builder = Builder()
    for before, block in zip(("", *blocks), blocks, strict=False):
        if isinstance(block, tuple):
            builder.row(list(map(Line, block)), header=not isinstance(before, tuple))
        else:
            with builder.hiding(block.startswith("?")):
                builder.add("paragraph", block.lstrip("?"))
    parsed = builder.finish()
    return chunk(parsed, "a.txt", outline(Checklist(parsed), "a.txt", Profile()), size, 0)


def rows(label):
    return [(f"{label} {number}", "1,250", "(340)") for number in range(30)]


def test_later_rows_keep_the_caption_and_the_columns_across_a_label():
    first, *later, after = passages_of(
        "Statements of Income", ("", "2023", "2022"), *rows("Sales"), "Expenses:", *rows("Rent"), "It was so. " * 30
    )
    assert first.context == after.context == ""
    assert {passage.context for passage in later if " | " in passage.text} == {"Statements of Income\n2023 | 2022"}
    assert any("Rent 29" in passage.embedded_text and "2023" in passage.embedded_text for passage in later)


def test_the_rest_of_an_article_carries_its_title_and_the_next_begins_a_passage():
    body = "Работник предупреждает об этом заранее. " * 14
    passages = passages_of("Статья 80. Расторжение договора", body, "Статья 81. Отпуск", body)
    assert passages[1].context == "Статья 80. Расторжение договора"
    assert passages[-1].context == "Статья 81. Отпуск"


def test_hidden_text_gives_no_context_to_what_is_shown():
    passages = passages_of("?Article 1. Secret Terms", "?Secret prices", ("Item", "Price"), *rows("Bolt"))
    assert not any("Secret" in passage.embedded_text for passage in passages[1:])


def test_a_passage_thick_with_figures_fits_the_window():
    from tokenizers import Tokenizer

    from explorer.llm.model_files import model_folder
    from explorer.progress import silent
    from explorer.settings import DEFAULT_EMBEDDING_MODEL

    tokenizer = Tokenizer.from_file(str(model_folder(DEFAULT_EMBEDDING_MODEL, silent) / "tokenizer.json"))
    tokenizer.no_truncation()
    table = [(f"Tax {number}", "$", "1,250.5", "", "(3.4)%", "$", "(77,123)") for number in range(90)]
    blocks = (
        *table,
        "Rates were 1.25%, 3.75% and $(4,310.22). " * 90,
        "IN NO EVENT SHALL EITHER PARTY INDEMNIFY. " * 90,
    )
    passages = passages_of(*blocks, size=440)
    assert max(len(tokenizer.encode(gist(passage.embedded_text))) for passage in passages) <= 512
