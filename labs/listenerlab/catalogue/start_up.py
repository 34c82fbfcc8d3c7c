"""The configuration is valid, but the container or the process stops all the same."""

from listenerlab.catalogue.problem import Rule

IMAGE_REFUSES = Rule(
    "image-refuses",
    when="The image's start script wants a variable that is absent, or rejects one that is there.",
    remedy="Change that variable.",
)
NEEDS = IMAGE_REFUSES.says("The image needs {variable}.", "Set {variable}.")
NEEDS_FOR_SSL = IMAGE_REFUSES.says(
    "The image needs {variable} when a listener's name ends in SSL.", "Set {variable}."
)
NEEDS_FOR_SASL = IMAGE_REFUSES.says(
    "The image needs {variable} when a listener's name has SASL_.", "Set {variable}."
)
NEEDS_PLAINTEXT_ALLOWED = IMAGE_REFUSES.says(
    "The image needs {variable}=yes for a plaintext listener.", "Set {variable}."
)
PLAINTEXT_NOT_ALLOWED = IMAGE_REFUSES.says(
    "The image needs {variable}=yes for a plaintext listener.", "Change {variable}."
)
REFUSES = IMAGE_REFUSES.says("The image refuses {variable}.", "Remove it.")
REFUSES_ON_CONTROLLER = IMAGE_REFUSES.says(
    "The image refuses {variable} on a controller.", "Remove it."
)
REFUSES_BOTH_MODES = IMAGE_REFUSES.says(
    "The image refuses KRaft and ZooKeeper settings together.", "Keep one of them."
)
ZOOKEEPER_IS_GONE = IMAGE_REFUSES.says(
    "ZooKeeper mode was removed in Kafka 4, so this image's script stops and asks for {variable}.",
    "Pin the image to a tag that has Kafka 3, such as {tag}, or configure the broker for KRaft.",
)

OPERATOR_REFUSES = Rule(
    "operator-refuses",
    when="Strimzi's operator turns down a Kafka resource, and so starts no broker.",
    remedy="Change that entry. `kubectl describe kafka` shows the operator's own words.",
)

NOT_RUNNING = Rule(
    "not-running",
    when="`docker inspect` shows that a broker has stopped, and its listeners are not the reason.",
    remedy="`docker logs` on that container shows why it stopped.",
)
HAS_STOPPED = NOT_RUNNING.says("The container is not running: its state is {state}.")

UNFORMATTED = Rule(
    "unformatted",
    when="A controller has no static voters, and the image cannot format storage without them.",
    remedy="Set controller.quorum.voters.",
    words=("you must specify one of the following",),
)
CANNOT_FORMAT = UNFORMATTED.says(
    "The image cannot format a controller's storage without controller.quorum.voters."
)

PORT_TAKEN = Rule(
    "port-taken",
    when="Two services claim one port of the host.",
    remedy="Publish each on its own port.",
    words=("port is already allocated",),
)
PUBLISHED_TWICE = PORT_TAKEN.says("{other} publishes port {port} too.")

CANNOT_BIND = Rule(
    "cannot-bind",
    when="A listener binds an address that its machine or container does not have.",
    remedy="Bind 0.0.0.0, and put the address that clients dial in advertised.listeners.",
    words=("Socket server failed to bind to",),
)
BINDS_BUT = CANNOT_BIND.says("{name} binds {address}, but {why}.")

NO_QUORUM = Rule(
    "no-quorum",
    when="A KRaft node cannot reach a working majority of the controllers.",
    remedy="Give each voter the address of that node's controller listener, and all one cluster "
    "id.",
    words=("unable to register with the controller quorum",),
)
NO_MAJORITY = NO_QUORUM.says("{miss}")
NEEDS_ANOTHER_LEADER = NO_QUORUM.says("{miss} It starts only if another voter is elected.")
VOTER_GUARDED = NO_QUORUM.says("{who} may be out of reach: {doubt}.", "{remedy}")
VOTER = "Voter {id}"
THE_CONTROLLER = "The controller"
VOTER_IS_WILDCARD = "{who} is given as 0.0.0.0, which nobody can dial."
VOTER_IS_DOWN = "{who} is {peer}, which will not start."
VOTER_NOT_THERE = "{who} is not at {address}: {detail}."
VOTER_IS_ANOTHER = "{who} is not at {address}: that is {detail}."
VOTER_OF_OTHER_CLUSTER = "{who} is {peer}, which has another cluster id."

