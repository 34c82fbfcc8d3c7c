"""What a file leaves open, and what would settle it."""

from listenerlab.catalogue.problem import Rule
from listenerlab.trace.unknown import Gap, Unknown

UNKNOWN = "unknown"
"""The `rule` of every open question in the JSON. Its `code` is the name of one of these."""

OPEN_SETTING = Rule(
    "setting-open",
    when="A broker's setting depends on a variable that is not set, or on a command's output.",
    remedy="Set the variable, or run `listenerlab doctor` on the live broker.",
)
SETTING_OPEN = OPEN_SETTING.says("{key} is open: {why}.", "{remedy}")
REDPANDA_UNADVERTISED = OPEN_SETTING.says(
    "Its listeners have no advertised address.", "Add --advertise-kafka-addr."
)
REDPANDA_SET = OPEN_SETTING.says(
    "--set changes its listeners.",
    "Use --kafka-addr and --advertise-kafka-addr, or run `listenerlab doctor`.",
)

OPEN_LISTENER = Rule(
    "listener-open",
    when="A listener that is needed advertises an address that the file does not account for.",
    remedy="Pass --host-address if it is the host's, or run `listenerlab doctor` from a client.",
)
LISTENER_OPEN = OPEN_LISTENER.says("Listener {name} is not known to work from any place. {why}")
OPENED_UNSURE = OPEN_LISTENER.says("Listener {name} is opened to {place}, and may not work. {why}")

OPEN_CLIENT = Rule(
    "client-open",
    when="A client dials, or is sent to, an address that the file does not account for.",
    remedy="Run `listenerlab doctor` from where that client runs.",
)
CLIENT_OPEN = OPEN_CLIENT.says("{setting} is {value}. {why}")

UNREAD_FILE = Rule(
    "file-unread",
    when="A file that holds a broker's settings is missing, or is inside its image.",
    remedy="Put that file in place.",
)
FILE_UNREAD = UNREAD_FILE.says("Cannot read {file}.")
NOT_IN_THE_INPUT = UNREAD_FILE.says(
    "Its variables come from {source}, which is not in the input.", "Give that manifest too."
)
INSIDE_THE_CONTAINER = "{path}, which is inside the container"

EDITING_COMMAND = Rule(
    "command-edits",
    when="A broker's command or Dockerfile may change its configuration before Kafka starts.",
    remedy="Check the server.properties that it ends up with, or run `listenerlab doctor`.",
)
COMMAND_EDITS = EDITING_COMMAND.says(
    "Its command may change the configuration before Kafka starts."
)
BUILD_EDITS = EDITING_COMMAND.says("Its Dockerfile changes the image's scripts or configuration.")

UNKNOWN_IMAGE = Rule(
    "image-unknown",
    when="A broker's image is not one whose way of configuring Kafka is known.",
    remedy="If it is built on a known image, name that one with --dialect. If not, run "
    "`listenerlab doctor` on the live broker.",
)
IMAGE_UNKNOWN = UNKNOWN_IMAGE.says("Its image is not one whose handling of variables is known.")
IMAGE_CLOSED = UNKNOWN_IMAGE.says(
    "It seems to be a broker, but check cannot see inside its image.",
    "Check the server.properties that is in the image, or run `listenerlab doctor`.",
)

OPEN_VERSION = Rule(
    "version-open",
    when="The tag `latest` of an image that is no longer published may be any version, and the "
    "broker starts only on some of them.",
    remedy="Pin the tag of the version that you run.",
)
LAST_RELEASE_REFUSES = OPEN_VERSION.says(
    "Only an old copy of `latest` starts with these variables. With its last release: {problem}"
)

SEVERAL_REPLICAS = Rule(
    "replicas",
    when="One service runs several brokers, which share its settings.",
    remedy="Give each broker its own service.",
)
REPLICAS = SEVERAL_REPLICAS.says("It runs as several replicas.")

ASK_DOCTOR = "Run `listenerlab doctor` from there once it is up."

_GAPS = {
    Gap.UNSET: ("{name} is not set", "Set {name} in the environment or in .env."),
    Gap.COMPUTED: (
        "{name} is computed at start-up",
        "Run `listenerlab doctor` on the live broker.",
    ),
}


def explained(unknown: Unknown) -> tuple[str, str]:
    """Why a part of a setting is open, and the remedy."""
    why, remedy = _GAPS[unknown.gap]
    return why.format(name=unknown.name), remedy.format(name=unknown.name)
