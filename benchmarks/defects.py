"""How often `diagnose` has the faulty function among its first, over seeded random mutations of a real package.

python benchmarks/defects.py PACKAGE FOLDER [--seed 1] [--count 30] [--python PYTHON]

PACKAGE is installed for PYTHON, with its tests, beside pytest and pytest-cov. Only a copy in FOLDER is changed. One
mutation at a time is drawn from all that its functions allow, and counts if a test then fails. The logs and the
coverage stay in FOLDER, so a second run only diagnoses.
"""

import argparse
import ast
import copy
import json
import random
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from explorer import Workspace

PAIRS = (
    *((ast.Eq, ast.NotEq), (ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Is, ast.IsNot), (ast.In, ast.NotIn)),
    *((ast.Add, ast.Sub), (ast.Mult, ast.FloorDiv), (ast.And, ast.Or)),
)
OPPOSITE = {one: other for pair in PAIRS for one, other in (pair, pair[::-1])}
MOST_BYTES = 2 << 30


class Mutation(NamedTuple):
    """`start` and `end` count bytes."""

    document: str
    function: str
    line: int
    kind: str
    start: int
    end: int
    code: str


def changes(node: ast.AST) -> Iterator[tuple[str, ast.AST, ast.AST]]:
    """The kind of each change, the node that it replaces, and the new one."""
    changed = copy.copy(node)
    match changed:
        case ast.Compare(ops=[op]) if type(op) in OPPOSITE:
            changed.ops = [OPPOSITE[type(op)]()]
            yield "comparison", node, changed
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in OPPOSITE:
            changed.op = OPPOSITE[type(op)]()
            yield "operator", node, changed
        case ast.If(test=test) | ast.IfExp(test=test):
            yield "condition negated", test, ast.UnaryOp(ast.Not(), test)
        case ast.Constant(value=int(value)):
            yield "constant", node, ast.Constant(not value if isinstance(value, bool) else value + 1)
        case ast.Call(args=[first, second, *rest]):
            changed.args = [second, first, *rest]
            yield "arguments swapped", node, changed
        case ast.Return(value=ast.expr() as value):
            yield "None returned", value, ast.Constant(None)
        case ast.Expr(value=ast.Call()) | ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield "statement deleted", node, ast.Pass()


def functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + child.name, child
        else:
            yield from functions(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def is_test(document: str) -> bool:
    return bool(re.search(r"(?:^|/)(?:tests?/|test_|conftest)", document))


def mutations(root: Path) -> Iterator[Mutation]:
    for file in sorted(root.rglob("*.py")):
        if is_test(document := file.relative_to(root).as_posix()):
            continue
        source = file.read_bytes()
        starts = [0, 0, *(found.end() for found in re.finditer(b"\n", source))]
        for name, function in functions(ast.parse(source)):
            for node in (node for statement in function.body for node in ast.walk(statement)):
                for kind, old, new in changes(node):
                    start, end = starts[old.lineno] + old.col_offset, starts[old.end_lineno] + old.end_col_offset
                    code = f"({ast.unparse(new)})" if isinstance(new, ast.expr) else ast.unparse(new)
                    yield Mutation(document, name, old.lineno, kind, start, end, code)


@contextmanager
def applied(root: Path, mutation: Mutation) -> Iterator[None]:
    file = root / mutation.document
    source = file.read_bytes()

    def write(content: bytes) -> None:
        file.write_bytes(content)
        for compiled in file.parent.glob(f"__pycache__/{file.stem}.*"):
            compiled.unlink()

    write(source[: mutation.start] + mutation.code.encode() + source[mutation.end :])
    try:
        yield
    finally:
        write(source)


def run_tests(python: str, root: Path, package: str, case: Path, seconds: float, *more: str) -> int | None:
    """pytest's exit code, or None if the tests hang."""
    (settings := root.parent / "coveragerc").write_text(
        f"[run]\ndata_file = {root.parent / 'coverage'}\n[json]\nshow_contexts = True\n"
    )
    case.with_suffix(".json").unlink(missing_ok=True)
    covered = [f"--cov={package}", "--cov-context=test", f"--cov-config={settings}", f"--cov-report=json:{case}.json"]
    with case.with_suffix(".log").open("wb") as log:
        try:
            return subprocess.run(
                [python, "-m", "pytest", "-p", "no:cacheprovider", f"--rootdir={root}", *covered, *more, package],
                cwd=root,
                stdout=log,
                stderr=log,
                timeout=seconds,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES)),
            ).returncode
        except subprocess.TimeoutExpired:
            return None


