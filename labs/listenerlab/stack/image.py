"""The lab's images, built here from Debian's packages and Apache's jars.

The base holds Debian's packages, the runtime adds Kafka, the tuned layer makes it start sooner,
and the last adds listenerlab. An image is built when something first needs it, and a layer is
rebuilt only when what goes into it has changed.
"""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from docker.models.images import Image

from listenerlab.errors import BadInput
from listenerlab.stack import (
    base_image,
    clients,
    databases,
    jars,
    layers,
    locks,
    packages,
    progress,
)
from listenerlab.stack.downloads import Download, NotDownloaded, online
from listenerlab.stack.engine import Engine, translated
from listenerlab.stack.kubernetes import programs
from listenerlab.stack.layers import FINGERPRINT, Inputs, Installed
from listenerlab.stack.layers import RECIPES as RECIPES
from listenerlab.stack.layers import REPOSITORY as REPOSITORY
from listenerlab.stack.paths import CACHE, PACKAGE
from listenerlab.stack.together import together

DEFAULT = f"kafka-{jars.KAFKA_VERSION}"
ZOOKEEPER = f"kafka-{jars.ZOOKEEPER_KAFKA_VERSION}"
SPARK = "spark"
CLIENTS = "clients"
KUBERNETES = "kubernetes"
DATABASES = "databases"
TAGS = (DEFAULT, ZOOKEEPER, SPARK, CLIENTS, KUBERNETES, DATABASES)

_TUNING: tuple[str, Inputs] = ("tuned.Dockerfile", {"lab-train": RECIPES / "lab-train"})


def build_all(engine: Engine, tags: Iterable[str] = TAGS) -> None:
    """Download and build whatever these images lack, and bring them up to date."""

    def build(tag: str) -> None:
        with translated():
            _finish(engine, tag, _tuned(engine, tag, _updated(engine, tag)))

    together(*(partial(build, tag) for tag in tags))


def build_the_first(engine: Engine) -> None:
    """The default image, as soon as it can be had. `tune_the_first` does what this leaves."""
    with translated():
        _updated(engine, DEFAULT)
    ready(engine, DEFAULT)


def tune_the_first(engine: Engine) -> None:
    """Takes half a minute of idle time, and says nothing. The next new stack gets the benefit."""
    with translated():
        if runtime := layers.existing(engine, f"runtime-{DEFAULT}"):
            _tuned(engine, DEFAULT, runtime, in_the_background=True)


def ready(engine: Engine, tag: str) -> str:
    """The name of the image `tag`, with today's listenerlab in it. The first call builds it."""
    if tag not in TAGS:
        raise BadInput(
            f"The lab has no image {REPOSITORY}:{tag}.", f"Its tags are {', '.join(TAGS)}."
        )
    with translated():
        # Every start brings the default image up to date. Nothing else does so for the others.
        if tag == DEFAULT and (runtime := layers.existing(engine, f"runtime-{tag}")):
            tuned = layers.existing(engine, f"tuned-{tag}")
            is_tuned = tuned and layers.is_current(tuned, runtime, *_TUNING)
            _finish(engine, tag, tuned if tuned and is_tuned else runtime)
        else:
            build_all(engine, [tag])
    return f"{REPOSITORY}:{tag}"


def is_built(engine: Engine, tag: str = DEFAULT) -> bool:
    with translated():
        return layers.existing(engine, tag) is not None


def remove_all(engine: Engine) -> None:
    """Remove our images, and the layers that an interrupted build has left."""
    with translated():
        engine.client.images.prune(filters={"label": FINGERPRINT})
        for name in names(engine):
            engine.client.images.remove(name)


def names(engine: Engine) -> list[str]:
    """Every layer of ours. Podman puts a registry in front of each name."""
    found = (name for each in engine.client.images.list() for name in each.tags)
    short = (name.removeprefix("docker.io/library/").removeprefix("localhost/") for name in found)
    return [name for name in short if name.startswith(f"{REPOSITORY}:")]


def saved(engine: Engine, chosen: Iterable[str] = ()) -> Iterator[bytes]:
    """These layers by name, or else all of ours, as the archive that `docker save` writes."""
    # The SDK's own get_image takes one name, and under Podman a name is only one tag.
    api, wanted = engine.client.api, {"names": list(chosen) or names(engine)}
    address = f"{api.base_url}/v{api.api_version}/images/get"
    with api.get(address, params=wanted, stream=True, timeout=900) as response:
        response.raise_for_status()
        yield from response.iter_content(2**20)


