"""The relay. Its source is handed to a bare Python, so it imports nothing of ours.

It reads calls from standard input, and answers each on standard output, one JSON list a line. It
ends when its input does, so it cannot outlive the probe. A pod's own Python may be as old as 3.7.
"""

from __future__ import annotations

import binascii
import errno
import json
import os
import socket
import sys
import threading

_sockets: dict[int, socket.socket] = {}
_writing = threading.Lock()


def resolve(host: str, port: int, family: str) -> object:
    found = socket.getaddrinfo(host, port, getattr(socket, family), socket.SOCK_STREAM)
    return [(entry[0].name, entry[4]) for entry in found]


def connect(number: int, family: str, sockaddr: list[object], timeout: float) -> None:
    opened = socket.socket(getattr(socket, family), socket.SOCK_STREAM)
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    opened.settimeout(timeout)
    opened.connect(tuple(sockaddr))
    opened.settimeout(None)
    _sockets[number] = opened


def send(number: int, data: str) -> None:
    _sockets[number].sendall(binascii.a2b_base64(data))


def receive(number: int) -> str:
    return binascii.b2a_base64(_sockets[number].recv(1 << 16), newline=False).decode()


def close(number: int) -> None:
    with _sockets.pop(number) as opened:
        opened.shutdown(socket.SHUT_RDWR)


def _answer(call: int, name: str, *arguments: object) -> None:
    """An error travels by its name, because its number may mean another on the probe's system."""
    result, problem = None, None
    try:
        result = globals()[name](*arguments)
    except (TimeoutError, socket.timeout):  # noqa: UP041 (two classes before Python 3.10)
        problem = "ETIMEDOUT", "timed out"
    except OSError as error:
        problem = errno.errorcode.get(error.errno or 0, ""), error.strerror or ""
    except (UnicodeError, KeyError) as error:  # No host name, or a socket that has been closed.
        problem = "", str(error)
    with _writing:
        print(json.dumps([call, result, problem]), flush=True)


if __name__ == "__main__":
    print("ready", flush=True)
    for line in sys.stdin:
        threading.Thread(target=_answer, args=json.loads(line), daemon=True).start()
    os._exit(0)
