"""What clients and brokers print when something is wrong. The error index is made from these.

`check` and `doctor` do not import this package, so that it adds nothing to their start-up time.
"""

from listenerlab.catalogue.log_lines import (
    broker_running,
    broker_starting,
    java,
    kafka_python,
    librdkafka,
)

SECTIONS = (
    java.SECTION,
    librdkafka.SECTION,
    kafka_python.SECTION,
    broker_starting.SECTION,
    broker_running.SECTION,
)
LINES = tuple(line for section in SECTIONS for line in section.lines)
