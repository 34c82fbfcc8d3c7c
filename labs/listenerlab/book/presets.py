"""The playground's examples: the book's stacks, and the usual ways to break one of them."""

from contextlib import suppress

import yaml

from listenerlab.errors import BadInput
from listenerlab.readers.files import read_text
from listenerlab.stack.excerpts import excerpt
from listenerlab.stack.paths import ROOT

_APP = "    command: sleep infinity\n"
_DIALLING = f"{_APP}    environment:\n      KAFKA_BOOTSTRAP_SERVERS: "

# One edit each to compose/docker.yaml.
MISTAKES = {
    "an application in Docker is sent to localhost": (_APP, f"{_DIALLING}kafka0:9092\n"),
    "an application in Docker dials localhost": (_APP, f"{_DIALLING}localhost:9092\n"),
    "the host is handed a container's name": ("HOST://localhost:", "HOST://kafka0:"),
    "the port is published under another number": ("1:9092:9092", "1:19092:9092"),
    "the listener binds the container's loopback": ("HOST://:", "HOST://localhost:"),
    "the broker advertises 0.0.0.0": ("HOST://localhost:", "HOST://0.0.0.0:"),
    "a listener has no protocol": ("HOST:PLAINTEXT,", ""),
}
# Files in compose/kubernetes/, put together.
MANIFESTS = {
    "a short name is handed to another namespace": ("brokers",),
    "a NodePort hands out the cluster's names": ("brokers", "node-port"),
    "a NodePort for each broker": ("brokers-outside", "shared-port", "own-ports"),
}


def load() -> dict[str, str]:
    """The text of each example, by its title."""
    folder = ROOT / "compose"  # As shipped, since a reader may have edited those in their copy.
    stacks = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.yaml")}
    found = {}
    # In a clone, these are the reader's files too. What they have edited away is left out.
    with suppress(BadInput, OSError, yaml.YAMLError):
        working = excerpt(folder / "docker.yaml", ("kafka0", "app"))
        for title, (right, wrong) in MISTAKES.items():
            if right in working:
                found[f"Broken: {title}"] = working.replace(right, wrong, 1)
    for name, text in sorted(stacks.items()):
        with suppress(BadInput):  # Not every stack has a broker.
            read_text(text, name)
            found[f"From the book: {name}"] = text
    for title, names in MANIFESTS.items():
        with suppress(BadInput, OSError):
            files = (folder / "kubernetes" / f"{name}.yaml" for name in names)
            text = "---\n".join(each.read_text(encoding="utf-8") for each in files)
            read_text(text)
            found[f"Kubernetes: {title}"] = text
    return found
