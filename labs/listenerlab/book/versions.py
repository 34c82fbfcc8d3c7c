"""What this run of the book is running on, asked of the programs themselves."""

import platform
from datetime import UTC, datetime
from html import escape
from importlib.metadata import PackageNotFoundError, version

import confluent_kafka

from listenerlab.stack import image, jars, pyodide, tools
from listenerlab.stack.engine import LABEL, OWNER, Engine, translated
from listenerlab.stack.paths import WORKSPACE
from listenerlab.stack.process import call

Rows = dict[str, str]

_DEBIAN = {
    "Java": "openjdk-17-jre-headless",
    "kcat": "kcat",
    "librdkafka, under kcat": "librdkafka1",
    "OpenSSL": "openssl",
    "HAProxy": "haproxy",
    "certbot": "certbot",
    "Pebble": "pebble",
}
_PYTHON = (
    "listenerlab",
    "confluent-kafka",
    "kafka-python",
    "pyspark",
    "ipywidgets",
    "jupyterlab",
    "jupyter-book",
)
_DATABASES = {
    "PostgreSQL": "postgres --version | cut -d ' ' -f 3",
    "Debezium": "ls /opt/connectors/debezium | sed -n 's/debezium-api-\\(.*\\).jar/\\1/p'",
}
_KAFKA = "kafka-topics.sh --version"


def machine(engine: Engine) -> Rows:
    return {
        "Date": f"{datetime.now(UTC):%Y-%m-%d}",
        "System": f"{platform.system()} on {platform.machine()}",
        "Containers run in a virtual machine": "yes" if engine.is_desktop else "no",
        "Docker Engine": engine.info["ServerVersion"],
        "Docker Compose": _compose(),
    }


def containers(engine: Engine) -> Rows:
    packages = (f"dpkg-query -W -f '${{source:Upstream-Version}}\\n' {p}" for p in _DEBIAN.values())
    said = _ask(engine, image.DEFAULT, _KAFKA, "cat /etc/debian_version", *packages)
    [older] = _ask(engine, f"kafka-{jars.ZOOKEEPER_KAFKA_VERSION}", _KAFKA)
    names = ("Apache Kafka", "Apache Kafka, with ZooKeeper", "Debian", *_DEBIAN)
    return dict(zip(names, (said[0], older, *said[1:]), strict=True)) | _databases(engine)


def python() -> Rows:
    return {
        "Python": platform.python_version(),
        **{name: _installed(name) for name in _PYTHON},
        "librdkafka, under confluent-kafka": confluent_kafka.libversion()[0],
        "Pyodide, in your browser": pyodide.VERSION,
    }


def table(rows: Rows) -> str:
    cells = (f"<tr><td>{escape(k)}</td><td>{escape(v)}</td></tr>" for k, v in rows.items())
    return f'<table class="listenerlab lab-versions">{"".join(cells)}</table>'


def _databases(engine: Engine) -> Rows:
    if not image.is_built(engine, image.DATABASES):  # This page is no reason to download them.
        return dict.fromkeys(_DATABASES, "not prepared yet")
    return dict(zip(_DATABASES, _ask(engine, image.DATABASES, *_DATABASES.values()), strict=True))


def _installed(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:  # A clone installs a package when something first needs it.
        return "not installed yet"


def _compose() -> str:
    if command := tools.installed_compose():
        return call([*command, "version", "--short"], timeout=30).strip()
    return tools.COMPOSE.pins[0].partition("=")[2]  # That build calls itself "dev".


def _ask(engine: Engine, tag: str, *commands: str) -> list[str]:
    """The lines that these commands print in a container of the image `tag`."""
    with translated():
        said = engine.client.containers.run(
            image.ready(engine, tag),
            entrypoint=["timeout", "60", "sh", "-ec", "\n".join(commands)],
            network_mode="none",
            labels={LABEL: "versions", OWNER: str(WORKSPACE)},
            use_config_proxy=False,
            remove=True,
        )
    return said.decode().splitlines()
