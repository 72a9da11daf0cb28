"""What each signal adds to a log-probability. `benchmarks/retrieval_fit.py` fits them and prints these tables."""

FIRST = {
    "match": 1.0,
    "match_without_vectors": 6.0,
    "coverage": 4.5,
    "word_pairs": 3.6,
    "closeness": 2.7,
    "closeness_when_words_are_unknown": 3.5,
    "about_name": 2.1,
    "holds_name": 1.5,
}

FOLLOWING = {
    "rest_match": 2.5,
    "rest_coverage": 2.8,
    "closeness": 0.6,
    "closeness_when_words_are_unknown": 9.3,
    "subject_in_question": 2.8,
    "about_open_name": 3.3,
    "about_settled_name": -2.0,
    "holds_open_name": 2.5,
    "about_linked_name": 3.8,
    "about_early_name": 2.5,
    "shares_name": 4.8,
    "shares_name_and_rest": 6.0,
    "names_subject_and_rest": 6.4,
    "shares_asked_name": -1.0,
    "along_edge": 1.9,
}

ENDING = {
    "constant": 5.1,
    "second_passage": 4.6,
    "third_passage": 0.4,
    "question_length": -4.6,
    "rarest_word_left": 1.6,
}

ROUGH = {
    "match": 5.6,
    "match_to_best": 1.0,
    "match_without_vectors": 2.0,
    "coverage_bridged": 0.8,
    "word_pairs": 3.6,
    "closeness": 1.0,
    "closeness_when_words_are_unknown": 3.0,
    "bridged": 3.0,
    "bridged_when_picked": 3.8,
    "bridged_heading": 1.4,
    "neighbours_match": 1.0,
    "document_match": 1.0,
    "document_closeness": 0.5,
    "opening": -1.0,
    "shortness": -3.0,
}

CLOSE = {
    "match": 3.0,
    "match_to_best": 1.0,
    "match_without_vectors": 2.0,
    "coverage_bridged": 0.8,
    "word_pairs": 3.6,
    "closeness": 1.0,
    "closeness_when_words_are_unknown": 3.0,
    "bridged": 2.0,
    "bridged_when_picked": 2.9,
    "bridged_heading": 1.4,
    "neighbours_match": 1.0,
    "document_match": 1.0,
    "document_closeness": 0.5,
    "opening": -1.0,
    "shortness": -3.0,
    "sentence": 1.0,
    "paragraph": 2.1,
    "sentence_bridged": 1.8,
    "heading": 1.0,
    "title_asked": 4.0,
    "under_heading": 1.5,
    "table_for_term": 1.4,
    "years": 1.0,
    "roots": 1.5,
}

ANSWER = {
    "passage": 1.0,
    "covered": 5.0,
    "bridged": 2.0,
    "shortness": -3.0,
    "kind_of_answer": 1.0,
    "title_asked": 1.0,
}

ABSENT = {"constant": 1.0, "term_asked": 3.0, "best_covered": -6.0, "best_bridged": -8.0}
