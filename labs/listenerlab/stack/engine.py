"""The Docker engine that the labs run on: the reader's own if one answers, else the private one."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import docker
from docker.errors import DockerException
from docker.utils.config import load_general_config
from docker.utils.proxy import ProxyConfig

from listenerlab.errors import LabError, full_disk
from listenerlab.stack import private_engine
from listenerlab.stack.paths import RUN, WORKSPACE
from listenerlab.stack.prerequisites import engine_url, no_engine
from listenerlab.trace import Address

LABEL = "listenerlab.stack"
"""On every container, network and volume of ours. Its value is the name of the stack."""

OWNER = "listenerlab.folder"
"""Beside LABEL. Its value is the clone or copy of the book that started the stack."""

TRIAL = "listenerlab.trial"
"""In place of LABEL, on what set-up starts for a moment to try the engine. That is no stack."""


def labels(stack: str | None) -> list[str]:
    """The filter for this folder's `stack`, or with None for every stack of every folder."""
    return [f"{LABEL}={stack}", f"{OWNER}={WORKSPACE}"] if stack else [LABEL]


@dataclass(frozen=True)
class Engine:
    url: str
    client: docker.DockerClient
    learnt: dict[str, bool] = field(default_factory=dict, compare=False)
    """What only an experiment could tell, so that none is made twice."""

    @property
    def is_private(self) -> bool:
        return self.url == private_engine.URL

    @cached_property
    def info(self) -> dict[str, Any]:
        with translated():
            return dict(self.client.info())

    @property
    def is_desktop(self) -> bool:
        """Whether containers run in a virtual machine, as under Docker Desktop or Colima."""
        known = "Desktop" in self.info["OperatingSystem"] or self.info["Name"].startswith("colima")
        return os.uname().sysname != "Linux" or known

    @cached_property
    def is_podman(self) -> bool:
        with translated():
            return any("Podman" in c["Name"] for c in self.client.version().get("Components", ()))

    @property
    def is_rootless(self) -> bool:
        as_podman_says_it = bool(self.info.get("Rootless"))
        return as_podman_says_it or "name=rootless" in (self.info.get("SecurityOptions") or ())

    @property
    def remaps_users(self) -> bool:
        return "name=userns" in (self.info.get("SecurityOptions") or ())

    @property
    def shares_host_network(self) -> bool:
        """Whether `network_mode: host` is sure to be allowed, and to mean the reader's machine."""
        return not (self.is_desktop or self.is_rootless or self.remaps_users)

    @property
    def machine(self) -> str:
        """The containers' processor, as uname calls it. Podman uses Go's names."""
        said = str(self.info["Architecture"])
        return {"amd64": "x86_64", "arm64": "aarch64"}.get(said, said)

    @property
    def configured_proxy(self) -> dict[str, str]:
        """The variables that `proxies` in Docker's config.json stands for."""
        proxies = load_general_config().get("proxies") or {}
        chosen: Any = proxies.get(self.url) or proxies.get("default") or {}
        return {k: str(v) for k, v in ProxyConfig.from_dict(chosen).get_environment().items()}

    @cached_property
    def host_gateway(self) -> str:
        """What a port on the host must bind so that `host.docker.internal` reaches it."""
        # Desktop relays to loopback. A rootless engine's bridge is not on the host, so no binding
        # short of the whole network would do, and loopback at least lets the server start.
        return "127.0.0.1" if self.is_desktop or self.is_rootless else self.bridge_address

    @cached_property
    def bridge_address(self) -> str:
        """The engine's own address on its default network."""
        with translated():
            ranges = self.client.networks.get("bridge").attrs["IPAM"]["Config"]
        # The engine leaves the gateway out until a container has used the default bridge.
        return str(ranges[0].get("Gateway") or ranges[0]["Subnet"].rpartition(".")[0] + ".1")

    def on_host(self, command: list[str]) -> list[str]:
        """`command`, wrapped so that it runs where published ports appear."""
        return private_engine.entering(command) if self.is_private else command

    def enter(self) -> None:
        """Start this program again where published ports appear, unless it is there already."""
        if self.is_private and not private_engine.is_inside():
            argv = self.on_host([sys.executable, *sys.orig_argv[1:]])
            os.execvp(argv[0], argv)


@contextmanager
def translated() -> Iterator[None]:
    """The one place where the Docker SDK's errors become ours."""
    try:
        yield
    except (DockerException, OSError) as error:
        if full := full_disk(error):
            raise full from error
        if said := getattr(error, "explanation", None):
            raise LabError(f"Docker refused: {said}", f"`{RUN} down` clears the lab.") from error
        raise LabError(
            f"Docker stopped answering: {error}",
            f"Start it again (`{RUN} setup` does that for the private engine), then call up().",
        ) from error


def find() -> Engine | None:
    """The engine that answers, if any does."""
    return _connect(_readers_url()) or _connect(private_engine.URL)


def require() -> Engine:
    """The engine, for code that is about to use its published ports."""
    engine = find()
    if engine is None:
        raise LabError("No Docker engine answers.", f"Start the book with `{RUN} start`.")
    if engine.is_private and not private_engine.is_inside():
        raise LabError(
            "This process is outside the private engine's network namespace, so its `localhost` "
            "is not the one where the lab publishes ports.",
            f"Use `{RUN} start` or `{RUN} test`, or put `{RUN} exec` in front of your command.",
        )
    return engine


def ensure() -> Engine:
    """The engine, started first if none answers."""
    if engine := find():
        return engine
    if os.geteuid() != 0 or os.uname().sysname != "Linux":
        raise no_engine(Path(_readers_url().removeprefix("unix://")))
    private_engine.start(lambda: _connect(private_engine.URL) is not None)
    return ensure()


def at(url: str) -> Engine:
    if found := _connect(url):
        return found
    raise LabError(f"No Docker engine answers at {url}.", "Start it, then try again.")


def _readers_url() -> str:
    return private_engine.URL if private_engine.ASKED_FOR else engine_url()


def _connect(url: str) -> Engine | None:
    parts = urlsplit(url)
    if parts.scheme != "unix" and not Address(parts.hostname or "", 0).is_loopback:
        raise LabError(
            f"Docker is set to use {url}, but the labs dial their ports on this machine.",
            "Unset DOCKER_HOST, or choose a local engine with `docker context use default`.",
        )
    try:
        client = docker.from_env(environment={**os.environ, "DOCKER_HOST": url}, timeout=10)
    except DockerException:
        return None
    client.api.timeout = 120
    # Before a build, the SDK asks every credential helper for all that it holds, and fails if one
    # is gone. Our builds start from an image that is already here, so they need no credential.
    client.api._set_auth_headers = lambda headers: None  # type: ignore[attr-defined]
    return Engine(url, client)
