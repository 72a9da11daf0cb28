"""Two contracts with one title, a guide, and a few people, some of whom have nothing to do with each other."""

import shutil

import pytest

from tests.readers.files import at, column, pdf, zipped

PAGES = 30
TERMINATION = "Either party may terminate the sponsorship on ninety days of written notice."


def contract(sponsor):
    def page(number):
        clause = [
            f"{number}.1 Duty number {number}. The athlete attends event {number * 7} in person.",
            "Travel is paid for.",
        ]
        if number == 1:
            return at(72, 70, "ENDORSEMENT AGREEMENT", 18, bold=True) + column(
                72, 110, [f"{sponsor} signs this agreement."]
            )
        if number == 17:
            clause = [f"17.1 Termination. {sponsor} agrees to the following.", TERMINATION]
        return column(72, 300, clause)

    return pdf(*map(page, range(1, PAGES + 1)))


GUIDE = (
    "# Harbour guide\n\n## Cranes\n\n- Check the cable 🙂 daily\n  - Oil it\n- Lock the cab\n\n"
    "| Crane | Load |\n|---|---|\n| Goliath | 40 t |\n\n"
    + "".join(f"## Berth {number}\n\nShips moor at berth {number} when the tide allows it.\n\n" for number in range(60))
    + "**People**\n\nAlice Mercer works at Pellam Audit. The ёлка stands in the “main” hall.\n"
)
FILES = {
    "deals/golf.pdf": contract("Kestrel Sports Inc."),
    "deals/bank.pdf": contract("Calloway Bank"),
    "old.zip": zipped({"lease.pdf": pdf(column(72, 700, ["The warehouse is let for nine years."]))}),
    "guides/harbour.md": GUIDE,
    "guides/hidden.html": '<p>The gate opens at six.</p><p style="display:none">The gate code is walrus.</p>',
    "guides/staff.html": "<p>The staff list is short.</p><p hidden>Ines Varga lives in Porto.</p>",
    "people.md": "# People\n\nOlga Brandt leads Pellam Audit. Olga Brandt founded Norvik Shipping. "
    "Peter Lang works at Norvik Shipping. Alice Mercer lives in Berlin. We met Peter Lang and Hugo Sandoval at lunch. "
    "Hugo Sandoval likes the harbour of Berlin.",
}


@pytest.fixture(scope="session")
def papers_graph(make_graph):
    return make_graph("papers", FILES, vectors=False)


@pytest.fixture
def desk(launch, papers_graph, tmp_path):
    """A window of 1280×720 on its own copy of these papers."""
    return launch(size=(1280, 720)).open(shutil.copy(papers_graph, tmp_path))
