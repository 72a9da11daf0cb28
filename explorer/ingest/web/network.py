"""Keeps an address that the user did not give from leading into the user's own network."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import psutil

_TRANSLATED = (ip_network("64:ff9b::/96"), ip_network("::/96"))


def public_addresses(host: str) -> list[str]:
    """Where the host is; nothing if any of its addresses is not public. Raises `OSError` for an unknown name."""
    found = [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    return list(dict.fromkeys(found)) if all(is_public(ip_address(each)) for each in found) else []


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _TRANSLATED):
            return is_public(IPv4Address(address.packed[-4:]))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not _is_next_door(address)


def _is_next_door(address: IPv4Address | IPv6Address) -> bool:
    """A campus, and any home with IPv6, gives its machines public addresses."""
    family, usual = (socket.AF_INET, 32) if address.version == 4 else (socket.AF_INET6, 64)
    for own in (own for card in psutil.net_if_addrs().values() for own in card if own.family == family):
        bits = int(ip_address(own.netmask)).bit_count() if own.netmask else usual
        if address in ip_network((own.address.partition("%")[0], bits or usual), strict=False):
            return True
    return False
