"""The three files of the `firms` workspace."""

DOCUMENTS = {
    "orvane.md": "# Orvane\n\nOrvane Logistics carries frozen fish. Ingrid Halvorsen founded Orvane Logistics in 2009. "
    "Its revenue was 1,250,000 euros.\n",
    "tarnwick.md": "# Tarnwick\n\nTarnwick Holdings acquired Orvane Logistics in 2018. "
    "The deal was advised by a small harbour notary.\n",
    "private/mercer.md": "# Mercer\n\nDaniel Mercer leads Tarnwick Holdings. He collects barometers.\n",
}

# It shares one word with them, which is too little for the search to trust its own hit.
ELSEWHERE = "How do barometers forecast monsoons, typhoons, blizzards, droughts?"
