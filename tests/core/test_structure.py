import pytest

from explorer import Filter
from explorer.errors import InputError
from explorer.ingest.checklist import Checklist
from explorer.ingest.chunk import chunk
from explorer.ingest.structure import outline
from explorer.model.parsed import Block, Parsed
from explorer.profile import Profile
from explorer.text import estimate_tokens
from tests.core.graphs import edges

CHECKLIST = """---
tags: [web]
---
# Login

## Data #input

### Password field
- [ ] An empty password is refused #negative
  - [x] Spaces count as empty
- [ ] The colour is #ff0000 and `#pragma` is ignored, as are #N/A and #DIV/0!

## Actions

### Logout
1. The session ends #Negative
"""


def test_the_checklist_profile_names_the_levels(ingested):
    workspace = ingested({"login.md": CHECKLIST}, profile="checklist")
    types = {node.name: node.type for node in workspace.graph.top_nodes(99) if node.role != "entity"}
    assert [types[name] for name in ("Login", "Data", "Logout", "The session ends")] == [
        "article",
        "layer",
        "set",
        "test",
    ]
    assert edges(workspace, "contains") >= {
        ("Login", "contains", "Data"),
        ("Data", "contains", "Password field"),
        ("An empty password is refused", "contains", "Spaces count as empty"),
    }
    assert {(name, tag.lower()) for name, _, tag in edges(workspace, "tagged")} == {
        ("Login", "web"),
        ("Data", "input"),
        ("An empty password is refused", "negative"),
        ("The session ends", "negative"),
    }


def test_passages_inherit_tags(ingested):
    workspace = ingested({"login.md": CHECKLIST})

    def headings(tag):
        return {h.passage.heading for h in workspace.search("login", mode="keyword", within=Filter(tags=(tag,))).hits}

    assert headings("#INPUT") == {"Login › Data › Password field"}
    assert headings("web") == {"Login › Data › Password field", "Login › Actions › Logout"}


def test_several_articles_in_one_file(ingested):
    workspace = ingested({"all.md": "# A\n## B\n### C\n- d\n# E\n## F\n### G\n- h\n"}, profile="checklist")
    assert [workspace.graph.node(name).type for name in "EFGh"] == ["article", "layer", "set", "test"]


def test_links_reach_documents_that_arrive_later(ingested):
    text = "# Start\n\nSee [one](sub/a%20b.md#top), [[Wiki]], [three](./guide/) and [out](https://example.org/wiki.md)."
    assert edges(ingested({"start.md": text}), "links_to") == set()
    workspace = ingested({"sub/a b.md": "# One", "deep/wiki.md": "# Two", "guide/README.md": "# Three"})
    assert {target for *_, target in edges(workspace, "links_to")} == {"One", "Two", "Three"}
    assert {target for *_, target in edges(ingested({"other/wiki.md": "# Twin"}), "links_to")} == {"One", "Three"}


def test_wiki_links_resolve_as_in_obsidian(ingested):
    notes = {
        "meetings/kickoff.md": "# Kickoff\n\n[[projects/north/plan|it]] [[south/Plan#Dates]] [[why now]], [[x/plan]]",
        "projects/north/budget.md": "# Budget\n\n[[plan]], [[Node.js]], [[../plan]] and [read me](README.md)",
        "projects/north/plan.md": "# North",
        "projects/north/plan.txt": "An export.",
        "projects/north/README.md": "# Beside",
        "projects/south/plan.md": "# South",
        "README.md": "# Top\n\n[[plan]] could be either.",
        "Why now.md": "# Why",
        "tools/Node.js.md": "# Node",
        "page.html": "<h1>Page</h1><p>A web page's <a href='budget.md'>link</a> is exact.",
    }
    links = {(source, target) for source, *_, target in edges(ingested(notes), "links_to")}
    assert links == {
        *(("Kickoff", target) for target in ("North", "South", "Why")),
        *(("Budget", target) for target in ("North", "Node", "Beside")),
    }
    nearer = edges(ingested({"archive/plan.md": "# Archived"}), "links_to")
    assert {(source, target) for source, *_, target in nearer} == links | {("Top", "Archived")}


