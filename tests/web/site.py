"""A web site on loopback that records what it is asked."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Asked(NamedTuple):
    path: str
    status: int
    at: float
    headers: dict
    body: bytes = b""


def article(title, text, head=""):
    return f"<html><head><title>{title}</title>{head}</head><body><nav>Menu</nav><h1>{title}</h1><p>{text}</p></body>"


def sitemap(*entries, kind="urlset"):
    """An entry is an address, or an address and its time of change."""
    tag = "url" if kind == "urlset" else "sitemap"
    pairs = ((entry, "") if isinstance(entry, str) else entry for entry in entries)
    rows = "".join(f"<{tag}><loc>{at}</loc><lastmod>{changed}</lastmod></{tag}>" for at, changed in pairs)
    return f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{kind}>'


class Site(ThreadingHTTPServer):
    """`pages` has, by path, a body, a status, (status, headers, body), or a function of the request that gives one."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.asked = {}, []
        self.url, self.folder = f"http://127.0.0.1:{self.server_port}", f"127.0.0.1_{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that hangs up on a long reply is expected."""

    def served(self):
        """The paths sent whole since the last call."""
        asked, self.asked = self.asked, []
        return [each.path for each in asked if each.status == 200 and each.path != "/robots.txt"]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.path, 0, time.monotonic(), dict(self.headers), sent)
        page = self.server.pages.get(self.path, 404)
        page = page(asked) if callable(page) else page
        if not isinstance(page, tuple):
            page = (page, {}, "") if isinstance(page, int) else (200, {}, page)
        status, headers, body = page
        body = body if isinstance(body, bytes) else body.encode()
        tag = f'"{hashlib.md5(body).hexdigest()}"'
        if status == 200 and self.headers.get("If-None-Match") == tag:
            status, body = 304, b""
        self.server.asked.append(asked._replace(status=status))
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "ETag": tag, "Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET
