import gzip
import io
import json
import zipfile
from datetime import date
from ipaddress import ip_address
from itertools import pairwise
from pathlib import Path

import httpx
import pytest

from explorer import Cancelled, ExplorerError
from explorer.ingest.web.addresses import page_name, parsed
from explorer.ingest.web.network import is_public
from tests.web.site import article, sitemap

pytestmark = pytest.mark.usefixtures("reading_here")
DEAL = article("The deal", "Acme Corp acquired Brill Ltd.", '<meta name="date" content="2021-05-04">')


@pytest.fixture
def ingest(workspace):
    return lambda *given, **options: workspace.ingest(*given, **{"vectors": False, "pace": 0} | options)


def ledger(workspace):
    return {document.path.partition("/")[2]: document for document in workspace.status()}


def three_pages(site):
    site.pages |= {f"/{name}": article(name, f"The page about {name}.") for name in "abc"}
    return [f"{site.url}/{name}" for name in "abc"]


def test_the_command_keeps_a_list_of_pages_with_their_addresses_and_dates(site, command, tmp_path):
    linked = '<script type="application/ld+json">{"datePublished": "2020-02-03T10:00"}</script>'
    site.pages = {"/news/deal": DEAL, "/b": article("B", 'See <a href="news/deal#top">the deal</a>.', linked)}
    (tmp_path / "list.txt").write_text(f"\ufeff# Press\n{site.url}/b?utm_source=x\n\n{site.url}/typo\n", "utf-8")
    graph, out = tmp_path / "w.graph", tmp_path / "out.json"
    flags = ["--urls", tmp_path / "list.txt", "--pace", 0, "--no-vectors"]
    done = command("ingest", f"{site.url}/news/deal", "-w", graph, *flags)
    assert done.returncode == 3 and f"{site.url}/typo: failed. The site answered 404" in done.stderr
    from explorer import Workspace

    with Workspace(graph) as opened:
        opened.export(out)
        assert opened.check() == []
    exported = json.loads(out.read_text("utf-8"))
    other, deal, _ = exported["documents"]
    assert deal["path"] == f"{site.folder}/news/deal.html" and deal["text"] == "The deal\nAcme Corp acquired Brill Ltd."
    assert (deal["url"], deal["date"], deal["fetched"]) == (f"{site.url}/news/deal", "2021-05-04", str(date.today()))
    assert other["date"] == "2020-02-03"
    assert {"acquired", "links_to"} <= {relation["type"] for relation in exported["relations"]}


def test_the_readers_get_what_the_server_says_it_is(site, workspace, ingest):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("act.txt", "The act was signed.")
    old = {"Content-Type": "text/plain; charset=koi8-r", "Last-Modified": "Tue, 04 May 2021 10:00:00 GMT"}
    site.pages = {
        "/note": (200, old, "Он ел".encode("koi8-r")),
        "/node.js": (200, {"Content-Encoding": "gzip"}, gzip.compress(DEAL.encode())),
        "/get?id=7": (200, {"Content-Type": "application/zip"}, archive.getvalue()),
    }
    assert not ingest(*(site.url + path for path in site.pages)).problems
    assert list(ledger(workspace)) == ["get (id=7).zip", "get (id=7).zip/act.txt", "node.js.html", "note.txt"]
    assert workspace.graph.text(f"{site.folder}/note.txt") == "Он ел"
    assert ledger(workspace)["note.txt"].date == "2021-05-04"
    assert workspace.source_bytes(f"{site.folder}/get (id=7).zip/act.txt") == b"The act was signed."
    assert (ingest().unchanged, len(workspace.status())) == (4, 4)


