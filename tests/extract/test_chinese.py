import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.lang.found import Sentence
from explorer.lang.zh import rules as chinese
from tests.extract.rules import assert_well_formed, facts, names, split

PERSON, ORGANIZATION, LOCATION = "person", "organization", "location"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("王建国在北京大学工作。", {"王建国": PERSON, "北京大学": ORGANIZATION}),
        ("陈雨桐和欧阳晓峰去了上海。", {"陈雨桐": PERSON, "欧阳晓峰": PERSON, "上海": LOCATION}),
        ("我们见到了史蒂夫·乔布斯。", {"史蒂夫·乔布斯": PERSON}),
        ("他们向海岚冷链有限公司付款。", {"海岚冷链有限公司": ORGANIZATION}),
        ("深圳市天澜电子（集团）有限公司停产了。", {"深圳市天澜电子（集团）有限公司": ORGANIZATION}),
        ("他读过《城南旧事》，也用Python。", {"城南旧事": "work", "Python": "product"}),
        ("知识图谱是一种工具。", {"知识图谱": "concept"}),
        ("太阳照着城市，文明达到高峰。这家有限公司没有子公司。", {}),
    ],
)
def test_names_have_exact_bounds_and_types(text, expected):
    assert names(chinese, text) == expected


@pytest.mark.parametrize(
    ("before", "name"),
    [
        ("", "北方贸易有限公司"),
        ("目前", "南方重型机械有限责任公司"),
        ("他在", "西部矿业股份有限公司"),
        ("", "北京北方贸易有限公司"),
        ("", "天津第一机床有限公司"),
        ("", "春天百货有限公司"),
        ("他们向", "前进机械有限公司"),
        ("", "东方银行"),
        ("", "中原建设集团"),
        ("", "字节跳动"),
        ("未来", "华星科技有限公司"),
        ("甲方", "华星科技有限公司"),
        ("他们起诉", "光明乳业有限公司"),
    ],
)
def test_a_company_keeps_an_everyday_first_word_and_takes_no_other(before, name):
    assert names(chinese, f"{before}{name}。") == {name: ORGANIZATION}


def test_shorter_spellings_take_the_same_name():
    spans = chinese.find(split("海岚冷链有限公司在宁波市。海岚冷链在宁波。")).spans
    assert [span.name for span in spans] == ["海岚冷链有限公司", "宁波"] * 2


STATED = {
    "周明远于2012年创办了青禾资本。": "周明远 founded 青禾资本",
    "林志强和黄美玲共同创办了青禾资本。": "林志强 founded 青禾资本; 黄美玲 founded 青禾资本",
    "青禾资本被远山集团收购。": "远山集团 acquired 青禾资本",
    "远山集团董事长李文博表示同意。": "李文博 leads 远山集团",
    "陈雨桐担任远山集团总经理。她毕业于浙江大学。": "陈雨桐 leads 远山集团; 陈雨桐 studied_at 浙江大学",
    "青禾资本是远山集团的子公司，总部位于宁波。": "青禾资本 part_of 远山集团; 青禾资本 located_in 宁波",
    "远山集团位于浙江省宁波市。": "远山集团 located_in 宁波; 宁波 located_in 浙江",
    "李文博的妻子张丽创办了青禾资本。": "张丽 spouse_of 李文博; 张丽 founded 青禾资本",
    "周明远持有远山集团70%的股份。": "周明远 owns 远山集团",
    "陈雨桐并未持有远山集团的股份。": "陈雨桐 not owns 远山集团",
    "李文博不是远山集团的股东。": "李文博 not owns 远山集团",
    "远山集团否认收购了蓝湾银行。": "远山集团 not acquired 蓝湾银行",
}


@pytest.mark.parametrize("text", STATED)
def test_a_sentence_states_exactly_these_facts(text):
    assert facts(chinese, text) == set(STATED[text].split("; "))


@pytest.mark.parametrize(
    "text",
    [
        "远山集团计划收购蓝湾银行。",
        "远山集团将收购蓝湾银行。",
        "远山集团收购了蓝湾银行吗？",
        "如果顺利，远山集团收购蓝湾银行。",
        "据传，远山集团收购了蓝湾银行。",
        "张丽要求李文博加入青禾资本。",
        "远山集团收购了蓝湾银行的竞争对手。",
    ],
)
def test_these_state_no_fact(text):
    assert facts(chinese, text) == set()


PIECES = "王建国 远山集团 有限公司 公司 约翰 · 一世 《 》 （ ） 北京 市 位于 收购 的 不 他 其 ， 、 § Acme 2020年"


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12).map("".join))
def test_any_order_of_words_gives_well_formed_results(text):
    assert_well_formed(chinese.find([Sentence(text, 0)]), text)


def test_nothing_is_printed_or_cached(tmp_path, monkeypatch):
    for variable in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(variable, str(tmp_path))
    code = "from explorer.lang.zh import rules; rules.find([rules.Sentence('\\u5317\\u4eac', 0)])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == (b"", b"", [])
