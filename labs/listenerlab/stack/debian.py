"""Programs from Debian's or Ubuntu's own packages. Installing them needs root."""

import os
import shutil
from collections.abc import Mapping

from listenerlab.errors import LabError
from listenerlab.stack import locks, progress, proxy
from listenerlab.stack.downloads import online
from listenerlab.stack.paths import CACHE
from listenerlab.stack.process import call

# Offline, systemd starts no service that a package brings, such as a system-wide Docker.
_QUIETLY = {"DEBIAN_FRONTEND": "noninteractive", "SYSTEMD_OFFLINE": "1"}


def can_install() -> bool:
    return os.geteuid() == 0 and shutil.which("apt-get") is not None


def install(packages_by_program: Mapping[str, str], purpose: str) -> None:
    """Install the packages of those programs that are not on PATH, and say so first."""
    missing = " ".join(p for name, p in packages_by_program.items() if not shutil.which(name))
    if not missing:
        return
    if not can_install():
        raise LabError(
            f"These packages are needed {purpose}: {missing}.",
            f"Install them. On Debian or Ubuntu: sudo apt-get install {missing}",
        )
    apt = ["apt-get", "--quiet", "--yes", "-o", "DPkg::Lock::Timeout=300"]
    env = {**_QUIETLY, **proxy.from_the_environment()}
    with (
        locks.held(CACHE / "apt.lock", "installing Debian's packages", 1800),
        progress.step(f"Installing {missing} with apt-get, {purpose}"),
    ):
        # Finishes an installation that was interrupted; apt-get refuses to work until then.
        call(["dpkg", "--configure", "--pending"], timeout=600, env=_QUIETLY)
        online([*apt, "update"], timeout=600, env=env)
        command = [*apt, "install", "--no-install-recommends", *missing.split()]
        online(command, timeout=1800, env=env)