def test_a_sitemap_index_is_followed_within_the_site_and_its_robots(site, other_site, workspace, ingest):
    a, b, c = three_pages(site)
    other_site.pages = {"/x": DEAL, "/map.xml": sitemap(a)}
    listed = sitemap((a, "2021-01-01"), (b, "2023-01-01"), f"{site.url}/private/x", f"{other_site.url}/x")
    maps = [f"{site.url}/{name}" for name in ("one.xml.gz", "two.txt", "index.xml")] + [f"{other_site.url}/map.xml"]
    site.pages |= {
        "/robots.txt": f"User-agent: *\nDisallow: /*/x$\nSitemap: {site.url}/index.xml",
        "/index.xml": sitemap(*maps, kind="sitemapindex"),
        "/one.xml.gz": gzip.compress(listed.encode()),
        "/two.txt": f"{c}\n{site.url}/lost\n",
    }
    report = ingest(site.url, sitemap=True, max_pages=1)
    assert list(ledger(workspace)) == ["b.html"] and "lists 4 pages, and the newest 1" in report.warnings[-1]
    assert ingest().read == 0
    report = ingest(site.url, sitemap=True, max_pages=9)
    assert list(ledger(workspace)) == ["a.html", "b.html", "c.html"] and not report.problems
    assert other_site.asked == [] and "/private/x" not in [each.path for each in site.asked]

    site.served()
    site.pages["/one.xml.gz"] = sitemap((a, "2021-01-01"), (b, "2024-01-01"))
    site.pages["/b"] = DEAL
    assert ingest().read == 1
    assert {each.path: each.status for each in site.asked if len(each.path) == 2} == {"/b": 200, "/c": 304}

    workspace.forget(b)
    assert ingest().read == 0 and list(ledger(workspace)) == ["a.html", "c.html"]
    workspace.forget(site.url)
    site.served()
    assert (ingest().read, workspace.status(), workspace.sites(), site.asked) == (0, [], {}, [])
    assert not [record for record in workspace._store.records.find() if record.kind.startswith("web")]


def test_a_section_takes_only_its_own_pages_and_a_missing_sitemap_changes_nothing(site, workspace, ingest):
    with pytest.raises(ExplorerError, match=r"No sitemap was read .*sitemap.xml: The site answered 404"):
        ingest(site.url, sitemap=True)
    assert workspace.sites() == {}
    paths = ("/blog/a?x=1&y=2", "/blogs", "/shop/b")
    site.pages = dict.fromkeys(paths, DEAL) | {"/sitemap.xml": sitemap(*(site.url + path for path in paths))}
    ingest(f"{site.url}/blog", sitemap=True)
    assert list(ledger(workspace)) == ["blog/a (x=1&y=2).html"]


def test_redirects_stay_on_the_site_and_within_its_robots(site, other_site, workspace, ingest):
    def to(address):
        return 301, {"Location": address}, ""

    site.pages = {"/robots.txt": "User-agent: graphrag-explorer\nDisallow: /closed", "/deal": DEAL, "/closed": DEAL}
    site.pages |= {"/away": to(f"{other_site.url}/x"), "/file": to("file:///x"), "/loop": to("/loop")}
    site.pages |= {"/around": to("/closed"), "/short": to("/deal"), "/shorter": to("/short")}
    ingest(*(site.url + path for path in site.pages if path not in ("/robots.txt", "/deal")))
    reasons = {path: document.reason for path, document in ledger(workspace).items()}
    assert reasons.pop("deal.html") is None and len(reasons) == 5
    assert "another site" in reasons["away.html"] and "not a web address" in reasons["file.html"]
    assert "robots.txt" in reasons["closed.html"] == reasons["around.html"] and "circle" in reasons["loop.html"]
    assert other_site.asked == [] and "/closed" not in site.served()


def test_nothing_is_fetched_while_robots_txt_cannot_be_read(site, workspace, ingest):
    site.pages = {"/robots.txt": 500, "/deal": DEAL}
    assert "robots.txt cannot be read" in ingest(f"{site.url}/deal").problems[0].reason
    assert site.served() == []
    del site.pages["/robots.txt"]
    assert ingest(retry=True, fetch=False).problems == () and list(ledger(workspace)) == ["deal.html"]


