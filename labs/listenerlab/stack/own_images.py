"""The images of a stack's services: the lab's where it has one, and otherwise the file's own."""

import sys
from collections.abc import Iterable

from listenerlab.errors import LabError
from listenerlab.readers.images import parse_image
from listenerlab.stack import registry, stand_ins
from listenerlab.stack.engine import Engine, translated
from listenerlab.stack.overlay import Config
from listenerlab.stack.paths import RUN


def with_what_they_need(config: Config, services: Iterable[str]) -> list[str]:
    """These services and those that Compose starts with them, in the file's order."""
    needed, waiting = set(), list(services)
    while waiting:
        if (name := waiting.pop()) not in needed and name in config["services"]:
            needed.add(name)
            waiting += config["services"][name].get("depends_on", ())
    return [name for name in config["services"] if name in needed]


def fetch(engine: Engine, config: Config, services: Iterable[str]) -> None:
    """Pull the images of those `services` that run as they are, or say which cannot be had."""
    missing = {}
    for name in services:
        service = config["services"][name]
        if stand_ins.image_tag(service) or "build" in service:
            continue
        try:
            with translated():
                if not registry.existing(engine, service["image"]):
                    registry.pull(engine, service["image"], service.get("platform"))
        except registry.NotPulled as error:
            missing[name] = f"{name} needs {service['image']}, which cannot be had: {error.cause}."
    if not missing:
        return
    without = [s for s in services if not missing.keys() & with_what_they_need(config, [s])]
    remedy = (
        f"Save the image on a machine that has it, and load it with `{RUN} exec docker load`."
        if engine.is_private
        else "Check the image's name, the network and `docker login`."
    )
    if without:
        remedy += f" To start the rest, call up({', '.join(map(repr, without))})."
    raise LabError("\n".join(missing.values()), remedy)


def say_what_is_replaced(config: Config) -> None:
    """A reader whose file names another Kafka should not think that it is the one running."""
    for name, service in config["services"].items():
        named, tag = parse_image(service.get("image", "")), stand_ins.image_tag(service)
        is_the_same = named.name == "listenerlab" or tag == f"{named.name}-{named.tag}"
        if tag and stand_ins.is_kafka(service) and not is_the_same:
            print(
                f"{name} runs Apache Kafka {tag.removeprefix('kafka-')} from the lab's image, in "
                f"place of {service.get('image') or 'its own build'}.",
                file=sys.stderr,
            )
