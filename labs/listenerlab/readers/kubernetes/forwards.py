"""`--port-forward`, which takes the arguments of `kubectl port-forward`."""

import re
from collections.abc import Iterator, Sequence
from ipaddress import ip_address

from listenerlab.catalogue.text import listed
from listenerlab.errors import BadInput
from listenerlab.networks.cluster import Forward, KubeService, Pod
from listenerlab.networks.cluster_routes import target_in
from listenerlab.networks.names import LOCALHOST_IPS
from listenerlab.readers.kubernetes.made import Made

_NAMESPACE = re.compile(r"(?<!\S)(?:-n[ =]*|--namespace[ =]+)(\S+)")
_ADDRESS = re.compile(r"(?<!\S)--address[ =]+(\S+)")
_NO_MATTER = re.compile(r"\bkubectl\b|(?<!\S)port-forward\b|--context[ =]+\S+|&\s*$")
_PORTS = re.compile(r"(?:([0-9]{1,5}):)?([\w-]+)")
_KINDS = {
    "service": ("svc", "service", "services"),
    "pod": ("", "po", "pod", "pods"),
    "workload": ("deploy", "deployment", "deployments", "sts", "statefulset", "statefulsets"),
}
_FORM = "Write it as for kubectl, such as 'svc/kafka 9092:9092' or '-n data pod/kafka-0 9094'."


def read_forwards(written: Sequence[str], made: Made) -> tuple[Forward, ...]:
    forwards = [forward for each in written for forward in _forwards(each, made)]
    for number, forward in enumerate(forwards):
        if any(_clash(each, forward) for each in forwards[:number]):
            raise BadInput(
                f"--port-forward uses local port {forward.local} twice.",
                "Give each forward a local port or an --address of its own.",
            )
    return tuple(forwards)


def _clash(one: Forward, other: Forward) -> bool:
    return one.local == other.local and any(map(one.takes, other.addresses))


def _addresses(written: str) -> Iterator[str]:
    for each in (",".join(_ADDRESS.findall(written)) or "localhost").split(","):
        address = each.strip("'\"")
        try:
            yield from LOCALHOST_IPS if address == "localhost" else [str(ip_address(address))]
        except ValueError:
            raise BadInput(
                f"kubectl refuses to listen on {address!r}.",
                "Give --address localhost or IP addresses, with commas between them.",
            ) from None


def _forwards(written: str, made: Made) -> Iterator[Forward]:
    namespace = "".join(_NAMESPACE.findall(written)[-1:])
    rest = _ADDRESS.sub("", _NAMESPACE.sub("", written))
    target, *ports = _NO_MATTER.sub("", rest).split() or [""]
    spelling, _, name = target.rpartition("/")
    kind = next((kind for kind, each in _KINDS.items() if spelling.lower() in each), None)
    matches = [match for each in ports if (match := _PORTS.fullmatch(each))]
    if not kind or not ports or len(matches) < len(ports):
        raise BadInput(f"--port-forward cannot use {written!r}.", _FORM)
    service, pods = _target(kind, name, namespace, made)
    for local, remote in (match.groups() for match in matches):
        number, ends = _ends(service, pods, remote, target)
        if not 0 < int(local or number) < 65536:
            raise BadInput(f"--port-forward needs a fixed local port in {written!r}.", _FORM)
        yield Forward(int(local or number), target, ends, tuple(_addresses(written)))


def _target(
    kind: str, name: str, namespace: str, made: Made
) -> tuple[KubeService | None, list[Pod]]:
    """With no namespace given, the one that has such an object is meant."""
    candidates: list[tuple[str, KubeService | Pod]] = [(each.name, each) for each in made.services]
    if kind != "service":
        candidates = [
            (e.workload if kind == "workload" else e.handle or e.hostname, e) for e in made.pods
        ]
    candidates = [pair for pair in candidates if namespace in ("", pair[1].namespace)]
    found = [each for title, each in candidates if title == name]
    if not found:
        there = listed(sorted({title for title, _ in candidates})) or "none"
        cause = f"--port-forward names {name!r}, and the manifests have no such {kind}."
        raise BadInput(cause, f"They have {there}.")
    if len({each.namespace for each in found}) > 1:
        cause = f"--port-forward names {name!r}, which is in several namespaces."
        raise BadInput(cause, f"Choose one, as in '-n {found[0].namespace} ...'.")
    if isinstance(service := found[0], KubeService):
        return service, list(filter(service.selects, made.pods))
    return None, [each for each in found if isinstance(each, Pod)]


def _ends(
    service: KubeService | None, pods: list[Pod], remote: str, target: str
) -> tuple[int, tuple[tuple[str, int], ...]]:
    """The remote port as a number, and where it is in each pod."""
    if service:
        entry = next((e for e in service.ports if remote in (str(e.port), e.name)), None)
        if not entry:
            raise BadInput(
                f"kubectl refuses to forward port {remote}, since {target} has no such port.",
                f"Its ports are {listed([str(each.port) for each in service.ports]) or 'none'}.",
            )
        number, inner = entry.port, [target_in(pod, entry) for pod in pods]
    else:
        inner = [int(remote[:6]) if remote.isdecimal() else pod.ports.get(remote) for pod in pods]
        number = inner[0] or 0
    ends = tuple((pod.name, port) for pod, port in zip(pods, inner, strict=True) if port)
    if not ends:
        raise BadInput(
            f"kubectl refuses to forward port {remote} of {target}, which leads to no pod.",
            "Check the selector and the names of the ports, or forward to a pod.",
        )
    return number, ends
