"""A service's published ports, in Compose's short and long forms."""

import re

from listenerlab.errors import BadInput
from listenerlab.networks.layout import Port
from listenerlab.readers.compose import Definition
from listenerlab.trace import Unknown
from listenerlab.trace.address import ip_version

MAX_PORTS = 100_000
_RANGE = r"[0-9]{1,5}(?:-[0-9]{1,5})?"
_PORT = re.compile(rf"(?:(?:\[?(.*?)\]?:)?({_RANGE})?:)?({_RANGE})(?:/((?i:tcp|udp|sctp))?)?")


def read_ports(definition: Definition) -> tuple[list[Port], Unknown | None]:
    """The ports that are known, and one that is not."""
    ports, unknown_port = [], None
    for item in definition.tree.get("ports").items:
        if isinstance(item.value, dict):
            ip, published, target, protocol = (
                definition.text(item.get(key))
                for key in ("host_ip", "published", "target", "protocol")
            )
            text = f"{ip}:{published}:{target}/{protocol or 'tcp'}"
        else:
            text = definition.text(item).strip()
        match = _PORT.fullmatch(text[:200])
        if not match and (unknown := Unknown.within(text)):
            unknown_port = unknown
            continue
        outer, inner = (_numbers(match[2]), _numbers(match[3])) if match else (range(0), range(0))
        ip = (match and match[1]) or ""
        uneven = len(inner) > 1 and len(outer) not in (0, len(inner))
        if (
            not match
            or not inner
            or (outer.start and not outer)
            or uneven
            or max(outer.stop, inner.stop) > 65536
            or (ip and not (ip_version(ip) or Unknown.within(ip)))
        ):
            raise BadInput(
                f"{item.origin}: this is not a port mapping.", 'Write "HOST_PORT:CONTAINER_PORT".'
            )
        if (match[4] or "tcp").lower() == "tcp":
            for index, number in enumerate(inner):
                ports.append(
                    Port(
                        outer[index : index + 1] if len(inner) > 1 else outer,
                        number,
                        ip,
                        item.origin,
                    )
                )
        if len(ports) > MAX_PORTS:
            raise BadInput(f"{item.origin}: too many ports are published.", "Narrow the ranges.")
    return ports, unknown_port


def _numbers(text: str | None) -> range:
    first, _, last = (text or "0").partition("-")
    return range(int(first), int(last or first) + 1) if int(first) else range(0)
