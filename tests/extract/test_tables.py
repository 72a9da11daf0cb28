import pytest

from explorer.ingest.extract import extract
from explorer.ingest.readers import read
from explorer.profile import Profile


@pytest.fixture
def table_facts(tmp_path):
    def of(table):
        file = tmp_path / "table.csv"
        file.write_text(table.replace(" / ", "\n") + "\n", encoding="utf-8")
        parsed = read(file)
        findings = extract(parsed, file.name, Profile())
        name = {name.form: name.name for name in findings.names}
        return {
            f"{name[fact.subject]} {fact.type} {name[fact.object]}": parsed.text[fact.start : fact.end]
            for fact in findings.statements
            if fact.type != "related"
        }

    return of


STATED = {
    "Company,CEO,City / Quenby,Ida Berg,Leeds": "Ida Berg leads Quenby; Quenby located_in Leeds",
    "Owner (2024),Company / Ida Berg,Acme Ltd": "Ida Berg owns Acme Ltd",
    "Name,Position,Company / Ida Berg,Chief executive,Acme Ltd": "Ida Berg leads Acme Ltd",
    "Name,Position,Company / Ida Berg,Finance director,Acme Ltd": "Ida Berg works_at Acme Ltd",
    "Employee,City / Ida Berg,Leeds": "Ida Berg lives_in Leeds",
    "Supplier,Customer / Maasberg Trailers,Acme Ltd": "Maasberg Trailers supplies Acme Ltd",
    "Supplier,Customer,City / Norvik AG,Acme Ltd,Leeds": "Norvik AG supplies Acme Ltd",
    "Supplier,Buyer / Norvik AG,Acme Ltd": "Norvik AG supplies Acme Ltd",
    "Target,Buyer / Acme Ltd,Norvik AG": "Norvik AG acquired Acme Ltd",
    "Company,Founders / Acme Ltd,Ida Berg and Tom Reed": "Ida Berg founded Acme Ltd; Tom Reed founded Acme Ltd",
    "ФИО,Должность,Организация / Иван Соколов,Генеральный директор,Ростелеком": "Иван Соколов leads Ростелеком",
    "公司,董事长,总部 / 远山集团,李文博,上海": "李文博 leads 远山集团; 远山集团 located_in 上海",
}


@pytest.mark.parametrize("table", STATED)
def test_headers_give_each_row_its_facts(table, table_facts):
    assert set(table_facts(table)) == set(STATED[table].split("; "))


@pytest.mark.parametrize("cell", ["", "Unknown", "N/A", "not Ida Berg", "possibly Ida Berg", "42"])
def test_a_cell_that_names_nobody_plainly_states_nothing(cell, table_facts):
    assert table_facts(f"Company,CEO / Acme Ltd,{cell}") == {}


def test_unknown_headers_state_nothing(table_facts):
    assert table_facts("Visitor,Host / Ida Berg,Acme Ltd") == {}


def test_the_quote_is_the_facts_own_row(table_facts):
    quote = table_facts("Company,CEO / Acme Ltd,Ida Berg / Norvik AG,Tom Reed")["Tom Reed leads Norvik AG"]
    assert "Norvik AG" in quote
    assert "Tom Reed" in quote
    assert "Acme" not in quote


def test_cells_that_differ_only_in_their_digits_keep_their_own_names(tmp_path):
    file = tmp_path / "ledger.csv"
    firms = [f"Quenby {number} Ltd" for number in (11, 12, 13, 14, 14, 14)]
    file.write_text("Item,Note\n" + "".join(f"bolt {row},paid to {firm}\n" for row, firm in enumerate(firms)))
    findings = extract(read(file), file.name, Profile())
    name = {name.form: name.name for name in findings.names}
    assert [name[mention.form] for mention in sorted(findings.mentions, key=lambda own: own.start)] == firms
