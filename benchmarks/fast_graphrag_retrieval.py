"""fast-graphrag's retrieval beside ours, on the same graph and with the same embedder.

    python benchmarks/fast_graphrag_retrieval.py DATA [--row 2wiki] [--questions 200] [--work DIR]

The library asks an LLM for the entities in a question. Our extractor stands in for it, and is not timed.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path
from statistics import mean, quantiles

from corpora import ROWS, build_workspace, questions
from fast_graphrag import GraphRAG
from fast_graphrag._llm._base import BaseEmbeddingService, BaseLLMService

from explorer import Workspace
from explorer.ingest.extract import extract
from explorer.model.parsed import Block, Parsed
from explorer.profile import Profile


def stock_search(workspace: Workspace):
    embedder = workspace.embedder()

    class Embeddings(BaseEmbeddingService):
        async def encode(self, texts, model=None):
            return embedder.embed(texts)

    config = GraphRAG.Config(
        llm_service=BaseLLMService(""), embedding_service=Embeddings(embedder.embed(["size"]).shape[1])
    )
    state, run = GraphRAG(workspace.location, "", "", [], config=config).state_manager, asyncio.Runner().run
    # Its own `query` loads the files anew for each question. They are loaded once here, as a server would.
    run(state.query_start())

    def search(question: str, names: list[str]) -> list[str]:
        context = run(state.get_context(question, {"named": names, "generic": []}))
        return [chunk.metadata["document"] for chunk, _ in context.chunks] if context else []

    return search


def names_in(question: str) -> list[str]:
    found = extract(Parsed(question, (Block("paragraph", 0, len(question)),)), "question", Profile())
    return [name.name.upper() for name in found.names]


def table_row(label: str, search, asked: list[tuple[str, set[str]]]) -> str:
    recalls, times = [], []
    for question, gold in asked:
        names, started = names_in(question), time.perf_counter()
        documents = search(question, names)
        times.append(1000 * (time.perf_counter() - started))
        recalls.append(len(gold.intersection(Path(d).stem for d in list(dict.fromkeys(documents))[:5])) / len(gold))
    return f"| {label} | {100 * mean(recalls):.1f} | {quantiles(times, n=20)[-1]:.0f} ms |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the question sets")
    parser.add_argument("--row", choices=ROWS, default="2wiki")
    parser.add_argument("--questions", type=int, default=200, help="how many of the set's questions")
    parser.add_argument("--work", type=Path, help="keep the ingested corpus here for the next run")
    options = parser.parse_args()
    asked = questions(options.data, ROWS[options.row])[: options.questions]
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch, "working directory")
        with Workspace(build_workspace(options.data, ROWS[options.row], options.work or Path(scratch))) as source:
            source.copy_to(directory, store="fast-graphrag")
        with Workspace(directory) as workspace:

            def our_search(question: str, names: list[str]) -> list[str]:
                return [hit.passage.document for hit in workspace.search(question, k=8).hits]

            print("| Retrieval | recall@5 | Query p95 |\n|---|---|---|")
            print(table_row("GraphRAG Explorer, hybrid", our_search, asked))
            print(table_row("fast-graphrag", stock_search(workspace), asked))


if __name__ == "__main__":
    main()
