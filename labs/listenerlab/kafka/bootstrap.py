"""Bootstrap addresses, as people type them."""

import re
from ipaddress import IPv6Address

from listenerlab.errors import BadInput
from listenerlab.trace import Address

DEFAULT_PORT = 9092

_SCHEME = re.compile(r"^[\w-]+://")
_HOST_PORT = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?/?")


def parse_bootstrap(text: str) -> tuple[Address, ...]:
    """Read a `bootstrap.servers` value.

    All of these work: `kafka0:9092`, `kafka0`, `PLAINTEXT://kafka0:9092`, `a:9092, b:9092`,
    `[::1]:9092` and `::1`. As in Java's client, the part before `://` decides nothing.
    """
    entries = [entry for entry in re.split(r"[,\s]+", text.strip().strip("\"'")) if entry]
    if not entries:
        raise _unusable("No bootstrap address was given.")
    return tuple(dict.fromkeys(_address(entry) for entry in entries))


def schemes(text: str) -> list[str]:
    """What stands before each `://` in a `bootstrap.servers` value."""
    return re.findall(r"(?<![\w-])([\w-]+)://", text)


def _address(entry: str) -> Address:
    bare = _SCHEME.sub("", entry)
    if _is_ipv6(bare):
        return Address(bare, DEFAULT_PORT)
    if "@" in bare:
        # Not echoed: what stands before the @ may be a password.
        raise _unusable("A bootstrap address cannot hold a user name or password.")
    match = _HOST_PORT.fullmatch(bare)
    if not match or (match["v6"] and not _is_ipv6(match["v6"])):
        raise _unusable(f"{entry!r} is not an address.")
    if match["name"] and match["name"].isdigit():
        raise _unusable(f"{entry!r} has no host name.")
    port = int(match["port"] or DEFAULT_PORT)
    if not 0 < port < 65536:
        raise _unusable(f"{entry!r} has port {port}, but ports run from 1 to 65535.")
    return Address(match["v6"] or match["name"], port)


def _unusable(cause: str) -> BadInput:
    return BadInput(
        cause, "Write HOST:PORT, such as kafka0:9092 or [::1]:9092, with commas between addresses."
    )


def _is_ipv6(text: str) -> bool:
    try:
        IPv6Address(text)
    except ValueError:
        return False
    return True
