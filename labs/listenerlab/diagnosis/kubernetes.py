"""Tells from names and ports that Kubernetes is involved, and chooses the advice on Services."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from listenerlab.catalogue import kubernetes_advice as words
from listenerlab.catalogue.text import quoted
from listenerlab.diagnosis.observation import Observation
from listenerlab.networks import names
from listenerlab.networks.cluster import NODE_PORTS
from listenerlab.trace import Address, Cause, Place
from listenerlab.trace.address import ip_version

_FULL_NAME = re.compile(r".+\.(svc|cluster\.local)|[\w-]+\.[\w.-]+\.svc\.[\w.-]+")
_UNDER_A_SERVICE = re.compile(r"(?P<set>[\w-]+)-\d+\.(?P<service>[\w-]+)(?P<namespace>\.[\w-]+)?")
# Kubernetes draws the ending of a Deployment's pod from these letters.
_OF_A_DEPLOYMENT = re.compile(r"[\w-]+-[b-df-hj-np-tv-xz24-9]{6,10}-[b-df-hj-np-tv-xz24-9]{5}")
# Endings that are far likelier to be a domain's than a Service's or a namespace's name.
_DOMAIN = re.compile(
    r".*\.([a-z]{2}|com|net|org|edu|gov|cloud|internal|local|localdomain|localhost|lan|home|corp"
    r"|test|example|invalid|docker|consul|\w+_\w+)"
)
_NO_ANSWER = (Cause.REFUSED, Cause.NO_ROUTE, Cause.DROPPED, Cause.HUNG_UP)


class Scene(NamedTuple):
    """What is known to be in Kubernetes: the client, the brokers, both or neither."""

    client: bool = False
    brokers: bool = False

    @classmethod
    def of(cls, place: str, seen: Sequence[Observation]) -> "Scene":
        in_a_pod = Place.parse(place).is_pod
        dialled = [each.address for each in seen]
        told = [
            address for each in seen if each.identity for _, address in each.identity.advertised
        ]
        brokers = (
            any(is_cluster_name(_host(each)) for each in (*dialled, *told))
            or any(each.port in NODE_PORTS for each in dialled)
            or (in_a_pod and any(_may_be_a_service(each) for each in dialled))
        )
        # doctor itself may be running in a pod. A hosts file for tunnels gives loopback instead.
        reached = (each.address for each in seen if each.reached and not each.reached.is_loopback)
        inside = any(is_cluster_name(_host(each)) or _has_a_namespace(each) for each in reached)
        return cls(in_a_pod or (brokers and inside), brokers)


def is_cluster_name(host: str) -> bool:
    """Whether only Kubernetes would have given this name, which is in lower case."""
    if _FULL_NAME.fullmatch(host) or _OF_A_DEPLOYMENT.fullmatch(host):
        return True
    pod = _UNDER_A_SERVICE.fullmatch(host)
    if not pod or _DOMAIN.fullmatch(host):
        return False
    service = pod["service"]
    return not pod["namespace"] or service.startswith(pod["set"]) or "headless" in service


def remedies(seen: Observation, entry: Observation | None, scene: Scene) -> list[str]:
    """What stands in for the cause's usual remedy. It is empty if that one holds here too."""
    assert seen.ending
    address, cause = seen.address, seen.ending.cause
    if cause is Cause.SLOW_DNS and scene.client:
        return [words.SLOW_DNS]
    if cause is Cause.OTHER_BROKER and scene.brokers:
        return [on_sharing(address, scene)]
    found = []
    if cause in (Cause.UNKNOWN_NAME, Cause.SLOW_DNS):
        found = _on_a_name(_host(address), scene, is_advertised=entry is not None)
    elif cause in _NO_ANSWER and scene.client and address.is_loopback:
        found = [words.LOCALHOST_IN_A_POD]
    elif cause in _NO_ANSWER and scene.brokers:
        found = _on_silence(address, cause, scene)
    if found and entry and _may_be_a_forward(entry.address, scene) and not address.is_loopback:
        found.insert(0, words.FORWARD_IS_NOT_ENOUGH.format(entry=quoted(str(entry.address))))
    return found


