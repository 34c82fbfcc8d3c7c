"""What a node runs: Kubernetes and CoreDNS from conda-forge, and the rest from Debian."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from docker.models.images import Image

from listenerlab.stack import debs, tools
from listenerlab.stack.downloads import Download, NotDownloaded
from listenerlab.stack.engine import Engine
from listenerlab.stack.layers import Inputs
from listenerlab.stack.paths import ROOT

VERSION = "1.34.3"
NODE = ROOT / "compose" / "node"
OR_THE_SITE = "or read this chapter and repair its incidents on the site. No other needs the node."

_CONDA = {
    "client": (f"kubernetes-client={VERSION}", "kubectl"),
    "server": (
        f"kubernetes-server={VERSION}",
        *("kube-apiserver", "kube-controller-manager", "kube-scheduler"),
    ),
    "node": (f"kubernetes-node={VERSION}", "kubelet", "kube-proxy"),
    "dns": ("coredns=1.8.4", "coredns"),
}
# With those of their libraries that the base image may lack.
_DEBIAN = (
    *("containerd", "containernetworking-plugins", "etcd-server", "iptables", "mount", "runc"),
    *("libip4tc2", "libip6tc2", "libnetfilter-conntrack3", "libnfnetlink0", "libseccomp2"),
)


class NotBuilt(NotDownloaded):
    """conda-forge has no such package for the engine's processor."""


def for_the_image(engine: Engine, base: Callable[[], Image]) -> Inputs:
    """What kubernetes.Dockerfile copies. `base` gives the lab's base image."""
    found = {f"kubernetes/{part}": _from_conda_forge(part, engine.machine) for part in _CONDA}
    title = "containerd and etcd from Debian"
    found["kubernetes/debian"] = debs.download(engine, base, "kubernetes-debian", title, _DEBIAN)
    return found


def kubectl(machine: str) -> Download:
    """bin/kubectl, for Linux on the processor `machine`."""
    return _from_conda_forge("client", machine)


def _from_conda_forge(part: str, machine: str) -> Download:
    spec, *names = _CONDA[part]
    package = spec.partition("=")[0]
    platform = "linux-64" if machine == "x86_64" else f"linux-{machine}"

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            try:
                tools.install(spec, Path(scratch), package, platform=platform)
            except NotDownloaded as error:
                if "No candidates" not in error.cause:
                    raise
                raise NotBuilt(
                    f"The Kubernetes node needs {spec}, and conda-forge has none for {platform}.",
                    f"Use an engine on x86-64, {OR_THE_SITE}",
                ) from error
            (folder / "bin").mkdir()
            for name in names:
                shutil.copy(Path(scratch, "bin", name), folder / "bin")

    return Download(
        f"kubernetes-{part}", f"{package} from conda-forge", (spec, platform, *names), fill
    )
