"""What `check` says about Strimzi's resources."""

from listenerlab.catalogue.start_up import OPERATOR_REFUSES
from listenerlab.catalogue.unknowns import UNREAD_FILE

# What it takes for granted
IDS_TAKEN = (
    "Strimzi numbers the nodes of {cluster} in the order of its pools' names, if they are applied "
    "together: {pods}."
)
STRAY_POOL = "{origin}: KafkaNodePool {pool} belongs to no Kafka resource here, so it is left out."

NAME_REMEDY = (
    "Strimzi puts no node's address in a certificate. Set the listener's advertisedHostTemplate "
    "to a name that leads to the broker, and list the bootstrap name in "
    "configuration.bootstrap.alternativeNames."
)

# Node pools
POOL_UNSEEN = UNREAD_FILE.says(
    "No KafkaNodePool here gives {cluster} a {role}, and Strimzi starts nothing without one.",
    "Check this file together with its pools. `kubectl get kafkanodepools -n {namespace} -o yaml` "
    "prints those of a running cluster.",
)
POOL_MISLABELLED = OPERATOR_REFUSES.says(
    "Strimzi finds no {role} for {cluster}, because the labels of KafkaNodePool {pool} do not "
    "name that cluster.",
    "Give the pool the label `strimzi.io/cluster: {cluster}`.",
)
POOL_ELSEWHERE = OPERATOR_REFUSES.says(
    "Strimzi finds no {role} for {cluster}, because KafkaNodePool {pool} is in another namespace.",
    "Put the pool in the namespace {namespace}.",
)
POOL_EMPTY = OPERATOR_REFUSES.says(
    "Strimzi finds no {role} for {cluster}, because KafkaNodePool {pool} has no replicas.",
    "Give the pool at least one replica.",
)
NO_ROLES = OPERATOR_REFUSES.says(
    "Strimzi refuses the roles of KafkaNodePool {pool}.", "List broker, controller or both."
)
ZOOKEEPER_IS_GONE = OPERATOR_REFUSES.says(
    "A Strimzi that reads this resource has no ZooKeeper mode, and there is no KafkaNodePool.",
    "For a new cluster, replace `zookeeper` with node pools. Migrate a running one to KRaft with "
    "Strimzi 0.45 first.",
)
NOT_ANNOTATED = OPERATOR_REFUSES.says(
    "A Strimzi that runs Kafka 3 uses KRaft only when two annotations ask for it.",
    "Annotate the Kafka resource with `strimzi.io/kraft: enabled` and "
    "`strimzi.io/node-pools: enabled`.",
)

# Listeners
NO_LISTENERS = OPERATOR_REFUSES.says(
    "Strimzi refuses a Kafka resource with no listeners.", "Add one to spec.kafka.listeners."
)
BAD_NAME = OPERATOR_REFUSES.says(
    "Strimzi refuses {name!r} as a listener's name.", "Use at most 11 small letters and digits."
)
BAD_TYPE = OPERATOR_REFUSES.says(
    "Strimzi does not know the type of listener {name}.", "Choose from {types}."
)
BAD_PORT = OPERATOR_REFUSES.says(
    "Strimzi refuses {port} as a listener's port.",
    "Use a port from 9092 up, other than 9404 and 9999.",
)
REPEATED = OPERATOR_REFUSES.says(
    "Strimzi refuses two listeners with one {key}.", "Give this listener a {key} of its own."
)
NEEDS = OPERATOR_REFUSES.says("Strimzi refuses listener {name} without {key}.", "Set {key}.")
NEEDS_TLS = OPERATOR_REFUSES.says(
    "Strimzi refuses listener {name}, which has {reason} but no TLS.",
    "Set `tls: true`, and have its clients speak TLS.",
)
MISPLACED = OPERATOR_REFUSES.says(
    "Strimzi refuses {key} on a listener of type {type}.", "Remove it. It is only for {types}."
)
NO_HOST = OPERATOR_REFUSES.says(
    "Strimzi refuses listener {name}, which has no host for broker {id}, the pod {pod}.",
    "Add that broker's host to configuration.brokers, or set configuration.hostTemplate.",
)
BAD_TEMPLATE = OPERATOR_REFUSES.says(
    "Strimzi cannot work out advertisedPortTemplate.",
    "Use only whole numbers, {{nodeId}}, +, -, * and brackets.",
)
NODE_PORT_TWICE = OPERATOR_REFUSES.says(
    "Two of Strimzi's Services would have node port {port}, and Kubernetes refuses the second.",
    "Give the bootstrap and each broker a nodePort of its own.",
)
