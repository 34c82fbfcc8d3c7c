"""Whether this machine can run the labs, found out by running one."""

import platform
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version

from listenerlab.book import chapters
from listenerlab.errors import LabError
from listenerlab.lessons.databases import value
from listenerlab.stack import cleanup, compose_file, engine, image, ports, prerequisites
from listenerlab.stack.kubernetes.cluster import Kubernetes
from listenerlab.stack.lifecycle import Stack
from listenerlab.stack.paths import CACHE, COMPOSE
from listenerlab.stack.prerequisites import GIB
from listenerlab.stack.setup import WITHOUT_THE_CLIENTS, set_up


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    said: str

    def __str__(self) -> str:
        said = self.said.replace("\n", "\n" + " " * 17)
        return f"{'ok' if self.ok else 'FAIL':<5}{self.name:<12}{said}"


def checks(
    *, spark: bool = True, clients: bool = True, kubernetes: bool = False, databases: bool = False
) -> Iterator[Check]:
    """Set up, and then try everything. One failure hides no other that can still be looked for."""
    ready = _check("Docker", lambda: _docker(spark, clients))
    machine = f"{platform.system()} {platform.release()} {platform.machine()}"
    yield Check("Machine", True, f"{machine}, Python {platform.python_version()}")
    yield Check("Book", True, f"{version('listenerlab')}, {len(chapters.notebooks())} notebooks")
    yield _check("Disk", _disk)
    yield ready
    if ready.ok:
        if spark:
            yield _check("Java", lambda: f"Java {prerequisites.check_java()}")
        yield _check("Memory", _memory)
        yield _check("Ports", _ports)
        yield _check("Kafka", _round_trip)
        if kubernetes:
            yield _check("Kubernetes", _node)
        if databases:
            yield _check("Databases", _database)


def _check(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, True, attempt())
    except LabError as error:
        return Check(name, False, str(error))


def _docker(spark: bool, clients: bool) -> str:
    found = set_up(spark=spark, clients=clients)
    found.enter()
    kind = "private engine" if found.is_private else found.info["OperatingSystem"]
    said = f"{found.info['ServerVersion']} ({kind}), {found.info['NCPU']} cores, images built"
    if clients and not image.is_built(found, image.CLIENTS):
        said += f"\n{WITHOUT_THE_CLIENTS}"
    return said


def _disk() -> str:
    prerequisites.check_disk(CACHE, 2)
    return f"{shutil.disk_usage(CACHE if CACHE.exists() else COMPOSE).free / GIB:.0f} GiB free"


def _memory() -> str:
    return f"{engine.require().info['MemTotal'] / GIB:.1f} GiB for Docker"


def _ports() -> str:
    found = engine.require()
    cleanup.remove(found)
    variables = {"HOST_GATEWAY": found.host_gateway}
    wanted = {
        int(port["published"])
        for path in COMPOSE.glob("*.yaml")
        for service in compose_file.read(path, variables)["services"].values()
        for port in service.get("ports", ())
    }
    if found.is_desktop:  # The stack that was just removed may be slow to let go.
        ports.still_taken((("127.0.0.1", port) for port in wanted), ports.LAG)
    if taken := sorted(port for port in wanted if ports.is_taken("127.0.0.1", port)):
        raise LabError(
            f"In use: {', '.join(map(str, taken))}.",
            f"Stop what holds them; `docker ps` or `lsof -i :{taken[0]}` names it.",
        )
    return f"all {len(wanted)} that the chapters publish are free"


def _round_trip() -> str:
    started = time.monotonic()
    with Stack("three-listeners") as stack:
        seconds = time.monotonic() - started
        for place, bootstrap in (("host", "localhost:9092"), ("app", "kafka0:29092")):
            if not (trip := stack.round_trip(place, bootstrap)).ok:
                raise LabError(repr(trip), "Send this report to your instructor.")
    return f"up in {seconds:.0f} s; produced and consumed from the host and from a container"


def _node() -> str:
    with Kubernetes() as cluster:
        cluster.run("pod:default", "getent hosts kubernetes").check()
        [node] = cluster.get("nodes")
    return f"{node['status']['nodeInfo']['kubeletVersion']} ran a pod, which found a Service"


def _database() -> str:
    stack = Stack("two-databases")
    try:
        stack.up("db-a")
        stack.wait_until("PostgreSQL", lambda: stack.run("db-a", "pg_isready -h localhost").ok)
        release = value(stack, "db-a", "SELECT current_setting('server_version')").split()[0]
    finally:
        stack.down()
    return f"PostgreSQL {release} answered a query"