def test_requests_keep_the_sites_pace_and_stop_when_it_says_so(site, ingest):
    addresses = three_pages(site)
    site.pages |= {"/robots.txt": "User-agent: *\nCrawl-delay: 0.1", "/b": (429, {"Retry-After": "0.2"}, "")}
    assert len(ingest(*addresses, pace=0.02).problems) == 2
    assert [each.path for each in site.asked] == ["/robots.txt", "/a", "/b", "/b"]
    gaps = [later.at - earlier.at for earlier, later in pairwise(site.asked)]
    assert min(gaps) >= 0.1 and gaps[-1] >= 0.2


def test_bytes_are_capped_for_a_page_and_for_a_run(site, workspace, ingest, monkeypatch):
    huge = b" " * (20 * 2**20 + 1)
    site.pages = {
        "/told": (200, {"Content-Length": len(huge)}, b""),
        "/untold": (200, {"Content-Length": None}, huge),
        "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(huge, 1)),
    }
    assert [each.state for each in ingest(*(site.url + path for path in site.pages)).problems] == ["too_large"] * 3
    workspace.forget(site.folder)
    monkeypatch.setattr("explorer.ingest.web.refresh.MOST_BYTES", 150)
    addresses = three_pages(site)
    assert "left for the next: 1" in ingest(*addresses).warnings[0] and len(workspace.status()) == 2
    assert ingest(*addresses).read == 1


@pytest.mark.parametrize(
    "trouble",
    [
        503,
        403,
        404,
        (200, {"Content-Length": 999}, "<html><p>Cut"),
        (302, {"Location": "/sign-in"}, ""),
        (301, {"Location": "/"}, ""),
        (301, {"Location": "/sign-in"}, ""),
        "<html><script>check()</script></html>",
    ],
)
def test_a_page_that_is_down_is_kept(site, workspace, ingest, trouble):
    site.pages = {"/deal": DEAL, "/sign-in": article("Sign in", "Who are you?"), "/": article("Home", "Welcome.")}
    ingest(f"{site.url}/deal")
    before, site.pages["/deal"] = workspace.status(), trouble
    report = ingest()
    assert workspace.status() == before and f"{site.url}/deal" in report.warnings[0] and "kept" in report.warnings[0]
    site.pages["/deal"] = DEAL
    assert ingest().warnings == () and "Brill" in workspace.graph.text(before[0].path)


def test_an_article_is_not_replaced_by_a_check_for_robots(site, workspace, ingest):
    site.pages["/deal"] = article("The deal", "Acme Corp acquired Brill Ltd. " * 30)
    ingest(f"{site.url}/deal")
    site.pages["/deal"] = article("One moment", "We are checking that you are human. This takes a few seconds.")
    assert "earlier text was kept" in ingest().warnings[0]
    assert "Brill" in workspace.graph.text(f"{site.folder}/deal.html")
    site.pages["/deal"] = article("The deal", "Acme Corp acquired Calder Ltd. " * 10)
    assert ingest().warnings == () and "Calder" in workspace.graph.text(f"{site.folder}/deal.html")


@pytest.mark.parametrize("stand_in", [article("Not found", "Try the search."), ""])
def test_a_file_is_not_replaced_by_a_notice_or_by_nothing(site, workspace, ingest, stand_in):
    site.pages["/act.txt"] = 200, {"Content-Type": "text/plain"}, "The act was signed."
    ingest(f"{site.url}/act.txt")
    site.pages["/act.txt"] = stand_in
    assert "was kept as it was" in ingest().warnings[0]
    assert workspace.source_bytes(f"{site.folder}/act.txt") == b"The act was signed."


