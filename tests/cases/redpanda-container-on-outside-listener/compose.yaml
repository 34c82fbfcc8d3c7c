version: "3.9"
services:
  panda:
    image: redpandadata/redpanda:v23.3.8
    command:
    - redpanda
    - start
    - --overprovisioned
    - --smp
    - '1'
    - --kafka-addr
    - NET://0.0.0.0:29092,DESK://0.0.0.0:9092
    - --advertise-kafka-addr
    - NET://panda:29092,DESK://localhost:9092
    ports:
    - 9092:9092
  seed:
    image: redpandadata/redpanda:v23.3.8
    command: topic create demo --brokers panda:9092
