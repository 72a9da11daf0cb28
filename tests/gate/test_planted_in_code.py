"""Secrets are planted in withheld source and in a log's output, and looked for in the requests of a report."""

import random

from explorer import Filter
from tests.gate.test_prompts import sent
from tests.llm.fake_server import Say


def test_a_report_holds_nothing_of_withheld_code_nor_of_the_logs_output(workspace, write_folder, server):
    chance = random.Random(0)
    secrets = ["z" + "".join(chance.choices("bdfgklmnprstv", k=8)) for _ in range(7)]
    name, in_file, unticked, in_unticked, variable, output, user = secrets
    files = {
        "app/pay.py": "from vault.keys import sign\n\ndef pay(n):\n    return sign(n)\n\n"
        f"def {unticked}():\n    return pay('{in_unticked}')\n",
        "vault/keys.py": f"from app.pay import pay\n\ndef sign(n):\n    return {name}(n)\n\n"
        f"def {name}(n):\n    return pay('{in_file}')\n",
    }
    workspace.ingest(write_folder(files), profile="code", vectors=False)
    log = (
        f"____ test_it ____\ntoken = '{variable}'\n/home/{user}/app/pay.py:7: in {unticked}\n"
        f"    return pay('{in_unticked}')\napp/pay.py:4: in pay\n    return sign(n)\n"
        f"vault/keys.py:7: in {name}\n    return pay('{in_file}')\nE   OSError: no /home/{user}/key.txt\n"
        f"---- Captured stdout call ----\n{output}\n"
    ).encode()
    assert workspace.diagnose(log).suspects[0].function == name
    held = [own.id for own in workspace.views.document("app/pay.py").passages if in_unticked in own.text]
    calls = [(tool, {"name": asked}) for tool in ("read_function", "callers") for asked in ("pay", "sign")]
    server.reply(Say(calls=calls), "It is unclear [1].")
    workspace.ask("Why?", server.connection("openai"), log=log, within=Filter(("app/*",)), unticked=held)
    assert len(server.chats) == 2 and "Suspect 1: pay in app/pay.py, line 4" in server.chats[0].prompt
    assert [secret for secret in secrets if secret in sent(server)] == []
