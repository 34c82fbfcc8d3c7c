"""The rules of Kafka's own validation. It reads its configuration, and stops at the first."""

from listenerlab.catalogue.problem import Rule

MISSING_SETTING = Rule(
    "missing-setting",
    when="A mandatory setting is absent.",
    remedy="Add it. Kafka 4 has no ZooKeeper mode, so it always needs the KRaft settings.",
    words=("Missing required configuration", "Missing configuration"),
)
NOT_SET = MISSING_SETTING.says("{key} is not set.")
NO_ZOOKEEPER_MODE = MISSING_SETTING.says(
    "{key} is not set, and ZooKeeper mode was removed in Kafka 4.",
    "Use Kafka 3.9, or configure the broker for KRaft.",
)
NO_MODE = MISSING_SETTING.says("Neither process.roles nor zookeeper.connect is set.")

BAD_ID = Rule(
    "bad-id",
    when="node.id or broker.id is not a number in the allowed range.",
    remedy="Give each node its own small whole number.",
    words=("Not a number of type INT", "Value must be at least", "broker.id must be greater than"),
)
NOT_A_NUMBER = BAD_ID.says("{key} is {value!r}, not a number.")
NEGATIVE_ID = BAD_ID.says("The node's id is negative.")
ID_OUT_OF_RANGE = BAD_ID.says(
    "broker.id {id} is outside the range from 0 to reserved.broker.max.id."
)

IDS_DIFFER = Rule(
    "ids-differ",
    when="node.id and broker.id are both set, to different values.",
    remedy="Keep node.id only.",
    words=("the same value",),
)
TWO_IDS = IDS_DIFFER.says("node.id and broker.id differ.")

BAD_ROLE = Rule(
    "bad-role",
    when="process.roles holds something other than broker and controller.",
    remedy="Write broker, controller or broker,controller.",
    words=(
        "Unknown process role",
        "String must be one of: broker, controller",
        "Duplicate role names",
    ),
)
ROLES_ARE = BAD_ROLE.says("process.roles is {value!r}.")

EMPTY_ENTRY = Rule(
    "empty-entry",
    when="From 4.2, a list is empty or has an empty entry, as after a trailing comma.",
    remedy="Remove the stray comma, or the empty setting.",
    words=("must not be empty",),
)
HAS_EMPTY_ENTRY = EMPTY_ENTRY.says("{key} has an empty entry.")

BAD_LISTENER = Rule(
    "bad-listener",
    when="A listener is not of the form NAME://HOST:PORT.",
    remedy="Write NAME://HOST:PORT, with commas between listeners. Only HOST may be empty.",
    words=(
        "to a broker endpoint",
        "Unable to parse a listener name",
        "listener name is null or empty",
    ),
)
NOT_A_LISTENER = BAD_LISTENER.says("{entry!r} in {key} is not NAME://HOST:PORT.")
INTER_BROKER_EMPTY = BAD_LISTENER.says("inter.broker.listener.name is empty.")

BAD_MAP = Rule(
    "bad-map",
    when="An entry of the protocol map is not NAME:PROTOCOL.",
    remedy="Write NAME:PROTOCOL, with commas between entries.",
    words=("Error parsing configuration property", "listener name is null or empty"),
)
NOT_A_MAP_ENTRY = BAD_MAP.says("{entry!r} is not NAME:PROTOCOL.")
NAMELESS_MAP_ENTRY = BAD_MAP.says("An entry of the protocol map has no name.")

BAD_PROTOCOL = Rule(
    "bad-protocol",
    when="A security protocol is not one of Kafka's four.",
    remedy="Use PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.",
    words=("Invalid security protocol", "String must be one of: PLAINTEXT"),
)
NOT_A_PROTOCOL = BAD_PROTOCOL.says("{protocol!r} is not a security protocol.")

NO_PROTOCOL = Rule(
    "no-protocol",
    when="A listener's name is not in listener.security.protocol.map.",
    remedy="Map every listener name to a protocol. Setting the map replaces the default one.",
    words=("No security protocol defined for listener",),
)
UNMAPPED = NO_PROTOCOL.says("Listener {name} has no security protocol.")
ODD_NAME = NO_PROTOCOL.says("Kafka takes all of {name!r} for a listener's name.")

REPEATED_NAME = Rule(
    "repeated-name",
    when="Two listeners have one name.",
    remedy="Give each its own name, and map the new name to a protocol.",
    words=("Each listener must have a different name",),
)
SAME_NAME = REPEATED_NAME.says("{key} has two listeners named {name}.")

