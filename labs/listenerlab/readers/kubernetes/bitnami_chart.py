"""The server.properties that an init container of Bitnami's chart writes, from version 24 on.

Its script is recognised, and not followed line by line. One that has been changed is left alone.
"""

import re
from collections.abc import Mapping

from listenerlab.readers.container import Container, Mounted
from listenerlab.readers.decoding import Decode, as_properties, as_script
from listenerlab.readers.kubernetes.expansion import Expander
from listenerlab.readers.kubernetes.objects import Object
from listenerlab.readers.kubernetes.start_script import with_files
from listenerlab.trace.unknown import balancer_of, computed

_TEMPLATE = "/configmaps/server.properties"
_SECRET_PART = "/secret-config/server-secret.properties"
# The image takes a file that is at either of these as it is.
_WRITTEN, _AS_IT_IS = "/opt/bitnami/kafka/config/server.properties", "/bitnami/kafka/config/"
_PLACEHOLDER = "advertised-address-placeholder"
_FILLS_IN = re.compile(rf'(?m)^ *replace_\w+ (?:"\$\w+" )?"{_PLACEHOLDER}" "([\w${{}}.-]+)" *$')
_ADDS_LISTENER = re.compile(
    r'(?m)^ *sed -i -E "s\|\^\(advertised\\\.listeners=\\S\+\)\$\|\\1,'
    r'([\w${}-]+)://\$\{host\}:\$\{port\}\|" "\$\w+" *$'
)
_SETS_ID = re.compile(r'"((?:node|broker)\.id)" "\$ID"')
_ABOUT_LISTENERS = re.compile(
    r"""(?m)^[^#\n]*(?:listeners|\.voters|\.roles|protocol\.map|echo .*>> *"?\$\w*FILE)"""
)
_YES = ("yes", "true", "1")


def prepared(container: Container, inits: list[Container], own: Object | None) -> Container:
    """The same container, with the file in place if one of `inits` is the chart's.

    `own` is the Service that the chart makes for this one pod.
    """
    scripts, found = [_script_of(each) for each in inits], _discovered(inits, own)
    if found and container.value("SHARED_FILE"):  # Before version 24, a start script reads it.
        return with_files(container, {container.value("SHARED_FILE"): "".join(found.values())})
    writers = [n for n, each in enumerate(scripts) if re.search(r"server\.properties", each)]
    if len(writers) != 1 or _WRITTEN not in container.targets:
        return container
    written = _written(inits[writers[0]], scripts[writers[0]], found)
    if not written:
        return container

    def mounted(path: str, decode: Decode) -> Mounted | None:
        is_it = path in (_WRITTEN, f"{_AS_IT_IS}server.properties")
        return written if is_it else container.mounted(path, decode)

    # The chart sets this for the image's scripts, so it is no slip that Kafka never sees it.
    rest = {k: v for k, v in container.environment.items() if k != "KAFKA_CFG_PROCESS_ROLES"}
    return container._replace(mounted=mounted, environment=rest)


def _script_of(init: Container) -> str:
    last = init.words[-1].strip() if init.words else ""
    file = init.mounted(last, as_script) if re.fullmatch(r"/[\w./-]+", last) else None
    return (file.text or "") if file else init.script


def _discovered(inits: list[Container], own: Object | None) -> dict[str, str]:
    """The `host` or the `port` that the chart's auto-discovery asks Kubernetes for."""
    for init in inits:
        script = _script_of(init)
        if 'SVC_NAME="${MY_POD_NAME}-external"' not in script:
            continue
        kind = init.value("AUTODISCOVERY_SERVICE_TYPE")
        if kind == "NodePort" or (not kind and "k8s_svc_lb_ip" not in script):
            return {"port": computed("nodePort")}
        return {"host": balancer_of(f"{own.name}.{own.namespace}") if own else computed("balancer")}
    return {}


def _written(init: Container, script: str, found: Mapping[str, str]) -> Mounted | None:
    file, secret = (init.mounted(each, as_properties) for each in (_TEMPLATE, _SECRET_PART))
    pod = re.fullmatch(r".*-(\w+)-([0-9]{1,6})", init.value("MY_POD_NAME"))
    _, computes, rest = script.partition("ID=$((POD_ID + KAFKA_MIN_ID))")
    first = init.value("KAFKA_MIN_ID")
    if not (file and pod and computes and re.fullmatch("[0-9]{1,9}", first)):
        return None
    unknown = _ADDS_LISTENER.sub("", script) + ((secret and secret.text) or "")
    if file.text is None or f"cp {_TEMPLATE} " not in script or _ABOUT_LISTENERS.search(unknown):
        return file if file.text is None else None
    variables = {name: each.value for name, each in init.environment.items()}
    words, text = Expander({**variables, "POD_ROLE": pod[1]}, {}), file.text
    if fills := _FILLS_IN.search(rest):
        text = text.replace(_PLACEHOLDER, words.value(fills[1]))
    is_called = re.search(r"(?m)^ *configure_external_access *$", rest)
    is_on = "EXTERNAL_ACCESS_ENABLED" not in rest or init.value("EXTERNAL_ACCESS_ENABLED") in _YES
    if is_called and is_on:
        if not (adds := _ADDS_LISTENER.search(script)):
            return None
        host = found.get("host") or _host(init, int(pod[2]))
        entry = f"{words.value(adds[1])}://{host}:{found.get('port') or _port(init, int(pod[2]))}"
        text = re.sub(r"(?m)^advertised\.listeners=\S+$", lambda old: f"{old[0]},{entry}", text)
    ids = (f"\n{key}={int(pod[2]) + int(first)}" for key in _SETS_ID.findall(rest))
    return file._replace(text=text.rstrip("\n") + "".join(ids))


def _host(init: Container, ordinal: int) -> str:
    if init.value("EXTERNAL_ACCESS_HOST") or not init.value("EXTERNAL_ACCESS_HOSTS_LIST"):
        return init.value("EXTERNAL_ACCESS_HOST") or computed("public-address")
    return _nth(init.value("EXTERNAL_ACCESS_HOSTS_LIST"), ordinal)


def _port(init: Container, ordinal: int) -> str:
    port = init.value("EXTERNAL_ACCESS_PORT")
    if init.value("EXTERNAL_ACCESS_PORT_AUTOINCREMENT") in _YES and re.fullmatch(
        "[0-9]{1,5}", port
    ):
        return str(int(port) + ordinal)
    return port or _nth(init.value("EXTERNAL_ACCESS_PORTS_LIST"), ordinal)


def _nth(items: str, ordinal: int) -> str:
    return "".join(items.replace(",", " ").split()[ordinal : ordinal + 1])
