"""What a file leaves open, and what would settle it."""

from listenerlab.catalogue.problem import Rule
from listenerlab.trace.unknown import Gap, Unknown

UNKNOWN = Rule("unknown", when="The file does not decide it.", remedy="")

SETTING_OPEN = UNKNOWN.says("{key} is open: {why}.", "{remedy}")
LISTENER_OPEN = UNKNOWN.says("Listener {name} is not known to work from any place. {why}")
CLIENT_OPEN = UNKNOWN.says("{setting} is {value}. {why}")
FILE_UNREAD = UNKNOWN.says("Cannot read {file}.", "Put that file in place.")
INSIDE_THE_CONTAINER = "{path}, which is inside the container"
COMMAND_EDITS = UNKNOWN.says(
    "Its command may change the configuration before Kafka starts.",
    "Check the server.properties that it ends up with, or run `listenerlab doctor`.",
)
IMAGE_UNKNOWN = UNKNOWN.says(
    "Its image is not one whose handling of variables is known.",
    "Pass --dialect with the image that it is built on.",
)
REPLICAS = UNKNOWN.says("It runs as several replicas.", "Give each broker its own service.")
REDPANDA_UNADVERTISED = UNKNOWN.says(
    "Its listeners have no advertised address.", "Add --advertise-kafka-addr."
)
REDPANDA_SET = UNKNOWN.says(
    "--set changes its listeners.",
    "Use --kafka-addr and --advertise-kafka-addr, or run `listenerlab doctor`.",
)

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
