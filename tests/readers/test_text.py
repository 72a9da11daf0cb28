import os

import pytest

from explorer.ingest.readers import long_text, plain, read, source
from tests.readers.files import marks, outline, parse, pdf, zipped

RUSSIAN = ["Анна Соколова руководит компанией.", "Пётр Иванов", "Приказ о назначении", "Отчёт Acme Ltd за год"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
SAVED = [
    *((text, encoding) for text in RUSSIAN for encoding in ["cp1251", "koi8-r", "cp866", *UNICODE]),
    *(("王建国是北京华星科技有限公司的董事长。", encoding) for encoding in ["gb18030", *UNICODE]),
    ("王建國是臺北華星科技有限公司的董事長。", "big5"),
    ("José Núñez runs the “Café Zürich” – since 1999.", "cp1252"),
    ("Spółka zawarła umowę dzierżawy hali w Gdańsku i Łodzi.", "cp1250"),
    ("Законы Российской Федерации", "cp1251"),
    ("это «наш дом» и “наш сад”", "cp1251"),
    (RUSSIAN[0], "mac-cyrillic"),
    (RUSSIAN[0], "iso8859-5"),
    ("Ida Berg leads Acme.", "utf-16-be"),
]


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_text_is_the_same_in_every_encoding(tmp_path, text, encoding):
    parsed = parse(tmp_path, "заметка 笔记.TXT", f"{text}\r\n".encode(encoding))
    assert (parsed.text, parsed.state) == (f"{text}\n", "indexed")


def test_utf8_is_found_far_into_a_file(tmp_path):
    parsed = parse(tmp_path, "a.txt", "Plain words. " * 20_000 + "Анна Соколова")
    assert parsed.text.endswith("Анна Соколова") and parsed.encoding == "utf-8"


def test_bytes_that_fit_no_encoding_make_the_file_partial(tmp_path):
    parsed = parse(tmp_path, "a.txt", RUSSIAN[0].encode() * 20 + b"\xff " + RUSSIAN[1].encode())
    assert parsed.state == "partial" and "UTF-8" in parsed.reason


@pytest.mark.parametrize(
    "lax",
    [
        '[\n{"name": "Ida, }", "sum": 1.50}, // first\n{"name": "Li", "sum": 20},\n]',
        '/* sums */ [{name: \'Ida, }\', "sum": 1.50,},\n{"name": "Li", "sum": 20}]',
        '// sums\n{"name": "Ida, }", "sum": 1.50},\n{"name": "Li", "sum": 20}\n',
        '{"name": "Ida, }", "sum": 1.50}\n// second\n{"name": "Li", "sum": 20,}\n',
    ],
)
def test_json_with_comments_and_trailing_commas_reads_as_clean_json(tmp_path, lax):
    parsed = parse(tmp_path, "a.json", lax)
    assert (parsed.text, parsed.state) == ("name | sum\nIda, } | 1.50\nLi | 20", "indexed")


def test_cut_utf8_is_partial_and_says_why(tmp_path):
    parsed = parse(tmp_path, "a.txt", "Анна Соколова руководит".encode()[:-1])
    assert parsed.text.startswith("Анна Соколова") and parsed.state == "partial" and "utf-8" in parsed.reason


def test_plain_text_is_kept_and_its_blocks_inferred(tmp_path):
    text = (
        "Acme buys Orion\n"
        "The company said on Monday that it had agreed to pay for all of\n"
        "Orion Systems, whose founder Ida Berg will stay on as the head of\n"
        "research at the Cafe\u0301.\n\n"
        "Terms\n-----\n- [x] cash\n  * at once\n2. shares\n"
    )
    parsed = parse(tmp_path, "a.txt", text)
    assert parsed.text == text
    first, second, *rest = outline(parsed)
    assert first == "paragraph: Acme buys Orion" and second.count("\n") == 2
    assert rest == ["heading2: Terms", "item1: [x] cash", "item2: at once", "item1: shares"]


def test_markdown_structure_and_marks(tmp_path):
    parsed = parse(
        tmp_path,
        "a.md",
        "---\ntitle: Plan\ntags: [no, q3]\ndate: 15.03.2024\n---\n# Sale &amp; lease #deal\n\n"
        "**Ida** wrote\n[[Notes#top|this]], [that](отчёт.md) and `a<b>` for List<String>.\n\n"
        "- [ ] one #smoke\n  - two\n\n| A | B |\n|---|---|\n| x<br>Y | |\n\n```\n{% raw %}\n```\n北京\n\n华星\n公司\n",
    )
    assert (parsed.title, parsed.tags, parsed.date) == ("Plan", ("no", "q3"), "2024-03-15")
    assert outline(parsed) == [
        "heading1: Sale & lease #deal",
        "paragraph: Ida wrote this, that and a<b> for List<String>.",
        "item1: [ ] one #smoke",
        "item2: two",
        "header: A | B",
        "row: x; Y | ",
        "code: {% raw %}",
        "paragraph: 北京",
        "paragraph: 华星公司",
    ]
    assert marks(parsed) == [
        ("strong", "Ida", ""),
        ("link", "this", "Notes#top"),
        ("link", "that", "отчёт.md"),
        ("code", "a<b>", ""),
    ]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000"])
def test_any_space_may_follow_a_marker(tmp_path, name, space):
    text = "Terms\n###_Fees\n7._Acme pays.\n8._Brill delivers.\n   -_By sea.\n"
    parsed = parse(tmp_path, name, text.replace("_", space))
    expected = ["paragraph: Terms", "heading3: Fees", "item1: Acme pays.", "item1: Brill delivers.", "item2: By sea."]
    assert outline(parsed) == expected


def test_spaces_in_markdowns_code_stay(tmp_path):
    assert parse(tmp_path, "a.md", "```\n#\u00a0note\n```\n").text == "#\u00a0note"


def test_mdx_and_gitbook_tags_go_and_their_text_stays(tmp_path):
    text = (
        "import Tabs from '@theme/Tabs';\n\n<Tabs on={() => 1}>\n    - inside\n</Tabs>\n\n"
        '{% hint style="info" %}\nTake care.\n{% endhint %}\n'
    )
    assert outline(parse(tmp_path, "a.mdx", text)) == ["item1: inside", "paragraph: Take care."]


def test_saved_article_loses_its_navigation(tmp_path):
    story = "Acme bought Orion in the spring of that year. " * 5
    page = (
        '<html><head><meta charset="windows-1251"><title>Сделка | Site</title><script>var x</script></head><body>'
        '<div><a href="/a">Home</a> <a href="/b">News</a> <a href="/c">Shop</a></div><nav>Menu</nav>'
        f'<h1>Сделка</h1><p>{story}<h2 id="related-parties">Related parties</h2><ul><li><p>Ida</p></ul>'
        '<div class="share"><a href=/x>Post</a> <a href=/m>Mail</a></div><footer>All rights</footer></body></html>'
    )
    parsed = parse(tmp_path, "a.doc", page.encode("cp1251"))
    assert parsed.title == "Сделка"
    assert outline(parsed) == [
        "heading1: Сделка",
        f"paragraph: {story.strip()}",
        "heading2: Related parties",
        "item1: Ida",
    ]


def test_a_page_of_links_keeps_them_and_spanned_cells_repeat(tmp_path):
    links = "<div><a href=a>One</a> <a href=b>Two</a> <a href=c>Three</a></div>"
    table = "<table><tr><th>Firm<th>Head<tr><td rowspan=2>Acme<td>Ida<tr><td rowspan=2>Li<tr><td>Orion</table>"
    text = parse(tmp_path, "a.html", links + table).text
    assert text == "One Two Three\nFirm | Head\nAcme | Ida\nAcme | Li\nOrion | Li"


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    entities = f'<!ENTITY a SYSTEM "{(tmp_path / "other.txt").as_uri()}"><!ENTITY b "inside">'
    text = f'<?xml version="1.0"?><!DOCTYPE r [{entities}]><r><p>Ida &a; &b; Berg</p></r>'
    assert parse(tmp_path, "a.xml", text).text == "Ida Berg"


@pytest.mark.parametrize(
    ("name", "content", "state", "cause"),
    [
        ("a.txt", b"", "empty", "empty"),
        ("a.md", b" \n\n", "empty", "no text"),
        ("a.dat", bytes(range(256)) * 20, "unsupported", "binary"),
        ("a.rar", b"Rar!\x1a\x07", "unsupported", "Unpack"),
        ("a.docx", zipped({"a.txt": "x"})[:40], "failed", "damaged"),
        ("a.pdf", pdf("")[:60], "failed", "damaged"),
        ("a.pdf", bytes(5000), "failed", "damaged"),
        ("a.json", b"[" * 5000, "too_large", "nested"),
        ("a.md", b"> " * 500 + b"x", "too_large", "nested"),
        ("a.html", b"<div>" * 5000 + b"x", "too_large", "nested"),
        ("a.rtf", b"{\\rtf1" + b"{" * 500, "too_large", "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(tmp_path, name, content, state, cause):
    parsed = parse(tmp_path, name, content)
    assert parsed.state == state and cause in parsed.reason


def test_oversized_files(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("word " * 1000)
    os.truncate(path, source.MAX_TEXT_BYTES + 1)
    assert read(path).state == "too_large" and "30 MB" in read(path).reason
    path.write_text("a\n" * (source.MAX_LINES + 1))
    assert read(path).state == "too_large" and "500,000 lines" in read(path).reason
    path = path.with_suffix(".txt")
    path.write_text("a\n" * (long_text.MAX_LINES_IN_PARTS + 1))
    assert read(path).state == "too_large" and "5,000,000 lines" in read(path).reason
    os.truncate(path, source.MAX_MEMBER_BYTES + 1)
    assert read(path).state == "too_large" and "256 MB" in read(path).reason


def test_a_fault_of_ours_is_not_called_damage(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(plain, "infer_blocks", None)
    assert "fault in this program" in parse(tmp_path, "a.txt", "Text.").reason and "TypeError" in caplog.text
    assert "damaged" in parse(tmp_path, "a.docx", zipped({"word/a.xml": ""})).reason


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv"])
def test_one_long_line_is_read_to_its_end(tmp_path, name):
    assert parse(tmp_path, name, "Ida [Berg] and " * 10_000 + "Zed").text.endswith("and Zed")
