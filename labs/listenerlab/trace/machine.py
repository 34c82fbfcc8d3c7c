"""Who is on which network: the background of a diagram."""

from dataclasses import dataclass

HOST_MACHINE = "host"
"""The name of the machine that runs Docker, and also of its own network."""


@dataclass(frozen=True)
class Machine:
    """A container or a computer. `node_id` is set when it is a Kafka broker."""

    name: str
    networks: tuple[str, ...]
    node_id: int | None = None
