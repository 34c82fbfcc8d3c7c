"""Finds the projects with a Kafka broker under some paths, and reads each by itself."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from listenerlab.catalogue import assumptions
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput, NotKafka
from listenerlab.readers.compose import Project
from listenerlab.readers.decoding import MAX_BYTES, outline
from listenerlab.readers.files import default_file, override_of, read_file
from listenerlab.readers.formats import MANIFEST, recognise
from listenerlab.readers.sources import Sources

# Other people's code, and what tools generate.
_PASSED_OVER = {".git", ".hg", ".svn", ".venv", "venv", ".tox", ".terraform", ".gradle"}
_PASSED_OVER |= {"node_modules", "vendor", "site-packages", "__pycache__", "target"}
_CANDIDATE = re.compile(
    r"(?i)\.(ya?ml|sh|bash|properties|env)$|^[^.]*(compose|kafka)[^.]*(\.json)?$"
)
_OF_KAFKA = re.compile(rb"kafka|redpanda|listeners|zookeeper|cp-server|confluent-local|fast-data")
# A Compose file may leave all mention of Kafka to the files that it refers to.
_REFERS = re.compile(rb"(?m)^\s*(include|extends):")
_COMPOSE_TOP = re.compile(r"""(?m)^["']?(services|include)["']?:|\A\s*\{""")
_BROKERS_OWN = re.compile(
    r"(?mi)^(export )?(kafka_(cfg_)?)?(process.roles|zookeeper.connect) *[=:]"
)
_STARTS_ANY = r"(?m)^\s*-?\s*[\"']?(image|build|extends)[\"']?:"
_RUNS_ANY = r"(?i)(docker|podman|nerdctl)\S*\s+(container\s+)?(run|create)"
_ID_OR_LISTENERS = r"(?mi)^[\w ]*((broker|node).id|(advertised.)?listeners) *[=:]"
# What Ansible, Helm, envsubst, ERB or sed is to fill in. ${file:...} is for Kafka itself.
_PLACEHOLDER = r"\{\{|\{%|<%|\$\{\w+(:[-?=][^{}]*)?\}|\$[A-Z_]{2}|(@|__|%)[A-Z][A-Z_]*(@|__|%)"
_IN_A_SETTING = rf"(?m)^[\w.]*(id|listeners|connect|voters|host.name|port) *=.*?({_PLACEHOLDER})"
_A_BROKERS_POD = (
    r"(?m)^kind: *Kafka *$|^[ -]*image: .*(?i:kafka|redpanda|cp-server|confluent-local|fast-data)"
    r"|name: [\"']?KAFKA_(CFG_)?(ADVERTISED_|LISTENERS)"
)
_LEVELS_UP = 3


class Found(NamedTuple):
    """A project, by the file that it starts from. Without a Deployment, the `error` says why."""

    name: str
    deployment: Deployment | None
    error: BadInput | None = None


def projects(paths: Iterable[str], **options: Any) -> Iterator[Found]:
    """`options` are those of `read_file`. A file that a project uses is not judged by itself."""
    kinds: dict[str, str] = {}
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise BadInput(
                f"Cannot read {path}: there is no such file or folder.", "Check the path."
            )
        if os.path.isdir(path):  # noqa: PTH112
            names = list(_walk(path))
        else:
            names = [os.path.normpath(path), *_users_of(path, options), *_manifests_beside(path)]
        kinds |= {name: kind for name in names if (kind := _kind(name))}
    for name in list(kinds):  # An override file stands for the project that it belongs to.
        base = default_file(Path(name).parent) if ".override." in name else None
        if base and override_of(base) == Path(name):
            del kinds[name]
            kinds.setdefault(os.path.normpath(base), "compose")
    read = [each for name in sorted(kinds) if (each := _read(name, kinds[name], options))]
    used = set()
    for name, deployment, _ in read:
        if (
            deployment and not deployment.layout.cluster
        ):  # An overlay's base is a project of its own too.
            inputs = deployment.inputs
            used |= set(map(os.path.realpath, inputs.texts.keys() - {name, inputs.names[0]}))
    seen = set()
    for each in read:
        # Each file with a broker leads to the same folder of manifests.
        together = each.deployment and each.deployment.layout.cluster and each.deployment.inputs
        files = frozenset(map(os.path.realpath, together.names if together else [each.name]))
        if os.path.realpath(each.name) not in used and files not in seen:
            seen.add(files)
            yield each


def _manifests_beside(name: str) -> list[str]:
    if not re.search(MANIFEST, outline(_start(name))):
        return []
    from listenerlab.readers.kubernetes.folders import beside

    return [os.path.normpath(each) for each in beside(Path(name))]


def _cluster(name: str, options: dict[str, Any]) -> Found | None:
    from listenerlab.readers.kubernetes.folders import applied_with

    files, namespace = applied_with(Path(name))
    options = options | {"namespace": namespace or options.get("namespace")}
    deployment = read_file(*files, **options)
    brokers = (each for each in deployment.services.values() if each.broker)
    return Found(name, deployment) if any(each.origin.file == name for each in brokers) else None


def in_its_container(deployment: Deployment, **options: Any) -> Deployment:
    """A lone broker's file, with the Compose file nearby that mounts it, if there is just one."""
    (name, *others), kind = deployment.inputs.names, deployment.inputs.format
    if others or kind not in ("properties", "env"):
        return deployment
    with suppress(ValueError, BadInput):
        (project,) = set(_users_of(name, options))
        whole = read_file(project, **options)
        note = assumptions.MOUNTED_BY.format(project=project, file=name)
        return replace(whole, notes=(note, *whole.notes))
    return deployment


def _walk(top: str) -> Iterator[str]:
    for folder, folders, files in os.walk(top):
        folders[:] = (each for each in folders if each not in _PASSED_OVER)
        yield from (
            os.path.normpath(f"{folder}/{name}") for name in files if _CANDIDATE.search(name)
        )


def _start(name: str) -> bytes:
    """Nothing, unless it is a plain file that can be read: it may be a pipe, or a broken link."""
    with suppress(OSError, ValueError):
        status = os.stat(name)  # noqa: PTH116 (there may be thousands)
        if stat.S_ISREG(status.st_mode):
            with open(name, "rb", buffering=0) as file:  # noqa: PTH123
                return file.read(min(status.st_size, MAX_BYTES // 5)).replace(b"\0", b"")
    return b""


def _kind(name: str) -> str | None:
    """The format, if the file may define a broker."""
    data = _start(name)
    is_compose = "compose" in os.path.basename(name)  # noqa: PTH119 (there may be thousands)
    if not (_OF_KAFKA.search(data.lower()) or (is_compose and _REFERS.search(data))):
        return None
    text = outline(data)
    with suppress(NotKafka):
        kind = recognise(text, name)
        return kind if _may_start_a_broker(kind, name, text, is_compose) else None
    return None


def _may_start_a_broker(kind: str, name: str, text: str, named_compose: bool) -> bool:
    if kind == "compose":
        if not name.endswith((".yml", ".yaml", ".json")) or re.search("(?m)^kind: ", text):
            return False
        return named_compose or bool(re.search(_STARTS_ANY, text) and _COMPOSE_TOP.search(text))
    if kind == "script":
        return bool(re.search(_RUNS_ANY, text))
    if kind in ("properties", "env"):  # Connect and Schema Registry have `listeners` too.
        is_own = name.endswith((".properties", ".env")) and _BROKERS_OWN.search(text)
        return bool(is_own and re.search(_ID_OR_LISTENERS, text))
    if kind == "kubernetes":
        return bool(re.search(_A_BROKERS_POD, text))
    return kind != "inspect"


def _read(name: str, kind: str, options: dict[str, Any]) -> Found | None:
    base = default_file(Path(name).parent) if kind == "compose" else None
    if kind == "properties" and (template := _template(name, _IN_A_SETTING)):
        return Found(name, None, template)
    try:
        if kind == "kubernetes":
            return _cluster(name, options)
        if base and base != Path(name) and _is_overlay(name):
            return Found(name, read_file(base, name, **options))
        return Found(name, read_file(name, **options))
    except NotKafka:
        return None
    except BadInput as error:
        template = None if kind == "kubernetes" else _template(name, r"(?<!\$)\{\{|\{%")
        return Found(name, None, template or error)


def _template(name: str, sign: str) -> BadInput | None:
    text = outline(_start(name))
    if not (match := re.search(sign, text)):
        return None
    line = text.count("\n", 0, match.end()) + 1
    return BadInput(f"{name}:{line}: this is a template.", "Check the file that is made from it.")


def _is_overlay(name: str) -> bool:
    """Compose would refuse it alone: a service lacks an image, or names something undefined."""
    project = Project(Sources({}, {}, on_disk=True), [name], os.environ)
    services, networks = project.services, {"default", *project.top.tree.get("networks").mapping}
    for each in services.values():
        if not networks >= each.tree.get("networks").mapping.keys():
            return True
        wanted = set(each.depends_on)
        if not {"image", "build"} & each.tree.mapping.keys() or not services.keys() >= wanted:
            return True
    return False


def _users_of(name: str, options: Mapping[str, Any]) -> Iterator[str]:
    """The Compose files and scripts, in its folder or a little above, that read this file."""
    path, real = Path(name), os.path.realpath(name)
    words = (path.name.encode(), path.resolve().parent.name.encode(), b"build")
    for level in range(_LEVELS_UP):
        folder = Path(os.path.normpath(path.parent.joinpath(*[".."] * level)))
        composed = (*folder.glob("*compose*.y*ml"), *folder.glob("docker/*compose*.y*ml"))
        scripts = (each for each in folder.glob("*.sh") if words[0] in _start(str(each)))
        for other in sorted([*composed, *scripts]):
            mentioned = path.name == ".env" or any(word in _start(str(other)) for word in words)
            if mentioned and os.path.realpath(other) != real:
                with suppress(BadInput):
                    if real in map(os.path.realpath, read_file(other, **options).inputs.texts):
                        yield str(other)
        if (folder / ".git").exists():
            return