def test_a_sign_in_or_the_front_page_is_not_taken_for_a_new_article(site, workspace, ingest):
    form = article("Welcome", "Who are you?")
    leads = {"/a": "/users/sign_in", "/b": "/door?next=%2Fb", "/c": "/", "/d": "/deal", "/e": "/authors/berg"}
    site.pages = {"/deal": DEAL} | {path: (302, {"Location": to}, "") for path, to in leads.items()}
    listed = sitemap(*(site.url + path for path in site.pages))
    site.pages |= dict.fromkeys(leads.values(), form) | {"/deal": DEAL, "/map.xml": listed}
    problems = ingest(f"{site.url}/map.xml", sitemap=True).problems
    assert [each.url for each in problems] == [f"{site.url}/{name}" for name in "abc"]
    assert {path for path, each in ledger(workspace).items() if not each.reason} == {"deal.html", "authors/berg.html"}
    site.pages["/b"] = DEAL
    assert len(ingest().problems) == 2 and ledger(workspace)["b.html"].title == "The deal"


def test_a_page_that_has_moved_keeps_its_path(site, workspace, ingest):
    site.pages = {"/deal": DEAL, "/news/deal/": article("The deal", "It is off.")}
    ingest(f"{site.url}/deal")
    site.pages["/deal"] = 301, {"Location": "/news/deal/"}, ""
    assert ingest().read == 1 and ledger(workspace)["deal.html"].url == f"{site.url}/news/deal/"
    site.served()
    assert ingest(f"{site.url}/deal").unchanged == 1 and site.served() == []
    site.pages["/news/deal/"] = DEAL
    assert ingest(f"{site.url}/deal").read == 1
    workspace.forget(f"{site.url}/deal")
    assert workspace.status() == []


def test_a_site_that_asks_for_hours_between_pages_gives_one_in_each_run(site, ingest):
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 86400"
    assert "a run takes one" in ingest(*three_pages(site)).problems[0].reason and site.served() == ["/a"]
    ingest()
    assert site.served() == ["/b"]


def test_the_sitemap_of_such_a_site_is_not_its_one_page(site, workspace, ingest):
    site.pages |= {"/robots.txt": "User-agent: *\nCrawl-delay: 86400", "/map.xml": sitemap(*three_pages(site))}
    ingest(f"{site.url}/map.xml", sitemap=True)
    assert sum(not each.reason for each in workspace.status()) == 1
    ingest()
    assert sum(not each.reason for each in workspace.status()) == 2


def test_a_deleted_page_leaves_and_a_whole_site_needs_a_yes(site, workspace, ingest):
    ingest(*three_pages(site))
    del site.pages["/a"]
    assert ingest().removed == 1 and workspace.source_bytes(f"{site.folder}/a.html") is None
    site.pages = {"/b": 410, "/c": 410}
    assert ingest().unconfirmed == 2 and len(workspace.status()) == 2
    assert ingest(yes=True).removed == 2


def test_kept_pages_are_read_again_with_the_site_gone_and_in_a_copy(site, workspace, ingest, tmp_path):
    site.pages = {"/deal": DEAL}
    ingest(f"{site.url}/deal")
    site.served()
    workspace.copy_to(tmp_path / "copy.graph")
    with type(workspace)(tmp_path / "copy.graph") as copy:
        assert copy.ingest(chunk_size=100, vectors=False, fetch=False).read == 1 and site.asked == []
        site.__exit__()
        assert "cannot be reached" in copy.ingest(vectors=False).warnings[0]
        assert copy.status()[0].url == f"{site.url}/deal"


def test_a_stopped_run_keeps_what_it_fetched(site, workspace, ingest):
    def stop(progress):
        if (progress.stage, progress.done) == ("fetch", 2):
            raise Cancelled

    addresses = three_pages(site)
    with pytest.raises(Cancelled):
        ingest(*addresses, progress=stop)
    assert ingest(*addresses).read == 3 and site.served() == ["/a", "/b", "/c"]


