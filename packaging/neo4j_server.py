"""A throwaway Neo4j server on loopback, run from its Maven artifact. Needs Java 17 or 21, and Maven the first time."""

import hashlib
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

VERSION = "5.26.30"
USERNAME = "neo4j"

_START_SECONDS = 240
_STOP_SECONDS = 20
_PROJECT = f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>neo4j-server</artifactId><version>1</version><packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version></dependency>
  </dependencies>
</project>
"""
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
_JAVA_OPTIONS = [
    "-Xms512m",
    "-Xmx2g",
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
]
_SETTINGS = {
    "server.default_listen_address": "127.0.0.1",
    "server.http.enabled": "false",
    "server.https.enabled": "false",
    "server.bolt.telemetry.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.memory.pagecache.size": "1g",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
}


class Unavailable(Exception):
    """Java or Maven is not installed."""


class StartFailed(Exception):
    """The download or the server failed."""


class Server:
    """Keeps its data in `home`, so it can be stopped and started again. `settings` go into its neo4j.conf."""

    def __init__(self, home: Path, settings: Mapping[str, str] | None = None) -> None:
        self.home, self.port, self.password = home, _free_port(), secrets.token_hex(12)
        self.uri = f"bolt://127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None
        address = f"127.0.0.1:{self.port}"
        bolt = {"server.bolt.listen_address": address, "server.bolt.advertised_address": address}
        self._settings = {**_SETTINGS, **bolt, **(settings or {})}

    def start(self, *java_options: str) -> None:
        """Returns when the server takes queries."""
        command = [_program("java"), *_JAVA_OPTIONS, *java_options, "-cp", str(fetch_jars() / "*")]
        for folder in ("conf", "data/dbms"):
            (self.home / folder).mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{name}={value}\n" for name, value in self._settings.items())
        (self.home / "conf/neo4j.conf").write_text(lines, encoding="utf-8")
        (self.home / "data/dbms/auth.ini").write_text(_first_user(self.password), encoding="utf-8")
        command += ["org.neo4j.server.CommunityEntryPoint", "--console-mode"]
        command += [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"]
        log = self.home / "console.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while b"Started." not in log.read_bytes():
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise StartFailed(f"Neo4j did not start:\n{log.read_text('utf-8', 'replace')[-3000:]}")
                time.sleep(0.1)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self.kill()

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="graphrag-explorer-neo4j-", ignore_cleanup_errors=True) as home:
        server = Server(Path(home))
        try:
            server.start()
            print(json.dumps({"uri": server.uri, "username": USERNAME, "password": server.password}), flush=True)
            while server.process and server.process.poll() is None:
                time.sleep(0.2)
            print("Neo4j stopped by itself.", file=sys.stderr)
        except (Unavailable, StartFailed) as error:
            print(error, file=sys.stderr)
        except KeyboardInterrupt:
            return 0
        finally:
            # Its data is about to be deleted, so there is nothing to shut down gently.
            server.kill()
    return 1


def _program(name: str) -> str:
    java_home = os.environ.get("JAVA_HOME")
    found = (java_home and shutil.which(name, path=Path(java_home) / "bin")) or shutil.which(name)
    if not found:
        raise Unavailable(f"A Neo4j server needs Java 17 or 21 and Maven, and `{name}` is not on the PATH.")
    return found


def fetch_jars() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    jars = Path(cache) / "graphrag-explorer" / f"neo4j-{VERSION}"
    if jars.is_dir():
        return jars
    maven = _program("mvn")
    print(f"Fetching Neo4j {VERSION} with Maven into {jars}", file=sys.stderr, flush=True)
    jars.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jars.parent) as folder:
        (Path(folder) / "pom.xml").write_text(_PROJECT, encoding="utf-8")
        command = [maven, "--batch-mode", "--quiet", _COPY_JARS, "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise StartFailed(f"Maven could not fetch Neo4j:\n{(done.stdout + done.stderr)[-3000:]}")
        # The folder appears whole or not at all, also when two of these run at once.
        if not jars.is_dir():
            (Path(folder) / "jars").rename(jars)
    return jars


def _first_user(password: str) -> str:
    """What `neo4j-admin dbms set-initial-password` writes, without a second JVM or a password on a command line."""
    salt, rounds = secrets.token_bytes(32), 1024
    digest = salt + password.encode()
    for _ in range(rounds):
        digest = hashlib.sha256(digest).digest()
    return f"{USERNAME}:SHA-256,{digest.hex()},{salt.hex()},{rounds}:\n"


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


if __name__ == "__main__":
    sys.exit(main())
