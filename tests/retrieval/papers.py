"""An invented folder of long papers: contracts with the same clauses, an amendment, and reports of three years."""

_FILLER = {
    "Notices": "Notices are given in writing and sent by courier to the address of the other side.",
    "Packaging": "Goods are packed in sealed crates, and each crate is marked with its batch.",
    "Training": "Staff are trained twice a year at the depot on handling and storage.",
    "Meetings": "Managers meet monthly to review orders, forecasts and complaints.",
    "Publicity": "Neither side issues a press statement before the other has seen it.",
    "Headings": "Headings are for convenience and do not affect meaning.",
    "Counterparts": "This Agreement may be signed in counterparts, each of which is an original.",
}


def contract(seller, buyer, date, clauses):
    sections = enumerate((*clauses.items(), *_FILLER.items()), 1)
    body = "\n\n".join(f"## {title}\n\n{number}.1 {text}" for number, (title, text) in sections)
    return (
        f'# Supply Agreement\n\nThis Supply Agreement is made on {date} between {seller} ("Supplier") and {buyer} '
        f'("Buyer"). The parties hereby agree as follows.\n\n{body}\n\n## Signatures\n\n{seller}; {buyer}'
    )


def report(year, capex, stores):
    rows = "\n".join(
        f"| Other movement {letter} | {number},120 | {number},340 |" for number, letter in enumerate("ABCD", 1)
    )
    notes = "\n\n".join(f"## {title}\n\n{text}" for title, text in list(_FILLER.items())[:6])
    return (
        f"# Annual Report {year}\n\nTo the shareholders of Tessaly Foods.\n\n## Stores\n\nWe ran {stores} stores "
        f"at the end of the year.\n\n## Outlook\n\nCapital markets were calm.\n\n{notes}\n\n"
        "## Statements of Cash Flows\n\n"
        f"| In thousands | {year} | {year - 1} |\n|---|---|---|\n{rows}\n"
        f"| Purchases of property and equipment | ({capex}) | (700) |"
    )


def dossier(title, text):
    notes = "\n\n".join(f"## {heading}\n\n{body}" for heading, body in _FILLER.items())
    return f"# {title}\n\n{notes}\n\n## Findings\n\n{text}"


FILES = {
    "notes/one.md": dossier("First visit", "Kelmscott Holdings acquired Pennard Freight in 2019."),
    "notes/two.md": dossier("Second visit", "Ruta Ozolina owns Kelmscott Holdings."),
    "contracts/a.md": contract(
        "Harlow Castings Ltd",
        "Brightmoor Engines Inc.",
        "3 March 2020",
        {
            "Payment": "The Buyer shall pay each invoice within 30 days of delivery.",
            "General": "This Agreement is construed in accordance with the laws of the State of Ohio. It has no annex.",
        },
    ),
    "contracts/b.md": contract(
        "Verrill Textiles Ltd",
        "Oakhaven Retail Inc.",
        "9 June 2021",
        {
            "Governing Law": "The governing law of this Agreement is the law of Scotland.",
            "Cover": "The Supplier shall maintain liability insurance of one million pounds per occurrence.",
        },
    ),
    "contracts/c.md": "# Amendment No. 1\n\nThis Amendment is made on 5 May 2022 between Harlow Castings Ltd "
    '("Supplier") and Brightmoor Engines Inc. ("Buyer"). It hereby amends the Supply Agreement dated 3 March 2020.\n\n'
    '## Changes\n\nIn clause 1.1, the figure "30" is replaced by "60".',
    "reports/Tessaly 2021.md": report(2021, 811, 40),
    "reports/Tessaly 2022.md": report(2022, 922, 44),
    "reports/Tessaly 2023.md": report(2023, 1033, 51),
}
