"""Jars, such as Kafka's and Spark's Kafka connector, pinned by Maven coordinates."""

import zipfile
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from listenerlab.errors import LabError
from listenerlab.stack import java, maven
from listenerlab.stack.downloads import Download, digest

KAFKA_VERSION = "4.4.0"
ZOOKEEPER_KAFKA_VERSION = "3.9.2"
SCALA_VERSION = "2.13"

# Kafka's own dependencies include no logging back end.
_LOGGING = {
    KAFKA_VERSION: [
        f"org.apache.logging.log4j:log4j-{part}:2.26.1"
        for part in ("core", "1.2-api", "slf4j-impl")
    ],
    ZOOKEEPER_KAFKA_VERSION: ["org.slf4j:slf4j-reload4j:1.7.36"],
}
KAFKA_VERSIONS = tuple(_LOGGING)

# These bring the classes that the scripts in compose/image/tools.txt run.
_TOOLS = (f"kafka_{SCALA_VERSION}", "kafka-tools", "kafka-shell")
_MODULES = {
    KAFKA_VERSION: _TOOLS,
    ZOOKEEPER_KAFKA_VERSION: (*_TOOLS, "connect-mirror"),
}


def kafka(release: str = KAFKA_VERSION) -> Download:
    """Everything that a broker and its tools need."""
    own = [f"org.apache.kafka:{a}:{release}" for a in _MODULES[release]]
    return from_maven(f"kafka-{release}", f"Kafka {release}", [*own, *_LOGGING[release]])


def spark_connector() -> Download:
    """The connector for exactly the PySpark that is installed, less the jars that Spark ships."""
    connector = f"spark-sql-kafka-0-10_{SCALA_VERSION}"
    wanted = [connector, f"spark-token-provider-kafka-0-10_{SCALA_VERSION}"]
    return from_maven(
        "spark-connector",
        "Spark's Kafka connector",
        [f"org.apache.spark:{connector}:{version('pyspark')}"],
        f"-DincludeArtifactIds={','.join([*wanted, 'kafka-clients', 'commons-pool2'])}",
    )


def from_maven(name: str, title: str, coordinates: list[str], *options: str) -> Download:
    """These jars, each as GROUP:ARTIFACT:VERSION, with all that they need to run."""

    def fill(folder: Path) -> None:
        maven.copy(coordinates, folder, *options)
        for jar in folder.glob("*.jar"):
            check_jar(jar)

    return Download(name, title, (*coordinates, *options), fill)


def program(name: str, title: str, coordinates: list[str], source: Path) -> Download:
    """Those jars, and beside them app.jar, which is built from the files under `source`."""
    libraries = from_maven(name, title, coordinates)

    def fill(folder: Path) -> None:
        libraries.fill(folder)
        java.build(source, folder / "app.jar")

    return Download(name, title, (*libraries.pins, digest(source)), fill)


def check_jar(jar: Path) -> None:
    """Maven verifies what it downloads, but not what it finds in its own cache."""
    with suppress(zipfile.BadZipFile, zlib.error, EOFError), zipfile.ZipFile(jar) as archive:
        if archive.testzip() is None:
            return
    raise LabError(
        f"Maven's copy of {jar.name} is damaged.",
        f"Delete the file of that name under {maven.REPOSITORY}, then run the same command again.",
    )
