"""Which services run a lab image in place of the one that they name, and which of those are Kafka.

A service is Compose's own reading of one entry under `services`.
"""

from typing import Any

from listenerlab.readers.images import parse_image
from listenerlab.stack import image

Service = dict[str, Any]

# The book's files name these for their tools, all of which the lab's image has. Beside each is
# the program that the real image hands its `command` to, if it has one.
_TOOLS: dict[tuple[str, str], str | None] = {
    ("debian", "12-slim"): None,
    ("haproxy", "lts"): None,
    ("alpine/openssl", "latest"): "openssl",
    ("alpine/socat", "latest"): "socat",
    ("certbot/certbot", "latest"): "certbot",
}
# These turn KAFKA_* variables into settings as the lab's image does. Bitnami's and the rest have
# rules of their own, so in the lab's image they would quietly be another broker.
_ALIKE = ("apache", "confluent")


def image_tag(service: Service) -> str | None:
    """The lab image that stands in for the service's own, or None if it runs as it is."""
    named = parse_image(service.get("image", ""))
    if named.repository == image.REPOSITORY:
        return image.DEFAULT if named.tag == "latest" else named.tag
    if named in _TOOLS:
        return image.DEFAULT
    if named.dialect in _ALIKE or (named.dialect is None and _is_configured(service)):
        version = named.kafka_version(named.dialect) if named.dialect else None
        older = _uses_zookeeper(service) or (version and version[0] < 4)
        return image.ZOOKEEPER if older else image.DEFAULT
    return None


def tools() -> list[str]:
    """The names of the images, other than Kafka's, that the lab's image stands in for."""
    return [f"{repository}:{tag}" for repository, tag in _TOOLS]


def entrypoint(service: Service) -> list[str]:
    """What the service's own image would put in front of its `command`."""
    if service.get("entrypoint") is not None:
        return list(service["entrypoint"])
    program = _TOOLS.get(parse_image(service.get("image", "")))
    return [program] if program else []


def is_kafka(service: Service) -> bool:
    """Whether the lab's image runs a broker or a controller here, and not just Kafka's tools."""
    if image_tag(service) is None:
        return False
    named = parse_image(service.get("image", ""))
    own_command = service.get("command") or service.get("entrypoint")
    starts_one = named.dialect in _ALIKE and named.repository != image.REPOSITORY
    return _is_configured(service) or (starts_one and not own_command)


def _is_configured(service: Service) -> bool:
    return "KAFKA_PROCESS_ROLES" in _settings(service) or _uses_zookeeper(service)


def _uses_zookeeper(service: Service) -> bool:
    """Consoles and init containers name ZooKeeper too, but they advertise nothing."""
    settings = _settings(service).keys()
    listens = settings & {"KAFKA_LISTENERS", "KAFKA_ADVERTISED_LISTENERS"}
    return bool(listens) and "KAFKA_ZOOKEEPER_CONNECT" in settings


def _settings(service: Service) -> dict[str, str]:
    return service.get("environment") or {}
