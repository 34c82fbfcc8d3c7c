"""The lab's images, built here from Debian's packages and Apache's jars.

Each has three layers. The base holds Debian's packages, the runtime adds Kafka, and the last
adds listenerlab. An image is built when something first needs it, and a layer is rebuilt only
when what goes into it has changed.
"""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from docker.models.images import Image

from listenerlab.errors import BadInput
from listenerlab.stack import base_image, jars, layers, locks, packages, progress
from listenerlab.stack.downloads import Download, NotDownloaded, online
from listenerlab.stack.engine import Engine, translated
from listenerlab.stack.layers import FINGERPRINT, Inputs, Installed
from listenerlab.stack.layers import RECIPES as RECIPES
from listenerlab.stack.layers import REPOSITORY as REPOSITORY
from listenerlab.stack.paths import CACHE, PACKAGE
from listenerlab.stack.together import together

DEFAULT = f"kafka-{jars.KAFKA_VERSION}"
ZOOKEEPER = f"kafka-{jars.ZOOKEEPER_KAFKA_VERSION}"
SPARK = "spark"
TAGS = (DEFAULT, ZOOKEEPER, SPARK)


def build_all(engine: Engine, tags: Iterable[str] = TAGS) -> None:
    """Download and build whatever these images lack, and bring them up to date."""
    together(*(partial(ready, engine, tag, update=True) for tag in tags))


def ready(engine: Engine, tag: str, *, update: bool = False) -> str:
    """The name of the image `tag`, with today's listenerlab in it. The first call builds it.

    Every start brings the default image up to date, so here that one is only if `update`.
    """
    if tag not in TAGS:
        raise BadInput(
            f"The lab has no image {REPOSITORY}:{tag}.", f"Its tags are {', '.join(TAGS)}."
        )
    ours: Inputs = {
        "site-packages/listenerlab": PACKAGE,
        # Up here, it also reaches a runtime that came in an earlier release's kit.
        "site-packages/truststore": Installed("truststore"),
    }
    with translated():
        runtime = layers.existing(engine, f"runtime-{tag}")
        if not runtime or update or tag != DEFAULT:
            runtime = _updated(engine, tag)
        with locks.held(CACHE / f"{tag}.lock", f"building {tag}", 300):
            layers.build(engine, tag, runtime, "Dockerfile", ours)
    return f"{REPOSITORY}:{tag}"


def is_built(engine: Engine) -> bool:
    with translated():
        return layers.existing(engine, DEFAULT) is not None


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


def _updated(engine: Engine, tag: str) -> Image:
    try:
        return _runtime(engine, tag)
    except NotDownloaded as error:
        # With no network, as after loading an earlier release's kit, what is there still serves.
        if not (earlier := layers.existing(engine, f"runtime-{tag}")):
            raise
        progress.notice(f"The image {tag} stays as it is until a download works. {error.cause}")
        return earlier


def _runtime(engine: Engine, tag: str) -> Image:
    """The middle layer of `tag`. Its downloads go on while the layer under it is being built."""
    if tag == SPARK:
        packages.ensure("spark")
        recipe, title, inputs = "spark.Dockerfile", "Spark", _spark(engine)
        below = partial(_runtime, engine, DEFAULT)
        parent = layers.existing(engine, f"runtime-{DEFAULT}")
    else:
        release = tag.removeprefix("kafka-")
        recipe, title, inputs = "runtime.Dockerfile", f"Kafka {release}", _kafka(engine, release)
        below = partial(_base, engine)
        parent = base_image.existing(engine)
    name = f"runtime-{tag}"
    if not (parent and layers.is_current(layers.existing(engine, name), parent, recipe, inputs)):
        together(below, *(s.fetch for s in inputs.values() if isinstance(s, Download)))
    parent = below()
    with locks.held(CACHE / f"{name}.lock", f"building the image of {title}", 3600):
        return layers.build(
            engine, name, parent, recipe, inputs, title=f"Building the image of {title}"
        )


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
    target = ["--python-version=3.11", *(f"--platform={p}_{engine.machine}" for p in platforms)]

    def fill(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "install", "--no-compile", "--only-binary=:all:"]
        where = ["--target", folder, "--constraint", packages.PINS]
        online([*pip, *target, *where, *wanted], timeout=900)

    return Download(name, title, (engine.machine, *wanted, packages.PINS.read_text()), fill)
