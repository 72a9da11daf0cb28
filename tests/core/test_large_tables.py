"""The tables of a graph that is too large to sort whole."""

from explorer.workspace import listing
from explorer.workspace.listing import Wanted


def test_the_main_entities_are_listed_and_any_other_is_found_by_name(ingested, monkeypatch):
    text = "Edith Marlowe founded Marlowe Optics. Edith Marlowe leads Marlowe Optics.\n\nIda Berg works at Calder Bank."
    tables = ingested({"a.txt": text}).views.listing
    monkeypatch.setattr(listing, "MOST_ENTITIES", 2)

    def names(text):
        return [node.name for node in tables.entities(Wanted("name", False, text), 0, 10)[0]]

    def ties(text):
        return {(row.source, row.target) for row in tables.relations(Wanted("weight", True, text), 0, 10)[0]}

    assert names("") == ["Edith Marlowe", "Marlowe Optics"] and names("berg person") == ["Ida Berg"]
    assert ties("") == {("Edith Marlowe", "Marlowe Optics")}
    assert ties("berg") == {("Ida Berg", "Calder Bank")}
