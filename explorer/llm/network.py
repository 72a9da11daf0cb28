"""The way to a server through an office's network: whose certificates are trusted, and which proxy is used."""

import os
import re
import ssl
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
import truststore

from explorer.llm.connections import is_this_machine


def client_for(url: str, ca_bundle_file: str = "", **options: Any) -> httpx.Client:
    return httpx.Client(**client_options(url, ca_bundle_file) | options)


def client_options(url: str, ca_bundle_file: str = "") -> dict[str, Any]:
    """httpx by itself takes a proxy from the system's settings, but neither its exceptions nor its certificates."""
    return {"verify": trust(ca_bundle_file), "proxy": proxy_for(url), "trust_env": False}


def proxy_for(url: str) -> str | None:
    """None for a request to this machine, which a proxy would carry off it."""
    address = urlsplit(url)
    host = address.hostname or ""
    if is_this_machine(host) or proxy_bypass(host) or proxy_bypass(address.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy and "socks" in proxies:  # macOS gives its address as if it were an HTTP proxy's.
        proxy = f"socks://{proxies['socks'].rpartition('://')[2]}"
    if not proxy:
        return None
    # GNOME and Windows do not tell which version a SOCKS proxy speaks, and httpx speaks only the fifth.
    return re.sub("^socks4?:", "socks5:", proxy) if "://" in proxy else f"http://{proxy}"


@cache
def trust(ca_bundle_file: str) -> ssl.SSLContext:
    """The system's authorities, the public ones, and those in the file, which may be PEM or DER."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(os.environ.get("SSL_CERT_FILE") or certifi.where())
    if ca_bundle_file:
        data = Path(ca_bundle_file).read_bytes()
        context.load_verify_locations(cadata=data.decode("ascii", "ignore") if b"-----BEGIN" in data else data)
    return context
