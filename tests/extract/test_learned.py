"""The fact model in an ingest, with its real weights."""

import shutil

import numpy as np
import pytest

from explorer import Workspace
from explorer.errors import Cancelled
from explorer.lang import DEFAULT
from explorer.lang.found import Span
from explorer.lang.ru import cues as russian_cues
from explorer.llm.facts import model as fact_model
from explorer.llm.facts.slots import FAMILIES, WEIGHTS, extent, slots_of
from explorer.llm.fast_encoder import tokenizer_of
from explorer.llm.model_files import model_folder
from explorer.progress import silent
from explorer.settings import DEFAULT_EMBEDDING_MODEL
from explorer.workspace import learning
from tests.core.graphs import analyse_in_this_process, contents
from tests.learned import FACTS, FILES, learned_facts


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    analyse_in_this_process(monkeypatch)


@pytest.fixture
def folder(write_folder):
    return write_folder(FILES)


def test_an_ingest_adds_facts_with_their_quotes_in_three_languages(workspace, folder):
    workspace.ingest(folder, vectors=False)
    assert not learned_facts(workspace)
    assert workspace.ingest().learned == len(FILES)
    found = learned_facts(workspace)
    assert set(found) == FACTS
    for (_, _, target), quote in found.items():
        assert quote.text in FILES[quote.document] and 0.7 <= quote.confidence <= 1
        assert target[:4] in quote.text or quote.document == "contract.txt"
    assert workspace.ingest().learned == 0
    assert not workspace.check()


def test_a_firm_that_was_taken_for_a_person_is_corrected_until_the_model_is_switched_off(workspace, write_folder):
    text = "Norvik Holdings Ltd has long-standing partnerships with several retailers, including Dalvik Maarn."
    workspace.ingest(write_folder({"a.txt": text}))
    assert set(learned_facts(workspace)) == {("Norvik Holdings Ltd", "partner_of", "Dalvik Maarn")}
    assert not workspace.graph.top_nodes(50, types=["person"])
    workspace.ingest(learned_facts=False)
    assert [node.name for node in workspace.graph.top_nodes(50, types=["person"])] == ["Dalvik Maarn"]


def test_an_abbreviation_of_everyday_words_is_no_firm(workspace, write_folder):
    text = "Norvik Holdings Ltd has long-standing partnerships with several makers, including OEMs and Dalvik Maarn."
    workspace.ingest(write_folder({"a.txt": f"An original equipment manufacturer (OEM) sells parts. {text}"}))
    assert set(learned_facts(workspace)) == {("Norvik Holdings Ltd", "partner_of", "Dalvik Maarn")}


def test_two_people_do_not_swap_their_firms(workspace, write_folder, monkeypatch):
    monkeypatch.setattr(russian_cues, "CUES", russian_cues.CUES._replace(floor=0))  # The floor would hide the swap.
    text = (
        "Второе и третье места между собой поделили основной собственник «Севледа» Виктор Ланской "
        "и совладелец «Норвика» Олег Дронов. Первым прибыл Зуев, затем Ершов и глава «Тесселя» Андрей Белов, "
        "последними — Громов и глава «Калдера» Павел Круглов."
    )
    workspace.ingest(write_folder({"a.txt": text}))
    facts = workspace.graph.facts(types=["owns", "leads", "works_at"])
    assert {tuple(workspace.graph.node(end).name[:4] for end in (r.source, r.target)) for r, _ in facts} == {
        ("Викт", "Севл"),
        ("Олег", "Норв"),
        ("Андр", "Тесс"),
        ("Паве", "Калд"),
    }


def test_it_finds_short_chinese_company_names(workspace, write_folder):
    workspace.ingest(write_folder({"a.txt": "青禾乳业的销量去年超过了华岭，双方均未回应。今天天气很好。"}))
    assert {node.name for node in workspace.graph.top_nodes(50, types=["organization"])} == {"青禾乳业", "华岭"}


def test_order_batches_and_stops_do_not_change_the_graph(workspace, folder, write_folder, tmp_path, monkeypatch):
    workspace.ingest(folder)
    monkeypatch.setattr(learning, "_WAVE_SECONDS", 0)

    def stop_midway(progress):
        if progress.stage == "facts" and progress.done == 2:
            raise Cancelled

    with Workspace(tmp_path / "other.graph") as other:
        first, *rest = sorted(FILES, reverse=True)
        other.ingest(write_folder({first: FILES[first]}, "again"))
        with pytest.raises(Cancelled):
            other.ingest(write_folder(FILES, "again"), progress=stop_midway)
        assert other.ingest().learned == len(rest) - 2
        assert contents(other) == contents(workspace)


