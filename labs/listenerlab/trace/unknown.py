"""A part of a value that the input does not give."""

import re
from enum import Enum
from typing import NamedTuple

MARK = r"<\$\(?([\w.-]+)\)?>"
"""The pattern of an unset or computed part, for a parser that has to step over one."""

OWN_ADDRESS = r"<(?:address|node|balancer|name) of [\w.-]+>"
"""The pattern of an address or a name that Docker or Kubernetes will give, in a listener."""

_IN_A_SETTING = re.compile(MARK)


class Gap(Enum):
    """Why a value is not known. Each member's value is how that is written in a text."""

    UNSET = "<${}>"
    COMPUTED = "<$({})>"
    MACHINE_NAME = "<this machine's name>"
    MACHINE_ADDRESS = "<this machine's address>"
    CONTAINER_ID = "<container id of {}>"
    CONTAINER_ADDRESS = "<address of {}>"
    NODE_ADDRESS = "<node of {}>"
    BALANCER = "<balancer of {}>"
    NODE_PORT = "<node port of {}>"
    POD_NAME = "<name of {}>"


_OF_A_HOST = [gap for gap in Gap if gap not in (Gap.UNSET, Gap.COMPUTED)]


class Unknown(NamedTuple):
    """`name` is the variable, the command or the container that the value would come from.

    A setting is often known in part, as in `OUT://${HOST_IP}:9092`, and the known part may decide
    the answer. So an Unknown travels inside the text, where `str()` writes it as `<$HOST_IP>`.
    Only this module spells that out. Everything else asks `within` or `Address.unknown`.
    """

    gap: Gap
    name: str = ""

    def __str__(self) -> str:
        return self.gap.value.format(self.name)

    @staticmethod
    def within(text: str) -> "Unknown | None":
        """The first part of a setting that is unset or computed."""
        match = _IN_A_SETTING.search(text) if "<" in text else None
        return match and Unknown(Gap.COMPUTED if "(" in match[0] else Gap.UNSET, match[1])

    @staticmethod
    def as_host(host: str) -> "Unknown | None":
        """The same for a host, which may also be a name that only a running machine knows."""
        if "<" not in host:
            return None
        for gap in _OF_A_HOST:
            if match := re.search(gap.value.format("(?P<name>.*)"), host):
                return Unknown(gap, match.groupdict().get("name", ""))
        return Unknown.within(host)


NODE_PORT = Unknown(Gap.COMPUTED, "nodePort")
"""The port of a broker that asks Kubernetes which node port its own Service was given."""

MACHINE_NAME = Unknown(Gap.MACHINE_NAME)
MACHINE_ADDRESS = Unknown(Gap.MACHINE_ADDRESS)


def unset(variable: str) -> str:
    """What stands in a text for a variable that has no value."""
    return str(Unknown(Gap.UNSET, variable))


def computed(source: str) -> str:
    """What stands in a text for something that is worked out at start-up."""
    return str(Unknown(Gap.COMPUTED, source))


def address_of(container: str) -> str:
    """What stands in a text for the IP address that Docker will give a container."""
    return str(Unknown(Gap.CONTAINER_ADDRESS, container))


def node_of(pod: str) -> str:
    """What stands in a text for the address of the Kubernetes node that a pod will run on."""
    return str(Unknown(Gap.NODE_ADDRESS, pod))


def balancer_of(service: str) -> str:
    """What stands in a text for the address that a LoadBalancer Service will be given."""
    return str(Unknown(Gap.BALANCER, service))
