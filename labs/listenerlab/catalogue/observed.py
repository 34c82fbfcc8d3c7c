"""The verdicts and advice of an observed Trace. A cause's own words are in `causes`."""

# Verdicts
ONE_WELL = "Broker {id} answers at the address that it advertises."
ALL_WELL = "All {count} brokers answer at the addresses that they advertise."
UNVERIFIED = "Identity is unverified for {brokers}."
AT_BOOTSTRAP = "The bootstrap address {address} {what}."
AT_BROKER = "Bootstrap works, but broker {id} advertises {address}, which {what}."
OWN_MACHINE = "To a client, that address means its own machine."
FAILED_TOO = "{brokers} failed too."
UNCHECKED_TOO = "{brokers} went unchecked too."

# What fills the gaps in `causes`
OVER_TLS = " over verified TLS"
NEEDS_RESTART = " A change to listeners needs a restart."
NAMED_LISTENER = "the listener {name}"
UNNAMED_LISTENER = "the listener behind {address}"
A_LEADER = "a partition's leader"

# Advice on a bootstrap address
CHECK_SPELLING = (
    "Check the spelling in bootstrap.servers. A Compose service name or a cloud's "
    "private name resolves only inside its own network."
)
LOCALHOST_IN_A_CONTAINER = "Inside a container, localhost is that container, not the broker's."

# Advice on an advertised address
CHANGE = (
    "In advertised.listeners on broker {id}, change {entry} to an address that leads this client "
    "to that broker."
)
CHANGE_TO = (
    "In advertised.listeners on broker {id}, change {entry} to an address that leads this client "
    "to that broker, such as {example}."
)
OR_ADD = "If brokers or other clients rely on the present address, add another listener instead."
OTHER_LISTENER = (
    "This client came in on the listener {name}. Broker {id} also has {others}: if that is meant "
    "for this client, bootstrap there."
)
OTHER_LISTENERS = (
    "This client came in on the listener {name}. Broker {id} also has {others}: if one of those "
    "is meant for this client, bootstrap there."
)
SAME_PROTOCOL = (
    "If the address is right, correct listener.security.protocol.map: a listener must have the "
    "same security protocol on every broker."
)
RESTART = "Restart each broker that you change: advertised.listeners is read only at start-up."
TO_VERIFY = "To verify identity, connect as a user who is allowed DescribeConfigs on the cluster."

# Remarks, which do not decide the outcome
DEAD_BOOTSTRAP = (
    "Bootstrap did not work at {addresses}. A client moves on to the next address, "
    "but it may start slowly: correct bootstrap.servers."
)
IPV6_FIRST = (
    "{host} resolves to {v6} first, and the broker answers only on IPv4. If a client trips on "
    "that, set broker.address.family=v4 (librdkafka), or use {v4} instead."
)
WILDCARD = (
    "A wildcard address is advertised for {brokers}. It works only on the "
    "broker's own machine: put a real name in advertised.listeners and restart."
)
CROSSED = (
    "{address} leads to a different listener from {entry}, and that one hands out {handed}. "
    "A client can end up with either list, so run doctor on that address too."
)
BROKER_DOWN = (
    "Partitions have replicas on {brokers}, neither listed nor in sync. "
    "That points to a broker that is down, not to a listener problem."
)
NO_TOPICS = "Without the topics, a broker that lacks this listener would go unnoticed."
UNCHECKED_CERTIFICATE = "These settings would let an impostor pass for the broker. Set {setting}."
WAIVED_CERTIFICATE = (
    "These settings would let an impostor pass for the broker. Correct the certificate, then "
    "set {setting}."
)
UNUSED_SETTINGS = "The {groups} settings have no effect while security.protocol is {protocol}."
MISSPELT_SETTING = "A setting that looks like {key} is spelled differently, and was ignored."

# Where the probe is more forgiving than a real client
SCHEME = (
    "librdkafka drops a bootstrap address whose part before :// is not its "
    "security.protocol, here {protocol}. Leave that part out."
)
MECHANISM_CASE = "Kafka's clients need the mechanism in capitals: {mechanism}."
NO_ROOT = (
    "The truststore holds no root certificate. That is enough for Java, but librdkafka "
    "needs the root CA in ssl.ca.location."
)