def on_a_short_name(seen: Observation, entry: Observation, scene: Scene) -> list[str]:
    """The mend for an advertised name that lacks only its namespace. It needs no new listener."""
    assert seen.ending
    host = _host(seen.address)
    is_a_service = is_cluster_name(host) or _host(entry.address).startswith(f"{host}.")
    if not (scene.client and seen.ending.cause is Cause.UNKNOWN_NAME and is_a_service):
        return []
    if not _is_short(host) or _OF_A_DEPLOYMENT.fullmatch(host):
        return []
    short = words.SHORT_NAME.format(host=quoted(host))
    return [short, words.ADVERTISE_IN_FULL, words.NO_SUCH_SERVICE]


def on_sharing(address: Address, scene: Scene) -> str:
    return words.ONE_FORWARD_EACH if _may_be_a_forward(address, scene) else words.ONE_SERVICE_EACH


def without_the_brokers(seen: Observation, scene: Scene) -> list[str] | None:
    """What the client can do alone, or None if that is the same as anywhere else."""
    assert seen.ending
    host = _host(seen.address)
    if scene.client and seen.ending.cause is Cause.UNKNOWN_NAME and _is_short(host):
        return [] if _OF_A_DEPLOYMENT.fullmatch(host) else [words.SEARCH_THEIR_NAMESPACE]
    if is_cluster_name(host):
        return [] if scene.client else [words.RUN_IN_A_POD]
    return [] if scene.brokers and seen.address.port in NODE_PORTS else None


def _on_a_name(host: str, scene: Scene, is_advertised: bool) -> list[str]:
    shown = quoted(host)
    if _OF_A_DEPLOYMENT.fullmatch(host):
        return [words.POD_NAME.format(host=shown)]
    if not (is_cluster_name(host) or (scene.brokers and _may_be_a_service(Address(host, 0)))):
        return [words.OUTSIDE_NAME.format(host=shown)] if scene.client else []
    found = []
    if is_advertised and re.fullmatch(r"[\w-]+-\d+", host):
        found.append(words.POD_NAME.format(host=shown))
    if _is_short(host):
        found.append(words.SHORT_NAME.format(host=shown))
    if scene.client:
        return [*found, words.NO_SUCH_SERVICE]
    if is_cluster_name(host):
        found.insert(0, words.ONLY_IN_THE_CLUSTER.format(host=shown))
    return found


def _on_silence(address: Address, cause: Cause | None, scene: Scene) -> list[str]:
    host, port = quoted(address.host), address.port
    found = []
    if port in NODE_PORTS:
        found.append(words.NODE_PORT.format(host=host, port=port))
    if cause is Cause.HUNG_UP:
        return [*found, words.NOTHING_BEHIND]
    if address.is_loopback:
        return [*found, words.NO_FORWARD.format(address=quoted(str(address)), port=port)]
    if not found and not scene.client and names.in_range(address.host, *names.PRIVATE):
        found.append(words.INNER_ADDRESS.format(host=host))
    if port in NODE_PORTS and cause is Cause.REFUSED:
        return found
    return [*found, words.REFUSED if cause is Cause.REFUSED else words.DROPPED.format(port=port)]


def _host(address: Address) -> str:
    return address.host.lower().rstrip(".")


def _may_be_a_forward(address: Address, scene: Scene) -> bool:
    return address.is_loopback and not scene.client


def _may_be_a_service(address: Address) -> bool:
    """`kafka` or `kafka.shop`, which the search path of a pod would complete."""
    host = _host(address)
    is_a_name = not (ip_version(host) or address.is_loopback)
    return is_a_name and host.count(".") <= 1 and not _DOMAIN.fullmatch(host)


def _has_a_namespace(address: Address) -> bool:
    return _may_be_a_service(address) and "." in _host(address)


def _is_short(host: str) -> bool:
    """Whether it lacks a namespace: `kafka`, or `kafka-0.kafka`."""
    return "." not in host or (host.count(".") == 1 and is_cluster_name(host))
