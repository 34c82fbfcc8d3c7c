"""Puts the files of one check together: containers, brokers on the host, and clients' own files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from listenerlab.catalogue import assumptions, warnings
from listenerlab.deployment import DOCKERS, Deployment, Inputs, Service
from listenerlab.errors import BadInput, NotKafka
from listenerlab.kafka.broker import Broker
from listenerlab.networks.layout import Layout
from listenerlab.readers import dialects
from listenerlab.readers.brokers import read_environment
from listenerlab.readers.compose import Project, dotenvs, read_variables
from listenerlab.readers.container import Mounted
from listenerlab.readers.formats import COMPOSE
from listenerlab.readers.services import read_services
from listenerlab.readers.sources import Sources
from listenerlab.readers.variables import parse_env
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import HOST, Origin, Place

# Each format that is translated into Compose's terms, and its module, which loads only if needed.
_CONTAINERS = {"script": "script", "inspect": "inspected"}
_JOBS = {"github": "github", "gitlab": "gitlab"}
_WANTED = (
    "Give a Compose file, Kubernetes manifests, a script with `docker run`, a CI file, the output "
    "of `docker inspect`, or a broker's server.properties or env file. For a Helm chart, pipe in "
    "the output of `helm template`."
)


def assemble(inputs: Inputs, sources: Sources) -> Deployment:
    formats = {name: inputs.formats.get(name, inputs.format) for name in inputs.names}
    if "kubernetes" in formats.values():
        first, others = _in_a_cluster(formats, inputs, sources), list[Deployment]()
    elif inputs.port_forwards or inputs.namespace:
        raise BadInput(
            f"{inputs.names[0]} is no Kubernetes manifest.",
            "Leave out --port-forward and --namespace.",
        )
    elif ci := next((name for name, kind in formats.items() if kind in _JOBS), None):
        if len(formats) > 1:
            raise BadInput(f"{ci} is a CI file, and its jobs run apart.", "Check it by itself.")
        first, *others = _jobs(ci, inputs, sources)
    else:
        first, others = _together(formats, inputs, sources), []
    names = {name for each in (first, *others) for name in each.services}
    for place, _ in inputs.clients if not inputs.job else ():
        if place != str(HOST) and Place.parse(place).name not in names:
            choices = ", ".join(["host", *(f"service:{name}" for name in sorted(names)[:12])])
            raise BadInput(
                f"--client names {place!r}, which is no place.", f"Choose from {choices}."
            )
    first, *others = (_finished(each, sources) for each in (first, *others))
    return replace(first, apart=tuple(others))


def _in_a_cluster(formats: dict[str, str], inputs: Inputs, sources: Sources) -> Deployment:
    from listenerlab.readers.kubernetes import assembly  # A Compose file is spared loading it.

    # A file that is empty, or all comments, passes for Compose.
    said = (name for name in formats if re.search(r"(?m)^[ \t]*[^\s#-]", sources.texts[name]))
    if other := next((name for name in said if formats[name] != "kubernetes"), None):
        cause = f"{other} is no Kubernetes manifest, and cannot be checked together with one."
        raise BadInput(cause, "Check it by itself.")
    return assembly.assemble(inputs, sources)


def _finished(deployment: Deployment, sources: Sources) -> Deployment:
    inputs, services = deployment.inputs, dict(deployment.services)
    files: dict[str, list[str]] = defaultdict(list)
    for place, name in inputs.clients:
        files[Place.parse(place).name].append(name)
    for name, own in files.items():
        from listenerlab.readers.app_settings import with_files  # Most checks have no such file.

        if not name:
            name = Path(own[0]).name
            services[name] = _on_the_host(name, own[0], "client")
        if name in services:
            services[name] = with_files(services[name], own, sources)
    inputs = inputs._replace(texts=sources.texts, saved={**inputs.saved, **sources.decoded})
    return Deployment(services, deployment.layout, tuple(dict.fromkeys(sources.notes)), inputs)


def _jobs(name: str, inputs: Inputs, sources: Sources) -> list[Deployment]:
    found = []
    translate = import_module(f"listenerlab.readers.{_JOBS[inputs.format]}").translate
    documents: Iterator[tuple[str, Tree]] = translate(name, sources)
    for job, document in documents:
        if inputs.job in (None, job):
            project = Project(sources, (), {})
            project.add(document, inputs.format)
            services, networks = read_services(project, inputs)
            if any(each.broker for each in services.values()):
                own = inputs._replace(job=job, docker="engine")
                found.append(Deployment(services, Layout("docker", networks), (), own))
    if not found:
        raise NotKafka(f"{name}:1: no job has a Kafka broker among its services.", _WANTED)
    return found


def _together(formats: dict[str, str], inputs: Inputs, sources: Sources) -> Deployment:
    services: dict[str, Service] = {}
    layout = Layout("host")
    lone = [name for name, kind in formats.items() if kind in _BROKERS]
    if len(lone) < len(formats):
        project = _project(formats, inputs, sources)
        services, networks = read_services(project, inputs)
        # A file that some container is given belongs to that container.
        held = {at.file for each in services.values() for at in _origins(each)}
        lone = [name for name in lone if name not in held]
        defined = all(name in services for each in services.values() for name in each.depends_on)
        whole = defined and not lone and set(formats.values()).isdisjoint(_CONTAINERS)
        layout = Layout(DOCKERS[inputs.docker or "engine"], networks, whole)
        services = _without_idle_scripts(services)
    for name in lone:
        title = "broker" if len(lone) == 1 else Path(name).stem
        title = name if title in services else title
        broker = _BROKERS[formats[name]](name, inputs, sources)
        services[title] = replace(_on_the_host(title, name, formats[name]), broker=broker)
    if not any(service.broker and service.active for service in services.values()):
        at = next((each.origin for each in services.values()), Origin(inputs.names[0], 1))
        raise NotKafka(
            f"{at}: none of the services is a Kafka broker.",
            "Add the file that defines the broker to the command line.",
        )
    return Deployment(services, layout, (), inputs)


def _origins(service: Service) -> Iterator[Origin]:
    settings = (
        *service.environment.values(),
        *(service.broker.settings.values() if service.broker else ()),
    )
    return (each.origin for each in settings if each.origin)


def _without_idle_scripts(services: dict[str, Service]) -> dict[str, Service]:
    """A script is a place of its own only if it runs a client, or if there is more to say of it."""
    kept = {}
    for name, service in services.items():
        if service.in_container or service.clients or service.is_proxy or service.extra_hosts:
            kept[name] = service
        elif not any(
            e.in_container and e.origin.file == service.origin.file for e in services.values()
        ):
            problem = warnings.NO_CONTAINER_IN_FILE.format().at(service.origin, name)
            kept[name] = replace(service, unused=(problem,), may_be_client=False)
    return kept


def _project(formats: dict[str, str], inputs: Inputs, sources: Sources) -> Project:
    names = [name for name, kind in formats.items() if kind == "compose"]
    unrelated = NotKafka(
        f"{(names or ['?'])[0]}:1: it has no Compose services and no broker settings.", _WANTED
    )
    try:
        project = Project(sources, names, inputs.environ)
    except BadInput:
        if (
            len(names) > 1
            or COMPOSE.search(inputs.texts[names[0]])
            or names[0].endswith((".yaml", ".yml", ".json"))
        ):
            raise
        raise unrelated from None
    if names and not project.services:
        raise unrelated
    for name, kind in formats.items():
        if kind in _CONTAINERS:
            translate = import_module(f"listenerlab.readers.{_CONTAINERS[kind]}").translate
            project.add(translate(name, sources, dict(inputs.environ)), kind)
    return project


def _on_the_host(title: str, file: str, format: str) -> Service:
    return Service(title, Origin(file, 1), shares=HOST, in_container=False, format=format)


def _properties(name: str, inputs: Inputs, sources: Sources) -> Broker:
    settings = dialects.properties(Mounted(name, inputs.texts[name]))
    return Broker("properties", inputs.kafka_version, settings)


def _env(name: str, inputs: Inputs, sources: Sources) -> Broker:
    # As when Compose reads it as an `env_file`, the project's .env fills in its variables.
    beside = [each for each in dotenvs(Path(name).parent, inputs.environ) if each != name]
    variables = read_variables(sources, beside if "$" in inputs.texts[name] else [], inputs.environ)
    sources.notes.append(assumptions.ENV_FILE)
    return read_environment(parse_env(inputs.texts[name], name, variables), Origin(name, 1), inputs)


_BROKERS = {"properties": _properties, "env": _env}