@pytest.mark.parametrize("web_first", [True, False])
def test_folders_keep_their_paths_and_profiles_beside_pages(site, workspace, ingest, write_folder, web_first):
    site.pages = {"/deal": DEAL}
    folder = write_folder({"plans/q3.md": "# Login\n\n- [ ] It opens"})
    steps = [lambda: ingest(folder, profile="checklist"), lambda: ingest(f"{site.url}/deal")]
    assert [step().read for step in steps[:: -1 if web_first else 1]] == [1, 1]
    site.served()
    assert ingest(folder).removed == 0 and site.asked == []
    assert {each.path: each.kind == "checklist" for each in workspace.status()} == {
        "plans/q3.md": True,
        f"{site.folder}/deal.html": False,
    }
    assert workspace.sources() == [folder]
    workspace.forget(folder)
    assert list(ledger(workspace)) == ["deal.html"]


def test_a_path_that_looks_like_an_address_is_still_a_path(workspace, ingest, write_folder, monkeypatch):
    monkeypatch.chdir(write_folder({"example.test/a.txt": "Some words."}))
    ingest("example.test")
    assert [each.path for each in workspace.status()] == ["a.txt"]
    with pytest.raises(ExplorerError, match="does not exist"):
        ingest(Path("http://127.0.0.1/a"))


def test_a_hidden_name_does_not_leave_in_an_address(site, workspace, ingest, tmp_path):
    site.pages = {"/?q=Brill%20Ltd": article("Fog", "Acme Corp acquired Brill Ltd.\n</p><p>It rained.")}
    ingest(f"{site.url}/?q=Brill%20Ltd")
    workspace.export(tmp_path / "out.json", hidden=["Brill Ltd"])
    assert "brill" not in (tmp_path / "out.json").read_text("utf-8").lower()


def test_only_the_user_can_point_it_at_this_network(site, workspace, ingest, tmp_path, monkeypatch):
    site.pages = {"/deal": DEAL}
    for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
        address = f"http://{host}:{site.server_port}/deal"
        assert "its network" in workspace.save_from_web(address).warnings[0]
    assert (site.asked, workspace.status(), workspace.sites()) == ([], [], {})
    ingest(f"{site.url}/deal")
    site.served()
    monkeypatch.setenv("GRAPHRAG_EXPLORER_HOME", str(tmp_path / "a colleague"))
    assert "its network" in ingest().warnings[0] and site.asked == []


def test_a_saved_page_is_asked_for_by_its_name_at_the_checked_address(site, workspace, monkeypatch):
    monkeypatch.setattr("explorer.ingest.web.network.public_addresses", lambda host: ["127.0.0.1"])
    monkeypatch.setattr("explorer.ingest.web.fetching.Visitor._wait", lambda *_: None)
    site.pages = {"/deal": DEAL}
    assert workspace.save_from_web(f"http://localhost:{site.server_port}/deal").read == 1
    assert site.asked[-1].headers["Host"] == f"localhost:{site.server_port}"
    monkeypatch.setattr("explorer.ingest.web.network.public_addresses", lambda host: [])
    assert "its network" in workspace.ingest(vectors=False).warnings[0]


def test_what_counts_as_public():
    inside = "10.1.2.3 192.168.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1 64:ff9b::a01:203 2002:a01:203::"
    assert not any(is_public(ip_address(each)) for each in inside.split())
    assert is_public(ip_address("93.184.216.34")) and is_public(ip_address("2606:2800::1"))


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/", "index.html"),
        ("/wiki/%D0%9E%D0%BA%D0%B0/", "wiki/Ока/index.html"),
        ("/a/%2e%2e/%2e%2e%2fb:c.php", "a/-b-c.html"),
        ("/2021/report.PDF", "2021/report.PDF"),
    ],
)
def test_a_pages_path(path, name):
    assert page_name(httpx.URL(f"https://example.test{path}")) == name


@pytest.mark.parametrize("address", ["http://", "https://a b/", "http://x:99999/", "https://ida:secret@example.test/"])
def test_a_bad_address_is_refused_without_its_password(address):
    with pytest.raises(ExplorerError) as refusal:
        parsed(address)
    assert "secret" not in str(refusal.value)
