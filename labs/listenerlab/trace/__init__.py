"""The Trace, the nouns that it is made of, and the judge. This part imports no other."""

from listenerlab.trace.address import Address
from listenerlab.trace.cause import Cause, Outcome
from listenerlab.trace.machine import HOST_MACHINE, Machine
from listenerlab.trace.metadata import AdvertisedBroker, Metadata, Partition, Topic
from listenerlab.trace.origin import Origin
from listenerlab.trace.place import HOST, REMOTE, Place
from listenerlab.trace.ruling import Ruling, judge
from listenerlab.trace.step import Connection, Stage, Step
from listenerlab.trace.story import Trace
from listenerlab.trace.unknown import Unknown

__all__ = [
    "HOST",
    "HOST_MACHINE",
    "REMOTE",
    "Address",
    "AdvertisedBroker",
    "Cause",
    "Connection",
    "Machine",
    "Metadata",
    "Origin",
    "Outcome",
    "Partition",
    "Place",
    "Ruling",
    "Stage",
    "Step",
    "Topic",
    "Trace",
    "Unknown",
    "judge",
]
