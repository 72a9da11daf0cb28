import copy
import json
import pickle
from pathlib import PurePosixPath

import pytest

from explorer.errors import InputError
from explorer.messages import Message, message_from_json, message_to_json, sentences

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


def test_plain_text_is_stored_as_it_is():
    assert message_from_json(message_to_json("The file is empty.")) == "The file is empty."
