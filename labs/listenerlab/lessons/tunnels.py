"""What `ssh -L` and a hosts file do, done in a stack's containers. Nothing is encrypted."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ipaddress import AddressValueError, IPv4Address
from typing import TYPE_CHECKING

from listenerlab.errors import BadInput
from listenerlab.trace import Address

if TYPE_CHECKING:
    from listenerlab import Stack

_FORWARD = re.compile(r"(?:([\w.]+):)?([0-9]{1,5}):([\w.]+):([0-9]{1,5})", re.A)
_MOST = 10


def forwards(command: str, targets: tuple[str, ...]) -> dict[Address, Address]:
    """Where each `-L` of an ssh command listens, and at which of the `targets` it comes out."""
    found: dict[Address, Address] = {}
    for option in re.findall(r"(?<!\S)-[a-zA-Z]*L\s*(\S+)", command):
        parts = _FORWARD.fullmatch(option)
        if not parts or not all(0 < int(port) < 65536 for port in (parts[2], parts[4])):
            raise BadInput(
                f"The lab cannot open `-L {option}`.",
                "Write `PORT:HOST:PORT`, or `ADDRESS:PORT:HOST:PORT` to choose the local address.",
            )
        local = "127.0.0.1" if parts[1] in (None, "localhost") else parts[1]
        if not _is_loopback(local):
            raise BadInput(
                f"`{local}` is not a loopback address.",
                "Use one that starts with 127, so that only your own machine can use the tunnel.",
            )
        if parts[3] not in targets:
            raise BadInput(
                f"The bastion cannot reach `{parts[3]}`.", f"It can reach {', '.join(targets)}."
            )
        if (entrance := Address(local, int(parts[2]))) in found:
            raise BadInput(f"Two tunnels cannot both listen on `{entrance}`.")
        found[entrance] = Address(parts[3], int(parts[4]))
    if not 0 < len(found) <= _MOST:
        raise BadInput(f"Give the command between 1 and {_MOST} `-L` options.")
    return found


def hosts_entries(text: str) -> str:
    """`text` without its comments, if each of its lines leads to a loopback address."""
    entries = [words for line in text.splitlines() if (words := line.partition("#")[0].split())]
    for address, *names in entries:
        if not names or not _is_loopback(address):
            raise BadInput(
                f"`{' '.join([address, *names])}` does not lead a name to a tunnel.",
                "Write an address that starts with 127, and then one or more names.",
            )
    return "".join(f"{' '.join(words)}\n" for words in entries)


def _is_loopback(address: str) -> bool:
    try:
        return IPv4Address(address).is_loopback
    except AddressValueError:
        return False


@contextmanager
def tunnels(stack: "Stack", wanted: Mapping[Address, Address], hosts: str) -> Iterator[None]:
    """For this block, `laptop` has these tunnels through `bastion`, and these hosts entries."""
    hops = dict(enumerate(wanted, 2200))
    far = {Address("0.0.0.0", hop): wanted[entrance] for hop, entrance in hops.items()}
    near = {entrance: Address("bastion", hop) for hop, entrance in hops.items()}
    with (
        in_hosts_file(stack, "laptop", hosts_entries(hosts)),
        relaying(stack, "bastion", far),
        relaying(stack, "laptop", near),
    ):
        yield


@contextmanager
def relaying(stack: "Stack", place: str, routes: Mapping[Address, Address]) -> Iterator[None]:
    """For this block, `place` passes connections to each of these addresses on."""
    relays = (
        f"socat -d -d TCP4-LISTEN:{here.port},bind={here.host},fork,reuseaddr TCP4:{there}"
        for here, there in routes.items()
    )
    job = stack.spawn(place, " & ".join([*relays, "wait"]))
    try:
        stack.wait_until("the tunnels", lambda: job.output.count("listening on") >= len(routes))
        yield
    finally:
        job.stop()


@contextmanager
def in_hosts_file(stack: "Stack", place: str, entries: str) -> Iterator[None]:
    """For this block, `place` has these entries too."""
    # The engine mounts this file, so it can be written to, but not replaced.
    add = 'cp -n /etc/hosts /etc/hosts.own; { cat /etc/hosts.own; printf %s "$1"; } > /etc/hosts'
    stack.run(place, ["sh", "-c", add, "sh", entries]).check()
    try:
        yield
    finally:
        stack.run(place, "cat /etc/hosts.own > /etc/hosts")
