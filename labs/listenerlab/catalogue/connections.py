"""The brokers run, and somebody cannot use them."""

from listenerlab.catalogue.problem import Rule

LISTENER_UNUSABLE = Rule(
    "listener-unusable",
    when="A listener works from no place outside the broker's own container, and is needed: no "
    "other listener works, or it is the only way in for the host. In Kubernetes, it is also one "
    "that is opened to clients outside the cluster, and fails from there.",
    remedy="Advertise the address at which its clients reach it.",
)
WORKS_NOWHERE = LISTENER_UNUSABLE.says("Listener {name} works from no place. From {place}: {why}")
OPENED_AND_FAILS = LISTENER_UNUSABLE.says(
    "Listener {name} is opened to {place}, and fails from there. {why}",
    "Give each broker a Service of its own, and advertise the address that leads to it.",
)

CLIENT_FAILS = Rule(
    "client-fails",
    when="A service's own bootstrap setting fails.",
    remedy="Bootstrap on a listener that works from that service.",
)
SETTING_FAILS = CLIENT_FAILS.says("{setting} is {value}. {why}")
DEFAULT_FAILS = CLIENT_FAILS.says(
    "{setting} is not set, so the client dials {value}. {why}", "Set {setting}."
)
REQUIRED = CLIENT_FAILS.says(
    "{setting} is not set, and this image exits without it.", "Set {setting}."
)
WORKS_FROM_THERE = "From there, it can bootstrap at {ways}."
WAY_OUT = "{address} (listener {name} of {broker}, {protocol})"
BOOTSTRAP_FAILS = CLIENT_FAILS.says(
    "{why}", "Bootstrap on a listener that works from there, or give that place one of its own."
)

HEALTH_CHECK_FAILS = Rule(
    "health-check-fails",
    when="A health check dials a broker at an address that fails from inside that container. The "
    "container never becomes healthy, and whatever waits for that never starts.",
    remedy="Dial an address that the listener is bound to, and that it advertises to itself.",
)
NEVER_HEALTHY = HEALTH_CHECK_FAILS.says("Its {setting} dials {value}, and never passes. {why}")

SCHEME_REFUSED = Rule(
    "scheme-refused",
    when="Schema Registry and kcat drop a bootstrap address that has anything but their security "
    "protocol before ://, such as a listener's name.",
    remedy="Start each address with the security protocol, as in PLAINTEXT://kafka:29092.",
    words=("No supported Kafka endpoints are configured",),
)
NO_ENDPOINT_LEFT = SCHEME_REFUSED.says(
    "{setting} is {value}. This client takes only {protocol} before ://, so it is left with no "
    "address, and exits."
)

INTER_BROKER_FAILS = Rule(
    "inter-broker-fails",
    when="Brokers cannot reach each other at their inter-broker addresses. It is only a warning "
    "for a lone KRaft broker, which dials itself for transactions alone.",
    remedy="Advertise, on the inter-broker listener, an address that every broker can reach.",
)
CANNOT_REACH_PEER = INTER_BROKER_FAILS.says("{peer} cannot reach {target}: {why}.")
CANNOT_REACH_ITSELF = INTER_BROKER_FAILS.says("{peer} cannot reach itself: {why}.")
NOT_ADVERTISED = "it does not advertise {name}"
LEADS_ELSEWHERE = "{name}://{address} leads to {detail}"
LEADS_NOWHERE = "{name}://{address} fails: {detail}"
