"""What a broker prints when it will not start."""

from listenerlab.catalogue import rules, start_up, validation
from listenerlab.catalogue.log_lines import chapters, symptoms
from listenerlab.catalogue.log_lines.records import LogLine, Section
from listenerlab.catalogue.log_lines.signs import Sign
from listenerlab.trace import Cause

_LINES = (
    LogLine(
        text="advertised.listeners cannot use the nonroutable meta-address 0.0.0.0. Use a routable "
        "IP address.",
        fix="Set `advertised.listeners` to a name or address that clients can dial. On Kafka "
        "3.9.0, also write the controller's listener as `CONTROLLER://:9093`, without `0.0.0.0`.",
        explanation="`0.0.0.0` can be bound but not dialled. When `advertised.listeners` is unset "
        "it copies `listeners`, so you can get this without having written it.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker wildcard",),
        causes=(Cause.WONT_START,),
        rules=(validation.ADVERTISES_WILDCARD,),
    ),
    LogLine(
        text="No security protocol defined for listener",
        fix="Add that name to `listener.security.protocol.map`, for example `EXTERNAL:PLAINTEXT`.",
        explanation="A listener's name is only a label, and the map says what it speaks. Setting "
        "the map replaces the default one, so list every name that you use.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker unmapped",),
        causes=(Cause.WONT_START,),
        rules=(validation.NO_PROTOCOL,),
    ),
    LogLine(
        text="inter.broker.listener.name must be a listener name defined in advertised.listeners",
        fix="Set `inter.broker.listener.name` to the advertised listener that the other brokers "
        "can reach.",
        explanation="It defaults to `PLAINTEXT`, and you have no such listener, or it names one "
        "that is not advertised. Even a lone broker needs it.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker inter-broker",),
        causes=(Cause.WONT_START,),
        rules=(validation.INTER_BROKER_NOT_ADVERTISED,),
    ),
    LogLine(
        text="Each listener must have a different port",
        fix="Give each entry in `listeners` its own port. If you set only "
        "`KAFKA_ADVERTISED_LISTENERS`, set `KAFKA_LISTENERS` too, or the image derives it with the "
        "same ports.",
        explanation="The port is how a broker knows which listener a client has come to.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker same port",),
        causes=(Cause.WONT_START,),
        rules=(validation.REPEATED_PORT,),
    ),
    LogLine(
        text="Each listener must have a different name",
        fix="Give the second address a listener of its own, with a new name and port, and add the "
        "name to `listener.security.protocol.map`.",
        explanation="One listener binds one address and advertises one address.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker same name",),
        causes=(Cause.WONT_START,),
        rules=(validation.REPEATED_NAME,),
    ),
    LogLine(
        text="advertised.listeners listener names must be equal to or a subset of the ones defined "
        "in listeners",
        fix="Add the missing name to `listeners`, or correct its spelling.",
        explanation="The two settings are joined by name, and a broker will not advertise a "
        "listener that it does not bind.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker unbound",),
        causes=(Cause.WONT_START,),
        rules=(validation.ADVERTISED_NOT_BOUND,),
    ),
    LogLine(
        text="controller.listener.names must contain at least one value appearing in the "
        "'listeners' configuration",
        fix="Add the controller's listener to `listeners`, for example `CONTROLLER://:9093`.",
        explanation="A node with the controller role must bind one. Examples written for ZooKeeper "
        "have none.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker no controller",),
        causes=(Cause.WONT_START,),
        rules=(validation.CONTROLLER_NOT_BOUND,),
    ),
    LogLine(
        text="Unable to parse … to a broker endpoint",
        fix="Write each entry as `NAME://host:port`, with commas between them.",
        explanation="The port is missing, or the entry holds something extra, such as a quote, a "
        "slash or a variable that was never expanded.",
        chapter=chapters.FOUR_SETTINGS,
        runs=("broker no port",),
        causes=(Cause.WONT_START,),
        rules=(validation.BAD_LISTENER,),
    ),
    LogLine(
        text="Socket server failed to bind to …: Cannot assign requested address.",
        fix="Leave the host out of `listeners`, as in `EXTERNAL://:9092`, and put that address in "
        "`advertised.listeners` only.",
        explanation="The machine does not have the address. A cloud's public address belongs to "
        "its gateway, and the host's address is not a container's.",
        chapter=chapters.CLOUD,
        runs=("broker foreign address",),
        causes=(Cause.WONT_START,),
        rules=(start_up.CANNOT_BIND,),
    ),
)

# Other programs print words like the shorter ones too, and a client prints some of the longer.
_IN_A_BROKER = (
    r"(?<![\w.])kafka\.(?:Kafka\b|server\.|tools\.StorageTool|network\.|utils\.|zookeeper\.|docker)"
    "|requirement failed"
)
_SURVIVED = (start_up.PORT_TAKEN, start_up.REPEATED_ID)
# Confluent's script prints the same whether Kubernetes or the reader has set the variable.
_DEPRECATED = "port is deprecated. Please use KAFKA_ADVERTISED_LISTENERS instead."
_HAS_A_PORT = start_up.SERVICE_LINK._replace(
    when="The image refuses the variable KAFKA_PORT. In Kubernetes, a Service named kafka sets it.",
    remedy="If you have set KAFKA_PORT, remove it. If not, set `enableServiceLinks: false` in the "
    "pod's spec, or rename the Service.",
)

_SIGNS = (
    Sign(f"advertised.{_DEPRECATED}", start_up.IMAGE_REFUSES),
    Sign(_DEPRECATED, _HAS_A_PORT),
    *(Sign(line.text, line.rules[0]) for line in _LINES),
    Sign(
        "Socket server failed to bind to {address}: Address ⟦already ⟧in use", symptoms.WONT_START
    ),
    *(
        Sign(words, rule, near=_IN_A_BROKER)
        for rule in (*rules.VALIDATION.values(), *rules.START_UP.values())
        for words in rule.words
        if len(words) > 20 and rule not in _SURVIVED
    ),
    *(
        Sign(f"Missing required configuration {{word}}{key}", validation.MISSING_SETTING)
        for key in ("zookeeper.connect", "process.roles")
    ),
    Sign("Exiting Kafka due to fatal exception", symptoms.WONT_START),
    Sign("Fatal error during KafkaServer⟦Startable⟧ startup", symptoms.WONT_START),
    Sign("Fatal error during broker startup", symptoms.WONT_START),
    Sign("Fatal error during controller startup", symptoms.WONT_START),
    Sign(
        "Exception in thread …main… {word}Exception: ",
        symptoms.WONT_START,
        near=r"kafka\.server\.KafkaConfig",
        cues=('Exception in thread "main"',),
    ),
)

SECTION = Section(
    title="The broker will not start",
    label="a broker that will not start",
    intro="Kafka stops at the first fault that it finds. `listenerlab check FILE` finds these "
    "without starting anything.",
    lines=_LINES,
    signs=_SIGNS,
)
