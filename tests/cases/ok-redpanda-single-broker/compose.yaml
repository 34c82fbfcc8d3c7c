networks:
  lab:
    driver: bridge
services:
  rp0:
    image: redpandadata/redpanda:v24.2.7
    networks: [lab]
    ports:
      - 19092:19092
    command:
      - redpanda
      - start
      - --mode dev-container
      - --smp 1
      - --kafka-addr net://0.0.0.0:9092,desk://0.0.0.0:19092
      - --advertise-kafka-addr net://rp0:9092,desk://localhost:19092
  console:
    image: redpandadata/console:v2.7.2
    networks: [lab]
    environment:
      KAFKA_BROKERS: rp0:9092
