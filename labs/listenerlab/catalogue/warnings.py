"""Kafka accepts these, and people regret them."""

from listenerlab.catalogue.problem import Rule

IGNORED_SETTING = Rule(
    "ignored-setting",
    when="A listener setting is misspelt, has another image's prefix, or was removed from Kafka.",
    remedy="Rename or remove it.",
)
MISSPELT = IGNORED_SETTING.says("Nothing reads {written}. Did you mean {meant}?")
FILE_WINS = IGNORED_SETTING.says("Nothing reads {written}: the mounted file is used as it is.")
REMOVED = IGNORED_SETTING.says("Kafka 3.0 removed {key}. Use {successor}.")

PUBLIC_PLAINTEXT = Rule(
    "public-plaintext",
    when="A listener without encryption or authentication is offered to other machines.",
    remedy="Use SSL or SASL_SSL, or keep it behind a firewall.",
)
OPEN_TO_ALL = PUBLIC_PLAINTEXT.says(
    "{name} offers plaintext, with no authentication, at {address}."
)

OFFSETS_REPLICATION = Rule(
    "offsets-replication",
    when="offsets.topic.replication.factor, 3 unless set, is above the number of brokers.",
    remedy="Lower it. Until then producers work, and consumer groups wait for ever.",
)
FACTOR_WRITTEN = OFFSETS_REPLICATION.says("{key} is {factor}, but the file has {brokers}.")
FACTOR_BY_DEFAULT = OFFSETS_REPLICATION.says(
    "{key} is {factor} by default, but the file has {brokers}."
)

CROSSED_LISTENERS = Rule(
    "crossed-listeners",
    when="A listener's advertised address leads to another listener of the same broker.",
    remedy="Advertise the port that leads back to it. Clients get the other listener's addresses"
    " when they next ask for metadata, and may fail then.",
)
CROSSED = CROSSED_LISTENERS.says("{name} advertises {address}, which is {detail}.")

USELESS_PORT = Rule(
    "useless-port",
    when="A port is published, but it leads to no listener, or to one whose advertised address "
    "fails from the host.",
    remedy="Publish the port of a listener that is meant for the host.",
)
PORT_FAILS = USELESS_PORT.says("From the host, {address} leads to {name}. {why}")
PORT_UNBOUND = USELESS_PORT.says(
    "The host has no way in: its port {outer} leads to port {inner}, which no listener binds."
)
OPENED_IN_VAIN = USELESS_PORT.says(
    "Listener {name} is opened to {place}, and is not known to work from there. {why}",
    "If nobody outside needs it, make its Service a ClusterIP.",
)
SERVICE_LEADS_NOWHERE = USELESS_PORT.says(
    "Port {port} of Service {service} leads to no listener: {detail}.",
    "Make its targetPort a port that a listener binds.",
)

ONE_NAMESPACE = Rule(
    "short-name",
    when="A listener advertises a name without its namespace, which only pods in that namespace "
    "can resolve.",
    remedy="Advertise the full name, which ends in .NAMESPACE.svc.cluster.local.",
)
SHORT_NAME = ONE_NAMESPACE.says("Listener {name} works only in namespace {namespace}. {why}")

SPARE_LISTENER = Rule(
    "spare-listener",
    when="A listener is not known to work from any place, and nothing in the input needs it.",
    remedy="Remove it, or advertise an address that its clients can reach.",
)
SPARE = SPARE_LISTENER.says("Nothing here uses listener {name}. From {place}: {why}")

NO_WAY_IN = Rule(
    "no-way-in",
    when="A service waits for a broker, and no listener works from it. Its bootstrap address is "
    "not in the input, so it may not be a client.",
    remedy="If it is a client, give it a listener that advertises an address that it can reach.",
)
DEPENDS_IN_VAIN = NO_WAY_IN.says("It depends on {broker}, and no listener works from it. {why}")

SPARE_SETTING = Rule(
    "spare-setting",
    when="A bootstrap address fails, but the service may well not use it: another of its addresses "
    "works, or its command goes on regardless.",
    remedy="If the service does use it, bootstrap on a listener that works from there.",
)
MAY_BE_SPARE = SPARE_SETTING.says("{setting} is {value}, which fails if it is used. {why}")

DEPENDS_ON_DOCKER = Rule(
    "depends-on-docker",
    when="Something fails on only one of Docker Engine and Docker Desktop.",
    remedy="Say which one you use, with --docker engine or --docker desktop.",
)
FAILS_ON_ONE = DEPENDS_ON_DOCKER.says("This fails on {fails}, and may work on {works}. {message}")

UNREADABLE = Rule(
    "unreadable",
    when="With --each, a file that mentions Kafka cannot be read, so it was not checked.",
    remedy="Correct the file. If it is a template, check what is made from it.",
)
NOT_CHECKED = "It was not checked: {cause}"

UNUSED_INPUT = Rule(
    "unused-input",
    when="A file, a bootstrap setting or a silencing comment was given, and could not be used.",
    remedy="To try a client by hand, pass --from and --bootstrap.",
)
NOT_AN_ADDRESS = UNUSED_INPUT.says("{setting} was not tried, because {value} is not HOST:PORT.")
OVERRIDDEN = UNUSED_INPUT.says(
    "{setting} was not tried, because {winner} overrides it.", "Change that one instead."
)
OTHER_PROFILE = UNUSED_INPUT.says(
    "{setting} was not tried, because its profile {profile} is not active.",
    "Activate the profile in the service's environment, if it is the one that runs there.",
)
NO_CLIENT_IN_FILE = UNUSED_INPUT.says(
    "This file was not used, because it has no bootstrap address."
)
NO_CONTAINER_IN_FILE = UNUSED_INPUT.says(
    "This file was not used, because it starts no container.", "Leave it out."
)
NO_SUCH_CODE = UNUSED_INPUT.says(
    "This comment silences nothing, because no finding has the code {code}.",
    "Copy the code from between the square brackets of the finding.",
)
