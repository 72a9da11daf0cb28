import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from explorer import Workspace
from explorer.cli.commands import app
from explorer.code.logs import read_failures
from explorer.code.program import Program
from explorer.code.ranking import diagnose
from explorer.errors import InputError
from tests.code.shop import FILES, PYTEST, SALE_LOG, line_of, printed
from tests.llm.fake_server import Say

PRICES, CART, TESTS = "src/shop/prices.py", "src/shop/cart.py", "tests/test_shop.py"
FAULT = "return total + total * percent // 100"


@pytest.fixture(scope="module")
def shop(make_graph):
    with Workspace(make_graph("shop", FILES, profile="code", vectors=False)) as opened:
        yield opened


@pytest.fixture(scope="module")
def run(shop, tmp_path_factory):
    """A copy of the project elsewhere, with the log, the JUnit report and the coverage of one coloured run."""
    folder = shutil.copytree(shop.sources()[0], tmp_path_factory.mktemp("ci") / "work")
    (folder / ".coveragerc").write_text("[run]\nsource = src\ndynamic_context = test_function\n")
    log = printed(folder, "-m", "coverage", "run", *PYTEST, "-v", "-l", "--color=yes", "--junitxml=junit.xml")
    (folder / "log").write_text(log)
    printed(folder, "-m", "coverage", "json", "--show-contexts")
    return folder


def traces(found):
    def places(trace):
        return [(frame.function, frame.line) for frame in trace.frames if frame.document]

    return {re.split("[.:]", f.test.partition("[")[0])[-1]: list(map(places, (*f.causes, f))) for f in found.failures}


def functions(found):
    return [suspect.function for suspect in found.suspects]


def in_source(files, log):
    return diagnose(Program(files), read_failures(log), None, 10)


DOT = [[("parse_price", 17), ("_cents", 12)], [("TestCart.test_dot", 23), ("parse_price", 19)]]


def test_a_chained_error_leads_to_its_first_cause_and_logged_traces_are_ignored(shop, run):
    found = shop.diagnose(run / "log")
    assert traces(found) == {
        "test_listed": [[("listed", 37), ("load", 29)]],
        "test_dot": DOT,
        "test_sale": [[("TestCart.test_sale", 14)]],
        "test_parse": [DOT[0], [("test_parse", 32), ("parse_price", 19)]],
        "test_group": [DOT[0], [("test_group", 46), ("parse_price", 19)], [("test_group", 48)]],
    }
    first = found.suspects[0]
    assert (first.document, first.function, first.line) == (PRICES, "_cents", 12) and not found.warnings
    assert first.why[0] == "The trace of ValueError ends in it, at line 12."
    copied = (run / "log").read_text().replace("  ", " \xa0")
    assert shop.diagnose(copied.encode()) == found
    assert traces(shop.diagnose(run / "junit.xml")) == traces(found)


@pytest.mark.parametrize("words", [(*PYTEST, "--tb=short"), (*PYTEST, "--tb=native"), ("-m", "unittest", TESTS)])
def test_each_style_of_trace_gives_the_same_frames(shop, run, words):
    found = traces(shop.diagnose(printed(run, *words).encode()))
    assert found["test_dot"] == DOT and found["test_sale"] == [[("TestCart.test_sale", 14)]]


@pytest.mark.parametrize(
    "prefix",
    [
        "2025-03-04T10:11:{n:02}.1234567Z ",
        "test (3.11, windows-latest)\tRun pytest\t2025-03-04T10:11:{n:02}.1234567Z ",
        "[2025-03-04T10:11:{n:02}.120Z] ",
        "#12 {n}.345 ",
        "tests-1  | ",
        "[10:11:{n:02}] :\t [Step 2/3] ",
        "    ",
    ],
)
def test_ci_prefixes_windows_paths_and_utf16_change_nothing(shop, run, prefix):
    log = (run / "log").read_text().replace(str(run), r"D:\a\shop\Shop")
    log = re.sub(r"/?(src/shop|tests)/(?=\w+\.py\W*(?:\[0m)?(?::\d|, line))", lambda at: at[0].replace("/", "\\"), log)
    assert r"src\shop\prices.py" in log
    log = "".join(f"{prefix.format(n=n % 60)}{line}\r\n" for n, line in enumerate(log.splitlines()))
    found, plain = shop.diagnose(log.encode("utf-16")), shop.diagnose(run / "log")
    assert (traces(found), found.suspects, found.warnings) == (traces(plain), plain.suspects, ())


