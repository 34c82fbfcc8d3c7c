"""A container's variables, as the kubelet works them out."""

import binascii
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from listenerlab.errors import BadInput
from listenerlab.kafka.broker import Setting
from listenerlab.networks.cluster import KubeService, Pod
from listenerlab.readers.container import Container
from listenerlab.readers.kubernetes.objects import Objects, flag, text
from listenerlab.readers.variables import MAX_VALUE
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Origin
from listenerlab.trace.unknown import address_of, computed, node_of

_REFERENCE = re.compile(r"\$(?:\$|\(([^)]*)\))")
_FIELD = re.compile(r"""(metadata\.\w+)\[['"](.*)['"]\]""")
_FOUND_BY_LINK = {"kafka": ("ZOOKEEPER_CONNECT", 2181), "connect": ("BOOTSTRAP_SERVERS", 9092)}
_SOURCES = {"configMap": "ConfigMap", "secret": "Secret"}


class Identity(NamedTuple):
    """What the downward API can tell a pod about itself."""

    pod: Pod
    name: str
    annotations: Mapping[str, str]

    def field(self, path: str) -> str:
        if match := _FIELD.fullmatch(path):
            known = self.pod.labels if match[1] == "metadata.labels" else self.annotations
            # A controller or an init container may add to either.
            return known.get(match[2]) or computed(re.sub(r"[^\w.-]", ".", match[2]) or "field")
        own = node_of if self.pod.host_network else address_of
        return {
            "metadata.name": self.name,
            "metadata.namespace": self.pod.namespace,
            "status.podIP": own(self.pod.name),
            "status.hostIP": node_of(self.pod.name),
        }.get(path) or computed(re.sub(r"[^\w.]", "", path) or "field")


class Environment(NamedTuple):
    """`missing` has the kind and the name of each source that is not in the input.

    `lacking` has the key, the source and the entry wherever a source lacks a key that is needed.
    """

    variables: dict[str, Setting]
    missing: list[tuple[str, str, Origin]]
    lacking: list[tuple[str, str, Origin]]


def read_environment(
    container: Tree, who: Identity, objects: Objects, links: Mapping[str, Setting]
) -> Environment:
    """`env` outranks `envFrom`, and both outrank the variables of Services."""
    found = Environment({}, [], [])
    variables, namespace = found.variables, who.pod.namespace
    for source in container.get("envFrom").items:
        for key, kind in _SOURCES.items():
            reference = source.get(f"{key}Ref")
            if not (name := text(reference.get("name"))):
                continue
            data = data_of(objects, kind, namespace, name)
            if data is None and not flag(reference.get("optional")):
                found.missing.append((kind, name, reference.origin))
            prefix = text(source.get("prefix"))
            variables |= {prefix + each: setting for each, setting in (data or {}).items()}
    for item in container.get("env").items:
        name, origin = text(item.get("name")), entry_of(item)
        if item.get("valueFrom").value is None:
            variables[name] = Setting(expanded(text(item.get("value")), variables, links), origin)
        elif setting := _referred_to(item.get("valueFrom"), origin, who, objects, found):
            variables[name] = setting
    return found._replace(variables={**links, **variables})


def entry_of(item: Tree) -> Origin:
    """Where an item of `env` is written, under the variable's name."""
    last = item
    while isinstance(last.value, dict) and last.value:
        last = max(last.value.values(), key=lambda each: each.origin[1::2])
    at = item.origin._replace(name=text(item.get("name")))
    # YAML has a block end only where the next thing starts, which is past any comments.
    ends = (at.last_line, at.end_column or 0), (last.origin.last_line, last.origin.end_column or 0)
    is_block = at.column == min(each.origin.column for each in item.mapping.values())
    line, column = ends[1] if is_block else ends[0]
    return at._replace(last_line=line, end_column=column)


