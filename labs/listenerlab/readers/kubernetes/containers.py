"""A pod's containers, as brokers, clients and other servers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from listenerlab.catalogue import manifests as words
from listenerlab.catalogue import start_up, unknowns
from listenerlab.catalogue.text import shown
from listenerlab.deployment import Inputs, Service
from listenerlab.kafka.broker import Broker, Setting
from listenerlab.readers import neighbours
from listenerlab.readers.brokers import read_broker
from listenerlab.readers.container import Container, Word
from listenerlab.readers.images import parse_image
from listenerlab.readers.kubernetes import pitfalls
from listenerlab.readers.kubernetes.environment import (
    Environment,
    expanded,
    read_environment,
    with_linked_servers,
)
from listenerlab.readers.kubernetes.objects import Objects, port, text
from listenerlab.readers.kubernetes.volumes import Volumes
from listenerlab.readers.kubernetes.workloads import Replica, hostname_of
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Unknown
from listenerlab.trace.unknown import OWN_ADDRESS, Gap, computed


class Reading(NamedTuple):
    """What all the containers of a check are read with."""

    objects: Objects
    inputs: Inputs
    notes: list[str]


def describe(
    empty: Service, tree: Tree, replica: Replica, links: Mapping[str, Setting], reading: Reading
) -> Service:
    """Fills in what the container that is written at `tree` runs, dials and answers."""
    found = read_environment(tree, replica.who, reading.objects, links)
    namespace, left_by = replica.who.pod.namespace, partial(_left_by, replica, reading)
    volumes = Volumes(replica.spec, tree, namespace, reading.objects, left_by)
    container = with_linked_servers(_container(empty.name, tree, found, volumes))
    broker = None
    if any(tree is each for each in replica.spec.get("containers").items):
        container, broker = _broker(container, replica, found, reading)
        broker = broker or _closed_broker(container, tree)
    service = replace(
        empty,
        broker=broker,
        image=Setting(text(tree.get("image")), tree.get("image").origin),
        environment=container.environment,
        command=Setting(container.script[:50_000], container.command_at),
    )
    if broker:
        container = container._replace(health_check=_readiness(tree, replica))
        return neighbours.describe_broker(service, container, broker)
    if not neighbours.has_no_use_for_kafka(container.image):
        maps = (name for kind, name, _ in found.missing if kind == "ConfigMap")
        reading.notes.extend(words.CONFIG_MAP_UNREAD.format(name=name) for name in maps)
    service = neighbours.describe(service, _with_names(container))
    listed = {port(each.get("containerPort")) for each in tree.get("ports").items}
    ports = frozenset(each for each in listed if isinstance(each, int))
    if service.shares and not service.is_proxy:  # A sidecar is taken to list what it serves.
        return replace(service, serves=ports)
    return replace(service, serves=service.serves | ports) if service.serves else service


def _container(name: str, tree: Tree, found: Environment, volumes: Volumes) -> Container:
    written = [*tree.get("command").items, *tree.get("args").items]
    # Of the two lists, the one that holds an address is where a finding belongs.
    telling = next((each for each in written if re.search(":[0-9$]", text(each))), None)
    at = (telling or written[-1]).origin._replace(name="command") if written else tree.origin
    return Container(
        name,
        tree.origin,
        parse_image(text(tree.get("image"))),
        found.variables,
        tuple(expanded(text(each), found.variables, {}) for each in written),
        at,
        volumes.found_at,
        unread=tuple(
            unknowns.NOT_IN_THE_INPUT.format(source=f"{kind} {title}").at(origin)
            for kind, title, origin in found.missing
            if kind == "ConfigMap"
        ),
        targets=volumes.targets,
        configs=tuple(volumes.configs()),
    )


def _broker(
    container: Container, replica: Replica, found: Environment, reading: Reading
) -> tuple[Container, Broker | None]:
    followed, pod = _after_bitnamis_chart(container, replica, reading), replica.who.pod
    if container.words and re.search(
        "(?i)kafka|redpanda|cp-server", f"{container.image}{container.script}"
    ):
        from listenerlab.readers.kubernetes import start_script  # Few have one.

        followed = start_script.after_script(followed, pod, hostname_of(pod), reading.inputs.texts)
    broker = read_broker(followed, reading.inputs, reading.notes)
    if not broker:
        return container, None
    broker = _traced(broker, followed, reading.inputs.texts)
    secrets = (name for kind, name, _ in found.missing if kind == "Secret")
    reading.notes.extend(words.SECRET_UNREAD.format(name=name) for name in secrets)
    for key, source, at in found.lacking:
        problem = start_up.KEY_MISSING.format(key=shown(key), source=source).at(at)
        return followed, replace(broker, refusal=problem, opaque=False, guessed=False)
    return followed, pitfalls.considered(broker, followed, reading.objects, pod.namespace)


def _closed_broker(container: Container, tree: Tree) -> Broker | None:
    """An image that we do not know, which has Kafka in its name and listens on Kafka's port."""
    image = container.image
    if "kafka" not in image.name or image.dialect or neighbours.usual_ports(image) is not None:
        return None
    if all(text(each.get("containerPort")) != "9092" for each in tree.get("ports").items):
        return None
    doubt = unknowns.IMAGE_CLOSED.format().at(container.origin)
    return Broker("generic", None, {}, doubt=doubt, opaque=True)


