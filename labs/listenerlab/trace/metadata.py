"""What a broker says when a client asks it for metadata."""

from dataclasses import dataclass

from listenerlab.trace.address import Address


@dataclass(frozen=True)
class AdvertisedBroker:
    """One entry in the broker list: a node id and where clients are told to find it."""

    id: int
    address: Address


@dataclass(frozen=True)
class Partition:
    """`leader` is -1 when there is none. `error` is Kafka's name, such as LISTENER_NOT_FOUND."""

    id: int
    leader: int
    replicas: tuple[int, ...]
    isr: tuple[int, ...]
    error: str | None = None

    @property
    def lacks_listener(self) -> bool:
        """Whether it has a leader that does not advertise the client's listener."""
        return self.error == "LISTENER_NOT_FOUND"


@dataclass(frozen=True)
class Topic:
    """`error` is Kafka's name, such as UNKNOWN_TOPIC_OR_PARTITION."""

    name: str
    partitions: tuple[Partition, ...]
    error: str | None = None


@dataclass(frozen=True)
class Metadata:
    """A Metadata response. Under KRaft, `controller_id` is just any live broker."""

    brokers: tuple[AdvertisedBroker, ...]
    topics: tuple[Topic, ...] = ()
    cluster_id: str | None = None
    controller_id: int = -1

    @property
    def partitions(self) -> list[Partition]:
        return [partition for topic in self.topics for partition in topic.partitions]

    @property
    def in_sync(self) -> set[int]:
        """The brokers that the partitions show to be alive, whether they are listed or not."""
        return {
            node
            for partition in self.partitions
            # When a partition's last replica dies, it stays in the ISR, and there is no leader.
            if partition.leader >= 0 or partition.lacks_listener
            for node in partition.isr
        }
