"""What a node runs: Kubernetes and CoreDNS from conda-forge, and the rest from Debian."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from docker.models.images import Image

from listenerlab.stack import debs, tools
from listenerlab.stack.downloads import Download
from listenerlab.stack.engine import Engine
from listenerlab.stack.layers import Inputs
from listenerlab.stack.paths import ROOT

VERSION = "1.34.3"
MACHINE = "x86_64"
OTHER_MACHINE = "The Kubernetes node needs an x86-64 engine: conda-forge has it for no other Linux."
NODE = ROOT / "compose" / "node"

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


def for_the_image(engine: Engine, base: Callable[[], Image]) -> Inputs:
    """What kubernetes.Dockerfile copies. `base` gives the lab's base image."""
    found = {f"kubernetes/{part}": _from_conda_forge(part) for part in _CONDA}
    title = "containerd and etcd from Debian"
    found["kubernetes/debian"] = debs.download(engine, base, "kubernetes-debian", title, _DEBIAN)
    return found


def kubectl() -> Download:
    """bin/kubectl, for Linux."""
    return _from_conda_forge("client")


def _from_conda_forge(part: str) -> Download:
    spec, *names = _CONDA[part]
    package, platform = spec.partition("=")[0], "linux-64"

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            tools.install(spec, Path(scratch), package, platform=platform)
            (folder / "bin").mkdir()
            for name in names:
                shutil.copy(Path(scratch, "bin", name), folder / "bin")

    return Download(
        f"kubernetes-{part}", f"{package} from conda-forge", (spec, platform, *names), fill
    )
