"""What each signal adds to a log-probability. `benchmarks/retrieval_fit.py` fits them and prints these tables."""

FIRST = {
    "match": 1.0,
    "match_without_vectors": 8.0,
    "coverage": 5.0,
    "word_pairs": 5.0,
    "closeness": 2.8,
    "closeness_when_words_are_unknown": 3.3,
    "about_name": 2.0,
    "holds_name": 1.1,
}

FOLLOWING = {
    "rest_match": 3.6,
    "rest_coverage": 1.6,
    "closeness": 0.5,
    "closeness_when_words_are_unknown": 8.5,
    "subject_in_question": 3.3,
    "about_open_name": 3.3,
    "about_settled_name": -5.0,
    "holds_open_name": 2.1,
    "about_linked_name": 4.2,
    "about_early_name": 3.2,
    "shares_name": 4.6,
    "shares_name_and_rest": 6.0,
    "names_subject_and_rest": 11.5,
    "shares_asked_name": -1.0,
    "along_edge": 0.5,
}

ENDING = {
    "constant": 6.6,
    "second_passage": 3.9,
    "third_passage": 0.4,
    "question_length": -3.5,
    "rarest_word_left": 0.0,
}
