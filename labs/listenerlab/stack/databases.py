"""What the chapter "From one database to another" adds to Spark: PostgreSQL and Debezium."""

from collections.abc import Callable

from docker.models.images import Image

from listenerlab.stack import debs, jars
from listenerlab.stack.engine import Engine
from listenerlab.stack.layers import Inputs

POSTGRESQL_VERSION = "15"
DEBEZIUM_VERSION = "3.7.1.Final"

# The Connect worker is among Kafka's own jars, and a connector must use the worker's copy of these.
_THE_WORKERS = (
    *("connect-api", "kafka-clients", "slf4j-api", "jakarta.ws.rs-api"),
    *("lz4-java", "snappy-java", "zstd-jni"),
)
DEBEZIUM = jars.from_maven(
    "debezium",
    "Debezium",
    [f"io.debezium:debezium-connector-postgres:{DEBEZIUM_VERSION}"],
    f"-DexcludeArtifactIds={','.join(_THE_WORKERS)}",
)
# With those of their libraries that the base image may lack.
_DEBIAN = (
    *(f"postgresql-{POSTGRESQL_VERSION}", f"postgresql-client-{POSTGRESQL_VERSION}"),
    *("libpq5", "libicu72", "libxml2"),
)


def for_the_image(engine: Engine, base: Callable[[], Image]) -> Inputs:
    """What databases.Dockerfile copies. `base` gives the lab's base image."""
    return {
        "debezium": DEBEZIUM,
        "debian": debs.download(engine, base, "postgresql", "PostgreSQL from Debian", _DEBIAN),
    }
