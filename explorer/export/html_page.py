"""One interactive page that needs nothing else: pyvis's vis-network, with our own template."""

import base64
import hashlib
from pathlib import Path

from explorer.export.content import Content
from explorer.export.page_data import PageData

_ASSETS = Path(__file__).parent / "page"
_SCRIPTS = ("data.js", "drawing.js", "labels.js", "parts.js", "finding.js", "details.js", "sidebar.js", "start.js")
_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False, "randomSeed": 0},
    "nodes": {"shape": "dot", "borderWidth": 0, "chosen": False},
    "edges": {"smooth": False, "chosen": False, "arrowStrikethrough": False},
    "interaction": {
        "selectConnectedEdges": False,
        "keyboard": {"enabled": True, "bindToWindow": False, "autoFocus": False, "speed": {"zoom": 0}},
    },
}


def html_page(content: Content) -> list[str]:
    from pyvis.network import Network

    network = Network(directed=True, heading=content.title)
    library = Path(network.template_dir, "lib", "vis-9.1.2", "vis-network.min.js").read_text(encoding="utf-8")
    own = "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    scripts = [library.partition("//# sourceMappingURL")[0], f'"use strict";\n{own}']
    data = PageData(content)
    # Assigned whole: `add_edge` takes quadratic time.
    network.nodes, network.edges, network.options = data.nodes, data.edges, _OPTIONS
    network.set_template_dir(str(_ASSETS), "page.html")
    network.templateEnv.autoescape = True
    network.templateEnv.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    network.templateEnv.globals |= {
        "scripts": scripts,
        "script_hashes": [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts],
        "about": data.about,
        "lead": content.lead,
    }
    return [network.generate_html()]