REPEATED_PORT = Rule(
    "repeated-port",
    when="Two listeners bind one port, and are not one IPv4 and one IPv6 address.",
    remedy="Give each listener its own port.",
    words=("Each listener must have a different port", "one needs to be IPv4 and the other IPv6"),
)
SAME_PORT = REPEATED_PORT.says("{first} and {second} both use port {port}.")

BAD_VOTER = Rule(
    "bad-voter",
    when="A controller's address is malformed.",
    remedy="Write voters as ID@HOST:PORT, and quorum bootstrap servers as HOST:PORT.",
    words=("Each entry should be in the form", "Failed to parse voter ID"),
)
NOT_A_VOTER = BAD_VOTER.says("{key} has a malformed entry, {entry!r}.")

NO_QUORUM_SETTING = Rule(
    "no-quorum-setting",
    when="A KRaft node is not told where the controllers are.",
    remedy="Set controller.quorum.voters to ID@HOST:PORT of each controller.",
    words=("must contain a parseable set of",),
)
NO_VOTERS = NO_QUORUM_SETTING.says("controller.quorum.voters is not set.")

BROKER_IS_VOTER = Rule(
    "broker-is-voter",
    when="A node with only the broker role is listed as a voter.",
    remedy="Give it the controller role too, or an id that no voter has.",
    words=("must not be included in the set of voters",),
)
VOTER_WITHOUT_ROLE = BROKER_IS_VOTER.says("Node {id} is a voter, but has no controller role.")

CONTROLLER_NOT_VOTER = Rule(
    "controller-not-voter",
    when="A controller's own id is not among the voters.",
    remedy="Make node.id match its entry in controller.quorum.voters.",
    words=("must be included in the set of voters",),
)
NOT_AMONG_VOTERS = CONTROLLER_NOT_VOTER.says("Node {id} is a controller, but not among the voters.")

NO_CONTROLLER_NAME = Rule(
    "no-controller-name",
    when="A broker does not say which listener controllers use.",
    remedy="Set controller.listener.names.",
    words=("must contain at least one value when running KRaft with just the broker role",),
)
BROKER_LACKS_NAMES = NO_CONTROLLER_NAME.says("controller.listener.names is not set.")

BROKER_BINDS_CONTROLLER = Rule(
    "broker-binds-controller",
    when="A node with only the broker role binds a controller listener.",
    remedy="Remove that listener from listeners.",
    words=("must not contain a value appearing in the 'listeners'",),
)
BINDS_WITHOUT_ROLE = BROKER_BINDS_CONTROLLER.says(
    "This node has no controller role, but binds {name}."
)

CONTROLLER_NAME_UNMAPPED = Rule(
    "controller-name-unmapped",
    when="A broker's protocol map lacks the controllers' listener.",
    remedy="Add it to listener.security.protocol.map.",
    words=("Controller listener with name",),
)
CONTROLLERS_UNMAPPED = CONTROLLER_NAME_UNMAPPED.says(
    "The controllers' listener {name} is not in the protocol map."
)

CONTROLLER_BINDS_OTHER = Rule(
    "controller-binds-other",
    when="A node with only the controller role binds a listener for clients.",
    remedy="Keep only controller listeners in listeners.",
    words=("must only contain KRaft controller listeners",),
)
ONLY_A_CONTROLLER = CONTROLLER_BINDS_OTHER.says(
    "This node is only a controller, so all it binds must be in controller.listener.names."
)

CONTROLLER_NOT_BOUND = Rule(
    "controller-not-bound",
    when="A name in controller.listener.names is not in a controller's listeners.",
    remedy="Add the listener, and write its name in capitals in controller.listener.names.",
    words=(
        "must contain at least one value appearing in the 'listeners'",
        "must only contain values appearing in the 'listeners'",
    ),
)
CONTROLLER_LACKS_NAMES = CONTROLLER_NOT_BOUND.says("controller.listener.names is not set.")
CONTROLLER_UNBOUND = CONTROLLER_NOT_BOUND.says(
    "The controller listener {name!r} is not in listeners."
)

