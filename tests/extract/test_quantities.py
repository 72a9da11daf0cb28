import pytest

from explorer.lang.en import quantities as en
from explorer.lang.ru import quantities as ru
from explorer.lang.zh import quantities as zh


@pytest.mark.parametrize(
    ("language", "text", "dates"),
    [
        (en, "on 4 May 2021 and May 5th, 2021", "2021-05-04 2021-05-05"),
        (en, "this 21st day of SEPTEMBER, 1999", "1999-09-21"),
        (en, "the twenty-first day of June 2004, or Sept. 3,2004", "2004-06-21 2004-09-03"),
        (en, "from March of 2013 to 2021; 1998-2001", "2013-03 2021 1998 2001"),
        (en, "2023-11-06, 05/14/2001, 14/05/2001, 03/04/2001", "2023-11-06 2001-05-14 2001-05-14 2001"),
        (en, "30 February 2021", "2021-02"),
        (en, "$2019, 12019, 2019%, 3.2019, the 1990s, FY2019, 2019.5", ""),
        (ru, "«05» марта 2024 г., 1 мая 2020 года, в мае 2019-го", "2024-03-05 2020-05-01 2019-05"),
        (ru, "с 01.02.2015 по 2020 год, 03/04/2001", "2015-02-01 2020 2001-04-03"),
        (ru, "в 2015–2020 годах по закону № 2019-ФЗ", "2015 2020"),
        (zh, "2020年6月，2021年5月4日，二〇一九年十二月二十一日", "2020-06 2021-05-04 2019-12-21"),
        (zh, "2015至2018年，1990年代，2000人", "2015 2018"),
    ],
)
def test_dates(language, text, dates):
    assert [date.iso for date in language.find_dates(text)] == dates.split()


@pytest.mark.parametrize(
    ("language", "text", "amount", "currency"),
    [
        (en, "for $410 million in cash", 410_000_000, "USD"),
        (en, "€2.3bn", 2_300_000_000, "EUR"),
        (en, "HK$1,250,000.50", 1_250_000.5, "HKD"),
        (en, "GBP 4.1m more", 4_100_000, "GBP"),
        (en, "two hundred fifty thousand dollars", 250_000, "USD"),
        (en, "$7 million Canadian dollars", 7_000_000, "CAD"),
        (en, "$12 by May", 12, "USD"),
        (ru, "за 1,2 млрд рублей", 1_200_000_000, "RUB"),
        (ru, "в 2019 году 70 000 (Семьдесят тысяч) рублей", 70_000, "RUB"),
        (ru, "1 млн 200 тыс. руб.", 1_200_000, "RUB"),
        (ru, "$5,5 млн", 5_500_000, "USD"),
        (ru, "полтора миллиарда долларов США", 1_500_000_000, "USD"),
        (zh, "以3亿元收购", 300_000_000, "CNY"),
        (zh, "三千五百万美元", 35_000_000, "USD"),
        (zh, "十二亿港元", 1_200_000_000, "HKD"),
        (zh, "1.2万亿日元", 1_200_000_000_000, "JPY"),
    ],
)
def test_sums(language, text, amount, currency):
    assert [(found.amount, found.currency) for found in language.find_sums(text)] == [(amount, currency)]


@pytest.mark.parametrize(
    ("language", "text", "shares"),
    [
        (en, "82%, 12.5 per cent, fifty-one percent, 300% and half of it", [82, 12.5, 51, 50]),
        (ru, "25,5 % акций, 10 процентов, 30-процентную долю", [25.5, 10, 30]),
        (zh, "70%的股份和百分之三十五", [70, 35]),
    ],
)
def test_shares(language, text, shares):
    assert [share.percent for share in language.find_shares(text)] == shares
