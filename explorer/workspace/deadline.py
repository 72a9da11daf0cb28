"""A short grace for work that the user has stopped."""

import time

from explorer.errors import Cancelled
from explorer.progress import Progress, Report


def for_seconds(seconds: float) -> Report:
    deadline = time.monotonic() + seconds

    def report(progress: Progress) -> None:
        if time.monotonic() > deadline:
            raise Cancelled

    return report
