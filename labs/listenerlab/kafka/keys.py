"""The names of the broker settings that concern listeners."""

LISTENERS = "listeners"
ADVERTISED = "advertised.listeners"
MAP = "listener.security.protocol.map"
INTER_BROKER = "inter.broker.listener.name"
INTER_PROTOCOL = "security.inter.broker.protocol"
CONTROLLER_NAMES = "controller.listener.names"
ROLES = "process.roles"
VOTERS = "controller.quorum.voters"
QUORUM_SERVERS = "controller.quorum.bootstrap.servers"
ZOOKEEPER = "zookeeper.connect"
OFFSETS_FACTOR = "offsets.topic.replication.factor"
# What Kafka had before `listeners`. Removed in 3.0.
LEGACY = ("advertised.host.name", "advertised.port", "host.name", "port")
# Redpanda's way to find its peers.
SEEDS = "seeds"