def _init(tree: Tree, replica: Replica, reading: Reading) -> Container:
    found = read_environment(tree, replica.who, reading.objects, {})
    volumes = Volumes(replica.spec, tree, replica.who.pod.namespace, reading.objects)
    return _container(text(tree.get("name")), tree, found, volumes)


def _left_by(replica: Replica, reading: Reading, init: Tree, path: str) -> str | None:
    from listenerlab.readers.kubernetes.start_script import left_by

    return left_by(_init(init, replica, reading), path, replica.who.pod, reading.inputs.texts)


def _after_bitnamis_chart(container: Container, replica: Replica, reading: Reading) -> Container:
    trees = replica.spec.get("initContainers").items
    if not trees or "bitnami/kafka" not in " ".join(
        (container.image.repository, *container.targets)
    ):
        return container
    from listenerlab.readers.kubernetes.bitnami_chart import prepared

    inits = [_init(each, replica, reading) for each in trees]
    own = reading.objects.find("Service", replica.who.pod.namespace, f"{replica.who.name}-external")
    return prepared(container, inits, own)


def _traced(broker: Broker, container: Container, texts: Mapping[str, str]) -> Broker:
    """A file that a script writes is not in the input, so its settings are shown at the command."""
    moved = {
        key: each._replace(origin=container.command_at)
        for key, each in broker.settings.items()
        if each.origin and each.origin.file not in texts
    }
    return replace(broker, settings={**broker.settings, **moved})


def _with_names(container: Container) -> Container:
    """To a client, a Service's name does what its address does, and can be put in a report."""

    def named(match: re.Match[str]) -> str:
        unknown = Unknown.as_host(match[0])
        if unknown and unknown.gap is Gap.CONTAINER_ADDRESS and unknown.name.endswith(".svc"):
            return unknown.name
        return computed("status.hostIP" if unknown and unknown.gap is Gap.NODE_ADDRESS else "pod")

    script = container.script
    environment = {
        name: each._replace(value=re.sub(OWN_ADDRESS, named, each.value))
        if "<" in each.value
        else each
        for name, each in container.environment.items()
        if each.origin or name in script  # Every Service adds variables, and few are ever used.
    }
    own = tuple(re.sub(OWN_ADDRESS, named, each) for each in container.words)
    return container._replace(environment=environment, words=own)


def _readiness(tree: Tree, replica: Replica) -> Word | None:
    """What has to pass before the pod is ready, as a command that does the same."""
    return next(_probes(tree, replica), None)


def _probes(tree: Tree, replica: Replica) -> Iterator[Word]:
    pod = replica.who.pod
    for probe in map(tree.get, ("readinessProbe", "startupProbe")):
        if words := probe.get("exec").get("command").items:
            yield Word(" ".join(map(text, words)), probe.origin)
        elif (socket := probe.get("tcpSocket")).value:
            written = port(socket.get("port"))
            number = pod.ports.get(written) if isinstance(written, str) else written
            # The kubelet dials the pod's address, which its own name stands for.
            host = pod.hostname if "<" not in pod.hostname else ""
            if number and host:
                yield Word(f"nc -z {host} {number}", socket.origin)
            elif number:
                yield Word(f"nc -z localhost {number} || true", socket.origin)
