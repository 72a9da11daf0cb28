"""A test's fields and statuses in the window's language. Those that a checklist made up keep its own words."""

from explorer.ui.locale import tr


def field_title(name: str) -> str:
    titles = {
        "id": tr("Id"),
        "status": tr("Status"),
        "priority": tr("Priority"),
        "description": tr("Description"),
        "preconditions": tr("Preconditions"),
        "data": tr("Test data"),
        "steps": tr("Test steps"),
        "expected": tr("Expected result"),
        "actual": tr("Actual result"),
        "bug": tr("Bug"),
        "requirement": tr("Requirement"),
    }
    return titles.get(name, name)


def status_words(status: str) -> str:
    words = {
        "failed": tr("failed"),
        "blocked": tr("blocked"),
        "untested": tr("untested"),
        "passed": tr("passed"),
        "skipped": tr("skipped"),
    }
    return words.get(status, status)
