"""What clients and brokers print. The error index, the site's search and `explain` all use this.

`check` and `doctor` do not import this package, so that it adds nothing to their start-up time.
"""

from listenerlab.catalogue.log_lines import (
    aiokafka,
    broker_running,
    broker_starting,
    franz_go,
    java,
    kafka_go,
    kafka_python,
    kafkajs,
    kubernetes,
    librdkafka,
    sarama,
)

SECTIONS = (
    java.SECTION,
    librdkafka.SECTION,
    kafka_python.SECTION,
    aiokafka.SECTION,
    kafkajs.SECTION,
    sarama.SECTION,
    kafka_go.SECTION,
    franz_go.SECTION,
    kubernetes.SECTION,
    broker_starting.SECTION,
    broker_running.SECTION,
)
LINES = tuple(line for section in SECTIONS for line in section.lines)

SIGNS = (
    *((section.label, sign) for section in SECTIONS[-2:] for sign in section.signs),
    *((section.label, sign) for section in SECTIONS[:-2] for sign in section.signs),
    *(("Go", sign) for sign in kafka_go.GO_SIGNS),
)
"""Each with the name of its program. The first that fits a line says what it means, and a broker's
come first, because a broker logs the Java client's exceptions about other people's clients."""