def _finish(engine: Engine, tag: str, parent: Image) -> None:
    ours: Inputs = {
        "site-packages/listenerlab": PACKAGE,
        # Up here, it also reaches a runtime that came in an earlier release's kit.
        "site-packages/truststore": Installed("truststore"),
    }
    if tag == KUBERNETES:
        node = {f"node/{part}": programs.NODE / part for part in ("bin", "etc")}
        layers.build(engine, tag, parent, "node.Dockerfile", {**ours, **node})
    else:
        layers.build(engine, tag, parent, "Dockerfile", ours)


def _tuned(engine: Engine, tag: str, runtime: Image, *, in_the_background: bool = False) -> Image:
    if tag not in (DEFAULT, ZOOKEEPER):  # The rest run no broker, or are on a tuned layer.
        return runtime
    title = "" if in_the_background else f"Tuning Kafka {tag.removeprefix('kafka-')}"
    return layers.build(
        engine, f"tuned-{tag}", runtime, *_TUNING, title=title, idly=in_the_background
    )


def _updated(engine: Engine, tag: str) -> Image:
    try:
        return _runtime(engine, tag)
    except NotDownloaded as error:
        # With no network, as after loading an earlier release's kit, what is there still serves.
        if not (earlier := layers.existing(engine, f"runtime-{tag}")):
            raise
        progress.notice(f"The image {tag} stays as it is, since a download failed. {error.remedy}")
        return earlier


def _runtime(engine: Engine, tag: str) -> Image:
    """The middle layer of `tag`. Its downloads go on while the layer under it is being built."""
    if tag == SPARK:
        packages.ensure("spark")
        recipe, title, inputs = "spark.Dockerfile", "Spark", _spark(engine)
        below = partial(_runtime, engine, DEFAULT)
        parent = layers.existing(engine, f"runtime-{DEFAULT}")
    elif tag == DATABASES:
        recipe, title = "databases.Dockerfile", "PostgreSQL and Debezium"
        inputs = databases.for_the_image(engine, partial(_base, engine))
        below = partial(_updated, engine, SPARK)
        parent = layers.existing(engine, f"runtime-{SPARK}")
    elif tag in (CLIENTS, KUBERNETES):
        recipe = f"{tag}.Dockerfile"
        if tag == CLIENTS:
            title, inputs = "the clients", clients.for_the_image(engine.machine)
        else:
            title, inputs = "Kubernetes", programs.for_the_image(engine, partial(_base, engine))
        below = partial(_tuned_default, engine)
        parent = layers.existing(engine, f"tuned-{DEFAULT}")
    else:
        release = tag.removeprefix("kafka-")
        recipe, title, inputs = "runtime.Dockerfile", f"Kafka {release}", _kafka(engine, release)
        below = partial(_base, engine)
        parent = base_image.existing(engine)
    name = f"runtime-{tag}"
    if not (parent and layers.is_current(layers.existing(engine, name), parent, recipe, inputs)):
        together(below, *(s.fetch for s in inputs.values() if isinstance(s, Download)))
    return layers.build(
        engine, name, below(), recipe, inputs, title=f"Building the image of {title}"
    )


def _tuned_default(engine: Engine) -> Image:
    return _tuned(engine, DEFAULT, _updated(engine, DEFAULT))


def _base(engine: Engine) -> Image:
    with locks.held(CACHE / "images.lock", "building the base image", 3600):
        return base_image.ensure(engine)


def _kafka(engine: Engine, release: str) -> Inputs:
    # The probe's libraries and two Kafka clients, for the image's Python and not for ours.
    libraries = [*packages.names(""), "confluent-kafka", "kafka-python"]
    return {
        "opt/lab/bin": RECIPES / "bin",
        "opt/lab/java": RECIPES / "java",
        "opt/lab/tools.txt": RECIPES / "tools.txt",
        "config": RECIPES / "config",
        "opt/kafka/libs": jars.kafka(release),
        "opt/lab/venv/lib/python3.11/site-packages": _wheels(
            engine, "python", "the image's Python libraries", libraries
        ),
    }


def _spark(engine: Engine) -> Inputs:
    return {
        "pyspark": Installed("pyspark"),
        "py4j": Installed("py4j"),
        "connector": jars.spark_connector(),
        "arrow": _wheels(engine, "arrow", "pyarrow for the Spark image", ["pyarrow"]),
    }


def _wheels(engine: Engine, name: str, title: str, wanted: list[str]) -> Download:
    platforms = ["manylinux2014", *(f"manylinux_2_{glibc}" for glibc in range(17, 37))]
    target: list[str | Path] = [
        "--python-version=3.11",
        *(f"--platform={p}_{engine.machine}" for p in platforms),
    ]

    def fill(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary=:all:"]
        where: list[str | Path] = ["--target", folder, "--constraint", packages.PINS]
        online([*pip, *target, *where, *wanted], timeout=900)

    return Download(name, title, (engine.machine, *wanted, packages.PINS.read_text()), fill)
