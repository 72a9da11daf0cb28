"""One folder of holdings and posts. Each paragraph is a case of its own."""

import pytest

from explorer import Workspace

FILES = {
    "2019-03-01 register.txt": """Imre Kaldor owns 51% of Arlen Holdings Ltd.

Nora Pellam is the chief executive of Tessaly Sports Ltd.

Corvane Capital Ltd does not own Ombra Beauty Ltd.

Rita Oakhurst owns 100% of Wexcombe Retail Ltd.""",
    "2023-03-01 register.txt": """Imre Kaldor owns 80% of Arlen Holdings Ltd. Vera Lind owns 20% of Arlen Holdings Ltd.
Arlen Holdings Ltd owns 50% of Tessaly Sports Ltd. Arlen Holdings Ltd owns 60% of Pindle Trading Ltd.
Pindle Trading Ltd owns 25% of Tessaly Sports Ltd. Ivo Marrak owns Pindle Trading Ltd.

Dunmore Bank owned 10% of Tessaly Sports Ltd until 2020. Lena Vorrick owns 5% of Tessaly Sports Ltd.

Tomas Verrin has been chief executive of Tessaly Sports Ltd since May 2021.
Olga Brandt was finance director of Tessaly Sports Ltd from 2013 to 2018.
In June 2022, Dunmore Bank lent $5 million to Tessaly Sports Ltd.

Askel Foods Ltd owns 40% of Tilbury Mills Ltd. Tilbury Mills Ltd owns 30% of Askel Foods Ltd.
Karl Quist owns 70% of Askel Foods Ltd.

In 2021 Corvane Capital Ltd acquired Ombra Beauty Ltd. In 2015 Merrow Partners Ltd acquired Ombra Beauty Ltd.

In 2020 Halbrook Foods Ltd acquired 100% of Wexcombe Retail Ltd.

In 2016 Calder Capital Ltd bought a 10% stake in Norvik Marine Ltd.
In 2018 Calder Capital Ltd bought a 15% stake in Norvik Marine Ltd.""",
    "2023-04-01 statement.txt": "Lena Vorrick does not own Tessaly Sports Ltd.",
    "letter.txt": "Tessaly Sports Ltd (company number 04512377) thanks <b>its</b> staff.",
}


@pytest.fixture(scope="session")
def holdings_graph(make_graph):
    return make_graph("holdings", FILES, vectors=False)


@pytest.fixture(scope="session")
def holdings(holdings_graph):
    """Only for reading."""
    with Workspace(holdings_graph) as opened:
        yield opened
