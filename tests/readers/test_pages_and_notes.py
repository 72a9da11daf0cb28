"""Web pages and Markdown: the text is what a browser or an editor shows."""

import pytest

from tests.readers.files import marks, outline, parse

STORY = "<p>" + "Acme bought Orion in the spring of that year. " * 8 + "</p>"


def shown_and_hidden(parsed):
    shown = [parsed.text[block.start : block.end] for block in parsed.blocks if not block.hidden]
    return "\n".join(shown), [parsed.text[start:end] for start, end in parsed.hidden]


@pytest.mark.parametrize(
    ("sheet", "markup"),
    [
        ("", "<span hidden>{}</span>"),
        ("", '<div style="DISPLAY: none"><p>{}</p></div>'),
        ("", '<span style="visibility:hidden">{}</span>'),
        ("", '<span style="color:#fff">{}</span>'),
        ("", '<font color="FEFEFE">{}</font>'),
        ("", '<span style="color:transparent">{}</span>'),
        ("", '<span style="background:black">{}</span>'),
        ("", '<span style="font-size:0">{}</span>'),
        ("", '<span style="opacity:0">{}</span>'),
        ("", '<span style="position:absolute;left:-9999px">{}</span>'),
        ("", '<div style="max-height:0;overflow:hidden">{}</div>'),
        (".note, .x > b {display:none}", '<span class="a note">{}</span>'),
        ("#n {color:white !important}", '<span id="n" style="color:red">{}</span>'),
        ("@media screen {div em {visibility:hidden}}", "<em>{}</em>"),
    ],
)
def test_hidden_html_is_kept_and_marked(tmp_path, sheet, markup):
    page = f"<style>{sheet}</style><div>Paid {markup.format('Ida Berg')} in May.</div>"
    assert shown_and_hidden(parse(tmp_path, "a.html", page)) == ("Paid in May.", ["Ida Berg"])


@pytest.mark.parametrize(
    "page",
    [
        '<div style="background:#123"><p style="color:white">{}</p></div>',
        '<table bgcolor="navy"><tr><td><font color="white">{}</font></table>',
        "<style>body {{background:rgb(0 0 0);color:#fff}}</style><p>{}",
        '<div style="background:url(a.jpg);color:white">{}</div>',
        '<link rel="stylesheet" href="a.css"><div class="hero"><p style="color:white">{}</p></div>',
        '<div style="font-size:0"><span style="font-size:14px">{}</span></div>',
        '<div style="visibility:hidden"><span style="visibility:visible">{}</span></div>',
        "<style>@media print {{p {{display:none}}}} p::before {{display:none}}</style><p>{}",
        '<style>.no {{display:none}} @media (min-width:700px) {{.md {{display:block}}}}</style><p class="no md">{}',
        '<body style="display:none"><p>{}',
        "<details><summary></summary>{}</details>",
    ],
)
def test_html_that_can_be_seen_is_not_hidden(tmp_path, page):
    assert shown_and_hidden(parse(tmp_path, "a.html", page.format("Ida Berg"))) == ("Ida Berg", [])


def test_a_hidden_row_and_a_hidden_section(tmp_path):
    page = (
        "<table><tr><th>Name<th>Pay<tr><td>Li<td>5<tr hidden><td>Ida<td>9</table>"
        "<div hidden><h2>Plan</h2><ul><li>Sell<li>Leave</ul></div><p>The end"
    )
    assert shown_and_hidden(parse(tmp_path, "a.html", page)) == (
        "Name | Pay\nLi | 5\nThe end",
        ["Name | Pay\nIda | 9\nPlan\nSell\nLeave"],
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Pay in <del>30</del><ins>60</ins> days."),
        ("a.html", '<p>Pay in <span style="text-decoration: red line-through"><b>30</b></span>60 days.'),
        ("a.html", '<style>.old {text-decoration-line: line-through}</style><p>Pay in <i class="old">30</i>60 days.'),
        ("a.md", "Pay in ~~30~~60 days."),
        ("a.md", "Pay in ~~**30**~~ 60 days."),
        ("a.md", "Pay in <S>30</S>60 days."),
    ],
)
def test_struck_out_text_is_set_aside(tmp_path, name, content):
    assert outline(parse(tmp_path, name, content)) == ["paragraph: Pay in 60 days.", "struck: ~~30~~"]


