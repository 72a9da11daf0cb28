"""Which country a state or a province lies in, to tell Paris, Texas from Paris, France."""

from explorer.lang.en.lexicon import lexicon
from explorer.lang.word_lists import by_word

# Georgia and Victoria are left out: each names two places.
_COUNTRY_OF = by_word(
    united_states="""Alabama Alaska Arizona Arkansas California Colorado Connecticut Delaware Florida Hawaii Idaho
    Illinois Indiana Iowa Kansas Kentucky Louisiana Maine Maryland Massachusetts Michigan Minnesota Mississippi Missouri
    Montana Nebraska Nevada New_Hampshire New_Jersey New_Mexico New_York North_Carolina North_Dakota Ohio Oklahoma
    Oregon Pennsylvania Rhode_Island South_Carolina South_Dakota Tennessee Texas Utah Vermont Virginia Washington
    West_Virginia Wisconsin Wyoming""",
    canada="Alberta British_Columbia Manitoba New_Brunswick Newfoundland Nova_Scotia Ontario Quebec Saskatchewan",
    australia="New_South_Wales Queensland South_Australia Tasmania Western_Australia",
    united_kingdom="England Scotland Wales Northern_Ireland",
)


def region_path(name: str) -> str:
    if country := _COUNTRY_OF.get(name):
        return f"{country.replace('_', ' ')}/{name.lower()}"
    return name.lower() if name != "Georgia" and lexicon().places.get(name) == "country" else ""