CONTROLLER_ADVERTISED = Rule(
    "controller-advertised",
    when="Before 3.9, a controller listener is in advertised.listeners.",
    remedy="Remove it from advertised.listeners.",
    words=(
        "must not contain KRaft controller listeners",
        "must be empty when process.roles=controller",
    ),
)
TOO_EARLY_TO_ADVERTISE = CONTROLLER_ADVERTISED.says(
    "Before Kafka 3.9, a controller cannot advertise {name}."
)

CONTROLLER_IS_INTER_BROKER = Rule(
    "controller-is-inter-broker",
    when="From 4.0, a controller names its controller listener as the inter-broker one.",
    remedy="Remove inter.broker.listener.name from the controller.",
    words=("must not contain an explicitly set",),
)
IS_FOR_CONTROLLERS = CONTROLLER_IS_INTER_BROKER.says("{name} is a controller listener.")

CONTROLLER_NAME_WITHOUT_KRAFT = Rule(
    "controller-name-without-kraft",
    when="controller.listener.names is set in ZooKeeper mode.",
    remedy="Remove it, or set process.roles.",
    words=("must be empty when not running in KRaft mode",),
)
NAMES_WITHOUT_ROLES = CONTROLLER_NAME_WITHOUT_KRAFT.says(
    "controller.listener.names is set, but process.roles is not."
)

NOTHING_ADVERTISED = Rule(
    "nothing-advertised",
    when="A broker has no listener to advertise.",
    remedy="Add a listener that is not a controller listener.",
    words=("at least one broker advertised listener",),
)
NOTHING_FOR_CLIENTS = NOTHING_ADVERTISED.says("No listener is left for clients.")

TWO_INTER_BROKER_SETTINGS = Rule(
    "two-inter-broker-settings",
    when="inter.broker.listener.name and security.inter.broker.protocol are both set.",
    remedy="Keep inter.broker.listener.name only.",
    words=("Only one of inter.broker.listener.name and",),
)
BOTH_SET = TWO_INTER_BROKER_SETTINGS.says(
    "Both inter.broker.listener.name and security.inter.broker.protocol are set."
)

INTER_BROKER_UNMAPPED = Rule(
    "inter-broker-unmapped",
    when="inter.broker.listener.name is not in the protocol map.",
    remedy="Name one of the advertised listeners.",
    words=("defined in inter.broker.listener.name not found in",),
)
BROKERS_UNMAPPED = INTER_BROKER_UNMAPPED.says(
    "The inter-broker listener {name} is not in the protocol map."
)

INTER_BROKER_NOT_ADVERTISED = Rule(
    "inter-broker-not-advertised",
    when="The inter-broker listener, PLAINTEXT unless set, is not advertised.",
    remedy="Set inter.broker.listener.name to one of the advertised listeners.",
    words=("must be a listener name defined in advertised.listeners",),
)
BROKERS_UNADVERTISED = INTER_BROKER_NOT_ADVERTISED.says(
    "Brokers are to use listener {name}, but only {advertised} is advertised."
)

ADVERTISED_NOT_BOUND = Rule(
    "advertised-not-bound",
    when="An advertised listener's name is not in listeners.",
    remedy="Use the same names in both settings.",
    words=("must be equal to or a subset of",),
)
UNBOUND = ADVERTISED_NOT_BOUND.says("{name} is advertised, but is not in listeners.")

ADVERTISES_WILDCARD = Rule(
    "advertises-wildcard",
    when="0.0.0.0 is advertised, perhaps by inheritance from listeners. In 3.9.0 alone, "
    "controller listeners inherit it too.",
    remedy="Advertise an address that clients can dial. For a controller, bind an empty host.",
    words=("nonroutable meta-address 0.0.0.0",),
)
WILDCARD_WRITTEN = ADVERTISES_WILDCARD.says("{name} advertises 0.0.0.0, which nobody can dial.")
WILDCARD_INHERITED = ADVERTISES_WILDCARD.says(
    "{name} has no advertised address, so it inherits 0.0.0.0, which nobody can dial."
)
REDPANDA_WILDCARD = ADVERTISES_WILDCARD.says("It advertises 0.0.0.0.")

SASL_MECHANISM_OFF = Rule(
    "sasl-mechanism-off",
    when="Brokers are to use a SASL mechanism that their listener does not enable.",
    remedy="Set sasl.mechanism.inter.broker.protocol to one of sasl.enabled.mechanisms.",
    words=("must be included in sasl.enabled.mechanisms",),
)
MECHANISM_NOT_ENABLED = SASL_MECHANISM_OFF.says(
    "Brokers are to use {mechanism}, which {name} does not enable."
)
