"""A Dialler that asks the relay. The probe gets one end of a socket pair for each connection."""

import base64
import errno
import json
import socket
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from threading import Lock, Thread
from typing import IO, Any

from listenerlab.probe.dialler import FAMILIES, Endpoint
from listenerlab.trace import Address


class Relayed:
    """`is_ready` says whether the relay started. Once it `has_ended`, no result can be trusted."""

    def __init__(self, calls: IO[bytes], answers: IO[bytes]) -> None:
        self.is_ready: Future[bool] = Future()
        self.has_ended = False
        self._calls, self._answers = calls, answers
        self._numbers = count()
        self._waiting: dict[int, Future[Any]] = {}
        self._lock = Lock()
        Thread(target=self._listen, daemon=True).start()

    def resolve(self, address: Address, family: str) -> list[Endpoint]:
        found = self._call("resolve", address.host, address.port, FAMILIES[family].name)
        return [Endpoint(socket.AddressFamily[name], tuple(sockaddr)) for name, sockaddr in found]

    def connect(self, endpoint: Endpoint, timeout: float) -> socket.socket:
        number = next(self._numbers)
        family = socket.AddressFamily(endpoint.family).name
        self._call("connect", number, family, endpoint.sockaddr, timeout)
        probes, ours = socket.socketpair()
        for pump in (self._outward, self._inward):
            Thread(target=pump, args=(number, ours), daemon=True).start()
        return probes

    def _outward(self, number: int, ours: socket.socket) -> None:
        with ours, suppress(OSError):
            while data := ours.recv(1 << 16):
                with suppress(OSError):  # A peer that has hung up may have said why first.
                    self._call("send", number, base64.b64encode(data).decode())
        with suppress(OSError):
            self._call("close", number)

    def _inward(self, number: int, ours: socket.socket) -> None:
        # It asks for more only when the probe has taken the last, so a flood fills no memory.
        with suppress(OSError):
            while data := self._call("receive", number):
                ours.sendall(base64.b64decode(data))
        with suppress(OSError):
            ours.shutdown(socket.SHUT_WR)

    def _call(self, name: str, *arguments: object) -> Any:
        """Only the probe's daemon threads wait here, and its deadline does not wait for them."""
        call, answer = next(self._numbers), Future[Any]()
        with self._lock:
            if self.has_ended or self._calls.closed:
                raise BrokenPipeError
            self._waiting[call] = answer
            self._calls.write(json.dumps([call, name, *arguments]).encode() + b"\n")
            self._calls.flush()
        return answer.result()

    def _listen(self) -> None:
        self.is_ready.set_result(self._answers.readline().strip() == b"ready")
        with suppress(ValueError):
            for line in self._answers:
                call, result, problem = json.loads(line)
                if problem:
                    error = OSError(getattr(errno, problem[0], 0), problem[1])
                    self._waiting.pop(call).set_exception(error)
                else:
                    self._waiting.pop(call).set_result(result)
        with self._lock:
            self.has_ended = True
            for answer in self._waiting.values():
                answer.set_exception(BrokenPipeError())

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._calls.close()
