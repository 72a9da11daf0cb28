"""A real Neo4j server for the tests, with TLS on offer and a plug-in that the Cypher guard must refuse."""

import importlib.util
import shutil
import subprocess
from pathlib import Path

import pytest

_spec = importlib.util.spec_from_file_location("neo4j_server", Path(__file__).parents[2] / "packaging/neo4j_server.py")
launcher = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(launcher)

# The optimising compiler costs more than it saves in so short a life.
JAVA_OPTIONS = ("-XX:TieredStopAtLevel=1",)

_PLUGIN = """
package probe;
public class Probe {
    @org.neo4j.procedure.UserFunction("probe.answer")
    public long answer() { return 42; }
}
"""


def make_server(home):
    for program in ("javac", "jar", "openssl"):
        if not shutil.which(program):
            pytest.skip(f"The tests' Neo4j server needs a JDK and OpenSSL, and `{program}` is not on the PATH.")
    try:
        jars = launcher.fetch_jars()
    except launcher.Unavailable as reason:
        pytest.skip(str(reason))
    _make_certificate(home / "certificates/bolt")
    _make_plugin(home / "plugins", jars)
    settings = {
        "server.bolt.tls_level": "OPTIONAL",
        "dbms.ssl.policy.bolt.enabled": "true",
        "dbms.ssl.policy.bolt.client_auth": "NONE",
        "dbms.cypher.min_replan_interval": "1h",
        "dbms.security.auth_max_failed_attempts": "100",
    }
    return launcher.Server(home, settings)


def _make_certificate(folder):
    folder.mkdir(parents=True)
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout private.key -out public.crt -subj /CN=test"
    subprocess.run([*command.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)


def _make_plugin(folder, jars):
    folder.mkdir()
    (folder / "Probe.java").write_text(_PLUGIN)
    api = next(jars.glob("neo4j-procedure-api-*.jar"))
    subprocess.run(["javac", "-proc:none", "-cp", api, "-d", ".", "Probe.java"], cwd=folder, check=True)
    subprocess.run(["jar", "cf", "probe.jar", "probe"], cwd=folder, check=True)