def _referred_to(
    source: Tree, at: Origin, who: Identity, objects: Objects, found: Environment
) -> Setting | None:
    if path := text(source.get("fieldRef").get("fieldPath")):
        return Setting(who.field(path), at)
    for prefix, kind in _SOURCES.items():
        reference = source.get(f"{prefix}KeyRef")
        name, key = text(reference.get("name")), text(reference.get("key"))
        data = data_of(objects, kind, who.pod.namespace, name) if name else None
        if data is None:
            continue
        if key in data:
            value, written = data[key]
            # A fix edits the value where it stands, unless it is in base64 there.
            return Setting(value, written._replace(name=at.name) if written else at)
        if not flag(reference.get("optional")):
            found.lacking.append((key, f"{kind} {name}", at))
        return None
    return Setting(computed(re.sub(r"[^\w.-]", "_", at.name) or "variable"), at)


def data_of(objects: Objects, kind: str, namespace: str, name: str) -> dict[str, Setting] | None:
    """The entries of a ConfigMap or a Secret, if it is in the input."""
    if not (found := objects.find(kind, namespace, name)):
        return None
    data = {key: Setting(text(e), e.origin) for key, e in found.tree.get("data").mapping.items()}
    if kind == "Secret":
        data = {key: Setting(_decoded(key, each.value), each.origin) for key, each in data.items()}
    plain = found.tree.get("stringData").mapping
    return data | {key: Setting(text(each), each.origin) for key, each in plain.items()}


def _decoded(key: str, value: str) -> str:
    try:
        return b64decode(value).decode(errors="replace")
    except (binascii.Error, ValueError):  # A placeholder, which something else fills in.
        return computed(re.sub(r"[^\w.-]", "_", key) or "secret")


def expanded(value: str, variables: Mapping[str, Setting], links: Mapping[str, Setting]) -> str:
    """`$(NAME)` stands for a variable that is defined already. Any other stays as it is."""

    def replaced(match: re.Match[str]) -> str:
        if match[1] is None:
            return "$"
        return (variables.get(match[1]) or links.get(match[1]) or Setting(match[0])).value

    value = _REFERENCE.sub(replaced, value)
    if len(value) > MAX_VALUE:
        raise BadInput("A variable in the manifests expands to over 100 kB.", "Check its $(...).")
    return value


def links_to(services: Iterable[KubeService]) -> Iterator[tuple[str, str]]:
    """The variables that a pod gets for each Service with a cluster IP in its namespace."""
    for service in services:
        if service.type in ("Headless", "ExternalName") or not service.ports:
            continue
        prefix, first = prefix_of(service.name), service.ports[0].port
        address = service.cluster_ip or address_of(f"{service.key}.svc")
        yield f"{prefix}_SERVICE_HOST", address
        yield f"{prefix}_SERVICE_PORT", str(first)
        yield f"{prefix}_PORT", f"tcp://{address}:{first}"
        for each in service.ports:
            yield f"{prefix}_PORT_{each.port}_TCP", f"tcp://{address}:{each.port}"
            yield f"{prefix}_PORT_{each.port}_TCP_ADDR", address
            yield f"{prefix}_PORT_{each.port}_TCP_PORT", str(each.port)
            if each.name:
                yield f"{prefix}_SERVICE_PORT_{prefix_of(each.name)}", str(each.port)


def with_linked_servers(container: Container) -> Container:
    """Told of no server, Debezium's images take every Service that has the usual port."""
    image = re.search(r"debezium/(kafka|connect)(-base)?$", container.image.repository)
    if not image or container.value(variable := _FOUND_BY_LINK[image[1]][0]):
        return container
    ending = f"_PORT_{_FOUND_BY_LINK[image[1]][1]}_TCP"
    links = (each.value for name, each in container.environment.items() if name.endswith(ending))
    # To ZooKeeper's client as to Kafka's, a Service's name does what its address does.
    servers = ",".join(re.sub(r"^tcp://|<address of |>", "", each) for each in links)
    found = (
        {variable: Setting(servers, container.origin._replace(name=variable))} if servers else {}
    )
    return container._replace(environment={**container.environment, **found})


def prefix_of(name: str) -> str:
    return name.upper().replace("-", "_")