def test_a_failed_assertion_leads_to_what_fed_it_and_not_to_what_came_after(shop):
    found = shop.diagnose(SALE_LOG)
    assert functions(found) == ["Cart.add", "Cart.total", "Cart.__init__", "discount", "TestCart.test_sale"]
    assert found.suspects[3].why == ("It is reached through Cart.total.",)
    listed = shop.diagnose(b"FAILED tests/test_shop.py::TestCart::test_sale - AssertionError: 220 != 180")
    assert {"Cart.label", "discount"} <= set(functions(listed))


def test_coverage_finds_the_line_that_only_the_failing_test_ran(shop, run):

    first = shop.diagnose(SALE_LOG, coverage=run / "coverage.json").suspects[0]
    assert (first.function, first.ochiai, first.line) == ("discount", 1, line_of(PRICES, "percent > 50"))
    assert first.why[0].startswith("Line 23 ran in 1 of 1 failing tests and 0 of 4 passing ones")


def covered(lines):
    files = {rf"C:\py\Lib\site-packages\shop\{name}": {"contexts": own} for name, own in lines.items()}
    return json.dumps({"files": files}).encode()


def test_pytest_covs_contexts_tell_parameters_apart_and_join_phases(shop):
    bad, good = "tests/test_shop.py::test_parse[a|b - 1.5]", "tests/test_shop.py::test_parse[2]"
    lines = {
        "10": [""],
        "11": [f"{bad}|setup", f"{bad}|run", f"{good}|run"],
        "12": [f"{bad}|run"],
        "22": [f"{bad}|run"],
    }
    found = shop.diagnose(f"FAILED {bad} - ValueError".encode(), coverage=covered({"prices.py": lines}))
    assert [(own.function, own.line, own.ochiai) for own in found.suspects[:1]] == [("_cents", 12, 1)]
    assert "1 of 1 failing tests and 0 of 1 passing" in found.suspects[0].why[0]
    assert "discount" not in functions(found)


@pytest.mark.parametrize(
    ("coverage", "warning"),
    [
        (covered({"other.py": {"1": ["a|run"]}}), "of no file in this workspace"),
        (covered({"prices.py": {"11": ["tests/test_x.py::test_y|run"]}}), "No failing test"),
        (covered({"prices.py": {"13": ["test_shop.TestCart.test_sale"]}}), "another version of src/shop/prices.py"),
        (json.dumps({"files": {CART: {"executed_lines": [6, 9, 12]}}}).encode(), "--show-contexts"),
    ],
)
def test_coverage_that_cannot_serve_is_said_to(shop, coverage, warning):
    found = shop.diagnose(SALE_LOG, coverage=coverage)
    assert warning in found.warnings[0] and "discount" in functions(found)
    assert not any(own.ochiai for own in found.suspects)


@pytest.mark.parametrize(
    ("log", "coverage", "error"),
    [
        (b"", None, "shows no failure"),
        (b"Traceback (most recent call last):\n3 passed in 0.1s", None, "shows no failure"),
        (b"src/shop/cart.py:9: DeprecationWarning: old\nsrc/shop/cart.py:6: error: Need a type", None, "no failure"),
        (b"PK\x03\x04" + bytes(range(256)) * 4, None, "not text"),
        ("missing.log", None, "Cannot read missing.log"),
        (SALE_LOG, b"SQLite format 3\0\xff", "coverage json --show-contexts"),
        (SALE_LOG, b'{"files": [1]}', "coverage json --show-contexts"),
    ],
)
def test_bad_input_gets_a_clear_error(shop, log, coverage, error):
    with pytest.raises(InputError, match=error):
        shop.diagnose(log, coverage=coverage)


def test_a_workspace_without_code_says_what_to_do(workspace):
    with pytest.raises(InputError, match="--profile code"):
        workspace.diagnose(SALE_LOG)


def test_a_log_of_another_version_is_followed_by_its_code_and_a_namesake_library_is_not_ours():
    found = in_source(FILES | {TESTS: "\n\n\n" + FILES[TESTS]}, SALE_LOG.decode())
    assert traces(found) == {"test_sale": [[("TestCart.test_sale", 17)]]} and "another version" in found.warnings[0]
    log = (
        'Traceback (most recent call last):\n  File "/v/site-packages/other/prices.py", line 12, in f\n    g()\nOSError'
    )
    found = in_source({"prices.py": FILES[PRICES]}, log)
    assert not found.suspects and found.warnings[0].startswith("Nothing in the log leads")


