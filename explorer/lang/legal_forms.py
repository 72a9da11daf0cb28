"""Legal forms as they are written. The rules know a company by one, and identity then leaves it out."""

FROM_RUSSIAN = frozenset({"JSC", "PJSC", "OJSC", "CJSC", "OOO", "PAO"})
"""Like the Russian ones, these may also come before the name."""

LATIN = FROM_RUSSIAN.union(
    ("Ltd", "LTD", "Limited", "Inc", "Incorporated", "LLC", "LLP", "LP", "PLC", "plc", "Plc", "Corp", "Co", "Co."),
    ("GmbH", "AG", "KG", "SA", "S.A.", "NV", "N.V.", "BV", "B.V.", "AB", "ASA", "Oy", "SpA", "Pty", "Pte"),
)
RUSSIAN = frozenset({"ооо", "оао", "зао", "пао", "ао", "нао", "ано", "нко", "фгуп", "гуп", "муп", "фгбу", "ип", "тоо"})
CHINESE = ("股份有限公司", "有限责任公司", "有限公司")
