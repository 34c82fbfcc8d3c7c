"""A host and a port."""

from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address

from listenerlab.trace.unknown import Gap, Unknown


@dataclass(frozen=True, order=True)
class Address:
    """What a client dials. An IPv6 `host` is held without its brackets."""

    host: str
    port: int

    def __str__(self) -> str:
        gap = self.unknown.gap if self.host[:1] == "<" and self.unknown else None
        if gap is Gap.NODE_PORT:  # It stands for both parts, and `port` is that of the Service.
            return self.host
        if gap is Gap.NODE_ADDRESS and not self.port:
            return f"{self.host}:<its node port>"
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        """Whether this means "my own machine" to whoever dials it."""
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host.lower().rstrip(".") == "localhost"

    @property
    def is_wildcard(self) -> bool:
        """Whether the host is 0.0.0.0 or `::`, which are meant for binding."""
        return bool(ip_version(self.host)) and ip_address(self.host).is_unspecified

    @property
    def unknown(self) -> Unknown | None:
        """What stands for the host, if the input does not give it."""
        return Unknown.as_host(self.host)

    @property
    def is_known(self) -> bool:
        """A port that the input does not give is 0."""
        return bool(self.port) and not Unknown.as_host(self.host)


@lru_cache(maxsize=4096)  # A survey asks this of the same few hosts from every place.
def ip_version(host: str) -> int | None:
    """4 or 6, or None for a name."""
    if ":" not in host and not host[-1:].isdigit():
        return None
    try:
        return ip_address(host).version
    except ValueError:
        return None
