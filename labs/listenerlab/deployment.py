"""What the readers make of a file: Kafka's brokers and clients, on a network."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from listenerlab.catalogue.problem import Problem
from listenerlab.kafka.broker import Broker, Setting, Version
from listenerlab.networks import KINDS
from listenerlab.networks.layout import Layout, Program
from listenerlab.networks.network import Network
from listenerlab.trace import Address, Origin, Place

if TYPE_CHECKING:  # A file with no client is spared loading it.
    from listenerlab.kafka.client import ClientSettings

DOCKERS = {"engine": "docker", "desktop": "desktop"}
"""Each choice of --docker, and its kind of network."""


class Need(Enum):
    """How far a client has to get. A health check or a wait loop asks for less than a producer."""

    SOCKET = auto()
    METADATA = auto()
    ONE_BROKER = auto()
    EVERY_BROKER = auto()


class Evidence(Enum):
    """What shows that a value is a bootstrap address."""

    DEFAULT = auto()  # Nothing is set. The image dials this, or exits if it is empty.
    NAME = auto()  # Its key, such as BOOTSTRAP_SERVERS.
    HINT = auto()  # Its key mentions Kafka or a broker. It counts if its host is a broker.
    FORM = auto()  # It is HOST:PORT. It counts if that is a broker's port.


class Client(NamedTuple):
    """A client that a service configures. `origin` is where its bootstrap address is written.

    An `optional` one is allowed to fail. An `inherited` one comes from an env file or an image,
    which may hold settings for other places too. `schemes`, if there are any, are all that the
    client accepts before `://`, with "" for none. A connector that is `posted_to` an address runs
    in the service that answers there.
    """

    settings: "ClientSettings"
    origin: Origin
    evidence: Evidence = Evidence.NAME
    needs: Need = Need.EVERY_BROKER
    is_health_check: bool = False
    optional: bool = False
    inherited: bool = False
    schemes: tuple[str, ...] = ()
    posted_to: Address | None = None

    @property
    def variable(self) -> str:
        """The name of its setting, spelt as an environment variable."""
        return self.origin.name.upper().replace(".", "_").replace("-", "_")

    @property
    def bootstrap(self) -> str:
        return self.settings.bootstrap_servers or ""


@dataclass(frozen=True)
class Service(Program):
    """A container, a job or a process on the host, and the Kafka in it.

    `format` is that of the file that defines it. `unused` holds settings that could not be tried.
    A service `may_be_client` unless its image is known to have no use for a broker.
    """

    broker: Broker | None = None
    clients: tuple[Client, ...] = ()
    unread_env_files: tuple[str, ...] = ()
    format: str = "compose"
    image: Setting = field(default_factory=lambda: Setting(""))
    environment: Mapping[str, Setting] = field(default_factory=dict, repr=False)
    command: Setting = field(default_factory=lambda: Setting(""), repr=False)
    depends_on: tuple[str, ...] = ()
    may_be_client: bool = False
    unused: tuple[Problem, ...] = ()

    @property
    def listens(self) -> bool:
        return self.broker is not None


class Saved(NamedTuple):
    """A file as it is on disk, so that an edit can keep its line endings and its encoding."""

    data: bytes
    encoding: str


class Inputs(NamedTuple):
    """All that was read, so that an edited copy can be read in just the same way.

    `format` is that of the first of `names`, and a key of the table in `readers/formats.py`.
    `formats` has those of the others. `clients` pairs a place with a file of its settings. Of a CI
    file, one `job` is read at a time. `namespace` and `port_forwards` are for manifests.
    """

    names: tuple[str, ...]
    format: str
    texts: Mapping[str, str]
    environ: Mapping[str, str]
    profiles: tuple[str, ...] = ()
    kafka_version: Version | None = None
    dialect: str | None = None
    on_disk: bool = False
    formats: Mapping[str, str] = {}
    saved: Mapping[str, Saved] = {}
    docker: str | None = None
    clients: tuple[tuple[str, str], ...] = ()
    job: str | None = None
    namespace: str | None = None
    port_forwards: tuple[str, ...] = ()


@dataclass(frozen=True)
class Deployment:
    """`notes` are what the reader had to assume.

    Each job of a CI file has a machine to itself. The first is this Deployment, and the others are
    `apart` from it.
    """

    services: Mapping[str, Service]
    layout: Layout
    notes: tuple[str, ...]
    inputs: Inputs = field(repr=False, compare=False)
    apart: tuple["Deployment", ...] = ()

    def holding(self, place: str) -> "Deployment":
        """The job that this place belongs to."""
        name = Place.parse(place).name or place
        return next((each for each in (self, *self.apart) if name in each.services), self)

    def on(self, docker: str) -> "Deployment":
        """The same containers, run by Docker `engine` or `desktop`."""
        if self.layout.kind not in DOCKERS.values():
            return self
        layout = self.layout._replace(kind=DOCKERS[docker])
        return replace(self, layout=layout, inputs=self.inputs._replace(docker=docker))

    def network(self, host_address: str | None = None) -> Network:
        """The network with these services on it, before any has opened a socket."""
        return KINDS[self.layout.kind](list(self.services.values()), self.layout, host_address)
