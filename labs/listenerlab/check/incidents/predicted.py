"""Grades a repair by the prediction, with no container."""

from dataclasses import replace

from listenerlab.catalogue import incidents as words
from listenerlab.catalogue.text import counted
from listenerlab.check.incidents.files import written
from listenerlab.check.incidents.marks import Mark, Repair
from listenerlab.check.incidents.ticket import Ticket
from listenerlab.check.incidents.written import Written
from listenerlab.deployment import Deployment

_FACTOR = "offsets.topic.replication.factor"


def predicted_marks(ticket: Ticket, starter: Deployment, repaired: Deployment) -> list[Mark]:
    """The repair passes if every mark is ok. No `command` and none of the `checks` is run."""
    repair = Repair(ticket, starter, repaired)
    services = {
        name: replace(each, active=False) if name in repair.set_aside else each
        for name, each in repaired.services.items()
    }
    running = written(replace(repaired, services=services))
    return repair.refusals() or repair.marks(running.predict, lambda *_: _with_a_group(running))


def _with_a_group(file: Written) -> tuple[bool, str]:
    """A group's coordinator needs a topic, which a cluster that is too small cannot make."""
    brokers = file.brokers.values()
    for broker in (each for each in brokers if not each.is_redpanda):
        factor = broker.settings[_FACTOR].value.strip() if _FACTOR in broker.settings else "3"
        if factor.isdecimal() and len(factor) < 6 and int(factor) > len(brokers):
            size = counted(len(brokers), "broker")
            return False, words.NO_COORDINATOR.format(factor=factor, brokers=size)
    return True, words.PREDICTED_OK