def test_errors_of_collection_doctests_recursion_and_signatures(write_folder):
    files = {
        "src/broken.py": "def fine():\n    return 1\n\n\ndef wrong():\n    return 1 +\n",
        "src/table.py": "def build():\n    return {}['k']\n\n\nTABLE = build()\n",
        "src/maths.py": 'def double(n):\n    """\n    >>> double(3)\n    6\n    """\n    return n * n\n\n\n'
        'def down(n):\n    """Traceback (most recent call last):\n      File "x.py", line 1\n    KeyError: 1"""\n'
        "    return down(n - 1)\n\n\ndef half():\n    return 1\n",
        "tests/test_a.py": "import broken\n",
        "tests/test_b.py": "import table\n",
        "tests/test_c.py": "from maths import *\n\ndef test_r():\n    down(1)\n\ndef test_s():\n    double(half(4))\n",
    }
    words = "--doctest-modules", "--continue-on-collection-errors", "src/maths.py", "tests"
    failures = read_failures(printed(write_folder(files), *PYTEST, *words))
    found = {each.test: diagnose(Program(files), [each], None, 1) for each in failures}
    assert {test: (own.suspects[0].function, own.failures[0].error[:11]) for test, own in found.items()} == {
        "tests/test_a.py": ("wrong", "SyntaxError"),
        "tests/test_b.py": ("build", "KeyError: '"),
        "src/maths.py::maths.double": ("double", "DocTestFail"),
        "tests/test_c.py::test_r": ("down", "RecursionEr"),
        "tests/test_c.py::test_s": ("half", "TypeError: "),
    }
    assert len(found["tests/test_c.py::test_r"].failures[0].frames) == 2
    assert not any(own.warnings for own in found.values())


def test_a_later_run_in_the_same_log_is_read(shop):
    log = b"=== warnings summary ===\nsrc/shop/cart.py:9: UserWarning: x\n3 passed, 1 warning in 0.1s\n" + SALE_LOG
    assert shop.diagnose(log) == shop.diagnose(SALE_LOG)


def test_a_crash_with_no_test_and_a_dump_of_a_hung_one(run):
    log = printed(run, "-c", "import shop; shop.parse_price('x')")
    assert functions(in_source(FILES, log))[:2] == ["_cents", "parse_price"]
    frames = (f'  File "/app/{PRICES}", line {line} in {name}' for name, line in (("_cents", 11), ("parse_price", 17)))
    dump = "\n".join(["Timeout (0:00:05)!", "Thread 0x00007f (most recent call first):", *frames])
    assert functions(in_source(FILES, dump))[:2] == ["_cents", "parse_price"]


def command(*words, **more):
    return CliRunner().invoke(app, ["diagnose", *map(str, words)], **more)


def test_the_command_reads_a_pipe_and_prints_the_trace_and_the_suspects(shop):
    printout = command("-", "-w", shop.location, "-k", 1, input=SALE_LOG).stdout
    assert "  tests/test_shop.py:14 in TestCart.test_sale  self.assertEqual(paid, 180)\n" in printout
    assert "\n1. Cart.add  src/shop/cart.py:8\n" in printout and "\n2. " not in printout


def test_the_command_gives_a_report_with_cited_lines(shop, run, server):
    def report(request):
        number = re.findall(r"\[(\d)\] src/shop/prices.py \| discount, lines 22-25", request.prompt)[0]
        return f"The sign is wrong in `{FAULT}` [{number}]."

    server.reply(
        Say(calls=[("callers", {"name": "discount"})]), Say(calls=[("read_function", {"name": "Cart"})]), report
    )
    (run / "sale.log").write_bytes(SALE_LOG)
    llm = server.connection("openai")
    flags = "--llm", "openai", "--model", llm.model, "--base-url", llm.base_url, "--coverage", run / "coverage.json"
    done = command(run / "sale.log", "-w", shop.location, *flags, "--json")
    result = json.loads(done.stdout)
    assert [result["suspects"][0][key] for key in ("document", "function", "line")] == [PRICES, "discount", 23]
    [cited] = result["report"]["citations"]
    assert (cited["document"], cited["line"], cited["quote"]) == (PRICES, line_of(PRICES, FAULT), FAULT)
    assert not result["report"]["warnings"]
    assert "Suspect 1: discount" in server.chats[0].prompt and "220 != 180" in server.chats[0].prompt
    assert "Cart.total, line 13, calls discount" in server.chats[1].prompt
    assert "self.items.append((name, cents))" in server.chats[2].prompt


def test_only_an_agent_over_code_is_offered_its_tools(shop, workspace, server):
    def offered(opened):
        return json.dumps(opened.assistant.prepare("What?", server.connection("openai"), strategy="agent").body)

    assert "read_function" in offered(shop) and "read_function" not in offered(workspace)
