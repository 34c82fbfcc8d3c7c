"""What some well-known images of clients do about a setting that is left out."""

import re
from collections.abc import Iterator

from listenerlab.deployment import Client, Evidence
from listenerlab.readers import clients
from listenerlab.readers.container import Container

_CONFLUENT_CONNECT = "confluentinc/cp-(kafka|server)-connect(-base)?"
_DEBEZIUM_CONNECT = "debezium/connect(-base)?"
# Each hands its variables to Kafka's Java client, and has no protocol of its own.
_PLAIN_JAVA = re.compile(
    rf"({_CONFLUENT_CONNECT}|{_DEBEZIUM_CONNECT}"
    r"|confluentinc/(cp-)?ksql(db)?-server|(provectuslabs|kafbat)/kafka-ui)$"
)
_OTHER_SOURCE = re.compile(r"CONFIG_?(ADDITIONAL\W?)?_?LOCATION|DYNAMIC_CONFIG")


def usual_protocol(container: Container) -> str | None:
    """What it speaks if no variable says, as long as variables are all that configures it."""
    if not _PLAIN_JAVA.search(container.image.repository) or container.unread:
        return None
    has_files = any(each.endswith((".yml", ".yaml", ".properties")) for each in container.targets)
    elsewhere = has_files or any(map(_OTHER_SOURCE.search, container.environment))
    return None if elsewhere or container.words else "PLAINTEXT"


def implied(container: Container, has_clients: bool) -> Iterator[Client]:
    """The client of an image whose bootstrap variable is not set."""
    repository = container.image.repository
    if container.script not in ("", "start") or container.unread:
        return
    if re.search(f"{_DEBEZIUM_CONNECT}$", repository) and not has_clients:
        # A link used to give it the address in a variable. Docker Engine 29 stopped setting those.
        made = _unset(container, "BOOTSTRAP_SERVERS", "0.0.0.0:9092")
        yield made._replace(optional=bool(container.linked))
    elif re.search(f"{_CONFLUENT_CONNECT}$", repository):
        variable = "CONNECT_BOOTSTRAP_SERVERS"
        if not container.value(variable):
            yield _unset(container, variable, "")


def as_its_image_reads_it(client: Client, container: Container) -> Client:
    """Before 5.3, Schema Registry drops an address with no scheme too."""
    image = container.image
    numbers = (
        image.numbers if image.repository.endswith("confluentinc/cp-schema-registry") else None
    )
    is_old = numbers and (numbers[0], numbers[1] or 0) < (5, 3)
    return client._replace(schemes=client.schemes[:1]) if is_old else client


def _unset(container: Container, variable: str, default: str) -> Client:
    made = clients.client(default, None, container.origin._replace(name=variable))
    return made._replace(evidence=Evidence.DEFAULT)