def test_switching_it_off_leaves_the_rules_graph_and_reads_no_file(workspace, folder):
    workspace.ingest(folder, vectors=False)
    by_rules = contents(workspace)
    workspace.ingest()
    with_model = contents(workspace)
    assert workspace.ingest(learned_facts=False).read == 0
    assert contents(workspace) == by_rules != with_model
    assert workspace.ingest().learned == 0
    workspace.ingest(learned_facts=True)
    assert contents(workspace) == with_model


def test_corrections_outlast_an_edit_of_the_file(workspace, folder):
    workspace.ingest(folder)
    rejected = next(fact for fact in FACTS if fact[0].isascii())
    workspace.edits.unrelate(*rejected)
    workspace.edits.note("华岭", "Only the model knows this name.")
    for name, text in FILES.items():
        (folder / name).write_text(f"{text}\n\n2024\n", encoding="utf-8")
    assert not workspace.ingest().warnings
    assert set(learned_facts(workspace)) == FACTS - {rejected}
    assert workspace.graph.node("华岭").note


def test_an_llm_gives_the_same_graph_before_the_model_or_after(workspace, write_folder, tmp_path, server):
    folder = write_folder({"zh.txt": FILES["zh.txt"]})
    entities = [{"name": name, "type": "organization"} for name in ("华岭", "青禾乳业")]
    relation = {"source": "华岭", "type": "advises", "target": "青禾乳业", "quote": FILES["zh.txt"]}
    with Workspace(tmp_path / "other.graph") as other:
        for each, vectors in ((workspace, True), (other, False)):
            each.ingest(folder, vectors=vectors)
            server.reply({"entities": entities, "relations": [relation]})
            each.refiner.refine(server.connection())
        other.ingest()
        assert contents(other) == contents(workspace)
        assert {"llm", "learned"} <= {fact.quote.origin for fact in other.graph.facts()}


def test_damaged_weights_give_a_warning_and_the_next_ingest_finishes(workspace, folder, tmp_path, monkeypatch):
    damaged = tmp_path / "weights.npz"
    damaged.write_bytes(WEIGHTS.read_bytes()[:1000])
    monkeypatch.setattr(fact_model, "WEIGHTS", damaged)
    fact_model.load_fact_model.cache_clear()
    [warning] = workspace.ingest(folder).warnings
    assert "The fact model could not be loaded" in warning and workspace.graph.counts().entities
    shutil.copy(WEIGHTS, damaged)
    assert workspace.ingest().learned == len(FILES)


def test_the_shipped_model_is_small_and_runs_as_it_was_trained():
    import torch

    from training.network import Input, Network

    assert WEIGHTS.stat().st_size <= 15_000_000
    base, stored = model_folder(DEFAULT_EMBEDDING_MODEL, silent), dict(np.load(WEIGHTS))
    network = Network(base, {}).eval()
    names = {name: name.removeprefix("encoder.").replace("/", ".") for name in network.state_dict()}
    network.load_state_dict({n: torch.tensor(stored[own] * stored.get(f"{own}.scale", 1)) for n, own in names.items()})
    text = "Ida Berg of Norvik said that Calder had bought Tessel in 2019."
    types = {"Ida Berg": "person"} | dict.fromkeys(("Norvik", "Calder", "Tessel"), "organization")
    spans = [Span(text.index(name), text.index(name) + len(name), type, name) for name, type in types.items()]
    slots = slots_of(tokenizer_of(base), text, spans, folded=True)
    links = fact_model.load_fact_model(base).read(DEFAULT, text, spans).links
    pairs = [(spans.index(link.subject), spans.index(link.object)) for link in links]
    assert [(pair, link.family) for pair, link in zip(pairs, links, strict=True)] == [
        ((0, 1), "work"),
        ((2, 3), "owns"),
    ]
    [logits], _ = network([Input(slots, [extent(slots, span) for span in spans], pairs)])
    slopes, offsets = torch.tensor(stored["calibration.en"])
    for link, expected in zip(links, (logits * slopes + offsets).sigmoid().tolist(), strict=True):
        assert link.confidence == pytest.approx(expected[FAMILIES.index(link.family)], abs=0.05)