def test_a_profile_of_ones_own(ingested, tmp_path):
    profile = tmp_path / "law.toml"
    profile.write_text('[levels]\ndocument = "act"\nsections = ["chapter"]\n', encoding="utf-8")
    workspace = ingested({"a.md": "# Water Act\n## Wells\nText."}, profile=profile)
    assert workspace.graph.node("Wells").type == "chapter"
    profile.write_text('[levels]\ndocument = "no `label`"\n', encoding="utf-8")
    with pytest.raises(InputError, match=r"levels\.document"):
        ingested({}, profile=profile)
    assert workspace.settings().profile.name == "law"


def passages_of(text, size, overlap, page_starts=()):
    parsed = Parsed(text, (Block("paragraph", 0, len(text)),), page_starts=page_starts)
    return chunk(parsed, "a.txt", outline(Checklist(parsed), "a.txt", Profile()), size, overlap)


@pytest.mark.parametrize(
    "text", ["Short one here. " * 200, "word " * 2000, "x" * 5000, "北京很大，" * 900, "Да. " * 500]
)
def test_passages_fit_and_lose_nothing(text):
    passages = passages_of(text, 64, 0)
    assert max(estimate_tokens(passage.text) for passage in passages) <= 70
    assert "".join("".join(passage.text.split()) for passage in passages) == "".join(text.split())


def test_passages_overlap_by_whole_sentences_and_stop_at_pages():
    text = " ".join(f"Sentence number {n} is here." for n in range(40))
    second_page = text.index("Sentence number 21")
    passages = passages_of(text, 64, 12, (0, second_page))
    assert passages[1].start < passages[0].end and passages[1].text.startswith("Sentence")
    assert all(p.end <= second_page if p.page == 1 else p.start >= second_page for p in passages)


def test_copies_of_a_sentence_count_once(ingested):
    def weight(workspace):
        [hop] = workspace.graph.paths("Norvik Holdings", "Brightwater Ltd")[0]
        return hop.relation.weight, hop.relation.support

    release = "Norvik Holdings acquired Brightwater Ltd."
    assert weight(ingested({f"copy {n}.txt": release for n in range(10)})) == (1.0, 1)
    assert weight(ingested({"other.txt": "Brightwater Ltd was acquired by Norvik Holdings."})) == (1.585, 2)


def test_a_name_is_found_in_the_other_script(ingested):
    graph = ingested({"a.txt": "Марина Ланская живёт в Твери.", "b.txt": "Oleg Smirnov lives in Perth."}).graph
    assert graph.node("Marina Lanskaya").name == "Марина Ланская"
    assert graph.find("Олег Смирнов")[0].name == "Oleg Smirnov"


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
@pytest.mark.parametrize(("question", "file"), [("Газпром", "a.txt"), ("аэродром", "b.txt"), ("Соколову", "c.txt")])
def test_a_russian_word_is_found_in_a_case_that_stems_differently(ingested, mode, question, file):
    files = {"a.txt": "Акции Газпрома упали.", "b.txt": "Мы ехали к аэродрому.", "c.txt": "Пришёл Соколов."}
    result = ingested(files).search(question, mode=mode)
    assert result.relevant and [hit.passage.document for hit in result.hits] == [file]


@pytest.mark.parametrize(
    ("heading", "ending", "ends"),
    [
        ("R E C I T A L S:", "NOW, THEREFORE, the parties covenant:", True),
        ("Background", "It is agreed as follows:", True),
        ("Преамбула", "Стороны договорились о нижеследующем:", True),
        ("鉴于：", "双方达成如下协议：", True),
        ("Background", "The committee agreed as follows:", False),
        ("Payment", "The parties agree as follows:", False),
    ],
)
def test_clauses_after_the_recitals_are_not_cited_as_recitals(ingested, heading, ending, ends):
    workspace = ingested({"deal.md": f"# Deal\n\n## {heading}\n\nA sells pumps.\n\n{ending}\n\n1. B pays monthly."})
    cited = [workspace.search(word, mode="keyword").hits[0].passage.heading for word in ("pumps", "monthly")]
    assert cited == [f"Deal › {heading}", "Deal" if ends else f"Deal › {heading}"]
