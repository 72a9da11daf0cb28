"""Makes what a model wrote safe to use."""

import json
import re
from typing import Any

from explorer.text import well_formed


def json_in(text: str) -> dict[str, Any] | None:
    """The JSON object that a reply holds, even inside a code fence or after a preamble."""
    if (start := re.search(r'\{\s*["}]', text)) is None:
        return None
    try:
        found = json.JSONDecoder(strict=False).raw_decode(text, start.start())[0]
        return dict(json.loads(well_formed(json.dumps(found, ensure_ascii=False))))
    except (ValueError, RecursionError):
        return None
