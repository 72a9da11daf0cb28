"""Once the model is there, nothing touches the network."""

from explorer.settings import samples_folder

# Python runs this first in every process, the children included.
WATCHMAN = """
import os, sys

def refuse(event, arguments):
    by_address = event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple)
    if by_address or event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print(event, arguments, file=log, flush=True)
        raise OSError("no network")

log = open(os.environ["WATCHMAN_LOG"], "a")
print("started", file=log, flush=True)
sys.addaudithook(refuse)
"""


def test_the_main_job_makes_no_connection(samples_graph, command, write_folder, tmp_path):
    log, workspace = tmp_path / "watchman.log", tmp_path / "offline.graph"
    env = {"PYTHONPATH": str(write_folder({"sitecustomize.py": WATCHMAN})), "WATCHMAN_LOG": str(log)}
    jobs = [
        ["ingest", samples_folder() / "due-diligence"],
        ["search", "Кто владеет Tarnwick Holdings?"],
        ["export", "-o", tmp_path / "page.html"],
        ["gui", "--screenshot", tmp_path / "window.png"],
    ]
    for job in jobs:
        done = command(*job, "-w", workspace, env=env)
        assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    lines = log.read_text().splitlines()
    assert set(lines) == {"started"} and len(lines) > len(jobs)
