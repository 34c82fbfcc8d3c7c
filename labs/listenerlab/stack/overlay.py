"""What only the lab needs, laid over a plain Compose file.

The files in compose/ name public images and carry no lab settings, so they are fit to take to
work. These functions take Compose's own reading of a file (`compose config`) and return what the
lab runs in its place.
"""

from collections.abc import Mapping
from copy import deepcopy
from ipaddress import ip_address

from listenerlab.stack import proxy
from listenerlab.stack.compose_file import Config as Config
from listenerlab.stack.engine import LABEL, OWNER, Engine
from listenerlab.stack.paths import WORKSPACE
from listenerlab.stack.stand_ins import Service, entrypoint
from listenerlab.stack.stand_ins import image_tag as image_tag
from listenerlab.stack.stand_ins import is_kafka as is_kafka
from listenerlab.trace import HOST_MACHINE, Machine

_RESOLVER = "127.0.0.53"
_STORAGE = "/tmp/kafka-logs"


def machines(config: Config) -> tuple[Machine, ...]:
    """Every place in the stack with its networks, for the diagram."""
    found = [Machine(HOST_MACHINE, (HOST_MACHINE,))]
    for name, service in config["services"].items():
        settings = service.get("environment") or {}
        node_id = settings.get("KAFKA_NODE_ID") or settings.get("KAFKA_BROKER_ID") or ""
        networks = tuple(service.get("networks") or [service["network_mode"]])
        found.append(Machine(name, networks, int(node_id) if node_id.isdecimal() else None))
    return tuple(found)


def for_the_lab(config: Config, stack: str, images: Mapping[str, str], gateway: str) -> Config:
    """`config` with the lab's images, labels, resolver and limits. `images` is keyed by tag."""
    config = deepcopy(config)
    for name, service in config["services"].items():
        # Compose would fill these from Docker's config.json, and send the lab's traffic away.
        unproxied = dict.fromkeys(proxy.VARIABLES, "")
        service["environment"] = {**unproxied, **(service.get("environment") or {})}
        for port in service.get("ports", ()):
            bound = port.get("host_ip") or "0.0.0.0"
            if bound != gateway and not ip_address(bound).is_loopback:
                port["host_ip"] = "127.0.0.1"
        if is_kafka(service):
            _limit_and_keep(config, name)
            # The lab asks the broker itself. A check would show among a chapter's connections,
            # and fail once the chapter had moved its port.
            if not _is_awaited(config, name):
                service.pop("healthcheck", None)
        if tag := image_tag(service):
            _replace(service, images[tag])
        elif "build" not in service:
            service["pull_policy"] = "never"  # We have pulled it, with better errors.

    folder = str(WORKSPACE).replace("$", "$$")
    for kind in ("services", "networks", "volumes"):
        for resource in config.get(kind, {}).values():
            if not resource.get("external"):
                resource.setdefault("labels", {}).update({LABEL: stack, OWNER: folder})
                # Compose then puts our project's name in front, so none can clash with a reader's.
                resource.pop("name", None)
    return config


def _is_awaited(config: Config, name: str) -> bool:
    needs = (other.get("depends_on", {}).get(name, {}) for other in config["services"].values())
    return any(need.get("condition") == "service_healthy" for need in needs)


def _replace(service: Service, image: str) -> None:
    if own := entrypoint(service):
        service["entrypoint"] = ["lab-init", *own]
    service.update(image=image, pull_policy="never", restart="no")
    for of_the_other_image in ("build", "platform"):
        service.pop(of_the_other_image, None)
    service.setdefault("stop_grace_period", "15s")
    if "network_mode" not in service:
        service["dns"] = [_RESOLVER]
        service["environment"]["LAB_RESOLVER"] = _RESOLVER


def _limit_and_keep(config: Config, name: str) -> None:
    service = config["services"][name]
    # Compose refuses a service that has two different limits.
    if "memory" not in service.get("deploy", {}).get("resources", {}).get("limits", {}):
        service.setdefault("mem_limit", "1g")
    # Changing a setting replaces the container. The volume keeps its topics.
    volumes = service.setdefault("volumes", [])
    if not any(volume["target"] == _STORAGE for volume in volumes):
        volumes.append({"type": "volume", "source": f"{name}-logs", "target": _STORAGE})
        config.setdefault("volumes", {})[f"{name}-logs"] = {}


def for_the_engine(lab: Config, engine: Engine) -> Config:
    """What `for_the_lab` returned, changed so that this engine treats it as plain Docker would."""
    lab = deepcopy(lab)
    for service in lab["services"].values():
        if engine.remaps_users and service.get("network_mode") == "host":
            service["userns_mode"] = "host"  # Such an engine allows the one only with the other.
        if engine.is_podman:
            # Before 4.7, Podman does not know the word.
            service["extra_hosts"] = [
                entry.replace("host-gateway", engine.bridge_address)
                for entry in service.get("extra_hosts", ())
            ]
        if engine.is_podman and service["environment"].get("LAB_RESOLVER"):
            # For tcpdump, and for lab-init to forget the bridge's old MAC address.
            service.setdefault("cap_add", []).extend(["NET_RAW", "NET_ADMIN"])
            # Docker's hosts file has both. Podman's is a copy of the machine's, which may not.
            service["extra_hosts"] += ["localhost=127.0.0.1", "localhost=::1"]
            # To Podman, `dns` replaces its own resolver, or is dialled from outside the container.
            # So ours stands in front, and passes on only the names that Podman's knows.
            del service["dns"]
            service["environment"]["LAB_NAMES"] = " ".join(_neighbours(lab, service))
    return lab


def _neighbours(lab: Config, service: Service) -> list[str]:
    names = set()
    for name, other in lab["services"].items():
        for network, joined in other.get("networks", {}).items():
            if network in service.get("networks", ()):
                own = (other.get("hostname"), other.get("container_name"))
                names |= {name, *filter(None, own), *(joined or {}).get("aliases", ())}
    return sorted(names)
