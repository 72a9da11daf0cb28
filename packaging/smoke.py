"""Does the main job once with an installed or bundled command, and fails if a step does.

python packaging/smoke.py dist/graphrag-explorer/graphrag-explorer
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent.parent / "samples"


def main(command: list[str]) -> None:
    with tempfile.TemporaryDirectory() as work:
        environment = os.environ | {"GRAPHRAG_EXPLORER_HOME": work, "QT_QPA_PLATFORM": "offscreen"}
        page, picture = Path(work, "deal.html"), Path(work, "window.png")

        def run(*words: object) -> bytes:
            print("+", words[0], flush=True)
            whole = [*command, *map(str, words), "-w", str(Path(work, "deal.graph"))]
            return subprocess.check_output(whole, env=environment, timeout=900)

        run("ingest", SAMPLES / "due-diligence")
        hits = json.loads(run("search", "Who acquired Orvane Logistics?", "--mode", "vector", "--json"))["hits"]
        if not any("Orvane" in hit["text"] for hit in hits):
            sys.exit("The search by vectors missed its passage.")
        if not json.loads(run("path", "Марина Ланская", "Orvane Logistics", "--json"))["paths"]:
            sys.exit("The Russian and the English documents are not tied.")
        run("export", "-o", page)
        run("gui", "--screenshot", picture)
        print(f"The page has {page.stat().st_size} bytes, and the window's picture {picture.stat().st_size}.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["graphrag-explorer"])
