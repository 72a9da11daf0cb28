"""What reaches a model, and what a chat keeps."""

import pytest

from explorer import Filter
from explorer.text import fold
from tests.llm.test_refine import NOTHING

PUBLIC = Filter(paths=("pub",))
FILES = {
    "pub/news.md": "Pellam Audit acquired Quillon Trust. Daniel Mercer leads Pellam Audit.",
    "hr/pay.md": "Rita Oakhurst works at Pellam Audit. Her salary is 987654 euros.",
}


@pytest.fixture
def papers(workspace, write_folder):
    workspace.ingest(write_folder(FILES), vectors=False)
    return workspace


def sent(server):
    return fold(repr([request.body for request in server.requests]))


@pytest.mark.parametrize("memory", ["buffer", "summary", "buffer-summary", "vector", "graph"])
def test_a_filter_binds_the_history_too(papers, server, memory):
    server.default = "Rita Oakhurst earns 987654 [1]."
    llm = server.connection()
    papers.chats.ask("c", "What is the salary of Rita Oakhurst?", llm, memory=memory)
    papers.chats.ask("c", "What did I ask?", llm)
    server.requests.clear()
    server.default = "Daniel Mercer [1]."
    turn = papers.chats.ask("c", "And who leads it, the Pellam Audit firm?", llm, within=PUBLIC)
    papers.chats.ask("c", "What did Pellam Audit acquire?", llm, within=PUBLIC)
    assert "oakhurst" not in sent(server) and "987654" not in sent(server)
    assert "who leads it" in server.chats[-1].prompt and "left out" in turn.answer.search_warnings[-1]


def test_erasing_all_takes_a_replaced_fact_too(papers, server):
    llm = server.connection()
    for words in ("I work at Globex.", "I work at Initech."):
        papers.chats.ask("c", words, llm, memory="graph")
    papers.chats.erase_all()
    server.requests.clear()
    papers.chats.ask("c", "Where do I work?", llm, memory="buffer")
    kept = fold(papers.chats.markdown("c")) + sent(server)
    assert "globex" not in kept and "initech" not in kept


def test_a_forgotten_source_leaves_chats_and_runs(workspace, write_folder, server, tmp_path):
    secret = write_folder({"pay.md": FILES["hr/pay.md"]}, "hr")
    workspace.ingest(secret, write_folder({"news.md": FILES["pub/news.md"]}, "pub"), vectors=False)
    server.default = "It is 987654 [1]."
    workspace.chats.ask("c", "What salary does she get in euros?", server.connection(), memory="summary")
    (tmp_path / "q.jsonl").write_text('{"question": "What salary in euros?", "answer": "much"}')
    questions = workspace.evaluations.read_questions(tmp_path / "q.jsonl")
    run = workspace.evaluations.start(questions, modes=["keyword"], strategies=["rag"], llm=server.connection())
    workspace.evaluations.finish(run.id, llm=server.connection())
    workspace.forget(secret)
    assert workspace.chats.read("c")[0].question == "What salary does she get in euros?"
    workspace.close()
    assert b"987654" not in (tmp_path / "test.graph").read_bytes()


def test_nothing_of_an_unticked_passage_comes_back_as_a_fact(papers, server):
    secret = papers.search("salary").hits[0]
    preview = papers.assistant.prepare("Who works at Pellam Audit?", server.connection(), unticked=[secret.passage.id])
    assert "Oakhurst" not in preview.text and "Daniel Mercer" in preview.text
    assert [(left.passage, left.reason) for left in preview.left_out] == [(secret.passage.id, "unticked")]


def test_refining_a_part_summarises_nothing_outside_it(papers, server):
    server.default = NOTHING
    papers.refiner.refine(server.connection(), documents=["pub"], themes=True)
    assert "quillon" in sent(server) and "oakhurst" not in sent(server)


@pytest.mark.parametrize("gone", FILES)
def test_a_file_deleted_during_a_run_is_not_sent_and_its_reply_not_kept(papers, server, tmp_path, gone):
    def delete_it(request):
        (tmp_path / "docs" / gone).unlink()
        papers.ingest(vectors=False)
        return NOTHING

    server.default = NOTHING
    server.reply(delete_it)
    report = papers.refiner.refine(server.connection())
    assert report.refined == 1 and len(server.chats) == (2 if gone == "hr/pay.md" else 1)
