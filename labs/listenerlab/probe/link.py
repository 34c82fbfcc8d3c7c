"""One TCP connection, with a deadline on everything and socket errors turned into Failures."""

import errno
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import monotonic
from typing import Any

from listenerlab.catalogue import steps as words
from listenerlab.probe.failure import Failure
from listenerlab.probe.tls import tls_failure
from listenerlab.trace import Address, Cause

_FAMILIES = {"any": socket.AF_UNSPEC, "v4": socket.AF_INET, "v6": socket.AF_INET6}


@dataclass(frozen=True)
class Endpoint:
    """One of the IP addresses behind a name."""

    family: socket.AddressFamily
    sockaddr: tuple[Any, ...]

    @property
    def address(self) -> Address:
        return Address(*self.sockaddr[:2])


def resolve(address: Address, family: str) -> list[Endpoint]:
    """Ask the system's resolver. Nothing can interrupt that, so call it in a daemon thread."""
    if not address.host.isprintable() or not address.host.strip():
        raise Failure(Cause.UNKNOWN_NAME, words.NOT_A_HOST)
    if not 0 < address.port < 65536:
        raise Failure(Cause.REFUSED, words.NOT_A_PORT.format(port=address.port))
    try:
        found = socket.getaddrinfo(
            address.host, address.port, _FAMILIES[family], socket.SOCK_STREAM
        )
    except UnicodeError:
        raise Failure(Cause.UNKNOWN_NAME, words.NOT_A_HOST) from None
    except OSError as error:
        raise Failure(Cause.UNKNOWN_NAME, _system_words(error)) from None
    return list(dict.fromkeys(Endpoint(entry[0], entry[4]) for entry in found))


class Link:
    """`deadline` is a time on the monotonic clock, so a slow drip cannot keep extending it."""

    def __init__(self, endpoint: Endpoint, deadline: float) -> None:
        self.endpoint = endpoint
        self.deadline = deadline
        self._socket: socket.socket | None = None

    def connect(self) -> None:
        try:
            self._socket = socket.socket(self.endpoint.family, socket.SOCK_STREAM)
            self._timed().connect(self.endpoint.sockaddr)
        except TimeoutError:
            raise Failure(Cause.DROPPED, words.TIMED_OUT) from None
        except ConnectionRefusedError:
            raise Failure(Cause.REFUSED, words.REFUSED) from None
        except ConnectionError as error:
            raise Failure(Cause.HUNG_UP, _system_words(error)) from None
        except OSError as error:
            # Running out of descriptors says nothing about the peer.
            cause = Cause.OUT_OF_TIME if error.errno == errno.EMFILE else Cause.NO_ROUTE
            raise Failure(cause, _system_words(error)) from None
        with suppress(OSError):
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def start_tls(self, context: ssl.SSLContext, host: str) -> tuple[str, bytes]:
        """Shake hands, and return the TLS version and the peer's certificate in DER."""
        name = host.partition("%")[0].rstrip(".")
        with _translated():
            secured = context.wrap_socket(
                self._timed(), server_hostname=name, do_handshake_on_connect=False
            )
            self._socket = secured
            secured.do_handshake()
            return secured.version() or "TLS", secured.getpeercert(binary_form=True) or b""

    def send(self, data: bytes) -> None:
        # A peer that has hung up may have said why first, so the read that follows reports it.
        with _translated(), suppress(ConnectionError, ssl.SSLEOFError):
            self._timed().sendall(data)

    def receive(self, limit: int) -> bytes:
        """Between one and `limit` bytes."""
        with _translated():
            if data := self._timed().recv(min(limit, 1 << 16)):
                return data
            raise ConnectionResetError

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def _timed(self) -> socket.socket:
        assert self._socket
        left = self.deadline - monotonic()
        if left <= 0:
            raise TimeoutError
        self._socket.settimeout(left)
        return self._socket


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise Failure(Cause.SILENT, words.SILENT) from None
    except OSError as error:
        failure = tls_failure(error) if isinstance(error, ssl.SSLError) else None
        raise failure or Failure(Cause.HUNG_UP, words.HUNG_UP) from None


def _system_words(error: OSError) -> str:
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
