"""Sentences whose facts the rules miss, among others that state none."""

FILES = {
    "en.txt": "Norvik Holdings Ltd funded its 2019 purchase of Calder Foods Inc with spare cash. "
    "Tessel Bank Ltd and Orvane Freight Ltd both lost money. "
    "Halden Steel Ltd hopes to complete the acquisition of Tessel Bank Ltd.",
    "ru.txt": "Об этом рассказал Олег Громов, управляющий агроподразделением ООО «Севлед». "
    "Олег Громов раскритиковал ПАО «Балтресурс».",
    "zh.txt": "据了解，青禾乳业的第一大股东华岭去年并没有盈利。",
    "contract.txt": "SUPPLY AGREEMENT\n\nThis Agreement is made on 1 March 2020 between Wexley Tools Ltd "
    '(the "Company") and Brampton Retail Ltd (the "Buyer").\n\n'
    "1. The Company funded its 2018 purchase of Lorstad Forge Inc with cash.\n\n"
    "2. The Company shall send a report to the Buyer and to Tessel Bank Ltd.",
}
FACTS = {
    ("Norvik Holdings Ltd", "acquired", "Calder Foods Inc"),
    ("Wexley Tools Ltd", "acquired", "Lorstad Forge Inc"),
    ("Олег Громов", "works_at", "ООО «Севлед»"),
    ("华岭", "owns", "青禾乳业"),
}


def learned_facts(workspace):
    """Their quotes, by source, type and target."""
    return {
        (workspace.graph.node(relation.source).name, relation.type, workspace.graph.node(relation.target).name): quote
        for relation, quote in workspace.graph.facts()
        if quote.origin == "learned"
    }
