import pytest

from explorer.errors import ModelError
from explorer.ingest.extract import thorough
from explorer.lang.en import LANGUAGE
from explorer.lang.en import rules as english
from explorer.lang.found import Sentence
from tests.extract.rules import assert_well_formed, split


def test_the_tagger_finds_names_at_their_offsets():
    text = "It rained. Angela Whitlock flew from Lisbon to meet Siemens."
    found = [(text[span.start : span.end], span.type) for span in thorough.retag(split(text), LANGUAGE.tagger)]
    assert found == [("Angela Whitlock", "person"), ("Lisbon", "location"), ("Siemens", "organization")]


def test_a_sentence_longer_than_the_models_window_is_read_to_its_end():
    text = "and so on " * 300 + "said Angela Whitlock in Lisbon."
    sentences = [Sentence(text, 0)]
    tagged = thorough.retag(sentences, LANGUAGE.tagger)
    assert [span.name for span in tagged] == ["Angela Whitlock", "Lisbon"]
    assert_well_formed(english.find(sentences, tagged), text)


def test_a_model_that_cannot_be_loaded_is_a_clear_error(tmp_path, monkeypatch):
    with pytest.raises(ModelError, match="with --no-thorough"):
        thorough.retag(split("Ida Berg left."), str(tmp_path))


def test_a_missing_tagger_leaves_later_ingests_working(workspace, write_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(thorough, "LANGUAGES", [LANGUAGE._replace(tagger=str(tmp_path / "absent"))])
    folder = write_folder({"a.txt": "Ida Berg left."})
    with pytest.raises(ModelError):
        workspace.ingest(folder, thorough=True, vectors=False)
    assert not workspace.settings().thorough
