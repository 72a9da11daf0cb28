"""Who is using a workspace. It matters only on a server, since a file is its holder's own."""

import os

from explorer.settings import installation_id
from explorer.store.neo4j.address import Address, is_address
from explorer.store.neo4j.credentials import find_credentials
from explorer.text import stable_id


def person_at(location: str) -> str:
    """Empty for a file. A team often shares one sign-in, so the installation counts too, unless the user is named."""
    if not is_address(location):
        return ""
    if name := os.environ.get("GRAPHRAG_EXPLORER_USER", "").strip():
        return stable_id("user", name)
    credentials = find_credentials(Address.parse(location))
    return stable_id(installation_id(), credentials.username if credentials else "")
