import json


def test_a_chat_on_the_command_line(firms, server, run):
    def printed(*words):
        code, out, err = run(*words, "-w", firms.location)
        assert code == 0, err
        return out

    server.reply("Tarnwick Holdings [1]")
    printed(
        "ask",
        "I live in Oslo. Who acquired Orvane Logistics?",
        "--chat",
        "сделка",
        "--memory",
        "graph",
        *server.flags(),
    )
    request = printed("ask", "and who runs it?", "--chat", "сделка", "--dry-run", *server.flags())
    assert "The user lives in Oslo" in request
    assert "Daniel Mercer leads" in request
    assert len(server.chats) == 1
    (fact,) = json.loads(printed("memory", "show", "--json"))["facts"]
    printed("memory", "erase", fact["id"])
    assert "live in \\[…\\]. Who acquired" in printed("chats", "export", "сделка")
    printed("chats", "delete", "сделка")
    assert firms.chats.all() == []
