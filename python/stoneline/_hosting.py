"""Lets a function of this process play in a match, so that it may be a lambda or hold a model."""

from __future__ import annotations

import contextlib
import hmac
import secrets
import shlex
import socket
import socketserver
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from .bot import Bot, serve

_READ_BYTES = 1 << 16
_KEY_PATIENCE = 10.0


@contextlib.contextmanager
def hosted(choose: Bot, name: str, is_dosa: bool) -> Iterator[str]:
    """The command of a brain whose moves `choose` makes, on a thread for each game that runs at once."""
    key = secrets.token_hex(16)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            connection: socket.socket = self.request
            # The match ends a brain when it likes.
            with contextlib.suppress(OSError):
                connection.settimeout(_KEY_PATIENCE)
                if hmac.compare_digest(connection.recv(len(key)), key.encode()):
                    connection.settimeout(None)
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    serve(choose, name, is_dosa, lambda: connection.recv(_READ_BYTES), connection.sendall)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            relay = Path(__file__).with_name("_relay.py")
            yield shlex.join([sys.executable, "-I", "-S", str(relay), str(server.server_address[1]), key])
        finally:
            server.shutdown()
