from pathlib import Path

from explorer.gate import Clearance, Gate
from explorer.store.sqlite import SqliteStore


def test_a_hidden_name_leaves_neither_in_column_headers_nor_in_an_answer(workspace, write_folder):
    rows = "\n".join(f"| Crate {number} | paid in full |" for number in range(40))
    opening = "The depot opened in May.\n\nVelmont Trading Ltd runs the depot."
    text = f"{opening}\n\n| Goods | Velmont Trading Ltd |\n|---|---|\n{rows}"
    workspace.ingest(write_folder({"depot.md": text}), vectors=False, chunk_size=100)
    tables, firm = (workspace.search(question) for question in ("crate 39", "Who runs the depot?"))
    assert "Velmont" in tables.hits[0].passage.context and "Velmont" in firm.answers[0].text
    store = SqliteStore(Path(workspace.location))
    gate = Gate(store, Clearance(hidden=frozenset({workspace.graph.node("Velmont Trading").id})))
    cleared = [gate.search_result(found) for found in (tables, firm)]
    store.close()
    assert cleared[0].hits
    assert "Velmont" not in repr([(found.answers, [hit.passage for hit in found.hits]) for found in cleared])
