"""The way in: a file or pasted text becomes a Deployment. A file is known by its content."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from listenerlab.deployment import DOCKERS, Deployment, Inputs
from listenerlab.errors import BadInput
from listenerlab.kafka.broker import LATEST_PATCH, Version
from listenerlab.networks.names import is_namespace
from listenerlab.readers.assembly import assemble
from listenerlab.readers.compose import dotenvs, read_variables
from listenerlab.readers.decoding import limited, load, outline
from listenerlab.readers.formats import DECODERS, recognise
from listenerlab.readers.images import DIALECTS
from listenerlab.readers.sources import Sources

STDIN = "stdin"
"""What messages call standard input."""

_COMPOSE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_OVERRIDE_NAMES = tuple(
    f"{stem}.override.{end}" for stem in ("compose", "docker-compose") for end in ("yml", "yaml")
)


def read_file(
    path: str | Path,
    *overrides: str | Path,
    environ: Mapping[str, str] | None = None,
    profiles: Sequence[str] = (),
    kafka_version: str | None = None,
    dialect: str | None = None,
    docker: str | None = None,
    clients: Sequence[str] = (),
    stdin: bytes | None = None,
    namespace: str | None = None,
    port_forwards: Sequence[str] = (),
) -> Deployment:
    """Read files and what they refer to, with `environ` or else this process's variables.

    As with `docker compose`, a folder stands for its Compose file, and compose.override.yaml is
    picked up unless other Compose files are given. Each of `clients` is `service:NAME=FILE` or
    `host=FILE`. If there is a `stdin`, the path `-` stands for it.

    A folder with no Compose file stands for its manifests. `namespace` is that of the objects which
    name none, and each of `port_forwards` is like `svc/kafka 9092:9092`.
    """
    environ = dict(os.environ if environ is None else environ)
    saved: dict[str, bytes] = {}
    for each in map(Path, (path, *overrides)):
        if str(each) == "-" and stdin is not None:
            saved[STDIN] = limited(stdin, STDIN)
        else:
            files, implied = _files_of(each, environ)
            saved |= {os.path.normpath(one): load(one) for one in files}
            namespace = implied or namespace
    formats = {name: recognise(outline(data), name) for name, data in saved.items()}
    compose = [name for name, kind in formats.items() if kind == "compose"]
    listed = os.path.isdir(path) and _listed(Path(path), environ)  # noqa: PTH112 (never raises)
    if len(compose) == 1 and not listed and (override := override_of(Path(compose[0]))):
        saved[name := os.path.normpath(override)], formats[name] = load(override), "compose"
    inputs = _inputs(formats, environ, profiles, kafka_version, dialect, docker, clients)
    inputs = _for_a_cluster(inputs, namespace, port_forwards)
    return _first_reading(inputs._replace(on_disk=True), saved)


def _files_of(path: Path, environ: Mapping[str, str]) -> tuple[list[Path], str | None]:
    """The files that a path stands for, and the namespace that it puts them in."""
    is_folder = os.path.isdir(path)  # noqa: PTH112 (never raises)
    if not is_folder and not re.fullmatch(
        r"kustomization\.ya?ml|Kustomization|Chart\.yaml", path.name
    ):
        return [path], None
    if is_folder and (found := _listed(path, environ) or _present(path, _COMPOSE_NAMES)[:1]):
        return found, None
    from listenerlab.readers.kubernetes.folders import manifests_in

    manifests, namespace = manifests_in(path if is_folder else path.parent)
    return manifests or [path / _COMPOSE_NAMES[0] if is_folder else path], namespace


def _for_a_cluster(inputs: Inputs, namespace: str | None, forwards: Sequence[str]) -> Inputs:
    if namespace is not None and not is_namespace(namespace):
        raise BadInput(f"{namespace!r} cannot be a namespace.", "Use small letters, digits and -.")
    return inputs._replace(namespace=namespace, port_forwards=tuple(forwards))


def default_file(folder: Path) -> Path | None:
    """The file that `docker compose` would choose in this folder."""
    return next(iter(_present(folder, _COMPOSE_NAMES)), None)


def override_of(file: Path) -> Path | None:
    if file.name not in _COMPOSE_NAMES:
        return None
    overrides = _present(file.parent, _OVERRIDE_NAMES)
    if file != default_file(file.parent):
        # Compose would choose another file, and an override may be meant for that one.
        overrides = [each for each in overrides if each.name.startswith(file.stem)]
    return next(iter(overrides), None)


def _present(folder: Path, names: Sequence[str]) -> list[Path]:
    return [folder / name for name in names if os.path.isfile(folder / name)]  # noqa: PTH113


def _listed(folder: Path, environ: Mapping[str, str]) -> list[Path]:
    """The files that COMPOSE_FILE names for a project in `folder`."""
    variables = read_variables(Sources({}, {}, on_disk=True), dotenvs(folder, environ), environ)
    separator = variables.get("COMPOSE_PATH_SEPARATOR") or os.pathsep
    return [folder / name for name in variables.get("COMPOSE_FILE", "").split(separator) if name]


def read_text(
    text: str | bytes,
    name: str = "compose.yaml",
    *,
    files: Mapping[str, str] | None = None,
    environ: Mapping[str, str] | None = None,
    profiles: Sequence[str] = (),
    kafka_version: str | None = None,
    dialect: str | None = None,
    on_disk: bool = False,
    docker: str | None = None,
    clients: Sequence[str] = (),
    namespace: str | None = None,
    port_forwards: Sequence[str] = (),
) -> Deployment:
    """Read pasted text. What it refers to, such as `.env`, is in `files`, or else `on_disk`.

    Text stands for the file that it would be if it were saved as UTF-8.
    """
    name, saved = os.path.normpath(name), {}
    for each, content in {**(files or {}), name: text}.items():
        data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        saved[os.path.normpath(each)] = limited(data, each)
    formats = {name: recognise(outline(saved[name]), name)}
    inputs = _inputs(formats, environ or {}, profiles, kafka_version, dialect, docker, clients)
    inputs = _for_a_cluster(inputs, namespace, port_forwards)
    return _first_reading(inputs._replace(on_disk=on_disk), saved)


def _inputs(
    formats: dict[str, str],
    environ: Mapping[str, str],
    profiles: Sequence[str],
    kafka_version: str | None,
    dialect: str | None,
    docker: str | None,
    clients: Sequence[str],
) -> Inputs:
    if docker is not None and docker not in DOCKERS:
        raise BadInput(f"{docker!r} is not a kind of Docker.", "Choose desktop or engine.")
    options = tuple(profiles), _version(kafka_version), _dialect(dialect)
    inputs = Inputs(tuple(formats), next(iter(formats.values())), {}, dict(environ), *options)
    return inputs._replace(formats=formats, docker=docker, clients=tuple(map(_client, clients)))


def _client(text: str) -> tuple[str, str]:
    place, _, file = text.partition("=")
    if not place or not file or place == "remote":
        raise BadInput(
            f"--client cannot use {text!r}.",
            "Write service:NAME=FILE or host=FILE. For a remote client, use --from instead.",
        )
    return place if place == "host" or ":" in place else f"service:{place}", os.path.normpath(file)


def _version(text: str | None) -> Version | None:
    if text is None:
        return None
    match = re.fullmatch(r"v?([0-4])\.([0-9]{1,2})(?:\.([0-9]{1,2}))?", text.strip())
    if not match:
        raise BadInput(
            f"{text!r} is not a Kafka version.",
            "Write it as 3.9 or 4.0.1. Confluent 7.x is Kafka 3.x.",
        )
    return int(match[1]), int(match[2]), int(match[3] or LATEST_PATCH)


def _dialect(name: str | None) -> str | None:
    if name is not None and name not in DIALECTS:
        raise BadInput(f"{name!r} is not a dialect.", f"Choose from {', '.join(DIALECTS)}.")
    return name


def read(inputs: Inputs) -> Deployment:
    """Read a Deployment's inputs again, as after an edit to their texts."""
    return assemble(inputs, Sources(inputs.texts, {}, inputs.on_disk))


def _first_reading(inputs: Inputs, saved: dict[str, bytes]) -> Deployment:
    sources = Sources({}, saved, inputs.on_disk)
    for name, kind in inputs.formats.items():
        sources.read(name, DECODERS[kind])
    return assemble(inputs._replace(texts=sources.texts), sources)
