import pytest

from explorer.code.syntax import read_module
from explorer.code.targets import meant
from tests.code.shop import FILES, SALE_LOG
from tests.core.graphs import analyse_in_this_process

MORE = {
    "src/shop/gift.py": "import yaml\nfrom .cart import Cart as Base\n\nclass Gift(Base):\n"
    "    def wrap(self, paper, other: Base):\n        paper.label()\n        other.add(yaml.load(self.total()))\n",
    "src/shop/formats/yaml.py": "def load(text):\n    return text\n",
    "src/shop/old.py": b"# coding: cp1251\r\ndef greet():\r\n    print '\xef\xf0\xe8\xe2\xe5\xf2'\r\n",
    "setup.py": "import pathlib\npathlib.Path(__file__).with_name('ran').touch()\n",
    "README.md": "# Shop\n\n## Use\n\nCall it.\n",
    "coverage.json": '{"files": {}}',
    "venv/pyvenv.cfg": "home = /usr/bin\n",
    "venv/lib/site-packages/six.py": "def u(s):\n    return s\n",
}


def facts(workspace):
    graph = workspace.graph.subgraph([node.id for node in workspace._store.graph.top_nodes(1000)])
    names = {node.id: node.name for node in graph.nodes}
    return {(names[r.source], r.type, names[r.target]) for r in graph.relations}


def test_source_becomes_files_classes_and_functions_with_only_sure_ties(workspace, write_folder, monkeypatch):
    analyse_in_this_process(monkeypatch)
    folder = write_folder(FILES | MORE)
    workspace.ingest(folder, profile="code", vectors=False)
    ties = facts(workspace)
    assert {
        ("shop", "contains", "cart.py"),
        ("cart.py", "contains", "Cart"),
        ("Cart", "contains", "Cart.total"),
        ("cart.py", "imports", "prices.py"),
        ("Cart.total", "calls", "discount"),
        ("parse_price", "calls", "_cents"),
        ("Gift", "inherits", "Cart"),
        ("TestCart.test_sale", "tests", "Cart.total"),
        ("test_parse", "tests", "parse_price"),
        ("old.py", "contains", "greet"),
    } <= ties
    assert {target for source, _, target in ties if source == "Gift.wrap"} == {"Cart.add", "Cart.total"}
    [[hop]] = workspace.graph.paths(*workspace.graph.ids(["Cart.total", "discount"]), stated_only=True)[:1]
    assert hop.quotes[0].text == "return prices.discount(cents, percent) if percent else cents"
    assert workspace.search("percent discount").hits[0].passage.heading.endswith(("discount", "Cart.total"))
    assert workspace.graph.meant("Use").type == "section"
    status = {document.path: document for document in workspace.status()}
    assert status["src/shop/old.py"].reason.startswith("Line 3 cannot be parsed")
    assert status["src/shop/old.py"].encoding == "cp1251"
    assert "привет" in workspace.views.document("src/shop/old.py").text
    assert status["coverage.json"].reason.startswith("Skipped") and not any("six" in path for path in status)
    assert not (folder / "ran").exists()

    prices = folder / "src/shop/prices.py"
    prices.write_text(prices.read_text().replace("def discount", "def rebate"))
    assert workspace.diagnose(SALE_LOG).warnings[0].startswith("Changed since they were read: src/shop/prices.py")
    workspace.ingest(vectors=False)
    assert ties - facts(workspace) == {("Cart.total", "calls", "discount"), ("prices.py", "contains", "discount")}
    assert not workspace.check()


@pytest.mark.parametrize(
    ("target", "files", "expected"),
    [
        ("shop.cart.add", ["src/shop/cart.py", "src/shop/list.py"], "src/shop/cart.py"),
        ("shop.cart.add", ["cart.py", "list.py"], "cart.py"),
        ("shop.add", ["src/shop/cart.py", "tools/cart.py"], "src/shop/cart.py"),
        ("shop.add", ["shop/cart.py", "shop/list.py"], None),
        ("operator.add", ["tests/operator.py"], None),
    ],
)
def test_which_definition_an_import_means(target, files, expected):
    assert meant(tuple(target.split(".")), "tests/test_a.py", [(file, "add", file) for file in files]) == expected


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("def f():\n    return map(lambda load: load(), [])", []),
        ("def f():\n    def inner(load):\n        load()", []),
        ("def f(x):\n    match x:\n        case [load]:\n            load()", []),
        ("def f():\n    x = A()\n    x.run()\n    x = B()", ["lib.A", "?.run", "lib.B"]),
        ("def f():\n    x = None\n    x = A()\n    x.run(load())", ["lib.A", "lib.A.run", "lib.load"]),
        ("def f(x: Optional[A], y: Any):\n    x.run()\n    y.run()", ["lib.A.run", "?.run"]),
    ],
)
def test_a_call_is_tied_only_to_what_its_name_means_there(function, expected):
    module = read_module("a.py", f"from typing import Any, Optional\nfrom lib import A, B, load\n{function}\n")
    assert [".".join(each.target) for each in module.units[1].references if each.kind == "call"] == expected


def test_source_that_cannot_be_parsed_is_outlined_as_if_it_could():
    text = 'class A:\n    def f(\n        self,\n    ):\n        """\ndef no():\n"""\n        def g(): h()\n\nx = 1\n'

    def outline(module):
        return [(unit.name, unit.line, unit.end) for unit in module.units[1:]]

    broken = read_module("a.py", text + "$")
    assert broken.fault and outline(broken) == outline(read_module("a.py", text)) == [("A", 1, 8), ("A.f", 2, 8)]
