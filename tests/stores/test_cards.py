from explorer import Filter, Workspace

FILES = {
    "a.txt": "LOAN AGREEMENT\n\nThis Loan Agreement is made on 4 May 2021 between Tolley Bank plc (the “Lender”) and "
    "Quenby Foods Ltd (the “Borrower”). The Borrower shall repay.",
    "b.md": "Ida Berg wrote that Tolley Bank plc will not repay. See [the loan](a.txt).",
}


def test_stores_filter_by_kind_and_party_and_keep_a_corrected_card(location, write_folder):
    with Workspace(location) as workspace:
        workspace.ingest(write_folder(FILES), vectors=False)
        bank = workspace.graph.node("Tolley Bank").id

        def found(**narrowed):
            hits = workspace.search("repay", mode="keyword", within=Filter(**narrowed)).hits
            mentions = workspace.graph.mentions(bank, within=Filter(**narrowed))
            assert {quote.document for quote in mentions} == {hit.passage.document for hit in hits}
            return {hit.passage.document for hit in hits}

        assert found(kinds=("contract",)) == found(parties=(bank,)) == {"a.txt"}
        [answer] = workspace.search("Who must repay under the Quenby Foods agreement?").answers
        assert (answer.document, answer.text) == ("a.txt", "The Borrower shall repay.")
        workspace.edits.card("b.md", kind="letter", date="2022")
        workspace.edits.party("b.md", bank)
        assert found(kinds=("letter",)) == found(since="2022-06-01") == {"b.md"}
        assert found(parties=(bank,)) == set(FILES)
        assert [party.role for party in workspace.status()[0].parties] == ["Lender", "Borrower"]