def test_a_strike_that_ends_in_chinese_punctuation(tmp_path):
    assert outline(parse(tmp_path, "a.md", "~~三十日。~~六十日。")) == ["paragraph: 六十日。", "struck: ~~三十日。~~"]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_raised_digits_and_boxes(tmp_path, name):
    content = "Up to 10<sup>6</sup> t of CO<sub>2</sub>? <input type=radio> Yes <input type=radio checked> No"
    assert parse(tmp_path, name, content).text == "Up to 10⁶ t of CO₂? ☐ Yes ☑ No"


def test_a_web_form_and_a_formula(tmp_path):
    page = (
        '<p>Firm: <input value="Orion"> <input type=password value=x> Risk: <select><option>Low<option selected>High'
        "</select><ul><li><input type=checkbox checked><p>Audited</ul>"
        "<p>Gets <math><mfrac><mn>1</mn><mn>3</mn></mfrac></math> of <math><msup><mn>10</mn><mn>6</mn></msup></math>"
    )
    assert outline(parse(tmp_path, "a.html", page)) == [
        "paragraph: Firm: Orion Risk: High",
        "item1: ☑ Audited",
        "paragraph: Gets 1/3 of 10⁶",
    ]


@pytest.mark.parametrize(
    "block",
    [
        '<div class="share-capital"><p>{}</p></div>',
        '<div id="related-parties">{}</div>',
        '<div class="sidebar comments">{}</div>',
        '<p>See <a class="related" href="/a">{}</a></p>',
        '<h2>Parties</h2><ul class="related"><li><a href="/a">{}</a><li><a href="/b">Li Wei</a></ul>',
        "<aside>{}</aside>",
        "<h3><button>{}</button></h3>",
    ],
)
@pytest.mark.parametrize("page", ["<article>{}{}</article>", "<article>{}</article>{}", "{}{}"])
def test_no_block_is_dropped_for_its_name_alone(tmp_path, page, block):
    menu = '<div class="menu"><a href="/">Home</a> <a href="/jobs">Vacancies</a></div>'
    text = parse(tmp_path, "a.html", menu + page.format(STORY, block.format("Ida Berg"))).text
    assert "Ida Berg" in text and "Vacancies" not in text


@pytest.mark.parametrize(
    "secret",
    ["%%Ida Berg%%", "%%\nIda\n\nBerg\n%%", "<span hidden>Ida *Berg*</span>", "<div hidden>\n\nIda *Berg*\n\n</div>"],
)
def test_what_a_note_hides(tmp_path, secret):
    parsed = parse(tmp_path, "a.md", f"Up 5%% or `%%x%%`.\n\n{secret}\n\nThe end")
    assert shown_and_hidden(parsed) == ("Up 5%% or %%x%%.\nThe end", ["Ida Berg"])


def test_properties_stand_under_the_title(tmp_path):
    note = (
        "---\naliases: [Bluefinch, BF]\nclient: '[[Orion]]'\nowner: [[Ida Berg]]\nlayout: post\ntags: q3\n"
        "deal:\n  price: 1.50\n---\n# Furnace\n\n- [x] Signed\n- [ ] Paid\n"
    )
    parsed = parse(tmp_path, "a.md", note)
    assert parsed.text.split("\n") == [
        *("Furnace", "aliases: Bluefinch, BF", "client: Orion", "owner: Ida Berg", "deal: price: 1.50"),
        *("[x] Signed", "[ ] Paid"),
    ]
    assert [target for *_, target in marks(parsed)] == ["Orion", "Ida Berg"]


def test_prose_between_two_rules_is_not_lost_as_front_matter(tmp_path):
    assert "Ida sold it" in parse(tmp_path, "a.md", "---\nNote: a sale\nIda sold it\n---\nThe end").text


def test_signs_and_boxes_in_a_symbol_font(tmp_path):
    page = (
        '<p>At <font face="Symbol, serif">&#xF02D;</font>18, '
        "<span style='font-family:\"Symbol\"'>&sup3;&nbsp;</span>9%. "
        'Yes <font style="font-family:Wingdings"><b>x</b></font> No <font face="Wingdings">o</font> '
        '<span style="font-family:Symbol">A slip.</span> <span style="font-family:Segoe UI Symbol">a</span></p>'
    )
    assert parse(tmp_path, "a.html", page).text == "At −18, ≥ 9%. Yes ☒ No ☐ A slip. a"
