import copy
import json
import pickle
from pathlib import PurePosixPath

import pytest
from pydantic import TypeAdapter

from explorer.edits.edit import Edit
from explorer.errors import InputError
from explorer.messages import Message, message_from_json, message_to_json, sentences
from explorer.model.answer import Answer

NAMES = [Message("“{name}”", name=name) for name in ("A", "{count}")]
ERROR = InputError("No {names} in {path} among {count:,}.", names=NAMES, path=PurePosixPath("a/b"), count=1200)
MESSAGE = sentences(ERROR, "", Message("Try again."))


def test_a_message_is_its_english_text_and_values_are_never_templates():
    assert MESSAGE == "No “A”, “{count}” in a/b among 1,200. Try again."
    assert json.loads(json.dumps(MESSAGE)) == MESSAGE
    assert str(InputError("Give {an object}, not {this}.")) == "Give {an object}, not {this}."
    assert Message("{path.__class__} {path:>99999}", path="a") == "{path.__class__} {path:>99999}"


@pytest.mark.parametrize(
    "carry",
    [
        copy.deepcopy,
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda message: str(pickle.loads(pickle.dumps(InputError(message)))),
        lambda message: message_from_json(json.loads(json.dumps(message_to_json(message)))),
    ],
)
def test_template_and_values_survive_the_journey(carry):
    arrived = carry(MESSAGE)
    assert arrived == MESSAGE
    assert arrived.values["part0"].values["names"][1].template == "“{name}”"


def test_records_store_a_message_with_its_template_and_plain_text_as_it_is():
    answers = TypeAdapter(Answer)
    stored = answers.dump_python(Answer("Who?", "", warnings=(MESSAGE, "Plain.")), mode="json")
    assert stored["warnings"][1] == "Plain."
    message, plain = answers.validate_python(json.loads(json.dumps(stored))).warnings
    assert (message, message.values.keys(), plain) == (MESSAGE, MESSAGE.values.keys(), "Plain.")

    edit = Edit(kind="reject", summary=NAMES[0], nodes=())
    assert Edit.model_validate(edit.model_dump(mode="json")).summary.values == {"name": "A"}
