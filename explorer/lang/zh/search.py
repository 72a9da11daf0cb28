"""Chinese words that search needs. `search_words.py` says what each is for."""

from explorer.lang.search_words import SearchWords
from explorer.lang.word_lists import listed

SEARCH = SearchWords(
    article=r"第[\d零一二三四五六七八九十百千]+条",
    quarters={str(number): f"第?[{number}{numeral}]季度?" for number, numeral in enumerate("一二三四", 1)},
    period="年度|财年",
    latest="最新|最近一[期年]",
    over_time="历年|逐年|各年|各季度|趋势|往年",
    kinds={
        "contract": "合同|协议",
        "amendment": "补充协议",
        "invoice": "发票",
        "report": "年报|季报|报告",
        "ruling": "判决",
    },
    filler=listed("可以 是否 能否 应该 怎样 需要 属于 如果 何种 情况 是不 能不 可不 么办"),
    asks_when="什么时候|何时|哪一?[年天]|多久",
    duration="[\\d一二三四五六七八九十]+个?(?:工作)?[日天月年]",
    asks_amount="多少",
    asks_who="谁",
)
