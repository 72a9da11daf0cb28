import pytest

from explorer.lang.sentences import sentence_around, sentences
from explorer.lang.tokens import name_key, tokens
from explorer.text import fold


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Москва", "москве"),
        ("Пётр", "петр"),
        ("Ива́нов", "Иванов"),
        ("Café", "cafe"),
        ("ＡＰＩ", "api"),
        ("и\u0306од", "йод"),
    ],
)
def test_spellings_share_a_key(one, other):
    assert name_key(one) == name_key(other)


def test_short_i_is_not_folded_away():
    assert fold("Мой") != fold("мои")


def test_tokens_keep_languages_apart_and_pair_chinese():
    assert tokens("C++, C# и 北京大学 tests") == ["c++", "c#", "и", "北京", "京大", "大学", "test"]


def test_sentences_survive_initials_and_abbreviations():
    text = "Dr. J. Smith left. Он жил в г. Тверь с А. С. Пушкиным! 你好。再见"
    found = [text[start:end] for start, end in sentences(text)]
    assert found == ["Dr. J. Smith left.", "Он жил в г. Тверь с А. С. Пушкиным!", "你好。", "再见"]


def test_a_quote_from_an_endless_sentence_is_bounded():
    start, end = sentence_around("word " * 10_000, 20_000, 20_004)
    assert start <= 20_000 < 20_004 <= end < start + 1_000