NO_ZOOKEEPER = Rule(
    "no-zookeeper",
    when="zookeeper.connect leads to nothing.",
    remedy="Give the ZooKeeper service's name and client port.",
    words=("Timed out waiting for connection",),
)
ZOOKEEPER_NOT_THERE = NO_ZOOKEEPER.says("ZooKeeper is not at {address}: {detail}.")

REPEATED_ID = Rule(
    "repeated-id",
    when="Two nodes of one cluster have one id.",
    remedy="Give each node its own id.",
    words=("DUPLICATE_BROKER_REGISTRATION", "NodeExists"),
)
SAME_ID = REPEATED_ID.says("{other} has id {id} too.")

REPEATED_ENDPOINT = Rule(
    "repeated-endpoint",
    when="In ZooKeeper mode, two brokers advertise one address, on any of their listeners.",
    remedy="Advertise each broker's own address.",
    words=("are already registered by broker",),
)
SAME_ADDRESS = REPEATED_ENDPOINT.says(
    "{other} advertises {address} too, so whichever registers second exits."
)

SERVICE_LINK = Rule(
    "service-link",
    when="Kubernetes gives a pod variables for each Service in its namespace, such as KAFKA_PORT "
    "for one called kafka, and the image takes them for Kafka's settings.",
    remedy="Set `enableServiceLinks: false` in the pod's spec, or rename the Service.",
    words=("port is deprecated", "for configuration port: Not a number"),
)
_LINK = "Service {service} makes Kubernetes set {variable}=tcp://... in the pod"
LINK_REFUSED = SERVICE_LINK.says(_LINK + ", and the image exits when it sees that variable.")
LINK_IS_NO_PORT = SERVICE_LINK.says(_LINK + ", and the broker expects a number there.")
LINK_DROPS_DEFAULTS = SERVICE_LINK.says(
    _LINK + ". With any such variable, the image drops its default settings."
)

UNEXPANDED = Rule(
    "unexpanded-variable",
    when="In a pod's `env`, Kubernetes fills in only $(NAME), and only if NAME is defined above. "
    "Kafka gets anything else as it is written.",
    remedy="Define the variable higher up in `env`, and write it as $(NAME).",
)
DEFINED_LATER = UNEXPANDED.says(
    "Kafka gets {written} in {setting} as it is written. Kubernetes fills it in only within `env`, "
    "and only below the entry of {name}.",
    "List {name} in `env`, and {setting} below it.",
)
UNDEFINED = UNEXPANDED.says(
    "Kafka gets {written} in {setting} as it is written, because `env` does not define {name}.",
    "Define {name} in `env`, above {setting}.",
)
NOT_A_SHELL = UNEXPANDED.says(
    "Kafka gets {written} in {setting} as it is written, because no shell reads the value.",
    "Define a variable above it in `env` and write $(NAME), or export {setting} in the command.",
)

MISSING_KEY = Rule(
    "missing-key",
    when="A variable refers to a key that its ConfigMap or Secret does not have, so the kubelet "
    "does not start the container.",
    remedy="Correct the key, or add it.",
    words=("CreateContainerConfigError",),
)
KEY_MISSING = MISSING_KEY.says("{source} has no key {key}.")

NEVER_READY = Rule(
    "never-ready",
    when="A pod's probe waits for the broker, the broker waits for a quorum, and the quorum waits "
    "for the pod to be ready.",
    remedy="Set `podManagementPolicy: Parallel` in the StatefulSet, and "
    "`publishNotReadyAddresses: true` in the Service of the voters.",
    words=("unable to register with the controller quorum",),
)
WAITS_FOR_LATER_PODS = NEVER_READY.says(
    "This probe passes only with a quorum, and the other voters are made only once it passes.",
    "Set `podManagementPolicy: Parallel`. A StatefulSet that exists has to be made again for that.",
)
VOTERS_HIDDEN = NEVER_READY.says(
    "This probe passes only with a quorum, and the Service in {key} leads only to ready pods.",
    "Set `publishNotReadyAddresses: true` in that Service.",
)
