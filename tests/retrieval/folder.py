"""An invented folder whose second steps share no word with the questions."""

FILES = {
    "films/harbour.md": "---\ntags: [cinema]\ndate: 2020-03-01\n---\n# The Salt Harbour\n\n"
    "The Salt Harbour is a 1961 film directed by Odile Verhaegen. It stars Tomas Brandvold.",
    "films/orchard.md": "---\ntags: [cinema]\ndate: 2022-06-01\n---\n# A Winter Orchard\n\n"
    "A Winter Orchard is a 1974 film directed by Casimir Dunleavy. Critics praised its music.",
    "people/verhaegen.md": "---\ndate: 2021-01-01\n---\n# Odile Verhaegen\n\n"
    "Odile Verhaegen (1921–1999) came from Ghent and studied painting.",
    "people/dunleavy.txt": "Casimir Dunleavy (1930–2004) came from Sligo and began as a carpenter.",
    "firms/norvik.md": "# Norvik Shipping\n\nNorvik Shipping acquired Baltrade Holdings in 2015. "
    "Ida Berg leads Norvik Shipping. Ida Berg lives in Bergen.",
    "firms/baltrade.md": "# Baltrade Holdings\n\nBaltrade Holdings stores frozen herring. "
    "Pavel Ostrander founded Baltrade Holdings.",
    "firms/lantern.txt": "The quarterly review says that Greyfield Trading paid a fine for late customs forms.",
    "ru/завод.txt": "Завод «Северлит» выпускает чугунные трубы. Заводом «Северлит» руководит Анна Ковригина.",
    "ru/биография.txt": "Анна Ковригина окончила университет в Томске и увлекается шахматами.",
    "zh/公司.txt": "王建国在北京大学工作。他用Python分析数据。",
    "code.txt": "Пётр O'Neil пишет на C++ и тестирует GPT-4.",
} | {
    f"other/{number}.md": f"# Notes on directors {number}\n\nWhere a film director was born matters little, says "
    f"essay {number}. A director of a film is born with patience, and {subject} teaches the rest."
    for number, subject in enumerate(("theatre", "travel", "editing", "poverty", "reading", "radio", "failure", "luck"))
}


def documents(result):
    return [hit.passage.document for hit in result.hits]
