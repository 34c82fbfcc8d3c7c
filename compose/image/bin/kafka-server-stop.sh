#!/bin/sh
# Asks this container's Kafka node to shut down in good order.
pkill -f '^java .* (kafka\.Kafka|KafkaNode) ' || { echo 'No Kafka server is running here.'; exit 1; }
