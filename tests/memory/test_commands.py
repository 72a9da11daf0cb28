import json


def test_a_chat_on_the_command_line(firms, server, command):
    def run(*words):
        done = command(*words, "-w", firms.location)
        assert done.returncode == 0, done.stderr
        return done.stdout

    server.reply("Tarnwick Holdings [1]")
    run(
        "ask",
        "I live in Oslo. Who acquired Orvane Logistics?",
        "--chat",
        "сделка",
        "--memory",
        "graph",
        *server.flags(),
    )
    request = run("ask", "and who runs it?", "--chat", "сделка", "--dry-run", *server.flags())
    assert "The user lives in Oslo" in request
    assert "Daniel Mercer leads" in request
    assert len(server.chats) == 1
    (fact,) = json.loads(run("memory", "show", "--json"))["facts"]
    run("memory", "erase", fact["id"])
    assert "live in \\[…\\]. Who acquired" in run("chats", "export", "сделка")
    run("chats", "delete", "сделка")
    assert firms.chats.all() == []
