"""The summary of each kind of fix. The search adds the full stop."""

# To get a broker started
RENAME = "Rename {renamings}"
RENAMING = "{old} to {new}"
MAP = "Map {entries}"
DROP_QUOTES = "Drop the quotes, which are part of the value"
WRITE = "Write {entry}"
DROP_EMPTY_ENTRY = "Remove the empty entry"
BETWEEN_BROKERS = "Use {name} between brokers"
BIND = "Bind {entry}"
BIND_EVERYWHERE = "Bind every interface"
SAME_NAME = "Call {old} {new} in both"
EMPTY_HOST = "Leave {name}'s host empty"
ADVERTISE = "Advertise {entry}"
TAKE_OUT = "Take {name} out of {key}"
REMOVE = "Remove {setting}"
SET = "Set {setting}"
CONTROLLER_LISTENER = "Name {name} as the controller listener"
VOTERS = "Set the voters to {voters}"
ZOOKEEPER = "Use ZooKeeper at {address}"
PIN = "Pin the image to {tag}, which still has ZooKeeper mode"
OWN_ID = "Give {service} id {id}"

# To let a client in
READVERTISE = "Advertise {name} at the address that {place} reaches"
PUBLISH = "Publish {name} on the port that it advertises"
UNBIND = "Bind {name} on every interface"
AND_UNBIND = "{summary}, and bind {name} on every interface"
ON_EVERY_BROKER = "Give every broker a listener {name}"
NEW_LISTENER = "Add a listener for {place}, and bootstrap at {address}"
BOOTSTRAP = "Bootstrap at {addresses}"
SCHEME = "Start each address with {protocol}://"
DEFINE = "Define {host}"

# In Kubernetes
UNLINK = "Give the pod no variables for Services"
MOVE_DOWN = "Move {setting} below {name}"
POD_NAME = "Take the pod's name from the downward API"
PARALLEL = "Start the pods together. A StatefulSet that exists has to be made again for this"
PUBLISH_EARLY = "Let Service {service} lead to pods that are not ready yet"
FULL_NAME = "Advertise {name} under its full name"
AT_NODE_PORTS = "Advertise {name} at a node, on a node port that leads to that broker alone"
LISTENER_FOR_NODE_PORT = "Lead the NodePort to a new listener {name}, which advertises a node"

# To clear a warning
LOWER_FACTOR = "Set it to {factor}"

# Where there is no file to change
RECREATE = "{summary} Create the container again with: {lines}"
