"""Reading a slow server on another thread, so that the caller can stop at any moment."""

import queue
import socket
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
HEARTBEAT = 0.1


class Line:
    """One request's connection. Hanging up wakes its reader, and tells the server to stop working."""

    def __init__(self) -> None:
        self.hung_up = False
        self._socket: socket.socket | None = None

    def trace(self, event: str, info: dict[str, Any]) -> None:
        """httpx's `trace` extension: the only way to the socket before the server has said anything."""
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = info["return_value"].get_extra_info("socket")
            if self.hung_up:
                self.hang_up()

    def hang_up(self) -> None:
        self.hung_up = True
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def listen(read: Callable[[Line], Iterator[T]]) -> Generator[T | None, None, None]:
    """What `read` yields, and None for every heartbeat of silence. Closing the generator hangs up."""
    line = Line()
    heard: queue.SimpleQueue[tuple[T] | Exception | None] = queue.SimpleQueue()

    def pump() -> None:
        try:
            for item in read(line):
                if line.hung_up:
                    break
                heard.put((item,))
        except Exception as error:
            heard.put(error)
        heard.put(None)

    reader = threading.Thread(target=pump, name="llm-reader", daemon=True)
    reader.start()
    try:
        while True:
            try:
                news = heard.get(timeout=HEARTBEAT)
            except queue.Empty:
                yield None
                continue
            if news is None:
                return
            if isinstance(news, Exception):
                raise news
            yield news[0]
    finally:
        line.hang_up()
        reader.join(2 * HEARTBEAT)
