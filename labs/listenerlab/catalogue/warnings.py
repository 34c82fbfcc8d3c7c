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
    when="A port is published for a listener whose advertised address fails from the host.",
    remedy="Publish the port of a listener that is meant for the host.",
)
PORT_FAILS = USELESS_PORT.says("From the host, {address} leads to {name}. {why}")
