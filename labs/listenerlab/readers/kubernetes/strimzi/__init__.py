"""What Strimzi's operator would make of its resources. This is read from its source, up to 1.2."""

from listenerlab.deployment import Inputs
from listenerlab.readers.kubernetes.made import Made
from listenerlab.readers.kubernetes.objects import Objects
from listenerlab.readers.kubernetes.strimzi import brokers, clients, pools, services
from listenerlab.readers.kubernetes.strimzi.resources import of_strimzi


def operate(objects: Objects, made: Made, inputs: Inputs, notes: list[str]) -> None:
    for found in of_strimzi(objects, "Kafka"):
        kafka = pools.staffed(found, objects, inputs.kafka_version, notes)
        services.add(kafka, made)
        brokers.add(kafka, made)
    for found in of_strimzi(objects, *clients.KINDS):
        clients.add(found, made)