def make_cases(python: str, package: str, root: Path, seed: int, count: int) -> list[Mutation]:
    where = f"import {package}; print({package}.__path__[0])"
    installed = subprocess.check_output([python, "-c", where], text=True).strip()
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(installed, root / package, ignore=shutil.ignore_patterns("__pycache__"))
    began = time.monotonic()
    run_tests(python, root, package, root.parent / "sound", 600)
    seconds = 5 + 3 * (time.monotonic() - began)
    broken = re.findall(r"^(?:FAILED|ERROR) (\S+)", (root.parent / "sound.log").read_text(), re.MULTILINE)
    left_out = [f"--deselect={test}" if "::" in test else f"--ignore={test}" for test in broken]
    drawn, kept, outcomes = list(mutations(root)), list[Mutation](), Counter[str]()
    random.Random(seed).shuffle(drawn)
    for mutation in drawn:
        with applied(root, mutation):
            code = run_tests(python, root, package, root.parent / str(len(kept)), seconds, *left_out)
        outcomes["hung" if code is None else "failed a test" if code in (1, 2) else "failed none"] += 1
        kept += [mutation] if code in (1, 2) else []
        if len(kept) == count:
            break
    print(f"Of {len(drawn)} possible mutations: {dict(outcomes)}. Tests that fail unchanged, left out: {len(broken)}.")
    return kept


def ranks(workspace: Workspace, case: Path, mutation: Mutation) -> dict[str, int | None]:
    log, coverage = case.with_suffix(".log"), case.with_suffix(".json")
    plain = workspace.diagnose(log, limit=1000)
    # A package that cannot be imported leaves no coverage.
    covered = workspace.diagnose(log, coverage=coverage, limit=1000) if coverage.exists() else plain
    frames = (frame for failure in plain.failures for frame in reversed(failure.frames))
    orders = {
        "stack trace alone": [(f.document, f.function) for f in frames if f.document and not is_test(f.document)],
        "without coverage": [(suspect.document, suspect.function) for suspect in plain.suspects],
        "with coverage": [(suspect.document, suspect.function) for suspect in covered.suspects],
    }
    fault = mutation.document, mutation.function
    return {way: [*dict.fromkeys(order)].index(fault) + 1 if fault in order else None for way, order in orders.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("package")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--python", default=sys.executable)
    given = parser.parse_args()
    folder = given.folder.resolve() / f"{given.package}-{given.seed}-{given.count}"
    root, listing = folder / "copy", folder / "mutations.json"
    folder.mkdir(parents=True, exist_ok=True)
    if not listing.exists():
        listing.write_text(json.dumps(make_cases(given.python, given.package, root, given.seed, given.count)))
    found = []
    with Workspace(folder / "code.graph") as workspace:
        for number, mutation in enumerate(map(Mutation._make, json.loads(listing.read_text()))):
            with applied(root, mutation):
                workspace.ingest(root, profile="code", vectors=False)
                found.append(ranks(workspace, folder / str(number), mutation))
            print(number, *found[-1].values(), f"{mutation.document}:{mutation.line}", mutation.function, mutation.kind)
    for way in found[0]:
        first, five = (sum((each[way] or sys.maxsize) <= most for each in found) for most in (1, 5))
        print(f"{way:18} first: {first}/{len(found)}   in the first five: {five}/{len(found)}")


if __name__ == "__main__":
    main()
