"""Which kind of file this is. It goes by the content, since standard input has no name."""

import re

from listenerlab.errors import NotKafka
from listenerlab.readers.decoding import Decode, as_env, as_properties, as_script
from listenerlab.readers.yaml_tree import as_yaml
from listenerlab.trace import Origin

DECODERS: dict[str, Decode] = {
    "compose": as_yaml,
    "properties": as_properties,
    "env": as_env,
    "script": as_script,
    "inspect": as_yaml,
    "github": as_yaml,
    "gitlab": as_yaml,
    "kubernetes": as_yaml,
}

_INDENT = r"(?m)^[ \t]{0,80}"
COMPOSE = re.compile(_INDENT + r"""["']?(services|include)["']?[ \t]*:([ \t]*([#{\[&]|$))""")
MANIFEST = r"""(?m)^(- )?["']?apiVersion["']?:|\A\s*[\[{](?s:.){0,20000}?"apiVersion"\s*:"""
# The keys at the top of the well-known charts' values.
_VALUES = (
    r"(?m)^(replicaCount|externalAccess|extraEnvVars|kraft|auth|sasl"
    r"|controller|provisioning|persistence|statefulset|global|cp-kafka|listeners|image):[ \t]*"
    r"[0-9]*[ \t]*(#.*)?$|^(fullnameOverride|nameOverride):"
)
_SHEBANG = r"\A#!.{0,80}\b(ba|z|k|da)?sh\b"
_DOCKER_RUN = (
    r"(?m)^[^#\n]{0,200}(\b(docker|podman|nerdctl)|(?i:\$\{?\w*(docker|container|engine)\S*))"
    r"(\s|\\\n)+(container\s+)?(run|create)\s"
)
# In order. Each is compiled only if those before it do not match.
_SIGNS = (
    ("script", _SHEBANG),
    ("inspect", r'(?s)\A\s*[\[{].{0,20000}"HostConfig"\s*:|\A\s*\[\s*(\]|\{\s*"(Id|Name)"\s*:)'),
    ("kubernetes", MANIFEST),
    ("github", r"(?m)^jobs:[\s\S]*^\s+(runs-on|uses):"),
    ("compose", r"""(?m)^services:.*(\n[ \t]*(#.*)?)*+(?<=[ \t])["']?[\w.-]+["']?:"""),
    ("values", _VALUES),
    ("gitlab", r"(?m)^ {1,8}(script|trigger):( |$)"),
    ("compose", COMPOSE.pattern + r"|^[ \t]{0,80}image: "),
    ("script", _DOCKER_RUN),
    (
        "properties",
        _INDENT + r"((advertised\.)?listeners|(broker|node)\.id|process\.roles|zookeeper\.connect"
        r"|log\.dirs?|advertised\.host\.name)([ \t]*[=:][ \t]*|[ \t]+)[\"']?(?!http)[\w/\\$-]",
    ),
    ("env", _INDENT + r"(export )?KAFKA_\w*(LISTENERS|_ID|ROLES|ZOOKEEPER_CONNECT|HOST_NAME) ?="),
    ("client", r"(?m)^[\w.%-]{0,200}bootstrap[.-]servers[ \t]*=|^ +bootstrap[.-]servers:"),
)
_REFUSALS = {
    "client": (
        "these are a client's settings.",
        "Give the broker's file, and this one as --client service:NAME=FILE or --client host=FILE.",
    ),
}


def recognise(text: str, name: str) -> str:
    """A key of DECODERS. Anything else counts as Compose, whose reader says what it lacks."""
    if name.endswith(
        (".gitlab-ci.yml", ".gitlab-ci.yaml")
    ):  # It need not have a script of its own.
        return "gitlab"
    for kind, sign in _SIGNS:
        match = re.search(sign, text)
        if kind == "values" and (_is_values(text, name) or (match and not _runs_anything(text))):
            from listenerlab.readers.kubernetes import charts

            raise charts.values(text, name)
        if match and kind != "values":
            if kind in _REFUSALS:
                cause, remedy = _REFUSALS[kind]
                at = Origin(name, text.count("\n", 0, match.end()) + 1)
                raise NotKafka(f"{at}: {cause}", remedy)
            return kind
    return "compose"


def _is_values(text: str, name: str) -> bool:
    return bool(re.search(r"values[^/]*\.ya?ml$", name)) and not _runs_anything(text)


def _runs_anything(text: str) -> bool:
    """Compose's first format and GitLab's have names of their own at the top, such as `auth`."""
    return bool(re.search(r"(?m)^ {1,4}(script:|image: +\S|build: )|^(services|include):", text))
