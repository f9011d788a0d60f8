"""The program that a match starts for a function. It passes bytes between the match and that function's process.

It is run as a script with the port and the key, and imports nothing of the package, so that it starts quickly.
"""

import os
import socket
import sys
import threading

_READ_BYTES = 1 << 16


def main(port: int, key: str) -> None:
    connection = socket.create_connection(("127.0.0.1", port))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(key.encode())

    def pass_commands() -> None:
        while command := os.read(0, _READ_BYTES):
            connection.sendall(command)
        connection.shutdown(socket.SHUT_WR)

    threading.Thread(target=pass_commands, daemon=True).start()
    while answer := connection.recv(_READ_BYTES):
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
