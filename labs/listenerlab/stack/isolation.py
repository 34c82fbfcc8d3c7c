"""Keeps a stack's networks apart on an engine that does not, such as OrbStack.

Docker drops packets between two networks, and several chapters stand on that. Where a packet gets
across, each container is given a firewall rule that drops it instead.
"""

from ipaddress import IPv4Address, IPv4Network
from itertools import permutations

from listenerlab.stack.containers import addresses
from listenerlab.stack.engine import LABEL, OWNER, Engine, labels, translated
from listenerlab.stack.layers import FINGERPRINT
from listenerlab.stack.toolbox import TOOLBOX

_TIMED_OUT = 124
_RULES = """
table ip listenerlab
delete table ip listenerlab
table ip listenerlab {{ chain output {{ type filter hook output priority 0; {} }}; }}
"""


def enforce(engine: Engine, stack: str) -> None:
    """Call this whenever a container has started, or has joined a network."""
    if engine.is_private or engine.learnt.get("isolates networks"):
        return
    with translated():
        running = engine.client.api.containers(filters={"label": [*labels(stack), FINGERPRINT]})
        found = {c["Id"]: addresses(c).values() for c in running if TOOLBOX not in c["Labels"]}
        subnets = {id_: {a.network for a in own} for id_, own in found.items() if own}
        beyond = (
            (source, address.ip)
            for source, target in permutations(subnets, 2)
            for address in found[target]
            if address.network not in subnets[source]
        )
        if not (sample := next(beyond, None)):
            return
        if "isolates networks" not in engine.learnt:
            engine.learnt["isolates networks"] = _is_silent(engine, *sample)
        if not engine.learnt["isolates networks"]:
            everywhere = set().union(*subnets.values())
            for id_, own in subnets.items():
                _drop(engine, id_, everywhere - own)


def _drop(engine: Engine, id_: str, subnets: set[IPv4Network]) -> None:
    """From a container that shares its network, so that the service itself gains no privilege."""
    service = engine.client.containers.get(id_)
    engine.client.containers.run(
        service.attrs["Image"],
        ["nft", _RULES.format("".join(f"ip daddr {subnet} drop; " for subnet in subnets))],
        network_mode=f"container:{id_}",
        cap_add=["NET_ADMIN"],
        labels={LABEL: service.labels[LABEL], OWNER: service.labels[OWNER], TOOLBOX: "firewall"},
        use_config_proxy=False,
        remove=True,
    )


def _is_silent(engine: Engine, source: str, target: IPv4Address) -> bool:
    """Nothing listens on port 1, so a packet that gets there is refused at once."""
    knock = ["timeout", "0.4", "nc", "-z", str(target), "1"]
    return bool(engine.client.containers.get(source).exec_run(knock).exit_code == _TIMED_OUT)
